#include "gpuprove/babybear.h"

#define F gp_bb
#define FN(name) gp_bb_##name
#define ONE 1
#define MODULUS GP_BABYBEAR_P
#define GENERATOR GP_BB_GENERATOR
#include "math/word_pow_tmpl.h"

#define F gp_bb4
#define FN(name) gp_bb4_##name
#define ONE gp_bb4_of(1)
#include "math/word_pow_tmpl.h"

void gp_bb_powers(gp_bb *out, size_t count, gp_bb first, gp_bb ratio) {
    for (size_t i = 0; i < count; i++, first = gp_bb_mul(first, ratio))
        out[i] = first;
}

/* Four products fit 64 bits. */
gp_bb4 gp_bb4_mul(gp_bb4 a, gp_bb4 b) {
    const uint64_t wrapped[] = {gp_bb_mul(b.c[1], GP_BB4_NON_RESIDUE),
                                gp_bb_mul(b.c[2], GP_BB4_NON_RESIDUE),
                                gp_bb_mul(b.c[3], GP_BB4_NON_RESIDUE),
                                b.c[0],
                                b.c[1],
                                b.c[2],
                                b.c[3]};
    gp_bb4 out;
#pragma GCC unroll 4
    for (int i = 0; i < GP_BB4_DEGREE; i++)
        out.c[i] = gp_bb_from_u64(a.c[0] * wrapped[i + 3] + a.c[1] * wrapped[i + 2] +
                                  a.c[2] * wrapped[i + 1] + a.c[3] * wrapped[i]);
    return out;
}

/* Times its conjugate, an element falls into the field of u^2, and that likewise into BabyBear. */
gp_bb4 gp_bb4_inv(gp_bb4 a) {
    const gp_bb4 first = {{a.c[0], gp_bb_neg(a.c[1]), a.c[2], gp_bb_neg(a.c[3])}};
    const gp_bb4 half = gp_bb4_mul(a, first), second = {{half.c[0], 0, gp_bb_neg(half.c[2]), 0}};
    return gp_bb4_scale(gp_bb4_mul(first, second), gp_bb_inv(gp_bb4_mul(half, second).c[0]));
}

gp_bb4 gp_eq_corner(const gp_bb4 *x, size_t corner, unsigned n) {
    gp_bb4 product = gp_bb4_of(1);
    for (unsigned i = 0; i < n; i++)
        product = gp_bb4_mul(product, corner >> i & 1 ? x[i] : gp_bb4_sub(gp_bb4_of(1), x[i]));
    return product;
}

void gp_eq_corners(gp_bb4 *out, const gp_bb4 *x, unsigned n, gp_bb4 scale) {
    out[0] = scale;
    for (size_t half = 1; n--; half *= 2, x++)
        for (size_t i = 0; i < half; i++) {
            out[half + i] = gp_bb4_mul(out[i], *x);
            out[i] = gp_bb4_sub(out[i], out[half + i]);
        }
}
