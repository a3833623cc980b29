/* BN254's fields on the device: eight 32-bit limbs, with the host's layout and Montgomery form.
 * Elements are below the modulus unless a comment says otherwise.
 *
 * The 32 x 32-bit multiplier is the bottleneck, and additions fit in its shadow. So results are
 * always fully reduced, and costs are given in multiplications. */
#ifndef GP_CUDA_FIELD_CUH
#define GP_CUDA_FIELD_CUH

#include <cstring>
#include <cuda_runtime.h>

#include <carry.cuh>

#include "gpuprove/field.h"

#define GP_DEVICE_FN __device__ __forceinline__

namespace gp {

struct alignas(16) Limbs {
    uint32_t limb[8];

    __host__ __device__ constexpr Limbs() : limb{} {}
    __host__ __device__ constexpr explicit Limbs(gp_u256 a) : limb{} {
        for (int i = 0; i < 8; i++)
            limb[i] = uint32_t(a.limb[i / 2] >> 32 * (i % 2));
    }

    GP_DEVICE_FN bool is_zero() const {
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
    /* Limbs from, from + 2, ... of a. The odd chain ends in the top limb and cannot carry out. */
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
        if (from % 2 == 0) w[8] = addc(w[8], 0);
    }
};

template <class Params>
struct Field : Limbs {
    using Host = typename Params::Host;

    __host__ __device__ constexpr Field() {}
    __host__ __device__ constexpr explicit Field(const Limbs &limbs) : Limbs(limbs) {}
    __host__ __device__ constexpr explicit Field(const Host &a)
        : Limbs(gp_u256{{a.limb[0], a.limb[1], a.limb[2], a.limb[3]}}) {}

    static GP_DEVICE_FN Limbs modulus() {
        constexpr Limbs p(Params::modulus().p);
        return p;
    }

    static GP_DEVICE_FN Field one() {
        constexpr Limbs r(Params::modulus().one);
        return Field(r);
    }

    /* For a < 2p. */
    static GP_DEVICE_FN Field reduced(const Limbs &a) {
        Limbs less = a;
        const bool small = less.subtract(modulus());
#pragma unroll
        for (int i = 0; i < 8; i++)
            less.limb[i] = small ? a.limb[i] : less.limb[i];
        return Field(less);
    }

    friend GP_DEVICE_FN Field operator+(Field a, const Field &b) {
        a.add(b);
        return reduced(a);
    }

    friend GP_DEVICE_FN Field operator-(Field a, const Field &b) {
        if (a.subtract(b)) a.add(modulus());
        return a;
    }

    GP_DEVICE_FN Field operator-() const {
        return Field() - *this;
    }

    /* 128 wide multiplications. */
    friend GP_DEVICE_FN Field operator*(const Field &a, const Field &b) {
        return montgomery([&](Accumulator<Params> &sum, int i) { sum.add_row(i, a, b.limb[i]); });
    }

    /* a * b + c * d with one reduction: 192. The sum is below (2p / 2^256 + 1) * p < 2p. */
    friend GP_DEVICE_FN Field dot(const Field &a, const Field &b, const Field &c, const Field &d) {
        return montgomery([&](Accumulator<Params> &sum, int i) {
            sum.add_row(i, a, b.limb[i]);
            sum.add_row(i, c, d.limb[i]);
        });
    }

    /* 100: row i is limb i times itself and twice the limbs above it. */
    GP_DEVICE_FN Field squared() const {
        Limbs twice = *this;
        twice.add(*this);
        return montgomery([&](Accumulator<Params> &sum, int i) {
            Limbs row = twice;
            row.limb[i] = limb[i];
            if (i < 7) row.limb[i + 1] = limb[i + 1] << 1;
            sum.add_row(i, row, limb[i], i);
        });
    }

    /* The integer that this element stands for: 64. */
    GP_DEVICE_FN Limbs plain() const {
        return montgomery([&](Accumulator<Params> &sum, int i) {
            if (i == 0) memcpy(sum.word[0], limb, sizeof limb);
        });
    }

