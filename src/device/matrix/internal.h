/* What the files of this folder share. A matrix is one block, on any shard. Protocols get theirs on
 * the first; the cosets of an oracle go round all. */
#ifndef GP_DEVICE_MATRIX_INTERNAL_H
#define GP_DEVICE_MATRIX_INTERNAL_H

#include "device/internal.h"
#include "device/matrix/oracle.h"
#include "gpuprove/matrix_kernels.h"
#include "gpuprove/sumcheck_kernels.h"

#define GP_MATRIX_ASK(shard, entry, ...)                                                           \
    (shard)->backend->matrix_kernels->entry((shard)->backend, __VA_ARGS__)
#define GP_MATRIX_RUN(shard, entry, ...)                                                           \
    (gp_device_is_live((shard)->device) ? GP_MATRIX_ASK(shard, entry, __VA_ARGS__) : (void)0)
#define GP_SUMCHECK_RUN(shard, entry, ...)                                                         \
    (gp_device_is_live((shard)->device)                                                            \
         ? (shard)->backend->sumcheck_kernels->entry((shard)->backend, __VA_ARGS__)                \
         : (void)0)

static inline void *gp_cells(gp_matrix matrix) {
    return gp_at(matrix.block, matrix.first);
}

static inline gp_shard *gp_holder(gp_matrix matrix) {
    return matrix.block->shard;
}

/* matrix.c */

gp_matrix gp_matrix_in(gp_field field, gp_shard *shard, size_t rows, size_t columns);
/* Of Goldilocks values. */
gp_matrix gp_matrix_on(gp_shard *shard, size_t rows, size_t columns);
/* The same elements, in columns of another height. */
gp_matrix gp_matrix_reshape(gp_matrix matrix, size_t rows);
/* Row r is the first parts of first * ratio^r. */
void gp_matrix_powers(gp_matrix out, gp_ext first, gp_ext ratio);
/* Zeroed, and to be freed. NULL if the device has failed, as it does if memory runs out. */
void *gp_host_array(gp_device *device, size_t count, size_t size);
/* A block with a copy of the host's elements. */
gp_block *gp_block_from(gp_shard *shard, const void *host, size_t length, size_t size);
/* The first `length` elements; zeros in a plan. */
void gp_block_read(void *host, gp_block *block, size_t first, size_t length);

/* map.c */

/* False if the device has failed, as it does if the graph cannot be compiled. */
bool gp_compile_for(gp_device *device, gp_graph *graph);
/* The bytes of scratch for a bound graph's routines, and their run on the shard that holds it. */
size_t gp_routines_size(gp_shard *shard, const gp_graph *graph);
void gp_run_routines(const gp_graph *graph, gp_routine_data data, gp_block *scratch);
/* gp_matrix_map on any one shard, with row r's point at shift * w^r. The rows are a part of a coset
 * of n, which x^n - 1 refers to. */
void gp_matrix_map_coset(gp_matrix out, gp_graph *graph, const gp_ext *parameters,
                         const gp_matrix *inputs, size_t count, gp_gl shift, size_t n);
/* out += in, element by element, for a number of them that is a power of two and not 1. */
void gp_matrix_accumulate(gp_matrix out, gp_matrix in);

/* oracle.c */

/* The rows of a part of a coset of 2^log_n, as a logarithm. */
static inline unsigned gp_log_cut(const gp_device *device, unsigned log_n) {
    return log_n - (unsigned)gp_min(device->log_cuts, log_n - (log_n > 0));
}

/* The point of a coset's first leaf, which is the same whatever the size of the domain. */
gp_gl gp_coset_shift(size_t coset, unsigned log_rows);
/* The first columns' values on a coset, new and on its shard. */
gp_matrix gp_oracle_coset(const gp_oracle *oracle, size_t coset, unsigned log_rows, size_t columns);

/* tree.c: a tree is a block on the first shard, level after level from the leaves. */

gp_block *gp_tree_new(gp_device *device, gp_tree_shape shape, unsigned log_leaves);
/* Once the leaves are there. */
void gp_tree_hash(gp_block *tree, gp_tree_shape shape);
void gp_tree_cap(gp_digest *host, gp_block *tree, gp_tree_shape shape);
/* For each of `count` nodes of a level, the siblings from it to below the cap. */
void gp_tree_paths(gp_digest *host, gp_block *tree, gp_tree_shape shape, unsigned level,
                   const uint32_t *nodes, size_t count);
/* Copies the rows of `in` that the first `count` of `starts` name to `out`, end to end from element
 * `first` on. */
void gp_pick(gp_block *out, size_t first, gp_matrix in, gp_block *starts, size_t count);

#endif
