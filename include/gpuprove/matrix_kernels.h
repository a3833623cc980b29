/* The kernels for matrices of Goldilocks or BabyBear values, under the rules of backend.h.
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
#define GP_MAX_LOG_GROUP 6
#define GP_MAX_LOG_BLOCK 6
#define GP_MAX_LOG_SPLIT_BLOCK 4
#define GP_MAX_CONTRACTIONS 32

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

/* Long columns are encoded fastest if their rows may be split: row r of 2^log_n then lies at r with
 * this many bits rotated from the bottom to the top. It is 0 for those that `encode` does not take.
 */
static inline unsigned gp_log_split(unsigned log_n, unsigned log_block) {
    if (log_n < 19 || log_n > 24 || log_block > GP_MAX_LOG_SPLIT_BLOCK) return 0;
    return log_n < 24 ? log_n - 13 : 10;
}

/* Columns of 2^log_n rows become coefficients as by `encode_blocks`, and those their values on
 * `count` cosets from `first` on, of a codeword of 2^log_rows rows. Neither count is 0, and there
 * are fewer than 2^16 columns. */
typedef struct {
    size_t columns, first, count;
    size_t pitch; /* the elements from one coset to the next; a multiple of 4 */
    unsigned log_n, log_block, log_rows;
} gp_encoding;

/* Some of a codeword's 2^log_cosets cosets, each a matrix of BabyBear values. Row r of
 * coset c is row c + 2^log_cosets r of the codeword. With S = its rows / 2^log_group, rows j,
 * j + S, ... are the leaves of its tree from 2^log_group j on. */
typedef struct {
    gp_hash hash;
    const gp_bb *values; /* from column `begin` on */
    size_t pitch;        /* the elements from one coset to the next */
    size_t width, first, count;
    unsigned log_rows, log_cosets, log_group; /* log_group <= log_rows */
    unsigned level;                           /* at most log_group and GP_MAX_LOG_GROUP */
    unsigned log_split;                       /* see gp_log_split; at most log_rows - log_group */
    /* The columns to take now. Unless those are all, they are at least a block, cut between blocks,
     * and each row's sponge keeps its capacity here from call to call. */
    size_t begin, end;
    gp_digest *capacities;
} gp_cosets;

/* Rows of a column of BabyBear's extension, whose parts lie `stride` apart. */
typedef struct {
    gp_bb *cells;
    size_t stride;
} gp_rows;

/* A matrix times a vector: row i < outputs of `out` is the sum over j < terms of weight j times row
 * i + outputs j of `in`. Weights are in Montgomery form. Both counts are below 2^31, and `terms`
 * below 2^27 if `along`. */
typedef struct {
    gp_rows out, in, weights; /* `in` is in BabyBear itself if its stride is 0 */
    size_t outputs, terms;
    bool along;   /* takes row terms i + j instead */
    bool delayed; /* takes weight j - 1, cyclically; `terms` is a power of two */
    bool adds;    /* to what `out` holds */
} gp_contraction;

struct gp_matrix_kernels {
    /* A row's indices tend to be near one another. */
    void (*gather)(gp_backend *b, gp_gl *out, const uint32_t *indices, size_t rows, size_t columns,
                   const gp_lookup_table *table);
    /* out[i * width + j] = in[starts[i] + j * stride] for i < count and j < width, in elements of 4
     * or 8 bytes. */
    void (*pick)(gp_backend *b, void *out, const void *in, const uint64_t *starts, size_t count,
                 size_t width, size_t stride, size_t size);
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
    /* Appends `levels` levels to the n digests at `tree`, for a multiple n of 2^levels. */
    void (*hash_nodes)(gp_backend *b, gp_digest *tree, size_t n, unsigned levels, gp_hash hash);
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

    /* `out` is a whole level of the codeword's tree. With their last columns, it gets the nodes
     * that these cosets decide. */
    void (*hash_cosets)(gp_backend *b, gp_digest *out, const gp_cosets *cosets);
    /* Takes each of n / 2^log_block blocks as values at the roots of unity, and writes the sums of
     * their coefficients over the subsets of each index's bits. `out` may be `in`; both are aligned
     * to a block or to 16 bytes. */
    void (*encode_blocks)(gp_backend *b, gp_bb *out, const gp_bb *in, size_t n, unsigned log_block);
    /* The rows are split, and `in` is aligned to 16 bytes. */
    size_t (*encode_size)(gp_backend *b, const gp_encoding *encoding);
    void (*encode)(gp_backend *b, gp_bb *out, const gp_bb *in, const gp_encoding *encoding,
                   void *scratch);
    /* Up to GP_MAX_CONTRACTIONS, on the host, of which none reads or writes what another writes. */
    size_t (*contract_size)(gp_backend *b, const gp_contraction *list, size_t count);
    void (*contract)(gp_backend *b, const gp_contraction *list, size_t count, void *scratch);
};

#ifdef __cplusplus
}
#endif
#endif
