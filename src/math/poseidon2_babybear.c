/* Poseidon2 over BabyBear, for one state. A transcript waits for each permutation in turn, so the
 * state's own words are the lanes, in Montgomery form, in loops that the compiler makes vectors of.
 */
#include "gpuprove/poseidon2_constants.h"

#define INLINE static inline __attribute__((always_inline))
#define FOR_STATE(i) _Pragma("omp simd") for (int i = 0; i < GP_BB_WIDTH; i++)
#define UNROLLED(i) _Pragma("GCC unroll 16") for (int i = 0; i < GP_BB_WIDTH; i++)

#ifdef __x86_64__
#define FOR_EACH_WIDTH __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_WIDTH
#endif

enum { P = GP_BABYBEAR_P };

/* From -p to below p. */
INLINE gp_bb lifted(int32_t a) {
    const uint32_t word = (uint32_t)a;
    return word < word + P ? word : word + P;
}

INLINE gp_bb plus(gp_bb a, gp_bb b) {
    return a + b < a + b - P ? a + b : a + b - P;
}

/* Montgomery's product, between -p and p, as its factors may be. 1 / p = 2 - p modulo 2^32. */
INLINE int32_t times(int32_t a, int32_t b) {
    const int32_t multiple = (int32_t)((uint32_t)a * ((uint32_t)b * (2 - GP_BABYBEAR_P)));
    return (int32_t)((int64_t)a * b >> 32) - (int32_t)((int64_t)multiple * P >> 32);
}

INLINE gp_bb scaled(gp_bb a, gp_bb b) {
    return lifted(times((int32_t)a, (int32_t)b));
}

INLINE gp_bb to_montgomery(gp_bb a) {
    return scaled(a, gp_bb_mul(GP_BB_RADIX, GP_BB_RADIX));
}

/* (a + constant)^7, for a plain constant. */
INLINE gp_bb substituted(gp_bb a, gp_bb constant) {
    const int32_t x = (int32_t)(a + to_montgomery(constant) - P), square = times(x, x);
    return lifted(times(times(square, x), times(square, square)));
}

/* Within each four. */
INLINE void rotate(gp_bb *out, const gp_bb *in, int by) {
    UNROLLED(i) out[i] = in[i / 4 * 4 + (i + by) % 4];
}

/* The circulant of 2M, M, M, M, where M is that of 2, 3, 1, 1. */
INLINE void mix_full(gp_bb x[GP_BB_WIDTH]) {
    gp_bb next[GP_BB_WIDTH], near[GP_BB_WIDTH], far[GP_BB_WIDTH], sums[GP_BB_WIDTH];
    rotate(next, x, 1);
    FOR_STATE(i) near[i] = plus(x[i], next[i]);
    rotate(far, near, 2);
    FOR_STATE(i) x[i] = plus(plus(near[i], far[i]), plus(near[i], next[i]));
#pragma omp simd
    for (int i = 0; i < 4; i++)
        sums[i] = sums[i + 4] = sums[i + 8] = sums[i + 12] =
            plus(plus(x[i], x[i + 4]), plus(x[i + 8], x[i + 12]));
    FOR_STATE(i) x[i] = plus(x[i], sums[i]);
}

INLINE void full_rounds(gp_bb x[GP_BB_WIDTH], const gp_bb *constants) {
    for (int round = 0; round < GP_HALF_FULL_ROUNDS; round++, constants += GP_BB_WIDTH) {
        FOR_STATE(i) x[i] = substituted(x[i], constants[i]);
        mix_full(x);
    }
}

/* The first word, whose factor is -2, stays out of the lanes. */
INLINE void partial_rounds(gp_bb x[GP_BB_WIDTH], const gp_bb *constants) {
    gp_bb diagonal[GP_BB_WIDTH], first = x[0];
    UNROLLED(i)
    diagonal[i] = gp_bb_mul(gp_bb_mul(P - ((P - 1) >> GP_BB_SHIFTS[i]), GP_BB_RADIX),
                            (gp_bb)(P + GP_BB_FACTORS[i]));
    for (int round = 0; round < GP_BB_PARTIAL_ROUNDS; round++) {
        uint64_t sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < GP_BB_WIDTH; i++)
            sum += x[i] & (i ? UINT32_MAX : 0);
        const gp_bb rest = gp_bb_from_u64(sum), own = substituted(first, constants[round]);
        const gp_bb all = plus(rest, own);
        first = gp_bb_sub(rest, own);
        FOR_STATE(i) x[i] = plus(scaled(x[i], diagonal[i]), all);
    }
    x[0] = first;
}

FOR_EACH_WIDTH static void permute(gp_bb state[GP_BB_WIDTH]) {
    const gp_bb *middle = GP_BB_CONSTANTS + (size_t)GP_HALF_FULL_ROUNDS * GP_BB_WIDTH;
    gp_bb x[GP_BB_WIDTH];
    FOR_STATE(i) x[i] = to_montgomery(state[i]);
    mix_full(x);
    full_rounds(x, GP_BB_CONSTANTS);
    partial_rounds(x, middle);
    full_rounds(x, middle + GP_BB_PARTIAL_ROUNDS);
    FOR_STATE(i) state[i] = scaled(x[i], 1);
}

void gp_poseidon2_bb(gp_bb state[GP_BB_WIDTH]) {
    permute(state);
}
