#include "proto/inputs.h"

#define add gp_fr_add
#define sub gp_fr_sub
#define mul gp_fr_mul

gp_poly *gp_inputs_polynomial(gp_device *device, gp_fr sign, const gp_fr *inputs, size_t count,
                              size_t n) {
    gp_poly *values = gp_upload(device, "pi", GP_TYPE_FR, NULL, 0, n);
    gp_add_at(values, 0, sign, inputs, count);
    gp_poly *coefficients = gp_interpolate("pi", values, n);
    gp_poly_free(values);
    gp_show(coefficients, gp_log2_up(n));
    return coefficients;
}

typedef struct {
    gp_fr numerator, denominator;
} fraction;

static fraction sum_of(fraction a, fraction b) {
    return (fraction){add(mul(a.numerator, b.denominator), mul(b.numerator, a.denominator)),
                      mul(a.denominator, b.denominator)};
}

/* (x^n - 1) / n times the sum of input * w^i / (x - w^i), added up as one fraction. */
gp_fr gp_inputs_at(gp_fr x, const gp_fr *inputs, size_t count, gp_fr w, unsigned log_n) {
    enum { RUN = 256, MIN_THREADED = 8192 };
    const uint64_t n = UINT64_C(1) << log_n;
    const fraction zero = {gp_fr_zero(), gp_fr_one()};
    fraction total = zero;
#pragma omp parallel for if (count > MIN_THREADED)
    for (size_t first = 0; first < count; first += RUN) {
        fraction sum = zero;
        gp_fr point = gp_fr_pow(w, first);
        for (size_t i = first; i < gp_min(first + RUN, count); i++, point = mul(point, w))
            sum = sum_of(sum, (fraction){mul(inputs[i], point), sub(x, point)});
#pragma omp critical(gp_inputs_at)
        total = sum_of(total, sum);
    }
    return mul(mul(total.numerator, sub(gp_fr_pow(x, n), gp_fr_one())),
               gp_fr_inv(mul(total.denominator, gp_fr_from_u64(n))));
}
