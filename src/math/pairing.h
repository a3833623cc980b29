/* BN254's G2, on the twist y^2 = x^3 + 3 / xi, and the optimal ate pairing. */
#ifndef GP_MATH_PAIRING_H
#define GP_MATH_PAIRING_H

#include "gpuprove/g1.h"
#include "math/tower.h"

/* An affine point; (0, 0) is infinity. */
typedef struct {
    gp_fq2 x, y;
} gp_g2;

gp_g2 gp_g2_generator(void);
bool gp_g2_equal(gp_g2 p, gp_g2 q);
/* Whether limbs read from a file are reduced and name a point of order r, so not infinity. */
bool gp_g2_is_valid(gp_g2 p);
/* For a valid point and a scalar other than zero. */
gp_g2 gp_g2_mul(gp_g2 p, gp_fr scalar);

/* Whether e(p1, q1) = e(p2, q2), for valid points. */
bool gp_pairings_equal(gp_g1 p1, gp_g2 q1, gp_g1 p2, gp_g2 q2);

#endif
