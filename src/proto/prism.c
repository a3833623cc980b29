#include "proto/prism.h"

#define ONE gp_bb4_of(1)

void gp_skip_coefficients(gp_bb4 *out, const gp_bb4 *values, unsigned l) {
    const gp_bb root = gp_bb_inv(gp_bb_root(l));
    gp_bb x = 1, scale = gp_bb_inv(1u << l);
    for (size_t i = 0; i < (size_t)1 << l; i++, x = gp_bb_mul(x, root))
        out[i] = gp_bb4_scale(gp_horner(values, (size_t)1 << l, gp_bb4_of(x)), scale);
}

void gp_skip_lagrange(gp_bb4 *out, unsigned l, gp_bb4 x) {
    const gp_bb root = gp_bb_root(l);
    gp_bb4 point = ONE;
    for (size_t i = 0; i < (size_t)1 << l; i++, point = gp_bb4_scale(point, root))
        out[i] = gp_eq_skip(l, point, x);
}

void gp_cube_point(gp_bb4 *out, unsigned l, const gp_bb4 *x, unsigned n) {
    for (unsigned i = 0; i < l + n; i++)
        out[i] = i < l ? gp_square_times(x[0], i) : x[1 + i - l];
}

static gp_bb4 eq_line(gp_bb4 x, gp_bb4 y) {
    return gp_bb4_line(gp_bb4_sub(ONE, x), x, y);
}

gp_bb4 gp_eq_cube(const gp_bb4 *x, const gp_bb4 *y, unsigned n) {
    gp_bb4 product = ONE;
    for (unsigned i = 0; i < n; i++)
        product = gp_bb4_mul(product, eq_line(x[i], y[i]));
    return product;
}

gp_bb4 gp_eq_coefficients(gp_bb4 t, gp_bb4 x) {
    return gp_bb4_line(gp_bb4_sub(ONE, gp_bb4_add(t, t)), t, x);
}

/* For N = 2^l it is (1 + x y^(N-1) + ... + x^(N-1) y) / N, and the product of x^(2^i) + y^(2^i) has
 * every term of degree N - 1. As N divides p - 1, 1 / N = p - (p - 1) / N. */
gp_bb4 gp_eq_skip(unsigned l, gp_bb4 x, gp_bb4 y) {
    gp_bb4 terms = x;
    for (unsigned i = 0; i < l; i++, x = gp_bb4_mul(x, x), y = gp_bb4_mul(y, y))
        terms = gp_bb4_mul(terms, gp_bb4_add(x, y));
    return gp_bb4_scale(gp_bb4_add(gp_bb4_sub(terms, x), ONE),
                        GP_BABYBEAR_P - ((GP_BABYBEAR_P - 1) >> l));
}

gp_bb4 gp_eq_sharp(unsigned l, const gp_bb4 *xi, gp_bb4 z) {
    const gp_bb root = gp_bb_root(l);
    gp_bb4 sum = {{0}}, point = ONE;
    for (size_t i = 0; i < (size_t)1 << l; i++, point = gp_bb4_scale(point, root))
        sum = gp_bb4_mul_add(gp_eq_corner(xi, i, l), gp_eq_skip(l, z, point), sum);
    return sum;
}

/* For points of 1 + n coordinates. On the prism, 1 if x is y's row. */
static gp_bb4 eq_prism(unsigned l, const gp_bb4 *x, const gp_bb4 *y, unsigned n) {
    return gp_bb4_mul(gp_eq_skip(l, x[0], y[0]), gp_eq_cube(x + 1, y + 1, n));
}

/* Likewise, 1 if x is the row after y's. Adds 1 to y from its lowest digit. `carry` covers the ways
 * in which a carry is still under way, and `settled` the others. */
static gp_bb4 next_prism(unsigned l, const gp_bb4 *x, const gp_bb4 *y, unsigned n) {
    const gp_bb4 moved = gp_bb4_scale(y[0], gp_bb_root(l));
    gp_bb4 carry = gp_bb4_mul(gp_eq_skip(l, x[0], ONE), gp_eq_skip(l, moved, ONE));
    gp_bb4 settled = gp_bb4_sub(gp_eq_skip(l, x[0], moved), carry);
    for (unsigned i = 1; i <= n; i++) {
        const gp_bb4 both = gp_bb4_mul(x[i], y[i]);
        settled =
            gp_bb4_mul_add(settled, eq_line(x[i], y[i]), gp_bb4_mul(carry, gp_bb4_sub(x[i], both)));
        carry = gp_bb4_mul(carry, gp_bb4_sub(y[i], both));
    }
    return gp_bb4_add(settled, carry);
}

void gp_stacked_kernels(gp_bb4 out[2], unsigned l, unsigned log_height, const gp_bb4 *u,
                        const gp_bb4 *r) {
    if (log_height >= l) {
        out[0] = eq_prism(l, u, r, log_height - l);
        out[1] = next_prism(l, u, r, log_height - l);
        return;
    }
    const gp_bb4 point = gp_square_times(r[0], l - log_height);
    const gp_bb4 on_rows = gp_eq_skip(l - log_height, gp_square_times(u[0], log_height), ONE);
    out[0] = gp_bb4_mul(on_rows, eq_prism(log_height, u, &point, 0));
    out[1] = gp_bb4_mul(on_rows, next_prism(log_height, u, &point, 0));
}
