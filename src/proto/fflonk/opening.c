/* The opening of all three groups. With V[g] the polynomial that is zero where group g is opened,
 *     W1 = the sum of alpha^g * C[g] / V[g],
 *     W2 = (the sum of weight[g] * C[g], and of weight * W1) / (X - y).
 * Every division drops its remainder, so no value need be subtracted. Both sums start from C2,
 * which is the longest. */
#include "proto/fflonk/prover.h"

/* To divide an interleaved polynomial by X^m - c is to divide each part by X - c. */
static gp_poly *group_quotient(const gp_fflonk_prover *prover, unsigned group) {
    const gp_fflonk_group g = GP_FF_GROUP[group];
    gp_poly *parts[GP_FF_FIXED] = {0};
    for (unsigned j = 0; j < g.count; j++) {
        gp_poly *once = gp_divide("quotient", prover->parts[g.first + j], prover->p->xi);
        parts[j] = group == GP_FF_C2 ? gp_divide("quotient", once, prover->p->xi_w) : once;
        if (parts[j] != once) gp_poly_free(once);
    }
    gp_poly *quotient = gp_interleave("w1", parts, g.count);
    for (unsigned j = 0; j < g.count; j++)
        gp_poly_free(parts[j]);
    return quotient;
}

/* Round 4. */
static gp_poly *first_opening(const gp_fflonk_prover *prover) {
    gp_poly *sum = group_quotient(prover, GP_FF_C2);
    for (unsigned group = GP_FF_C2; group-- > 0;) {
        gp_poly *quotient = group_quotient(prover, group);
        gp_assign(sum, gp_add(gp_times(gp_row(sum), prover->p->alpha), gp_row(quotient)));
        gp_poly_free(quotient);
    }
    return sum;
}

/* For the last time. */
static gp_poly *take_group(const gp_fflonk_prover *prover, unsigned group) {
    const gp_fflonk_group g = GP_FF_GROUP[group];
    gp_poly *combined = gp_fflonk_combine(prover->parts, group);
    for (unsigned j = 0; group != GP_FF_C0 && j < g.count; j++)
        gp_poly_free(prover->parts[g.first + j]);
    return combined;
}

/* Round 5. Frees `w1`. */
static gp_poly *second_opening(const gp_fflonk_prover *prover, gp_poly *w1) {
    gp_fr weights[GP_FF_W2];
    gp_fflonk_weights(weights, prover->p);
    gp_poly *sum = take_group(prover, GP_FF_C2);
    gp_assign(sum, gp_add(gp_times(gp_row(sum), weights[GP_FF_C2]),
                          gp_times(gp_row(w1), weights[GP_FF_W1])));
    gp_poly_free(w1);
    for (unsigned group = GP_FF_C2; group-- > 0;) {
        gp_poly *combined = take_group(prover, group);
        gp_assign_rows(sum, 0, combined->length,
                       gp_add(gp_times(gp_row(combined), weights[group]), gp_row(sum)));
        gp_poly_free(combined);
    }
    gp_poly *w2 = gp_divide("w2", sum, prover->p->y);
    gp_poly_free(sum);
    return w2;
}

void gp_fflonk_open(gp_fflonk_prover *prover) {
    gp_fflonk *p = prover->p;
    gp_device_stage(prover->device, "first opening");
    gp_fflonk_draw_alpha(p);
    gp_poly *w1 = first_opening(prover);
    gp_device_stage(prover->device, "commit to W1");
    p->commitments[GP_FF_W1] = gp_fflonk_commit(prover->fixed, w1);

    gp_device_stage(prover->device, "second opening");
    gp_fflonk_draw_y(p);
    gp_poly *w2 = second_opening(prover, w1);
    gp_device_stage(prover->device, "commit to W2");
    p->commitments[GP_FF_W2] = gp_fflonk_commit(prover->fixed, w2);
    gp_poly_free(w2);
}
