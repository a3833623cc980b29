/* 256-bit integers on the device, and the carry chains that multiply them. */
#ifndef GP_CUDA_LIMBS_CUH
#define GP_CUDA_LIMBS_CUH

#include <carry.cuh>

#include "context.cuh"

namespace gp {

struct alignas(16) Limbs {
    uint32_t limb[8];

    __host__ __device__ constexpr Limbs() : limb{} {}
    __host__ __device__ constexpr explicit Limbs(gp_u256 a) : limb{} {
        for (int i = 0; i < 8; i++)
            limb[i] = uint32_t(a.limb[i / 2] >> 32 * (i % 2));
    }

    /* For bits < 32. */
    __host__ __device__ constexpr Limbs shifted_left(unsigned bits) const {
        Limbs out;
        for (int i = 0; i < 8; i++)
            out.limb[i] = uint32_t((uint64_t(limb[i]) << 32 | (i ? limb[i - 1] : 0)) << bits >> 32);
        return out;
    }

    GP_DEVICE_FN bool all_zero() const {
        uint32_t any = 0;
#pragma unroll
        for (int i = 0; i < 8; i++)
            any |= limb[i];
        return any == 0;
    }

    /* Modulo 2^256. */
    GP_DEVICE_FN void add(const Limbs &b) {
        limb[0] = add_cc(limb[0], b.limb[0]);
#pragma unroll
        for (int i = 1; i < 8; i++)
            limb[i] = addc_cc(limb[i], b.limb[i]);
    }

    /* Modulo 2^256; returns whether it borrowed. */
    GP_DEVICE_FN bool subtract(const Limbs &b) {
        limb[0] = sub_cc(limb[0], b.limb[0]);
#pragma unroll
        for (int i = 1; i < 8; i++)
            limb[i] = subc_cc(limb[i], b.limb[i]);
        return subc(0, 0);
    }
};

/* A running sum for Montgomery multiplication. A 64-bit product covers two limbs, so a row of them
 * overlaps itself; products at even and at odd positions go to separate words, each one carry
 * chain. Position i takes its rows and then reduce(i), for i = 0, 1, ... The top limbs of the
 * numbers that are added at one position, the modulus among them, must sum to less than 2^32. */
template <class Params>
struct Accumulator {
    uint32_t word[2][17] = {};

    /* Adds x * a at `position`, leaving out the limbs of a below `from`. */
    GP_DEVICE_FN void add_row(int position, const Limbs &a, uint32_t x, int from = 0) {
        chain(position, a, x, from | 1, false);
        if (from < 7) chain(position, a, x, (from + 1) & ~1, false);
    }

    /* Adds the multiple of the modulus that clears the limb at `position`. */
    GP_DEVICE_FN void reduce(int position) {
        constexpr Limbs p(Params::modulus().p);
        constexpr uint32_t neg_inv = uint32_t(Params::modulus().neg_inv);
        uint32_t &low = word[position % 2][position];
        if (position > 0) low = add_cc(low, word[1 - position % 2][position]);
        const uint32_t m = low * neg_inv;
        chain(position, p, m, 1, position > 0);
        chain(position, p, m, 0, false);
    }

    /* The eight limbs from `position`, once all below it are cleared. */
    GP_DEVICE_FN Limbs top(int position) const {
        Limbs even, odd;
#pragma unroll
        for (int i = 0; i < 8; i++) {
            even.limb[i] = word[0][position + i];
            odd.limb[i] = word[1][position + i];
        }
        even.add(odd);
        return even;
    }

  private:
    /* Limbs from, from + 2, ... of a. The odd chain ends in the top limb and cannot carry out; the
     * even chain's carry joins it there, which leaves its own next pair of limbs zero. */
    GP_DEVICE_FN void chain(int position, const Limbs &a, uint32_t x, int from, bool carry_in) {
        uint32_t *w = word[(position + from) % 2] + position;
#pragma unroll
        for (int j = 0; j < 8; j++) {
            if (j < from || (j - from) % 2) continue;
            if (j == from && !carry_in)
                mad_cc(w[j], w[j + 1], a.limb[j], x);
            else
                madc_cc(w[j], w[j + 1], a.limb[j], x);
        }
        uint32_t &top = word[1 - position % 2][position + 8];
        if (from % 2 == 0) top = addc(top, 0);
    }
};

} // namespace gp
#endif
