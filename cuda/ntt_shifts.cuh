/* Goldilocks transforms of up to 32 points without a product: 2^6 is a root of that order. With
 * B = 2^32, B^2 = B - 1 and B^3 = -1. */
#ifndef GP_CUDA_NTT_SHIFTS_CUH
#define GP_CUDA_NTT_SHIFTS_CUH

#include "small_fields.cuh"

namespace gp {

/* A signed integer of three words, which stays within 2^71 of zero. */
struct Unreduced {
    uint32_t low, high, top;

    friend GP_DEVICE_FN Unreduced operator+(const Unreduced &a, const Unreduced &b) {
        return {add_cc(a.low, b.low), addc_cc(a.high, b.high), addc(a.top, b.top)};
    }

    friend GP_DEVICE_FN Unreduced operator-(const Unreduced &a, const Unreduced &b) {
        return {sub_cc(a.low, b.low), subc_cc(a.high, b.high), subc(a.top, b.top)};
    }

    /* Times -2^bits, for bits < 96 and no multiple of 32. */
    GP_DEVICE_FN Unreduced negated_shift(unsigned bits) const {
        const unsigned part = bits % 32;
        const uint32_t w0 = low << part, w1 = __funnelshift_l(low, high, part),
                       w2 = __funnelshift_l(high, top, part),
                       w3 = uint32_t(int32_t(top) >> (32 - part)),
                       sign = uint32_t(int32_t(top) >> 31);
        if (bits > 64) return Unreduced{w1, w2, w3}.less_times_square(w0);
        if (bits > 32) return Unreduced{w2, w3, sign}.less_times_square(w1).less_times_base(w0);
        return Unreduced{w3, sign, sign}.less_times_square(w2) - Unreduced{w0, w1, 0};
    }

    /* For a number that is not negative. Adding 2^64 - p more carries if it is p or above. */
    GP_DEVICE_FN Goldilocks reduced() const {
        Word out = {low, high};
        mad_cc(out.low, out.high, top + 1, UINT32_MAX);
        return lifted(out, addc(UINT32_MAX, 0));
    }

  private:
    /* These take off word * B and word * B^2. */
    GP_DEVICE_FN Unreduced less_times_base(uint32_t word) const {
        return {low, sub_cc(high, word), subc(top, 0)};
    }
    GP_DEVICE_FN Unreduced less_times_square(uint32_t word) const {
        return (*this + Unreduced{word, 0, 0}).less_times_base(word);
    }
};

constexpr unsigned LOG_SHIFT_POINTS = 5, SHIFT_POINTS = 1 << LOG_SHIFT_POINTS;

/* Transforms each 2^stages neighbours, from bit-reversed order to natural, with the root
 * 2^(192 / 2^stages). */
GP_DEVICE_FN void transform_by_shifts(Goldilocks x[SHIFT_POINTS], unsigned stages) {
    Unreduced u[SHIFT_POINTS];
#pragma unroll
    for (unsigned i = 0; i < SHIFT_POINTS; i++) {
        u[i] = {x[i].low, x[i].high, 0};
        /* Each result has its first input as a term, so 64p there keeps all above zero. */
        if (!(i & ((1U << stages) - 1))) u[i] = u[i] + Unreduced{64, 0U - 64, 63};
    }
#pragma unroll
    for (unsigned stage = 0; stage < LOG_SHIFT_POINTS; stage++) {
        if (stage >= stages) continue;
        const unsigned half = 1 << stage;
#pragma unroll
        for (unsigned i = 0; i < SHIFT_POINTS; i++) {
            if (i & half) continue;
            const unsigned bits = 96 * (i % half) / half;
            const Unreduced a = u[i], b = bits ? u[i + half].negated_shift(bits) : u[i + half];
            u[i] = bits ? a - b : a + b;
            u[i + half] = bits ? a + b : a - b;
        }
    }
#pragma unroll
    for (unsigned i = 0; i < SHIFT_POINTS; i++)
        x[i] = u[i].reduced();
}

} // namespace gp
#endif
