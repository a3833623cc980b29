#include "proto/sumcheck.h"

#include <string.h>

#include "math/quartics.h"

gp_bb4 gp_sumcheck_round(gp_sumcheck *sumcheck, const gp_bb4 *values) {
    const size_t degree = sumcheck->degree;
    gp_bb4 all[GP_MAX_ROUND_DEGREE + 1];
    all[0] = gp_bb4_sub(sumcheck->claim, values[0]);
    memcpy(all + 1, values, degree * sizeof *values);
    memcpy(sumcheck->messages, all + 1, degree * sizeof *values);
    sumcheck->messages += degree;

    gp_duplex_absorb_ext(sumcheck->transcript, all + 1, degree);
    if (sumcheck->nonces)
        *sumcheck->nonces++ =
            gp_duplex_grind(sumcheck->transcript, sumcheck->device, sumcheck->work_bits);
    const gp_bb4 challenge = gp_duplex_challenge(sumcheck->transcript);
    sumcheck->claim = gp_through(all, degree + 1, challenge);
    return *sumcheck->challenges++ = challenge;
}

/* The value that follows `count` at 0, 1, 2 and so on: the sum of the last differences. */
static gp_bb4 next_value(const gp_bb4 *values, size_t count) {
    gp_bb4 differences[GP_MAX_ROUND_DEGREE], sum = {{0}};
    memcpy(differences, values, count * sizeof *values);
    while (count--) {
        sum = gp_bb4_add(sum, differences[count]);
        for (size_t i = 0; i < count; i++)
            differences[i] = gp_bb4_sub(differences[i + 1], differences[i]);
    }
    return sum;
}

/* It fails for xi = 1, which is as likely as guessing a challenge. */
gp_bb4 gp_sumcheck_eq_round(gp_sumcheck *sumcheck, const gp_bb4 *values, gp_bb4 xi, gp_bb4 slope) {
    const size_t degree = sumcheck->degree;
    const gp_bb4 at_0 = gp_bb4_sub(gp_bb4_of(1), xi), step = gp_bb4_sub(xi, at_0);
    gp_bb4 t[GP_MAX_ROUND_DEGREE + 1], eq = xi;
    memcpy(t + 1, values, (degree - 1) * sizeof *values);
    /* If t is constant, eq sums to 1. */
    t[0] = degree == 1 ? gp_bb4_sub(sumcheck->claim, slope)
                       : gp_bb4_mul(gp_bb4_sub(sumcheck->claim, gp_bb4_mul_add(xi, t[1], slope)),
                                    gp_bb4_inv(at_0));
    t[degree] = next_value(t, degree);
    for (gp_bb x = 1; x <= degree; x++, eq = gp_bb4_add(eq, step))
        t[x] = gp_bb4_mul_add(eq, t[x], gp_bb4_scale(slope, x));
    return gp_sumcheck_round(sumcheck, t + 1);
}
