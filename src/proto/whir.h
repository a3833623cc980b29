/* The prover of WHIR, over BabyBear's extension, with the polynomial kept as coefficients.
 *
 * Every claim weighs the coefficients by a product with one factor for each variable. So k rounds
 * of its sumcheck need only 2^k sums over the other variables, and run on the host. For a claim at
 * a point x of the domain, the codeword's leaf through x is as good as those sums. No table of
 * weights ever exists. */
#ifndef GP_PROTO_WHIR_H
#define GP_PROTO_WHIR_H

#include "base/arrays.h"
#include "device/matrix/codeword.h"
#include "device/matrix/contract.h"
#include "proto/sumcheck.h"

enum { GP_WHIR_MAX_LEAF = 64 };

/* factor times the sum of coefficient i times eq(point, i). */
typedef struct {
    gp_bb4 factor, point[GP_BB_TWO_ADICITY]; /* from the first variable of all */
    gp_bb4 sums[GP_WHIR_MAX_LEAF];
} gp_eq_claim;

/* factor times the value at x. */
typedef struct {
    gp_bb4 factor;
    gp_bb x, over_x;
} gp_domain_claim;

/* Starts zeroed but for its first three members. */
typedef struct {
    gp_code code; /* of the codeword that the next queries open */
    gp_sumcheck sumcheck;
    gp_span coefficients;

    gp_codeword codeword; /* of `coefficients`, once they are committed to */
    unsigned bound, variables;
    size_t eq_count, domain_count;
    gp_eq_claim *eq_claims;
    gp_domain_claim *domain_claims;
    uint32_t *rows; /* of each x in `codeword` */
    gp_bb4 *leaves; /* through each x */
} gp_whir;

/* Makes the claim that weighs coefficient i by eq(point, i), and room for those of later rounds. */
gp_status gp_whir_start(gp_whir *whir, gp_arrays *arrays, const gp_bb4 *point, size_t rounds,
                        size_t queries);

/* The steps of a round, in order. The last round has only the first. */

/* Runs code.log_group rounds of the sumcheck, and binds as many variables. */
void gp_whir_fold(gp_whir *whir);
/* Commits to the coefficients, on half the domain. */
gp_digest gp_whir_commit(gp_whir *whir);
/* Returns their polynomial's value at z, which becomes a claim. */
gp_bb4 gp_whir_evaluate(gp_whir *whir, gp_bb4 z);
/* Weighs that claim by gamma, and adds one for each leaf that was queried in the codeword before,
 * from gamma^2 on. */
void gp_whir_add_queries(gp_whir *whir, const uint32_t *leaves, size_t count, gp_bb4 gamma);

#endif
