/* KZG commitments (Kate, Zaverucha and Goldberg), and openings of weighted sums. A prover and its
 * verifier can share one list of weights: over polynomials here, and over their commitments with
 * gp_g1_combine. */
#ifndef GP_PROTO_KZG_H
#define GP_PROTO_KZG_H

#include "device/poly.h"
#include "math/pairing.h"

/* Shows each polynomial, whose domain has 2^log_n points, and commits to its coefficients. */
void gp_kzg_commit(gp_g1 *commitments, const gp_poly *bases, gp_poly *const *polys, size_t count,
                   unsigned log_n);

/* The sum of weights[i] * polys[i], as long as the longest. NULL polynomials are left out, and so
 * are the terms of weight zero. Up to 24 terms take one pass. */
gp_poly *gp_combine(const char *name, gp_poly *const *polys, const gp_fr *weights, size_t count);
/* Adds such a sum, which must be no longer than `sum`. */
void gp_add_combination(gp_poly *sum, gp_poly *const *polys, const gp_fr *weights, size_t count);
/* The sum's quotient by X - point, whose commitment proves its value there. */
gp_poly *gp_kzg_open(const char *name, gp_poly *const *polys, const gp_fr *weights, size_t count,
                     gp_fr point);

typedef struct {
    gp_g1 commitment;
    gp_fr point, value;
    gp_g1 proof;
} gp_kzg_claim;

/* Checks the claims with one pairing equation, weighting claim i by u^i. */
bool gp_kzg_holds(const gp_kzg_claim *claims, size_t count, gp_fr u, gp_g2 tau_g2);

#endif
