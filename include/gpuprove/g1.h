/* BN254's G1, y^2 = x^3 + 3, on the host. Every operation accepts infinity, equal and opposite
 * points. */
#ifndef GPUPROVE_G1_H
#define GPUPROVE_G1_H

#include "gpuprove/field.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An affine point; (0, 0) is infinity. */
typedef struct {
    gp_fq x, y;
} gp_g1;

/* The point (x / zz, y / zzz) with zz^3 = zzz^2; zz = 0 is infinity. */
typedef struct {
    gp_fq x, y, zz, zzz;
} gp_xyzz;

static inline bool gp_g1_is_infinity(gp_g1 p) {
    return gp_fq_is_zero(p.x) && gp_fq_is_zero(p.y);
}

static inline bool gp_g1_equal(gp_g1 p, gp_g1 q) {
    return gp_fq_equal(p.x, q.x) && gp_fq_equal(p.y, q.y);
}

gp_g1 gp_g1_generator(void);
gp_g1 gp_g1_neg(gp_g1 p);
/* Whether limbs read from a file are reduced and name infinity or a point on the curve. */
bool gp_g1_is_valid(gp_g1 p);
/* The index of the first of these unaligned points that is not valid, or else `count`. */
size_t gp_g1_first_invalid(const void *points, size_t count);
/* The sum of scalars[i] * points[i], for a verifier's handful of points. */
gp_g1 gp_g1_combine(const gp_g1 *points, const gp_fr *scalars, size_t count);

gp_xyzz gp_xyzz_from_g1(gp_g1 p);
gp_g1 gp_xyzz_to_g1(gp_xyzz p);
gp_xyzz gp_xyzz_double(gp_xyzz p);
gp_xyzz gp_xyzz_add(gp_xyzz p, gp_xyzz q);
gp_xyzz gp_xyzz_add_g1(gp_xyzz p, gp_g1 q);
/* Converts `count` points with one inversion. */
void gp_xyzz_normalize(gp_g1 *out, const gp_xyzz *in, size_t count);

/* table[256 * w + d] = d * 256^w * base: any multiple of `base` is a sum of 32 entries. */
#define GP_COMB_SIZE ((size_t)32 * 256)
void gp_g1_comb(gp_g1 table[GP_COMB_SIZE], gp_g1 base);

#ifdef __cplusplus
}
#endif
#endif