    __device__ __noinline__ Field pow(uint64_t exponent) const {
        Field out = one(), base = *this;
        for (; exponent; exponent >>= 1, base = base.squared())
            if (exponent & 1) out = out * base;
        return out;
    }

    /* This to the power p - 2, so zero for zero. */
    __device__ __noinline__ Field inverse() const {
        Limbs exponent = modulus();
        exponent.subtract(Limbs(gp_u256{{2}}));
        Field out = one();
#pragma unroll 1
        for (int bit = 0; bit < 256; bit++) {
            out = out.squared();
            if (exponent.limb[7] >> 31) out = out * *this;
            exponent.add(Limbs(exponent));
        }
        return out;
    }

  private:
    template <class Rows>
    static GP_DEVICE_FN Field montgomery(Rows add_rows) {
        Accumulator<Params> sum;
#pragma unroll
        for (int i = 0; i < 8; i++) {
            add_rows(sum, i);
            sum.reduce(i);
        }
        return reduced(sum.top(8));
    }
};

/* A factor w that is used many times, stored as w * 2^(64k + 96) for k < 4. Each quarter of the
 * other operand meets its own copy, so the sum is only 66 bits too long, and three reduction steps
 * do in place of eight: 88 wide multiplications for 128. */
template <class Params>
struct Factor {
    Limbs shifted[4];

    /* A product with the limbs of 2^96 both shifts and leaves Montgomery form. */
    GP_DEVICE_FN explicit Factor(const Field<Params> &w) {
        constexpr Limbs r2(Params::modulus().r2), two_64(gp_u256{{0, 1}});
        const Field<Params> step = Field<Params>(r2) * Field<Params>(two_64);
        Field<Params> copy = w * Field<Params>(Limbs(gp_u256{{0, uint64_t(1) << 32}}));
#pragma unroll
        for (int k = 0; k < 4; k++, copy = copy * step)
            shifted[k] = copy;
    }

    friend GP_DEVICE_FN Field<Params> operator*(const Field<Params> &a, const Factor &w) {
        Accumulator<Params> sum;
#pragma unroll
        for (int i = 0; i < 3; i++) {
#pragma unroll
            for (int k = 0; k < 4; k++)
                if (i < 2) sum.add_row(i, w.shifted[k], a.limb[2 * k + i]);
            sum.reduce(i);
        }
        return Field<Params>::reduced(sum.top(3));
    }
};

/* An array of `count` elements in shared memory. Their halves lie apart, so that neighbouring
 * threads use neighbouring banks. */
template <class F>
struct SharedElements {
    uint4 *halves;
    unsigned count;

    GP_DEVICE_FN F load(unsigned i) const {
        const uint4 low = halves[i], high = halves[count + i];
        F out;
        memcpy(out.limb, &low, sizeof low);
        memcpy(out.limb + 4, &high, sizeof high);
        return out;
    }

    GP_DEVICE_FN void store(unsigned i, const F &a) const {
        halves[i] = uint4{a.limb[0], a.limb[1], a.limb[2], a.limb[3]};
        halves[count + i] = uint4{a.limb[4], a.limb[5], a.limb[6], a.limb[7]};
    }
};

struct FrParams {
    using Host = gp_fr;
    __host__ __device__ static constexpr gp_modulus modulus() {
        return GP_FR;
    }
};

struct FqParams {
    using Host = gp_fq;
    __host__ __device__ static constexpr gp_modulus modulus() {
        return GP_FQ;
    }
};

using Fr = Field<FrParams>;
using Fq = Field<FqParams>;
using FrFactor = Factor<FrParams>;

inline __host__ __device__ Fr *on_device(gp_fr *a) {
    return reinterpret_cast<Fr *>(a);
}

inline __host__ __device__ const Fr *on_device(const gp_fr *a) {
    return reinterpret_cast<const Fr *>(a);
}

} // namespace gp
#endif
