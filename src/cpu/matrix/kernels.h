/* Each file of this folder fills in its own entries of the matrix kernels. */
#ifndef GPUPROVE_CPU_MATRIX_KERNELS_H
#define GPUPROVE_CPU_MATRIX_KERNELS_H

#include "cpu/cpu.h"
#include "cpu/kernels.h"
#include "gpuprove/matrix_kernels.h"
#include "gpuprove/util.h"

/* A hash, for `count` <= GP_CPU_BATCH inputs at once. */
enum { GP_CPU_BATCH = 64 };

typedef struct {
    void (*nodes)(gp_digest *out, const gp_digest *in, size_t count);
    /* Boojum's: of the rows from `first` on, in their order. */
    void (*leaves)(gp_digest *out, const gp_leaves *leaves, size_t first, size_t count);
    /* SWIRL's: of neighbouring rows, whose columns lie `stride` apart. The sponges start from
     * `capacities` unless that is NULL; if they `pause`, `out` gets their capacities. */
    void (*rows)(gp_digest *out, const gp_bb *in, size_t stride, size_t width, size_t count,
                 const gp_digest *capacities, bool pause);
    /* SWIRL's: what gp_is_solution takes, for the nonces from `first` on. */
    void (*results)(gp_digest *out, const gp_puzzle *puzzle, gp_bb first, size_t count);
} gp_cpu_hash;

static inline const gp_gl *gp_leaf_column(const gp_leaves *leaves, size_t i) {
    const unsigned bits = leaves->log_group;
    return leaves->values + (((i >> bits << bits) + gp_reverse_bits(i, bits)) << leaves->log_rows);
}

typedef struct {
    gp_matrix_kernels kernels; /* first, so that a back end leads here */
    const gp_cpu_hash *hashes[GP_HASHES];
} gp_cpu_matrix_kernels;

void gp_cpu_set_matrix(gp_cpu_matrix_kernels *out, gp_cpu_level level);
void gp_cpu_set_trees(gp_matrix_kernels *kernels);

#define DECLARE_MATRIX_LEVEL(level)                                                                \
    extern const gp_cpu_hash gp_cpu_hash_goldilocks_##level, gp_cpu_hash_bn254_##level,            \
        gp_cpu_hash_babybear_##level, gp_cpu_hash_babybear_bn254_##level;                          \
    void gp_cpu_set_contract_##level(gp_matrix_kernels *kernels);                                  \
    void gp_cpu_set_encode_##level(gp_matrix_kernels *kernels);                                    \
    void gp_cpu_run_babybear_##level(const gp_routine *routine, const gp_routine_data *data,       \
                                     void *scratch);                                               \
    void gp_cpu_set_scripts_##level(gp_matrix_kernels *kernels);                                   \
    void gp_cpu_set_blocks_##level(gp_matrix_kernels *kernels);                                    \
    void gp_cpu_set_routines_##level(gp_matrix_kernels *kernels)

DECLARE_MATRIX_LEVEL(portable);
DECLARE_MATRIX_LEVEL(adx);
DECLARE_MATRIX_LEVEL(ifma);

#endif
