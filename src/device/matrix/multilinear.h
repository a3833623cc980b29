/* Columns of BabyBear's extension as multilinear polynomials. Bit i of a row's number goes with
 * coordinate i of a point, and the lowest is bound first. */
#ifndef GP_DEVICE_MULTILINEAR_H
#define GP_DEVICE_MULTILINEAR_H

#include "device/matrix/matrix.h"

/* Row r of out[i], one column of the extension, becomes scale * eq(point + firsts[i], r), over as
 * many coordinates as its height takes. All share a launch or a few. */
void gp_matrix_eq_tables(const gp_matrix *out, const unsigned *firsts, size_t count,
                         const gp_bb4 *point, gp_bb4 scale);
/* One table, from the first coordinate. */
void gp_matrix_eq(gp_matrix out, const gp_bb4 *point, gp_bb4 scale);
/* Row r of out[i] becomes the line through rows 2r and 2r + 1 of in[i], at x, in every column of
 * the extension. The matrices may have any heights, and share a launch or a few. */
void gp_matrix_halve(const gp_matrix *out, const gp_matrix *in, size_t count, gp_bb4 x);

#endif
