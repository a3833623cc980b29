/* BabyBear and its quartic extension, reducing late. Routines are compiled with this text, so it
 * includes nothing of the host's. Products are Montgomery's: they are divided by R = 2^32, so a
 * plain value times one in Montgomery form is plain. Costs are in instructions for sm_90, where a
 * sum and a minimum are one. */
#ifndef GP_CUDA_BABYBEAR_CUH
#define GP_CUDA_BABYBEAR_CUH

#include <carry.cuh>

#define GP_BB_FN __device__ __forceinline__

namespace gp {

constexpr uint32_t BB_P = 0x78000001, BB_R = 0x0ffffffe;
constexpr uint32_t BB_R_SQUARED = uint32_t(uint64_t(BB_R) * BB_R % BB_P);

/* Below p. */
struct Bb {
    uint32_t word;
};

/* 1: for a < 2p. Of a and a - p the smaller, as unsigned, is the reduced one. */
GP_BB_FN Bb bb_below_twice(uint32_t a) {
    return {min(a, a - BB_P)};
}

/* 2 */
GP_BB_FN Bb operator+(Bb a, Bb b) {
    return bb_below_twice(a.word + b.word);
}

GP_BB_FN Bb operator-(Bb a, Bb b) {
    return {min(a.word - b.word, a.word - b.word + BB_P)};
}

GP_BB_FN Bb operator-(Bb a) {
    return Bb{0} - a;
}

/* A sum of products, below 2pR. That is room for four, or for two beside a trimmed sum. */
struct BbSum {
    uint64_t all;
};

/* 1 wide. */
GP_BB_FN BbSum add_product(BbSum sum, Bb a, Bb b) {
    return {sum.all + uint64_t(a.word) * b.word};
}

/* 0: a trimmed sum, which will reduce to `a` itself. */
GP_BB_FN BbSum sum_of(Bb a) {
    return {uint64_t(a.word) << 32};
}

/* 1: below pR. */
GP_BB_FN BbSum trimmed(BbSum a) {
    return {uint64_t(bb_below_twice(uint32_t(a.all >> 32)).word) << 32 | uint32_t(a.all)};
}

/* 1 wide and 2: a / R, for a trimmed sum or at most two products. -1 / p = p - 2 modulo R. */
GP_BB_FN Bb reduce_trimmed(BbSum a) {
    uint32_t low = uint32_t(a.all), high = uint32_t(a.all >> 32);
    mad_cc(low, high, low * (BB_P - 2), BB_P);
    return bb_below_twice(high);
}

GP_BB_FN Bb reduce(BbSum a) {
    return reduce_trimmed(trimmed(a));
}

/* 2 wide and 2. One factor may be any word. */
GP_BB_FN Bb operator*(Bb a, Bb b) {
    return reduce_trimmed(add_product({}, a, b));
}

GP_BB_FN Bb to_montgomery(Bb a) {
    return a * Bb{BB_R_SQUARED};
}

GP_BB_FN Bb from_montgomery(Bb a) {
    return reduce_trimmed({a.word});
}

/* 6: 11 a, not divided. As p = 15 * 2^27 + 1, the quotient is 11 a / 15 / 2^27, or one more than
 * this estimate of it. */
GP_BB_FN Bb times_non_residue(Bb a) {
    const uint32_t quotient = (a.word >> 16) * 6007 >> 24;
    return bb_below_twice(a.word * 11 - quotient * BB_P);
}

/* The sum of c[i] u^i, where u^4 = 11. It lies in memory as a gp_bb4 does, but is aligned. */
struct alignas(16) Bb4 {
    Bb c[4];
};

GP_BB_FN Bb4 operator+(Bb4 a, Bb4 b) {
    return {{a.c[0] + b.c[0], a.c[1] + b.c[1], a.c[2] + b.c[2], a.c[3] + b.c[3]}};
}

GP_BB_FN Bb4 operator-(Bb4 a, Bb4 b) {
    return {{a.c[0] - b.c[0], a.c[1] - b.c[1], a.c[2] - b.c[2], a.c[3] - b.c[3]}};
}

GP_BB_FN Bb4 operator*(Bb4 a, Bb b) {
    return {{a.c[0] * b, a.c[1] * b, a.c[2] * b, a.c[3] * b}};
}

GP_BB_FN Bb4 to_montgomery(Bb4 a) {
    return a * Bb{BB_R_SQUARED};
}

/* A factor made ready for several products: c[3 + i] goes with u^i, for -3 <= i <= 3. */
struct Bb4Factor {
    Bb c[7];
};

GP_BB_FN Bb4Factor factor_of(Bb4 a) {
    return {{times_non_residue(a.c[1]), times_non_residue(a.c[2]), times_non_residue(a.c[3]),
             a.c[0], a.c[1], a.c[2], a.c[3]}};
}

GP_BB_FN Bb4 value_of(const Bb4Factor &a) {
    return {{a.c[3], a.c[4], a.c[5], a.c[6]}};
}

/* A sum of any number of products. Its parts are trimmed; {} is zero. */
struct Bb4Sum {
    BbSum c[4];
};

GP_BB_FN Bb4Sum sum_of(Bb4 a) {
    return {{sum_of(a.c[0]), sum_of(a.c[1]), sum_of(a.c[2]), sum_of(a.c[3])}};
}

/* 4 wide and 4. */
GP_BB_FN Bb4Sum add_product(Bb4Sum sum, Bb4 a, Bb b) {
#pragma unroll
    for (int i = 0; i < 4; i++)
        sum.c[i] = trimmed(add_product(sum.c[i], a.c[i], b));
    return sum;
}

/* 16 wide and 8. */
GP_BB_FN Bb4Sum add_product(Bb4Sum sum, Bb4 a, const Bb4Factor &b) {
#pragma unroll
    for (int i = 0; i < 4; i++)
#pragma unroll
        for (int j = 0; j < 4; j += 2)
            sum.c[i] = trimmed(add_product(add_product(sum.c[i], a.c[j], b.c[3 + i - j]),
                                           a.c[j + 1], b.c[2 + i - j]));
    return sum;
}

/* 16 wide and 4: the first product of a sum. */
GP_BB_FN Bb4Sum product(Bb4 a, const Bb4Factor &b) {
    Bb4Sum sum = {};
#pragma unroll
    for (int i = 0; i < 4; i++) {
#pragma unroll
        for (int j = 0; j < 4; j++)
            sum.c[i] = add_product(sum.c[i], a.c[j], b.c[3 + i - j]);
        sum.c[i] = trimmed(sum.c[i]);
    }
    return sum;
}

/* 4 wide and 8. */
GP_BB_FN Bb4 reduce(const Bb4Sum &a) {
    return {{reduce_trimmed(a.c[0]), reduce_trimmed(a.c[1]), reduce_trimmed(a.c[2]),
             reduce_trimmed(a.c[3])}};
}

/* 20 wide and 12. */
GP_BB_FN Bb4 operator*(Bb4 a, const Bb4Factor &b) {
    return reduce(product(a, b));
}

GP_BB_FN Bb4 operator*(Bb4 a, Bb4 b) {
    return a * factor_of(b);
}

/* 20 wide and 24: the line through `at_0` and `at_1`, at an x in Montgomery form. */
GP_BB_FN Bb4 line(Bb4 at_0, Bb4 at_1, const Bb4Factor &x) {
    return reduce(add_product(sum_of(at_0), at_1 - at_0, x));
}

GP_BB_FN Bb4 line(Bb at_0, Bb at_1, const Bb4Factor &x) {
    Bb4 out = value_of(x) * (at_1 - at_0);
    out.c[0] = out.c[0] + at_0;
    return out;
}

/* A sum of products as polynomials in u, whose factors need no making ready. */
struct Bb4LongSum {
    BbSum c[7];
};

/* 16 wide and 10. */
GP_BB_FN Bb4LongSum add_long_product(Bb4LongSum sum, Bb4 a, Bb4 b) {
#pragma unroll
    for (int j = 0; j < 4; j += 2)
#pragma unroll
        for (int i = 0; i < 5; i++) {
            BbSum &part = sum.c[i + j];
            if (i < 4) part = add_product(part, a.c[j], b.c[i % 4]);
            if (i > 0) part = add_product(part, a.c[j + 1], b.c[(i + 3) % 4]);
            part = trimmed(part);
        }
    return sum;
}

GP_BB_FN Bb4LongSum add_long_product(Bb4LongSum sum, Bb4 a, Bb b) {
#pragma unroll
    for (int i = 0; i < 4; i++)
        sum.c[i] = trimmed(add_product(sum.c[i], a.c[i], b));
    return sum;
}

GP_BB_FN Bb4 reduce(const Bb4LongSum &a) {
    Bb4 out = reduce(Bb4Sum{{a.c[0], a.c[1], a.c[2], a.c[3]}});
#pragma unroll
    for (int i = 0; i < 3; i++)
        out.c[i] = out.c[i] + times_non_residue(reduce_trimmed(a.c[4 + i]));
    return out;
}

} // namespace gp
#endif
