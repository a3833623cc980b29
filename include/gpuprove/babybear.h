/* BabyBear and its quartic extension on the host. Values are plain and below the modulus. */
#ifndef GPUPROVE_BABYBEAR_H
#define GPUPROVE_BABYBEAR_H

#include "gpuprove/element.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GP_BB_GENERATOR 31
#define GP_BB_TWO_ADICITY 27
#define GP_BB4_DEGREE 4
#define GP_BB4_NON_RESIDUE 11
/* 2^32. A kernel's product is Montgomery's, which divides by this. */
#define GP_BB_RADIX UINT32_C(0x0ffffffe)
#define GP_BB_RADIX_SQUARED UINT32_C(0x45dddde3)
#define GP_BB_HALF (GP_BABYBEAR_P / 2 + 1)

typedef uint32_t gp_bb;

/* The sum of c[i] u^i, where u^4 = GP_BB4_NON_RESIDUE. */
typedef struct {
    gp_bb c[GP_BB4_DEGREE];
} gp_bb4;

static inline gp_bb gp_bb_from_u64(uint64_t a) {
    return (gp_bb)(a % GP_BABYBEAR_P);
}

/* Also right for b = p. */
static inline gp_bb gp_bb_sub(gp_bb a, gp_bb b) {
    return a - b + (GP_BABYBEAR_P & (0 - (uint32_t)(a < b)));
}

static inline gp_bb gp_bb_add(gp_bb a, gp_bb b) {
    return gp_bb_sub(a, GP_BABYBEAR_P - b);
}

static inline gp_bb gp_bb_neg(gp_bb a) {
    return gp_bb_sub(0, a);
}

static inline gp_bb gp_bb_mul(gp_bb a, gp_bb b) {
    return gp_bb_from_u64((uint64_t)a * b);
}

gp_bb gp_bb_pow(gp_bb a, uint64_t exponent);
/* The inverse of zero is zero. */
gp_bb gp_bb_inv(gp_bb a);
/* The root of unity of order 2^log_n that descends from GP_BB_GENERATOR; log_n <= 27. */
gp_bb gp_bb_root(unsigned log_n);
/* out[i] = first * ratio^i */
void gp_bb_powers(gp_bb *out, size_t count, gp_bb first, gp_bb ratio);

static inline gp_bb4 gp_bb4_of(gp_bb a) {
    const gp_bb4 out = {{a, 0, 0, 0}};
    return out;
}

static inline bool gp_bb4_equal(gp_bb4 a, gp_bb4 b) {
    return a.c[0] == b.c[0] && a.c[1] == b.c[1] && a.c[2] == b.c[2] && a.c[3] == b.c[3];
}

static inline gp_bb4 gp_bb4_add(gp_bb4 a, gp_bb4 b) {
    for (int i = 0; i < GP_BB4_DEGREE; i++)
        a.c[i] = gp_bb_add(a.c[i], b.c[i]);
    return a;
}

static inline gp_bb4 gp_bb4_sub(gp_bb4 a, gp_bb4 b) {
    for (int i = 0; i < GP_BB4_DEGREE; i++)
        a.c[i] = gp_bb_sub(a.c[i], b.c[i]);
    return a;
}

static inline gp_bb4 gp_bb4_neg(gp_bb4 a) {
    return gp_bb4_sub(gp_bb4_of(0), a);
}

static inline gp_bb4 gp_bb4_scale(gp_bb4 a, gp_bb b) {
    for (int i = 0; i < GP_BB4_DEGREE; i++)
        a.c[i] = gp_bb_mul(a.c[i], b);
    return a;
}

gp_bb4 gp_bb4_mul(gp_bb4 a, gp_bb4 b);

/* a b + c */
static inline gp_bb4 gp_bb4_mul_add(gp_bb4 a, gp_bb4 b, gp_bb4 c) {
    return gp_bb4_add(gp_bb4_mul(a, b), c);
}

/* The line through `at_0` and `at_1`, at x. */
static inline gp_bb4 gp_bb4_line(gp_bb4 at_0, gp_bb4 at_1, gp_bb4 x) {
    return gp_bb4_mul_add(gp_bb4_sub(at_1, at_0), x, at_0);
}

/* The form in which a kernel takes a factor, so that its product with a plain value is plain. */
static inline gp_bb4 gp_bb4_to_montgomery(gp_bb4 a) {
    return gp_bb4_scale(a, GP_BB_RADIX);
}

gp_bb4 gp_bb4_pow(gp_bb4 a, uint64_t exponent);
/* The inverse of zero is zero. */
gp_bb4 gp_bb4_inv(gp_bb4 a);

/* eq(x, corner): the product over i < n of x[i] if bit i of `corner` is set, and else 1 - x[i]. */
gp_bb4 gp_eq_corner(const gp_bb4 *x, size_t corner, unsigned n);
/* That for each of the 2^n corners, times `scale`. */
void gp_eq_corners(gp_bb4 *out, const gp_bb4 *x, unsigned n, gp_bb4 scale);

#ifdef __cplusplus
}
#endif
#endif
