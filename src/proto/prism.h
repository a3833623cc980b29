/* Kernels on the prism D x {0, 1}^n, on the host. D is the subgroup of order 2^l, and row
 * i + 2^l j of a column lies at (w^i, the bits of j from the lowest). */
#ifndef GP_PROTO_PRISM_H
#define GP_PROTO_PRISM_H

#include "math/quartics.h"

/* The coefficients of the polynomial with these values on D. */
void gp_skip_coefficients(gp_bb4 *out, const gp_bb4 *values, unsigned l);
/* The weights of those values in the polynomial's value at x. */
void gp_skip_lagrange(gp_bb4 *out, unsigned l, gp_bb4 x);
/* The l + n coordinates x[0], x[0]^2, x[0]^4, ..., then x[1] to x[n]. */
void gp_cube_point(gp_bb4 *out, unsigned l, const gp_bb4 *x, unsigned n);

/* The product of x[i] y[i] + (1 - x[i])(1 - y[i]). */
gp_bb4 gp_eq_cube(const gp_bb4 *x, const gp_bb4 *y, unsigned n);
/* Weights 1 - t and t on a line's coefficients are 1 - 2t and t on its values at 0 and 1. This is
 * the line through those, at x. */
gp_bb4 gp_eq_coefficients(gp_bb4 t, gp_bb4 x);
/* Of degree below 2^l in each argument; on D, 1 if x = y and else 0. */
gp_bb4 gp_eq_skip(unsigned l, gp_bb4 x, gp_bb4 y);
/* Of degree below 2^l in z; at w^i, gp_eq_corner(xi, i, l). */
gp_bb4 gp_eq_sharp(unsigned l, const gp_bb4 *xi, gp_bb4 z);

/* The kernels that tie a column of 2^log_height rows, opened at r, to its place in a stacked one,
 * opened at u: for its value, and for the next row's. They cover the coordinates of u that the
 * column spans; one of fewer than 2^l rows is spread over D. */
void gp_stacked_kernels(gp_bb4 out[2], unsigned l, unsigned log_height, const gp_bb4 *u,
                        const gp_bb4 *r);

#endif
