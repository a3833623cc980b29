/* BN254's extension fields:
 *     Fq2 = Fq[u] / (u^2 + 1),  Fq6 = Fq2[v] / (v^3 - xi),  Fq12 = Fq6[w] / (w^2 - v),  xi = 9 + u.
 */
#ifndef GP_MATH_TOWER_H
#define GP_MATH_TOWER_H

#include "gpuprove/field.h"

typedef struct {
    gp_fq c0, c1;
} gp_fq2;

typedef struct {
    gp_fq2 c0, c1, c2;
} gp_fq6;

typedef struct {
    gp_fq6 c0, c1;
} gp_fq12;

gp_fq2 gp_fq2_one(void);
gp_fq2 gp_fq2_xi(void);
bool gp_fq2_equal(gp_fq2 a, gp_fq2 b);
gp_fq2 gp_fq2_add(gp_fq2 a, gp_fq2 b);
gp_fq2 gp_fq2_sub(gp_fq2 a, gp_fq2 b);
gp_fq2 gp_fq2_neg(gp_fq2 a);
gp_fq2 gp_fq2_mul(gp_fq2 a, gp_fq2 b);
gp_fq2 gp_fq2_scale(gp_fq2 a, gp_fq k);
gp_fq2 gp_fq2_inv(gp_fq2 a);
gp_fq2 gp_fq2_conjugate(gp_fq2 a);
/* w^(q - 1), the factor by which the Frobenius map moves w. */
gp_fq2 gp_fq2_gamma(void);

gp_fq12 gp_fq12_one(void);
bool gp_fq12_is_one(gp_fq12 a);
gp_fq12 gp_fq12_mul(gp_fq12 a, gp_fq12 b);
gp_fq12 gp_fq12_sqr(gp_fq12 a);
gp_fq12 gp_fq12_inv(gp_fq12 a);
/* a^(q^6) */
gp_fq12 gp_fq12_conjugate(gp_fq12 a);
/* a^q, given gp_fq2_gamma(). */
gp_fq12 gp_fq12_frobenius(gp_fq12 a, gp_fq2 gamma);

#endif
