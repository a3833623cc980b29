/* SWIRL's commitments: Merkle trees over the Reed-Solomon codewords of BabyBear columns. A codeword
 * is the caller's struct, and its memory on the device goes when its scope closes. */
#ifndef GP_DEVICE_CODEWORD_H
#define GP_DEVICE_CODEWORD_H

#include "device/matrix/ahead.h"

/* Row r of a codeword holds its polynomials at w^r, for w of order 2^log_rows. With
 * S = 2^(log_rows - log_group), leaf j is the root of a tree over rows j, j + S, ... */
typedef struct {
    gp_hash hash;
    unsigned log_block; /* for gp_matrix_encode_blocks, which gives the coefficients */
    unsigned log_rows, log_group;
    bool kept; /* or else only a few columns exist at a time, and an opening computes all again */
} gp_code;

typedef struct {
    gp_code code;
    gp_matrix columns;

    /* The manager's own. */
    gp_matrix cosets;
    struct gp_block *tree;
    unsigned level; /* of the leaves in `tree`, which may hold some levels within them */
} gp_codeword;

/* Takes each 2^log_block rows as a polynomial's values at the roots of unity, and makes row i of
 * them the sum of the coefficients whose index has only bits of i. `out` may be `in`. */
void gp_matrix_encode_blocks(gp_matrix out, gp_matrix in, unsigned log_block);

/* The columns must last as long as a codeword that is not kept. With an `arrival`, which may be
 * NULL, the first are encoded and hashed while later ones come. Returns the root. */
gp_digest gp_commit_codeword(gp_codeword *codeword, gp_matrix columns, gp_code code,
                             const gp_arrival *arrival);
/* For each of `count` row numbers r, the 2^log_group rows r, r + S, ... cyclically. If `paths` is
 * not NULL those are leaves, and it gets the log_rows - log_group siblings from each upward. */
void gp_codeword_open(gp_bb *values, gp_digest *paths, const gp_codeword *codeword,
                      const uint32_t *rows, size_t count);

#endif
