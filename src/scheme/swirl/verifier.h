/* The state of a proof's verification, and its stages. A stage runs to its end whatever it finds,
 * and the first fault is kept. */
#ifndef GP_SCHEME_SWIRL_VERIFIER_H
#define GP_SCHEME_SWIRL_VERIFIER_H

#include "math/quartics.h"
#include "scheme/swirl/proof.h"

/* Hears of each round's polynomial: its coefficients, or else its values at 0, 1, 2 and so on. */
typedef void gp_round_listener(void *context, const char *name, const gp_bb4 *polynomial,
                               size_t length, bool coefficients);

typedef struct {
    const gp_swirl_shape *shape;
    const gp_swirl_proof *proof;
    gp_round_listener *listener; /* or NULL */
    void *context;

    const gp_swirl_parameters *parameters;
    gp_arrays arrays; /* which go after the last stage */
    gp_duplex transcript;
    gp_bb4 claim; /* of the sumcheck under way */
    gp_bb4 alpha, beta;
    gp_bb4 xi[GP_SWIRL_MAX_VARIABLES], r[GP_SWIRL_MAX_VARIABLES], u[GP_SWIRL_MAX_VARIABLES];
    char fault[128]; /* empty so far as the proof holds */
} gp_swirl_verifier;

/* verify.c */

/* All the stages, for a verifier that has its first four members. Fails only for lack of memory. */
gp_status gp_swirl_examine(gp_swirl_verifier *v);
gp_status gp_swirl_verify(const gp_document *key, const gp_document *proof);

/* verify_rounds.c */

GP_PRINTF(3) void gp_swirl_expect(gp_swirl_verifier *v, bool holds, const char *fault, ...);
/* Moves the claim through a round that sent s(1) .. s(degree), to its challenge. */
void gp_swirl_follow_round(gp_swirl_verifier *v, const char *stage, size_t round,
                           const gp_bb4 *values, unsigned degree, gp_bb4 challenge);
/* The same for `count` rounds from `first` on, which it absorbs, drawing their challenges. */
void gp_swirl_take_rounds(gp_swirl_verifier *v, gp_bb4 *challenges, const char *stage, size_t first,
                          size_t count, const gp_bb4 *values, unsigned degree);
/* Likewise for a skip round, which must add up to the claim over its domain. */
gp_bb4 gp_swirl_take_skip(gp_swirl_verifier *v, const char *stage, const gp_bb4 *coefficients,
                          unsigned degree);

/* verify_constraints.c */

/* Follows xi, for which GKR has left this claim on its leaves. */
gp_status gp_swirl_examine_constraints(gp_swirl_verifier *v, gp_fraction leaves);

/* verify_whir.c */

gp_status gp_swirl_examine_whir(gp_swirl_verifier *v);

#endif
