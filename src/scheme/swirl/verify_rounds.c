/* The verifier's side of a sumcheck, which all its stages share. */
#include <stdarg.h>

#include "scheme/swirl/verifier.h"

void gp_swirl_expect(gp_swirl_verifier *v, bool holds, const char *fault, ...) {
    if (holds || *v->fault) return;
    va_list arguments;
    va_start(arguments, fault);
    vsnprintf(v->fault, sizeof v->fault, fault, arguments);
    va_end(arguments);
}

static void tell(const gp_swirl_verifier *v, const char *stage, size_t round,
                 const gp_bb4 *polynomial, size_t length, bool coefficients) {
    if (!v->listener) return;
    char name[48];
    snprintf(name, sizeof name, "%s.round%zu", stage, round);
    v->listener(v->context, name, polynomial, length, coefficients);
}

void gp_swirl_follow_round(gp_swirl_verifier *v, const char *stage, size_t round,
                           const gp_bb4 *values, unsigned degree, gp_bb4 challenge) {
    gp_bb4 all[GP_SWIRL_MAX_DEGREE + 2] = {gp_bb4_sub(v->claim, values[0])};
    memcpy(all + 1, values, degree * sizeof *values);
    tell(v, stage, round, all, degree + 1, false);
    v->claim = gp_through(all, degree + 1, challenge);
}

void gp_swirl_take_rounds(gp_swirl_verifier *v, gp_bb4 *challenges, const char *stage, size_t first,
                          size_t count, const gp_bb4 *values, unsigned degree) {
    for (size_t i = 0; i < count; i++, values += degree) {
        gp_duplex_absorb_ext(&v->transcript, values, degree);
        challenges[i] = gp_duplex_challenge(&v->transcript);
        gp_swirl_follow_round(v, stage, first + i, values, degree, challenges[i]);
    }
}

/* Over a subgroup, only the powers that are multiples of its order do not cancel. */
gp_bb4 gp_swirl_take_skip(gp_swirl_verifier *v, const char *stage, const gp_bb4 *coefficients,
                          unsigned degree) {
    const unsigned l = v->parameters->log_skip;
    const size_t length = gp_skip_length(l, degree);
    gp_bb4 sum = {{0}};
    for (size_t i = 0; i < length; i += (size_t)1 << l)
        sum = gp_bb4_add(sum, coefficients[i]);
    gp_swirl_expect(v, gp_bb4_equal(gp_bb4_scale(sum, 1u << l), v->claim),
                    "%s: round 0 does not add up to the claim", stage);
    tell(v, stage, 0, coefficients, length, true);
    gp_duplex_absorb_ext(&v->transcript, coefficients, length);
    const gp_bb4 challenge = gp_duplex_challenge(&v->transcript);
    v->claim = gp_horner(coefficients, length, challenge);
    return challenge;
}
