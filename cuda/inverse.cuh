/* Modular inversion by Bernstein and Yang's division steps, thirty at a time. It takes a twentieth
 * of the multiplications of Fermat's way, and no branch depends on the input. */
#ifndef GP_CUDA_INVERSE_CUH
#define GP_CUDA_INVERSE_CUH

#include "limbs.cuh"

namespace gp {

/* A signed number in base 2^30; only the top digit may be negative. */
struct Digits {
    static constexpr int COUNT = 9, BITS = 30;
    static constexpr uint32_t MASK = (1U << BITS) - 1;
    int32_t digit[COUNT];

    __host__ __device__ constexpr explicit Digits(const Limbs &a = Limbs()) : digit{} {
        for (int i = 0; i < COUNT; i++) {
            const int at = BITS * i / 32;
            const uint64_t window = (at < 7 ? uint64_t(a.limb[at + 1]) << 32 : 0) | a.limb[at];
            digit[i] = int32_t(window >> BITS * i % 32 & MASK);
        }
    }

    /* For a number from 0 to below 2^256. */
    GP_DEVICE_FN Limbs limbs() const {
        Limbs out;
#pragma unroll
        for (int i = 0; i < 8; i++)
            out.limb[i] = uint32_t(digit[i]) >> 2 * i | uint32_t(digit[i + 1]) << (BITS - 2 * i);
        return out;
    }
};

/* (u * a + v * b + m * c) / 2^30, which must be exact. */
GP_DEVICE_FN Digits combine(int32_t u, const Digits &a, int32_t v, const Digits &b, int32_t m = 0,
                            const Digits &c = Digits()) {
    Digits out;
    int64_t sum = 0;
#pragma unroll
    for (int i = 0; i < Digits::COUNT; i++) {
        sum += int64_t(u) * a.digit[i] + int64_t(v) * b.digit[i] + int64_t(m) * c.digit[i];
        if (i > 0) out.digit[i - 1] = int32_t(sum & Digits::MASK);
        sum >>= Digits::BITS;
    }
    out.digit[Digits::COUNT - 1] = int32_t(sum);
    return out;
}

/* (u * a + v * b) / 2^30 modulo p, by adding from 1/2 to 3/2 of p to the plain quotient. */
template <class Params>
GP_DEVICE_FN Digits combine_modulo(int32_t u, const Digits &a, int32_t v, const Digits &b) {
    constexpr Digits p{Limbs(Params::modulus().p)};
    constexpr uint32_t neg_inv = uint32_t(Params::modulus().neg_inv),
                       HALF = 1U << (Digits::BITS - 1);
    const uint32_t low = uint32_t(u) * uint32_t(a.digit[0]) + uint32_t(v) * uint32_t(b.digit[0]);
    return combine(u, a, v, b, int32_t(((low * neg_inv - HALF) & Digits::MASK) + HALF), p);
}

/* A number below 2p that is numerator / (x * 2^30) modulo p, or zero modulo p if x is.
 *
 * The steps take (f, g) from (p, x) to (+-1, 0), and 590 are enough for 256 bits when delta starts
 * at 1/2. The pair (d, e) follows them modulo p from (0, numerator), and stays below 32p. */
template <class Params>
GP_DEVICE_FN Limbs divide_modulo(const Limbs &numerator, const Limbs &x) {
    constexpr Digits p{Limbs(Params::modulus().p)};
    Digits f = p, g(x), d, e(numerator);
    int32_t twice_delta = 1;
#pragma unroll 1
    for (int round = 0; round < 20; round++) {
        /* Each row holds a number's low bits, then its weights on the round's first f and g. */
        uint32_t top[3] = {uint32_t(f.digit[0]), 1, 0}, bottom[3] = {uint32_t(g.digit[0]), 0, 1};
#pragma unroll 6
        for (int step = 0; step < Digits::BITS; step++) {
            const bool odd = bottom[0] & 1, swap = odd && twice_delta > 0;
#pragma unroll
            for (int i = 0; i < 3; i++) {
                const uint32_t kept = swap ? bottom[i] : top[i];
                bottom[i] += swap ? -top[i] : odd ? top[i] : 0;
                top[i] = i ? 2 * kept : kept;
            }
            bottom[0] >>= 1;
            twice_delta = 2 + (swap ? -twice_delta : twice_delta);
        }
        const int32_t u = int32_t(top[1]), v = int32_t(top[2]);
        const int32_t q = int32_t(bottom[1]), r = int32_t(bottom[2]);
        const Digits next_f = combine(u, f, v, g), next_d = combine_modulo<Params>(u, d, v, e);
        g = combine(q, f, r, g);
        e = combine_modulo<Params>(q, d, r, e);
        f = next_f;
        d = next_d;
    }
    return combine_modulo<Params>(f.digit[Digits::COUNT - 1] < 0 ? -1 : 1, d, 0, d).limbs();
}

} // namespace gp
#endif
