/* BabyBear and its quartic extension in the level's widest register, for GP_WORD_BITS = 32. Values
 * are below p. Products are Montgomery's: they are divided by R = 2^32. */
#ifndef GPUPROVE_CPU_BABYBEAR_H
#define GPUPROVE_CPU_BABYBEAR_H

#include "cpu/lanes_words.h"
#include "gpuprove/babybear.h"

#define FOR_PARTS(i) _Pragma("GCC unroll 4") for (int i = 0; i < GP_BB4_DEGREE; i++)

LANE_INLINE words to_montgomery(words a) {
    return words_mul(a, splat(GP_BB_RADIX_SQUARED));
}

LANE_INLINE words from_montgomery(words a) {
    return words_mul(a, splat(1));
}

/* The lanes of the extension, a register for each coefficient. */
typedef struct {
    words c[GP_BB4_DEGREE];
} quartic;

/* Rows `first` on of a column of the extension, and zeros from row `end`. Its parts lie `stride`
 * apart. */
LANE_INLINE quartic quartic_load(const gp_bb *in, size_t stride, size_t first, size_t end) {
    quartic out = {0};
    if (first < end)
        FOR_PARTS (i)
            out.c[i] = load_some(in + i * stride + first, end - first);
    return out;
}

/* The reverse, stopping before row `end`. */
LANE_INLINE void quartic_store(gp_bb *out, size_t stride, size_t first, size_t end, quartic a) {
    if (first < end)
        FOR_PARTS (i)
            store_some(out + i * stride + first, end - first, a.c[i]);
}

LANE_INLINE quartic quartic_splat(gp_bb4 a) {
    return (quartic){{splat(a.c[0]), splat(a.c[1]), splat(a.c[2]), splat(a.c[3])}};
}

/* The sum of the lanes. */
static inline gp_bb4 quartic_total(quartic a) {
    gp_bb4 out;
    FOR_PARTS (i) {
        uint64_t sum = 0;
        for (int lane = 0; lane < WORDS; lane++)
            sum += a.c[i][lane];
        out.c[i] = gp_bb_from_u64(sum);
    }
    return out;
}

LANE_INLINE quartic quartic_add(quartic a, quartic b) {
    FOR_PARTS (i)
        a.c[i] = words_add(a.c[i], b.c[i]);
    return a;
}

LANE_INLINE quartic quartic_sub(quartic a, quartic b) {
    FOR_PARTS (i)
        a.c[i] = words_sub(a.c[i], b.c[i]);
    return a;
}

LANE_INLINE quartic quartic_scale(quartic a, words b) {
    FOR_PARTS (i)
        a.c[i] = words_mul(a.c[i], b);
    return a;
}

/* Sums of products in the even and the odd lanes, below 2pR: there is room for four. {0} is zero.
 */
typedef struct {
    wide even, odd;
} products;

LANE_INLINE products add_product(products sum, words a, words b) {
    return (products){sum.even + mul_halves((wide)a, (wide)b),
                      sum.odd + mul_halves((wide)a >> 32, (wide)b >> 32)};
}

/* The sum over R. The multiple of p that is taken off has the same low half. */
LANE_INLINE words reduce_products(products a) {
    const wide upper = (wide){0} + ((uint64_t)UINT32_MAX << 32);
    const words high = (words)(a.even >> 32 | (a.odd & upper));
    const words multiple = (words)(clearing(a.even) >> 32 | (clearing(a.odd) & upper));
    return words_sub(words_lift(high - MODULUS), multiple);
}

/* Out of line, as a kernel has many. */
static __attribute__((noinline, unused)) quartic quartic_mul(quartic a, quartic b) {
    const words non_residue = splat(gp_bb_mul(GP_BB4_NON_RESIDUE, GP_BB_RADIX));
    const words wrapped[] = {words_mul(b.c[1], non_residue),
                             words_mul(b.c[2], non_residue),
                             words_mul(b.c[3], non_residue),
                             b.c[0],
                             b.c[1],
                             b.c[2],
                             b.c[3]};
    quartic out;
    FOR_PARTS (i) {
        products sum = {0};
        FOR_PARTS (j)
            sum = add_product(sum, a.c[j], wrapped[3 + i - j]);
        out.c[i] = reduce_products(sum);
    }
    return out;
}

/* The line through `at_0` and `at_1`, at an x in Montgomery form. */
LANE_INLINE quartic quartic_line(quartic at_0, quartic at_1, quartic x) {
    return quartic_add(at_0, quartic_mul(quartic_sub(at_1, at_0), x));
}

#endif
