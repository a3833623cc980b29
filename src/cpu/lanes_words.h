/* The part of lanes.h's interface that the NTT uses, for a field of one word: Goldilocks or
 * BabyBear, as GP_WORD_BITS says. It is written in the compiler's vector types, for the widest
 * registers of the level.
 *
 * Every value is below p, so nothing is ever loose. Products are Montgomery's, with R = 2^bits: a
 * constant in Montgomery form times a plain value is plain. */
#ifndef GPUPROVE_CPU_LANES_WORDS_H
#define GPUPROVE_CPU_LANES_WORDS_H

#include "cpu/kernels.h"
#include "gpuprove/util.h"

#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define REGISTER_BYTES 64
#define MUL_HALVES(a, b) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
#elif defined(__AVX2__)
#define REGISTER_BYTES 32
#define MUL_HALVES(a, b) _mm256_mul_epu32((__m256i)(a), (__m256i)(b))
#elif defined(__SSE2__)
#define REGISTER_BYTES 16
#define MUL_HALVES(a, b) _mm_mul_epu32((__m128i)(a), (__m128i)(b))
#else
#define REGISTER_BYTES 16
#define MUL_HALVES(a, b) (((a)&UINT32_MAX) * ((b)&UINT32_MAX))
#endif

typedef uint64_t wide __attribute__((vector_size(REGISTER_BYTES)));

/* The products of the low 32 bits. GCC 12 would make full 64-bit products of the plain C. */
LANE_INLINE wide mul_halves(wide a, wide b) {
    return (wide)MUL_HALVES(a, b);
}

#if GP_WORD_BITS == 64
#define MODULUS GP_GOLDILOCKS_P
typedef uint64_t element;
typedef wide words;

/* For a - b from -p to below p. */
LANE_INLINE words words_sub(words a, words b) {
    return a - b + ((words)(a < b) & MODULUS);
}

/* 1 / p = 2^32 + 1 mod 2^64, so both the multiple m of p that matches the product's low word, and
 * the high word of mp, take only shifts. A true comparison is -1. */
LANE_INLINE words words_mul(words a, words b) {
    const wide lowest = mul_halves(a, b), one_cross = mul_halves(a >> 32, b) + (lowest >> 32);
    const wide cross = mul_halves(a, b >> 32) + (one_cross & UINT32_MAX);
    const wide high = mul_halves(a >> 32, b >> 32) + (one_cross >> 32) + (cross >> 32);
    const wide low = cross << 32 | (lowest & UINT32_MAX), m = low + (low << 32);
    return words_sub(high, m - (m >> 32) + (wide)(m < low));
}
#else
#define MODULUS GP_BABYBEAR_P
typedef uint32_t element;
typedef uint32_t words __attribute__((vector_size(REGISTER_BYTES)));
typedef int32_t signed_words __attribute__((vector_size(REGISTER_BYTES)));

/* From -p to below p. */
LANE_INLINE words words_lift(words a) {
#if defined(__AVX512F__)
    return (words)_mm512_min_epu32((__m512i)a, (__m512i)(a + MODULUS));
#elif defined(__AVX2__)
    return (words)_mm256_min_epu32((__m256i)a, (__m256i)(a + MODULUS));
#else
    return a + ((words)((signed_words)a >> 31) & MODULUS);
#endif
}

LANE_INLINE words words_sub(words a, words b) {
    return words_lift(a - b);
}

/* The multiple of p with the same low half; 1 / p = 2 - p mod 2^32. */
LANE_INLINE wide clearing(wide a) {
    return mul_halves(mul_halves(a, (wide){0} + (2 - MODULUS)), (wide){0} + MODULUS);
}

LANE_INLINE wide mul_cleared(wide a, wide b) {
    const wide product = mul_halves(a, b);
    return product - clearing(product);
}

LANE_INLINE words words_mul(words a, words b) {
    const wide even = mul_cleared((wide)a, (wide)b),
               odd = mul_cleared((wide)a >> 32, (wide)b >> 32);
    return words_lift((words)(even >> 32 | odd));
}
#endif

enum { WORDS = REGISTER_BYTES / sizeof(element) };

LANE_INLINE words splat(element a) {
    return (words){0} + a;
}

LANE_INLINE words load_words(const element *in) {
    words out;
    memcpy(&out, in, sizeof out);
    return out;
}

