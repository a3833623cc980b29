#include "proto/kzg.h"

#define TERMS_PER_PASS 24
_Static_assert(TERMS_PER_PASS < GP_MAX_COLUMNS, "a pass also reads the sum so far");
_Static_assert(TERMS_PER_PASS <= GP_MAX_CONSTANTS, "each term has a weight");

void gp_kzg_commit(gp_g1 *commitments, const gp_poly *bases, gp_poly *const *polys, size_t count,
                   unsigned log_n) {
    for (size_t i = 0; i < count; i++)
        gp_show(polys[i], log_n);
    gp_msm_batch(commitments, bases, polys, count);
}

static void accumulate(gp_poly *out, gp_term sum, gp_poly *const *polys, const gp_fr *weights,
                       size_t count) {
    for (size_t i = 0, terms = 0; i < count; i++) {
        if (!polys[i] || gp_fr_is_zero(weights[i])) continue;
        if (terms++ == TERMS_PER_PASS) {
            gp_assign(out, sum);
            sum = gp_row(out);
            terms = 1;
        }
        sum = gp_add(sum, gp_times(gp_row(polys[i]), weights[i]));
    }
    gp_assign(out, sum);
}

/* The length must not depend on the weights, as a plan knows none of them. */
gp_poly *gp_combine(const char *name, gp_poly *const *polys, const gp_fr *weights, size_t count) {
    const gp_poly *longest = polys[0];
    for (size_t i = 1; i < count; i++)
        if (!longest || (polys[i] && polys[i]->length > longest->length)) longest = polys[i];
    gp_poly *out = gp_poly_new(longest->device, name, GP_TYPE_FR, longest->form, longest->length);
    accumulate(out, gp_constant(out->device, gp_fr_zero()), polys, weights, count);
    return out;
}

void gp_add_combination(gp_poly *sum, gp_poly *const *polys, const gp_fr *weights, size_t count) {
    accumulate(sum, gp_row(sum), polys, weights, count);
}

/* Division drops the remainder, so the value need not be subtracted. */
gp_poly *gp_kzg_open(const char *name, gp_poly *const *polys, const gp_fr *weights, size_t count,
                     gp_fr point) {
    gp_poly *sum = gp_combine("opened", polys, weights, count);
    gp_poly *quotient = gp_divide(name, sum, point);
    gp_poly_free(sum);
    return quotient;
}

/* One claim holds if e(proof, tau) = e(commitment - value + point * proof, 1). */
bool gp_kzg_holds(const gp_kzg_claim *claims, size_t count, gp_fr u, gp_g2 tau_g2) {
    const gp_fr one = gp_fr_one();
    gp_g1 left = {0}, right = {0};
    for (size_t i = count; i-- > 0;) {
        const gp_kzg_claim *c = &claims[i];
        left = gp_g1_combine((gp_g1[]){left, c->proof}, (gp_fr[]){u, one}, 2);
        right = gp_g1_combine((gp_g1[]){right, c->commitment, gp_g1_generator(), c->proof},
                              (gp_fr[]){u, one, gp_fr_neg(c->value), c->point}, 4);
    }
    return gp_pairings_equal(left, tau_g2, right, gp_g2_generator());
}
