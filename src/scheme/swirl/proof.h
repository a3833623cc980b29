/* A proof, as flat arrays in the order in which the transcript takes them. With l = log_skip,
 * m = log_height, d = degree and k = log_fold. */
#ifndef GP_SCHEME_SWIRL_PROOF_H
#define GP_SCHEME_SWIRL_PROOF_H

#include "proto/duplex.h"
#include "scheme/swirl/shape.h"

typedef struct {
    gp_bb nonce;
    gp_bb4 denominator; /* of the root; 1 if there are no leaves */
    gp_bb4 *claims;     /* [layers][p0, q0, p1, q1] */
    gp_bb4 *rounds;     /* [layer j >= 1][j][s(1), s(2), s(3)] */
} gp_swirl_gkr_proof;

typedef struct {
    gp_bb4 *sums;     /* [traces][numerator, denominator] */
    gp_bb4 *skip;     /* (d + 1)(2^l - 1) + 1 coefficients */
    gp_bb4 *rounds;   /* [shape.rounds][s(1) .. s(d + 1)] */
    gp_bb4 *openings; /* [shape.column_count][value, next]; next is 0 unless the AIR rotates */
} gp_swirl_constraint_proof;

typedef struct {
    gp_bb4 *skip;     /* 2(2^l - 1) + 1 coefficients */
    gp_bb4 *rounds;   /* [m - l][s(1), s(2)] */
    gp_bb4 *openings; /* [shape.total_width] */
} gp_swirl_stacking_proof;

/* What the queries show of one tree. Query j's rows are j, j + S, ... for S = 2^depth. */
typedef struct {
    size_t queries, width; /* of a row; 4 in a folded codeword */
    unsigned depth;
    gp_bb *rows;      /* [queries][2^k][width] */
    gp_digest *paths; /* [queries][depth], from below */
} gp_swirl_opened;

typedef struct {
    gp_bb mu_nonce;
    gp_bb4 *rounds;     /* [WHIR's rounds][k][s(1), s(2)] */
    gp_bb *fold_nonces; /* [WHIR's rounds][k] */
    gp_bb query_nonces[GP_SWIRL_MAX_ROUNDS];
    /* Of the codeword that each round but the last commits to, and the next opens: */
    gp_digest roots[GP_SWIRL_MAX_ROUNDS];
    gp_bb4 outside[GP_SWIRL_MAX_ROUNDS]; /* its value out of the domain */
    gp_swirl_opened folded[GP_SWIRL_MAX_ROUNDS];
    gp_swirl_opened *stacked; /* [shape.commitment_count], opened in round 0 */
    gp_bb4 *final;            /* 2^log_final coefficients */
} gp_swirl_whir_proof;

/* Starts zeroed, and is freed whether or not a call failed. */
typedef struct {
    gp_digest *roots; /* [shape.commitment_count] */
    gp_bb *publics;   /* each trace's from its first_public */
    gp_swirl_gkr_proof gkr;
    gp_swirl_constraint_proof constraints;
    gp_swirl_stacking_proof stacking;
    gp_swirl_whir_proof whir;
    void *memory; /* of all the arrays */
} gp_swirl_proof;

/* The bytes in its arrays. */
size_t gp_swirl_proof_size(const gp_swirl_shape *shape);
/* Every array is zeroed, and every size in a gp_swirl_opened set. */
gp_status gp_swirl_proof_new(gp_swirl_proof *proof, const gp_swirl_shape *shape);
void gp_swirl_proof_free(gp_swirl_proof *proof);
/* The transcript up to the first proof of work. */
gp_duplex gp_swirl_preamble(const gp_swirl_shape *shape, const gp_swirl_proof *proof);

/* wire.c: upstream's encoding */

gp_status gp_swirl_proof_write(gp_document *document, gp_swirl_proof *proof,
                               const gp_swirl_shape *shape);
/* Fails unless every length is the one that the key and the heights give, and every value is
 * canonical. Both outputs start zeroed, and are to be freed in any case. */
gp_status gp_swirl_proof_read(gp_swirl_proof *proof, gp_swirl_shape *shape, const gp_swirl_key *key,
                              const gp_document *document);

/* The coefficients of a skip round whose factors have this degree together. */
static inline size_t gp_skip_length(unsigned log_skip, unsigned degree) {
    return ((size_t)degree << log_skip) - degree + 1;
}

/* The rounds of GKR's layers before this one. */
static inline size_t gp_rounds_before(size_t layer) {
    return layer * (layer - 1) / 2;
}

#endif
