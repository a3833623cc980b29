/* Halves the doublings of a product in G1 (Gallant, Lambert and Vanstone), on the host or a device.
 *
 * With the curve's parameter z, let a = 2z + 1 and b = 6z^2 + 2z. Then lambda = a / b is a cube
 * root of one, lambda (x, y) = (beta x, y), and (a, -b) and (a + b, a) span the pairs (u, v) with
 * u + lambda v = 0. */
#ifndef GPUPROVE_ENDOMORPHISM_H
#define GPUPROVE_ENDOMORPHISM_H

#include "gpuprove/field.h"

#ifdef __CUDACC__
#define GP_ANYWHERE __host__ __device__ static inline
#else
#define GP_ANYWHERE static inline
#endif

enum {
    GP_HALF_WINDOW_BITS = 4,
    GP_HALF_WINDOWS = 128 / GP_HALF_WINDOW_BITS + 1,
    GP_HALF_MULTIPLES = 1 << (GP_HALF_WINDOW_BITS - 1),
};

/* beta */
GP_CONSTANT gp_u256 GP_CUBE_ROOT = {{0x5763473177fffffe, 0xd4f263f1acdb5c4f, 0x59e26bcea0d48bac}};

/* The scalar half[0] - half[1] * lambda. */
typedef struct {
    __uint128_t half[2];
} gp_halves;

/* xy / 2^256, which must fit. */
GP_ANYWHERE __uint128_t gp_high_product(gp_u256 x, gp_u256 y) {
    uint64_t t[8] = {0};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            const __uint128_t sum = (__uint128_t)x.limb[j] * y.limb[i] + t[i + j] + t[i + 4];
            t[i + j] = (uint64_t)sum;
            t[i + 4] = (uint64_t)(sum >> 64);
        }
    return (__uint128_t)t[5] << 64 | t[4];
}

/* Takes (k, 0), for k < r, down to f (a, -b) + g (a + b, a), with 1 <= f < 2.19 and 0 <= g < 1.19.
 * Both halves then lie from 0 to 2^128, so they may be worked out modulo that. */
GP_ANYWHERE gp_halves gp_halve(gp_u256 k) {
    const __uint128_t a = 0x89d3256894d213e3,
                      b = (__uint128_t)0x6f4d8248eeb859fc << 64 | 0x8211bbeb7d4f1128;
    /* 2^256 a / r and 2^256 b / r */
    const gp_u256 a_over_r = {{0xd91d232ec7e0b3d7, 2}},
                  b_over_r = {{0x7a7bd9d4391eb18d, 0x4ccef014a773d2cf, 2}};
    const __uint128_t first = gp_high_product(k, a_over_r) - 1,
                      second = gp_high_product(k, b_over_r);
    const gp_halves out = {
        {((__uint128_t)k.limb[1] << 64 | k.limb[0]) - first * a - second * (a + b),
         second * a - first * b}};
    return out;
}

/* Booth's recoding: from -GP_HALF_MULTIPLES to GP_HALF_MULTIPLES. */
GP_ANYWHERE int gp_half_digit(__uint128_t half, unsigned window) {
    const int bits = (int)((window ? half >> (GP_HALF_WINDOW_BITS * window - 1) : half << 1) &
                           (4 * GP_HALF_MULTIPLES - 1));
    return (bits + 1) / 2 - (bits & 2 * GP_HALF_MULTIPLES);
}

#endif
