#include "math/quartics.h"

gp_bb4 gp_square_times(gp_bb4 x, unsigned times) {
    while (times--)
        x = gp_bb4_mul(x, x);
    return x;
}

void gp_list_powers(gp_bb4 *out, size_t count, gp_bb4 x) {
    for (size_t i = 0; i < count; i++)
        out[i] = i ? gp_bb4_mul(out[i - 1], x) : gp_bb4_of(1);
}

gp_bb4 gp_dot(const gp_bb4 *a, const gp_bb4 *b, size_t count) {
    gp_bb4 sum = {{0}};
    for (size_t i = 0; i < count; i++)
        sum = gp_bb4_mul_add(a[i], b[i], sum);
    return sum;
}

/* Each step leaves its sums below 2^60. */
gp_bb4 gp_dot_base(const gp_bb4 *a, const gp_bb *b, size_t count) {
    uint64_t sums[GP_BB4_DEGREE] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < GP_BB4_DEGREE; k++) {
            sums[k] += (uint64_t)a[i].c[k] * b[i];
            sums[k] = (sums[k] >> 32) * GP_BB_RADIX + (uint32_t)sums[k];
        }
    gp_bb4 out;
    for (size_t k = 0; k < GP_BB4_DEGREE; k++)
        out.c[k] = gp_bb_from_u64(sums[k]);
    return out;
}

void gp_add_product(gp_bb4 *sum, const gp_bb4 *a, size_t a_count, const gp_bb4 *b, size_t b_count) {
    for (size_t i = 0; i < a_count; i++)
        for (size_t j = 0; j < b_count; j++)
            sum[i + j] = gp_bb4_mul_add(a[i], b[j], sum[i + j]);
}

gp_bb4 gp_horner(const gp_bb4 *coefficients, size_t count, gp_bb4 x) {
    const bool is_base = gp_bb4_equal(x, gp_bb4_of(x.c[0]));
    gp_bb4 sum = {{0}};
    while (count--)
        sum = gp_bb4_add(is_base ? gp_bb4_scale(sum, x.c[0]) : gp_bb4_mul(sum, x),
                         coefficients[count]);
    return sum;
}

/* Lagrange's form. The weights are binomial coefficients of alternating sign, over (count - 1)!.
 * `before` is the product of x - j for j < i, and `sum` takes the factors after i as it goes. */
gp_bb4 gp_through(const gp_bb4 *values, size_t count, gp_bb4 x) {
    gp_bb4 sum = {{0}}, before = gp_bb4_of(1);
    gp_bb factorial = 1;
    for (size_t i = 0, binomial = 1; i < count;
         binomial = binomial * (count - 1 - i) / (i + 1), i++) {
        const gp_bb weight = gp_bb_from_u64(binomial);
        const gp_bb4 term = gp_bb4_scale(values[i], (count - i) % 2 ? weight : gp_bb_neg(weight));
        const gp_bb4 factor = gp_bb4_sub(x, gp_bb4_of((gp_bb)i));
        sum = gp_bb4_mul_add(sum, factor, gp_bb4_mul(term, before));
        before = gp_bb4_mul(before, factor);
        if (i) factorial = gp_bb_mul(factorial, (gp_bb)i);
    }
    return gp_bb4_scale(sum, gp_bb_inv(factorial));
}
