/* Goldilocks and BabyBear on the device, with the operators of field.cuh. Elements are always below
 * the modulus. Products are Montgomery's and constants are made in Montgomery form, so plain data
 * times a constant stays plain. */
#ifndef GP_CUDA_SMALL_FIELDS_CUH
#define GP_CUDA_SMALL_FIELDS_CUH

#include <carry.cuh>

#include "context.cuh"

#include "babybear.cuh"

namespace gp {

/* p = 2^64 - 2^32 + 1, so 2^64 = 2^32 - 1, and 1 / p = 2^32 + 1 modulo 2^64. */
struct alignas(8) Goldilocks {
    using Factor = Goldilocks;
    static constexpr gp_field ID = GP_GOLDILOCKS;
    uint32_t low, high;

    __host__ __device__ constexpr Goldilocks(uint32_t low_ = 0, uint32_t high_ = 0)
        : low(low_), high(high_) {}
    explicit Goldilocks(const gp_element &a) {
        const uint64_t word = uint64_t((__uint128_t(a.word) << 64) % GP_GOLDILOCKS_P);
        *this = {uint32_t(word), uint32_t(word >> 32)};
    }

    static GP_DEVICE_FN Goldilocks one() {
        return {UINT32_MAX, 0};
    }
    GP_DEVICE_FN Goldilocks reduced() const {
        return *this;
    }

    /* Also right for b = p. After a borrow, adding p is subtracting 2^32 - 1. */
    friend GP_DEVICE_FN Goldilocks operator-(Goldilocks a, Goldilocks b) {
        a.low = sub_cc(a.low, b.low);
        a.high = subc_cc(a.high, b.high);
        const uint32_t borrow = subc(0, 0);
        a.low = sub_cc(a.low, borrow);
        a.high = subc(a.high, 0);
        return a;
    }

    friend GP_DEVICE_FN Goldilocks operator+(Goldilocks a, Goldilocks b) {
        b.low = sub_cc(1, b.low);
        b.high = subc(UINT32_MAX, b.high);
        return a - b;
    }

    /* With m = (low half of the product) / p, the result is its high half less that of m * p. */
    friend GP_DEVICE_FN Goldilocks operator*(Goldilocks a, Goldilocks b) {
        const __uint128_t product = __uint128_t(a.word()) * b.word();
        const uint32_t m_low = uint32_t(product), m_high = add_cc(uint32_t(product >> 32), m_low);
        const uint32_t excess = addc(m_high, 0);
        Goldilocks multiple;
        multiple.low = sub_cc(m_low, excess);
        multiple.high = subc(m_high, 0);
        return Goldilocks(uint32_t(product >> 64), uint32_t(product >> 96)) - multiple;
    }

  private:
    GP_DEVICE_FN uint64_t word() const {
        return uint64_t(high) << 32 | low;
    }
};

struct BabyBear : Bb {
    using Factor = BabyBear;
    static constexpr gp_field ID = GP_BABYBEAR;

    __host__ __device__ constexpr BabyBear(Bb a = {}) : Bb(a) {}
    explicit BabyBear(const gp_element &a) : Bb{uint32_t((a.word << 32) % BB_P)} {}

    static GP_DEVICE_FN BabyBear one() {
        return Bb{BB_R};
    }
    GP_DEVICE_FN BabyBear reduced() const {
        return *this;
    }

    friend GP_DEVICE_FN BabyBear operator+(BabyBear a, BabyBear b) {
        return Bb(a) + Bb(b);
    }
    friend GP_DEVICE_FN BabyBear operator-(BabyBear a, BabyBear b) {
        return Bb(a) - Bb(b);
    }
    friend GP_DEVICE_FN BabyBear operator*(BabyBear a, BabyBear b) {
        return Bb(a) * Bb(b);
    }
};

} // namespace gp
#endif
