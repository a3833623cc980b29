/* The kernels for matrices of Goldilocks values, under the rules of backend.h.
 *
 * A matrix lies column after column, and a column of the extension is two neighbouring ones. No
 * output overlaps an input. */
#ifndef GPUPROVE_MATRIX_KERNELS_H
#define GPUPROVE_MATRIX_KERNELS_H

#include "gpuprove/backend.h"
#include "gpuprove/pass_kernels.h"
#include "gpuprove/poseidon2.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GP_NO_NONCE UINT32_MAX

/* What an index i stands for: i itself without `values`; else values[i], or zero from `length` on.
 * With `factors` it is values[i % length] * factors[i / length], for a length of 2^k. */
typedef struct {
    const gp_gl *values, *factors;
    size_t length;
} gp_lookup_table;

/* A matrix of 2^log_rows leaves. Value i of a leaf is in the column whose number is i with its low
 * log_group bits reversed; the width is a multiple of 2^log_group. */
typedef struct {
    gp_hash hash;
    const gp_gl *values;
    size_t width;
    unsigned log_rows, log_group;
} gp_leaves;

struct gp_matrix_kernels {
    /* A row's indices tend to be near one another. */
    void (*gather)(gp_backend *b, gp_gl *out, const uint32_t *indices, size_t rows, size_t columns,
                   const gp_lookup_table *table);
    /* out[i * width + j] = in[starts[i] + j * stride] for i < count and j < width. */
    void (*pick)(gp_backend *b, gp_gl *out, const gp_gl *in, const uint64_t *starts, size_t count,
                 size_t width, size_t stride);
    /* Row r < n is the first `columns` parts of first * ratio^r. */
    void (*powers)(gp_backend *b, gp_gl *out, size_t n, size_t columns, gp_ext first, gp_ext ratio);

    /* Does ahead, and for many routines at once, what their first runs would have to. */
    void (*prepare)(gp_backend *b, const gp_routine *routines, size_t count);
    size_t (*run_size)(gp_backend *b, const gp_routine *routine);
    void (*run)(gp_backend *b, const gp_routine *routine, const gp_routine_data *data,
                void *scratch);

    /* In the extension, row r < n is the product of the rows of `in` before r. */
    size_t (*grand_product_size)(gp_backend *b, size_t n);
    void (*grand_product)(gp_backend *b, gp_gl *out, const gp_gl *in, size_t n, void *scratch);
    /* out[c] is the sum of column c's elements, each times its row of the extension's `weights`. */
    size_t (*weigh_size)(gp_backend *b, size_t rows, size_t columns);
    void (*weigh)(gp_backend *b, gp_ext *out, const gp_gl *in, size_t rows, size_t columns,
                  const gp_gl *weights, void *scratch);

    /* Row r's digest goes to the reversal of r's log_rows bits. */
    void (*hash_leaves)(gp_backend *b, gp_digest *out, const gp_leaves *leaves);
    /* out[i] is the node over in[2i] and in[2i + 1], for i < n. */
    void (*hash_nodes)(gp_backend *b, gp_digest *out, const gp_digest *in, size_t n, gp_hash hash);
    /* out[0] is the least i < count for which first + i solves the puzzle, or GP_NO_NONCE. */
    void (*grind)(gp_backend *b, uint32_t *out, const gp_puzzle *puzzle, uint64_t first,
                  uint32_t count);

    /* Lists and weights are on the host. Tasks may add to the same sums. */
    size_t (*interpret_size)(gp_backend *b, const gp_task *tasks, size_t count);
    void (*interpret)(gp_backend *b, const gp_task *tasks, size_t count, void *scratch);
    /* Each `out` is [coset][column][row]: the blocks' polynomials there, in Montgomery form. */
    void (*extend_blocks)(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n);
    /* Each `out` has a column of the extension for each column, and a row for each block: the sum
     * of its n values times `weights`, in Montgomery form. */
    void (*fold_blocks)(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n,
                        const gp_bb4 *weights);
};

#ifdef __cplusplus
}
#endif
#endif