/* in[0] to in[count - 1], at most a register's worth, and then zeros. */
LANE_INLINE words load_some(const element *in, size_t count) {
    if (count >= WORDS) return load_words(in);
    words out = {0};
    memcpy(&out, in, count * sizeof *in);
    return out;
}

/* The first `count` lanes, or all. */
LANE_INLINE void store_some(element *out, size_t count, words a) {
    if (count >= WORDS) {
        memcpy(out, &a, sizeof a);
    } else {
        memcpy(out, &a, count * sizeof *out);
    }
}

LANE_INLINE words words_add(words a, words b) {
    return words_sub(a, MODULUS - b);
}

/* Two cache lines, which the processor fetches as a pair. */
#define VEC_BYTES 128
#define LANES (VEC_BYTES / sizeof(element))
#define FOR_REGISTERS(i)                                                                           \
    _Pragma("GCC unroll 8") for (int i = 0; i < VEC_BYTES / REGISTER_BYTES; i++)
#define FIELD(name) word_##name

typedef struct {
    words part[VEC_BYTES / REGISTER_BYTES];
} vec;

LANE_INLINE element word_one(void) {
    return (element)(0 - MODULUS) % MODULUS;
}

LANE_INLINE element word_mul(element a, element b) {
    return words_mul((words){a}, (words){b})[0];
}

static inline element word_pow(element a, uint64_t exponent) {
    element out = word_one();
    for (; exponent; exponent >>= 1, a = word_mul(a, a))
        if (exponent & 1) out = word_mul(out, a);
    return out;
}

static inline element as_constant(gp_element a) {
    return (element)(((__uint128_t)a.word << GP_WORD_BITS) % MODULUS);
}

LANE_INLINE vec v_splat(const element *in) {
    vec out;
    FOR_REGISTERS(i) {
        out.part[i] = (words){0} + *in;
    }
    return out;
}

LANE_INLINE vec v_load(const element *in) {
    vec out;
    FOR_REGISTERS(i) {
        memcpy(&out.part[i], (const char *)in + i * REGISTER_BYTES, REGISTER_BYTES);
    }
    return out;
}

LANE_INLINE void v_store(element *out, vec a) {
    FOR_REGISTERS(i) {
        memcpy((char *)out + i * REGISTER_BYTES, &a.part[i], REGISTER_BYTES);
    }
}

LANE_INLINE vec v_mul(vec a, vec b) {
    FOR_REGISTERS(i) {
        a.part[i] = words_mul(a.part[i], b.part[i]);
    }
    return a;
}

LANE_INLINE vec loose_add(vec a, vec b) {
    FOR_REGISTERS(i) {
        a.part[i] = words_add(a.part[i], b.part[i]);
    }
    return a;
}

LANE_INLINE vec loose_sub(vec a, vec b, unsigned k) {
    (void)k;
    FOR_REGISTERS(i) {
        a.part[i] = words_sub(a.part[i], b.part[i]);
    }
    return a;
}

LANE_INLINE vec loose_trim(vec a, unsigned k) {
    (void)k;
    return a;
}

LANE_INLINE vec v_carry(vec a) {
    return a;
}

LANE_INLINE vec v_canonical(vec a) {
    return a;
}

/* Runs lie a power of two apart and would evict each other, so each moves this many at a time. */
enum { RUN_STEP = 64 };

static inline void v_load_runs(vec *out, const element *const in[LANES], size_t count) {
    for (size_t first = 0; first < count; first += RUN_STEP)
        for (size_t lane = 0; lane < LANES; lane++)
#pragma GCC unroll 8
            for (size_t t = first; t < gp_min(count, first + RUN_STEP); t++)
                memcpy((char *)&out[t] + lane * sizeof(element), &in[lane][t], sizeof(element));
}

static inline void v_store_runs(element *const out[LANES], const vec *in, size_t count) {
    for (size_t first = 0; first < count; first += RUN_STEP)
        for (size_t lane = 0; lane < LANES; lane++)
#pragma GCC unroll 8
            for (size_t t = first; t < gp_min(count, first + RUN_STEP); t++)
                memcpy(&out[lane][t], (const char *)&in[t] + lane * sizeof(element),
                       sizeof(element));
}

#include "cpu/lanes_common.h"

#endif
