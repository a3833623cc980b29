/* Enough of CUDA to compile cuda/ as plain C++ and run it on the host, so that a machine without a
 * GPU still tests the kernels' logic. Blocks run one after another, and a block's threads take
 * turns between barriers. It shows neither races within a kernel nor speed. cards.h has the rules
 * for calls from the host.
 *
 * The environment can describe a less fortunate machine:
 *     EMULATED_DRIVER      the driver's CUDA version, as in CUDART_VERSION; 0 for no driver
 *     EMULATED_CARDS       how many cards there are
 *     EMULATED_PEERS       0 if they cannot reach each other's memory
 *     EMULATED_CAPABILITY  the card's, such as 75; the kernels need 80
 *     EMULATED_FREE_BYTES  how much of its memory other programs have left
 *     EMULATED_FULL_CARD   a card on which they have left nothing
 *     EMULATED_NO_COMPILER if set, routines cannot be compiled
 *     EMULATED_LAUNCHES    how many kernels it runs before it fails */
#ifndef GP_EMULATOR_CUDA_RUNTIME_H
#define GP_EMULATOR_CUDA_RUNTIME_H

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define CUDART_VERSION 13000
#define GP_GPU_ARCHITECTURES "the emulator"

struct dim3 {
    unsigned x, y;
    dim3(unsigned x_ = 1, unsigned y_ = 1) : x(x_), y(y_) {}
};
struct alignas(8) uint2 {
    uint32_t x, y;
};
struct alignas(16) uint4 {
    uint32_t x, y, z, w;
};

inline dim3 threadIdx, blockIdx, blockDim, gridDim;
using std::max;
using std::min;

void __syncthreads();

template <class T>
T atomicAdd(T *sum, std::common_type_t<T> value) {
    return (*sum += value) - value;
}

inline void atomicMin(uint32_t *least, uint32_t value) {
    *least = min(*least, value);
}

inline int __clz(int value) {
    return value ? __builtin_clz(value) : 32;
}

template <class T>
T __ldg(const T *in) {
    return *in;
}

inline uint32_t __umulhi(uint32_t a, uint32_t b) {
    return uint32_t(uint64_t(a) * b >> 32);
}

inline uint32_t __brev(uint32_t value) {
    uint32_t out = 0;
    for (int bit = 0; bit < 32; bit++)
        out = out << 1 | (value >> bit & 1);
    return out;
}

inline uint32_t __funnelshift_l(uint32_t low, uint32_t high, unsigned shift) {
    return uint32_t((uint64_t(high) << 32 | low) << shift % 32 >> 32);
}

inline uint32_t __funnelshift_r(uint32_t low, uint32_t high, unsigned shift) {
    return uint32_t((uint64_t(high) << 32 | low) >> shift % 32);
}

inline uint32_t __vimax3_u32(uint32_t a, uint32_t b, uint32_t c) {
    return std::max({a, b, c});
}

inline double __longlong_as_double(uint64_t bits) {
    return __builtin_bit_cast(double, bits);
}

inline uint64_t __double_as_longlong(double a) {
    return __builtin_bit_cast(uint64_t, a);
}

inline double __hiloint2double(uint32_t high, uint32_t low) {
    return __longlong_as_double(uint64_t(high) << 32 | low);
}

inline int __double2loint(double a) {
    return int(__double_as_longlong(a));
}

inline int __double2hiint(double a) {
    return int(__double_as_longlong(a) >> 32);
}

/* Volatile, so that the operation stays between the changes of mode. */
inline double __fma_rz(double a, double b, double c) {
    volatile double first = a;
    fesetround(FE_TOWARDZERO);
    volatile double out = std::fma(first, b, c);
    fesetround(FE_TONEAREST);
    return out;
}

inline double __dmul_rz(double a, double b) {
    return __fma_rz(a, b, 0);
}

#include "cards.h"

#endif
