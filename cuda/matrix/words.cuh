/* Goldilocks arithmetic that reduces late. Routines are compiled with this text, so it includes
 * nothing of the host's. With f = 2^32, f^2 = f - 1 and f^6 = 1. Costs are in instructions. */
#ifndef GP_CUDA_MATRIX_WORDS_CUH
#define GP_CUDA_MATRIX_WORDS_CUH

#include <carry.cuh>

#define GP_WORD_FN __device__ __forceinline__

namespace gp {

/* Below p. Products are Montgomery's: they are divided by f^2. */
struct alignas(8) Word {
    uint32_t low, high;
};

__host__ __device__ constexpr Word word_of(uint64_t a) {
    return {uint32_t(a), uint32_t(a >> 32)};
}

GP_WORD_FN uint64_t integer_of(Word a) {
    return uint64_t(a.high) << 32 | a.low;
}

/* Adds p if the mask is all ones, modulo 2^64. */
GP_WORD_FN Word lifted(Word a, uint32_t mask) {
    a.low = sub_cc(a.low, mask);
    a.high = subc(a.high, 0);
    return a;
}

/* 5; also right for b = p. */
GP_WORD_FN Word operator-(Word a, Word b) {
    a.low = sub_cc(a.low, b.low);
    a.high = subc_cc(a.high, b.high);
    return lifted(a, subc(0, 0));
}

/* p - a, which is p itself for zero. */
GP_WORD_FN Word complement(Word a) {
    a.low = sub_cc(1, a.low);
    a.high = subc(~0u, a.high);
    return a;
}

GP_WORD_FN Word operator+(Word a, Word b) {
    return a - complement(b);
}

/* A sum with small factors, below 2^95. */
struct Sum {
    uint32_t low, high, top;
};

GP_WORD_FN Sum sum_of(Word a) {
    return {a.low, a.high, 0};
}

GP_WORD_FN Sum operator+(Sum a, Sum b) {
    a.low = add_cc(a.low, b.low);
    a.high = addc_cc(a.high, b.high);
    a.top = addc(a.top, b.top);
    return a;
}

/* For 0 <= bits < 32. The compiler joins it with an addition that follows. */
GP_WORD_FN Sum operator<<(Sum a, unsigned bits) {
    return {a.low << bits, __funnelshift_l(a.low, a.high, bits),
            __funnelshift_l(a.high, a.top, bits)};
}

GP_WORD_FN Sum operator*(Sum a, uint32_t factor) {
    const uint64_t low = uint64_t(a.low) * factor, high = uint64_t(a.high) * factor + (low >> 32);
    return {uint32_t(low), uint32_t(high), uint32_t(high >> 32) + a.top * factor};
}

/* 6: a - f^2, for a.top > 0. The extra f - 1 makes the sum carry just if the result is p or more.
 */
GP_WORD_FN Word reduce_raised(Sum a) {
    const uint32_t low = sub_cc(a.low, a.top), rest = subc(a.top, 0), high = add_cc(a.high, rest);
    return lifted({low, high}, addc(~0u, 0));
}

GP_WORD_FN Word reduce(Sum a) {
    return reduce_raised({a.low, a.high, a.top + 1});
}

/* low + f^2 high, where high < p - 1. */
struct Product {
    Word low, high;
};

/* a b + low + f high, for addends below f. */
GP_WORD_FN Product product(Word a, Word b, uint64_t low, uint64_t high) {
    const Word lowest = word_of(uint64_t(a.low) * b.low + low);
    Word cross = word_of(uint64_t(a.low) * b.high + high);
    mad_cc(cross.low, cross.high, a.high, b.low);
    Word upper = {cross.high, addc(0, 0)};
    const uint32_t second = add_cc(lowest.high, cross.low);
    madc_cc(upper.low, upper.high, a.high, b.high);
    return {{lowest.low, second}, upper};
}

/* 4 wide multiplications and 3 more. */
GP_WORD_FN Product product(Word a, Word b) {
    const unsigned __int128 all = (unsigned __int128)(integer_of(a)) * integer_of(b);
    return {word_of(uint64_t(all)), word_of(uint64_t(all >> 64))};
}

/* 3 and 3. */
GP_WORD_FN Product square(Word a) {
    const Word lowest = word_of(uint64_t(a.low) * a.low);
    const Sum cross = sum_of(word_of(uint64_t(a.low) * a.high)) << 1;
    Product out = {{lowest.low, add_cc(lowest.high, cross.low)}, {cross.high, cross.top}};
    madc_cc(out.high.low, out.high.high, a.high, a.high);
    return out;
}

/* 6: a / f^2, between -p and p, so that its top is 0 or -1. With s + cf the sum of the low word's
 * halves, that word is worth low.high + c - (s + c) f. */
GP_WORD_FN Sum signed_quotient(Product a) {
    const uint32_t s = add_cc(a.low.low, a.low.high), excess = addc(s, 0);
    const uint32_t low = addc_cc(a.high.low, a.low.high),
                   high = sub_cc(addc(a.high.high, 0), excess);
    return {low, high, subc(0, 0)};
}

GP_WORD_FN Word reduce(Product a) {
    const Sum quotient = signed_quotient(a);
    return lifted({quotient.low, quotient.high}, quotient.top);
}

GP_WORD_FN Word operator*(Word a, Word b) {
    return reduce(product(a, b));
}

/* a f^2 = a.low f - a.low - a.high. */
GP_WORD_FN Word to_montgomery(Word a) {
    const uint32_t low = add_cc(a.low, a.high);
    return Word{0, a.low} - Word{low, addc(0, 0)};
}

GP_WORD_FN Word from_montgomery(Word a) {
    return reduce(Product{a, {0, 0}});
}

/* A sum of fewer than 2^29 products: even + f odd. Each costs its multiplications and 3 carries. */
struct Products {
    uint32_t even[5], odd[3];
};

GP_WORD_FN Products add_product(Products sum, Word a, Word b) {
    mad_cc(sum.even[0], sum.even[1], a.low, b.low);
    madc_cc(sum.even[2], sum.even[3], a.high, b.high);
    sum.even[4] = addc(sum.even[4], 0);
    mad_cc(sum.odd[0], sum.odd[1], a.low, b.high);
    sum.odd[2] = addc(sum.odd[2], 0);
    mad_cc(sum.odd[0], sum.odd[1], a.high, b.low);
    sum.odd[2] = addc(sum.odd[2], 0);
    return sum;
}

/* The first product, which has fewer carries. */
GP_WORD_FN Products products_of(Word a, Word b) {
    const Word low = word_of(uint64_t(a.low) * b.low), high = word_of(uint64_t(a.high) * b.high);
    Word cross = word_of(uint64_t(a.low) * b.high);
    mad_cc(cross.low, cross.high, a.high, b.low);
    return {{low.low, low.high, high.low, high.high, 0}, {cross.low, cross.high, addc(0, 0)}};
}

/* Adds a value that will not be divided. */
GP_WORD_FN Products operator+(Products sum, Word a) {
    const Sum high = Sum{sum.even[2], sum.even[3], sum.even[4]} + sum_of(a);
    return {{sum.even[0], sum.even[1], high.low, high.high, high.top},
            {sum.odd[0], sum.odd[1], sum.odd[2]}};
}

/* 18. The high part may come to p - 1, which a Product's may not; so the low word's share is taken
 * whole. */
GP_WORD_FN Word reduce(Products a) {
    const uint32_t second = add_cc(a.even[1], a.odd[0]);
    const Sum high = {addc_cc(a.even[2], a.odd[1]), addc_cc(a.even[3], a.odd[2]),
                      addc(a.even[4], 1)};
    const uint32_t s = add_cc(a.even[0], second), excess = addc(s, 0);
    const Word share = {sub_cc(a.even[0], excess), subc(s, 0)};
    return reduce_raised(high) - share;
}

/* An event for profilers, which does nothing; but the assembler moves no instruction across it. */
GP_WORD_FN void hold_order() {
#ifdef __CUDA_ARCH__
    asm volatile("pmevent 1;");
#endif
}

/* a^(2^count) b */
GP_WORD_FN Word square_then_multiply(Word a, unsigned count, Word b) {
#pragma unroll 1
    for (; count; count--)
        a = reduce(square(a));
    return a * b;
}

/* a^(p - 2), in Montgomery form, by way of the powers a^(2^k - 1): 72 products. */
inline __device__ __noinline__ Word inverse(Word a) {
    const Word ones_3 = square_then_multiply(square_then_multiply(a, 1, a), 1, a);
    const Word ones_6 = square_then_multiply(ones_3, 3, ones_3);
    const Word ones_12 = square_then_multiply(ones_6, 6, ones_6);
    const Word ones_24 = square_then_multiply(ones_12, 12, ones_12);
    const Word ones_31 = square_then_multiply(square_then_multiply(ones_24, 6, ones_6), 1, a);
    return square_then_multiply(square_then_multiply(ones_31, 32, ones_31), 1, a);
}

} // namespace gp
#endif
