/* Lists, polynomials and fractions over BabyBear's extension, on the host. */
#ifndef GP_MATH_QUARTICS_H
#define GP_MATH_QUARTICS_H

#include "gpuprove/babybear.h"

/* x^(2^times) */
gp_bb4 gp_square_times(gp_bb4 x, unsigned times);
/* From x^0 on. */
void gp_list_powers(gp_bb4 *out, size_t count, gp_bb4 x);
gp_bb4 gp_dot(const gp_bb4 *a, const gp_bb4 *b, size_t count);
gp_bb4 gp_dot_base(const gp_bb4 *a, const gp_bb *b, size_t count);

/* Adds the product of two polynomials, all as coefficients. */
void gp_add_product(gp_bb4 *sum, const gp_bb4 *a, size_t a_count, const gp_bb4 *b, size_t b_count);
/* The value of `count` coefficients. */
gp_bb4 gp_horner(const gp_bb4 *coefficients, size_t count, gp_bb4 x);
/* The value of the polynomial that has `count` values at 0, 1, 2 and so on. */
gp_bb4 gp_through(const gp_bb4 *values, size_t count, gp_bb4 x);

/* p / q, which is never divided out. */
typedef struct {
    gp_bb4 p, q;
} gp_fraction;

/* Of the numerators and of the denominators, each by itself. */
static inline gp_fraction gp_fraction_line(gp_fraction a, gp_fraction b, gp_bb4 x) {
    return (gp_fraction){gp_bb4_line(a.p, b.p, x), gp_bb4_line(a.q, b.q, x)};
}

static inline gp_fraction gp_fraction_sum(gp_fraction a, gp_fraction b) {
    return (gp_fraction){gp_bb4_mul_add(a.p, b.q, gp_bb4_mul(b.p, a.q)), gp_bb4_mul(a.q, b.q)};
}

#endif
