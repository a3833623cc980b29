/* Plain Goldilocks arithmetic in the level's widest register. A weak value is any 64-bit word. */
#ifndef GPUPROVE_CPU_MATRIX_WORDS_H
#define GPUPROVE_CPU_MATRIX_WORDS_H

#include "cpu/lanes_words.h"
#include "cpu/matrix/kernels.h"

/* GCC 12 turns a comparison into a vector before it uses it, where AVX-512 could use the mask. */
#ifdef __AVX512F__
#define IF_LESS(a, b, verb, x, y)                                                                  \
    ((words)_mm512_mask_##verb##_epi64((__m512i)(x),                                               \
                                       _mm512_cmplt_epu64_mask((__m512i)(a), (__m512i)(b)),        \
                                       (__m512i)(x), _mm512_set1_epi64((long long)(y))))
#define ADD_IF_LESS(a, b, x, y) IF_LESS(a, b, add, x, y)
#else
#define ADD_IF_LESS(a, b, x, y) ((x) + ((words)((a) < (b)) & (y)))
#endif

LANE_INLINE words canonical(words weak) {
    return ADD_IF_LESS(splat(MODULUS - 1), weak, weak, UINT32_MAX);
}

/* Weak, for b <= p; and below p if `a` is. */
LANE_INLINE words minus(words a, words b) {
    return ADD_IF_LESS(a, b, a - b, MODULUS);
}

LANE_INLINE words plus(words a, words b) {
    return minus(a, MODULUS - b);
}

/* Weak: a + 2^64 * (the low half of `above`). */
LANE_INLINE words fold(words a, words above) {
    const words sum = a + mul_halves(above, splat(UINT32_MAX));
    return ADD_IF_LESS(sum, a, sum, UINT32_MAX);
}

/* Weak, from the four products of halves. */
LANE_INLINE words join_products(words lowest, words one_cross, words other_cross, words highest) {
    one_cross += lowest >> 32;
    other_cross += one_cross & UINT32_MAX;
    const words high = highest + (one_cross >> 32) + (other_cross >> 32);
    return fold(minus(other_cross << 32 | (lowest & UINT32_MAX), high >> 32), high);
}

/* All weak. */
LANE_INLINE words times(words a, words b) {
    return join_products(mul_halves(a, b), mul_halves(a >> 32, b), mul_halves(a, b >> 32),
                         mul_halves(a >> 32, b >> 32));
}

LANE_INLINE words squared(words a) {
    const words cross = mul_halves(a >> 32, a);
    return join_products(mul_halves(a, a), cross, cross, mul_halves(a >> 32, a >> 32));
}

/* low + 2^32 * high, where sums need no carries. */
typedef struct {
    words low, high;
} halves;

LANE_INLINE halves halves_of(words weak) {
    return (halves){weak & UINT32_MAX, weak >> 32};
}

/* a * 2^shift + b */
LANE_INLINE halves shift_add(halves a, unsigned shift, halves b) {
    return (halves){(a.low << shift) + b.low, (a.high << shift) + b.high};
}

/* Weak, for halves below 2^63. */
LANE_INLINE words joined(halves a) {
    const words high = a.high + (a.low >> 32);
    return fold(high << 32 | (a.low & UINT32_MAX), high >> 32);
}

#endif
