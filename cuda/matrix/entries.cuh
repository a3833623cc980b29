/* The entries of gp_matrix_kernels. */
#ifndef GP_CUDA_MATRIX_ENTRIES_CUH
#define GP_CUDA_MATRIX_ENTRIES_CUH

#include "../context.cuh"
#include "gpuprove/matrix_kernels.h"

namespace gp::matrix {

extern const gp_matrix_kernels KERNELS;

void prepare(gp_backend *b, const gp_routine *routines, size_t count);
void run(gp_backend *b, const gp_routine *routine, const gp_routine_data *data, void *scratch);
void hash_leaves(gp_backend *b, gp_digest *out, const gp_leaves *leaves);
void hash_cosets(gp_backend *b, gp_digest *out, const gp_cosets *cosets);
void hash_nodes(gp_backend *b, gp_digest *tree, size_t n, unsigned levels, gp_hash hash);
void grind(gp_backend *b, uint32_t *out, const gp_puzzle *puzzle, uint64_t first, uint32_t count);
size_t interpret_size(gp_backend *b, const gp_task *tasks, size_t count);
void interpret(gp_backend *b, const gp_task *tasks, size_t count, void *scratch);
void extend_blocks(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n);
void fold_blocks(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n,
                 const gp_bb4 *weights);
void encode_blocks(gp_backend *b, gp_bb *out, const gp_bb *in, size_t n, unsigned log_block);
size_t encode_size(gp_backend *b, const gp_encoding *encoding);
void encode(gp_backend *b, gp_bb *out, const gp_bb *in, const gp_encoding *encoding, void *scratch);
size_t contract_size(gp_backend *b, const gp_contraction *list, size_t count);
void contract(gp_backend *b, const gp_contraction *list, size_t count, void *scratch);

/* Drops what `prepare` has loaded. */
void unload_all(Context &c);

/* A host's value in Montgomery form. */
inline gp_gl montgomery(gp_gl a) {
    return gp_gl_mul(a, UINT32_MAX);
}

} // namespace gp::matrix
#endif
