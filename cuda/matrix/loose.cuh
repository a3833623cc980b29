/* BabyBear's constants, and small transforms in a thread's registers. A loose word is
 * below 2p, and is reduced only where it is added. */
#ifndef GP_CUDA_MATRIX_LOOSE_CUH
#define GP_CUDA_MATRIX_LOOSE_CUH

#include "../context.cuh"

#include "../babybear.cuh"
#include "gpuprove/babybear.h"

namespace gp {

__host__ __device__ constexpr uint32_t bb_product(uint64_t a, uint64_t b) {
    return uint32_t(a % BB_P * (b % BB_P) % BB_P);
}

__host__ __device__ constexpr uint32_t bb_power(uint32_t a, uint32_t exponent) {
    uint32_t out = 1;
    for (; exponent; exponent >>= 1, a = bb_product(a, a))
        if (exponent & 1) out = bb_product(out, a);
    return out;
}

__host__ __device__ constexpr uint32_t bb_inverse(uint32_t a) {
    return bb_power(a, BB_P - 2);
}

/* w^i, for w of order 2^log_order. */
__host__ __device__ constexpr uint32_t bb_root(unsigned log_order, uint32_t i) {
    return bb_power(GP_BB_GENERATOR, ((BB_P - 1) >> log_order) * i);
}

/* Montgomery's product of any word, loose. */
GP_DEVICE_FN uint32_t loose_product(uint32_t a, Bb b) {
    const uint64_t product = uint64_t(a) * b.word;
    uint32_t low = uint32_t(product), high = uint32_t(product >> 32);
    mad_cc(low, high, low * (BB_P - 2), BB_P);
    return high;
}

/* Shoup's product of any word with a constant, loose and not divided. */
template <uint32_t FACTOR>
GP_DEVICE_FN uint32_t times_constant(uint32_t a) {
    constexpr uint32_t RATIO = uint32_t((uint64_t(FACTOR) << 32) / BB_P);
    return FACTOR == 1 ? a : a * FACTOR - __umulhi(a, RATIO) * BB_P;
}

template <unsigned LOG, unsigned I = 0>
GP_DEVICE_FN void join_halves(uint32_t *out, const uint32_t *even, const uint32_t *odd) {
    const uint32_t a = bb_below_twice(even[I]).word;
    const uint32_t b = bb_below_twice(times_constant<bb_root(LOG, I)>(odd[I])).word;
    out[I] = a + b;
    out[I + (1 << LOG >> 1)] = a - b + BB_P;
    if constexpr (I + 1 < (1 << LOG >> 1)) join_halves<LOG, I + 1>(out, even, odd);
}

/* The values of 2^LOG coefficients that lie STEP apart, all loose. `out` may be `in`. */
template <unsigned LOG, unsigned STEP = 1>
GP_DEVICE_FN void transform(uint32_t *out, const uint32_t *in) {
    if constexpr (LOG == 0) {
        *out = *in;
    } else {
        uint32_t even[1 << LOG >> 1], odd[1 << LOG >> 1];
        transform<LOG - 1, 2 * STEP>(even, in);
        transform<LOG - 1, 2 * STEP>(odd, in + STEP);
        join_halves<LOG>(out, even, odd);
    }
}

} // namespace gp
#endif
