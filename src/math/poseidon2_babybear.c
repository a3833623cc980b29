/* Poseidon2 over BabyBear, for one state. A transcript waits for each permutation in turn, so this
 * keeps chains of dependent operations short. Values are in Montgomery form, in words of 64 bits
 * that sums do not fill. Row j of the state holds element j of each four. */
#include "gpuprove/poseidon2_constants.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define FOR_ROWS(j) _Pragma("GCC unroll 4") for (int j = 0; j < 4; j++)
#define FOR_STATE(i) _Pragma("GCC unroll 16") for (int i = 0; i < GP_BB_WIDTH; i++)
#define AT(rows, i) (rows)[(i) % 4][(i) / 4]

enum { P = GP_BABYBEAR_P, OVER_P = 2 - P }; /* modulo 2^32 */

typedef uint64_t row __attribute__((vector_size(32)));
/* Montgomery's product. Its factors and result are low halves between -p and p; or with `plus_p`,
 * the result is the whole word. */
typedef void multiplier(row *out, const row *a, const row *b, bool plus_p);

static struct {
    row full[2 * GP_HALF_FULL_ROUNDS][4];
    int64_t partial[GP_BB_PARTIAL_ROUNDS + 1];
} constants;

__attribute__((constructor)) static void convert_constants(void) {
    const gp_bb *constant = GP_BB_CONSTANTS;
    for (int round = 0; round < 2 * GP_HALF_FULL_ROUNDS; round++) {
        for (int r = 0; r < GP_BB_PARTIAL_ROUNDS && round == GP_HALF_FULL_ROUNDS; r++)
            constants.partial[r] = gp_bb_mul(*constant++, GP_BB_RADIX);
        for (int i = 0; i < GP_BB_WIDTH; i++)
            AT(constants.full[round], i) = gp_bb_mul(*constant++, GP_BB_RADIX);
    }
}

INLINE int64_t times(int64_t a, int64_t b) {
    return (a * b - (int64_t)(int32_t)((uint32_t)a * ((uint32_t)b * (uint32_t)OVER_P)) * P) >> 32;
}

INLINE int64_t lifted(int64_t a) {
    return a + (a >> 63 & P);
}

/* The circulant of 2M, M, M, M, where M is that of 2, 3, 1, 1. A row sums to 35. */
INLINE void mix_full(row x[4]) {
    const row all = (x[0] + x[1]) + (x[2] + x[3]);
    row blocks[4];
    FOR_ROWS (j)
        blocks[j] = all + (x[j] + 2 * x[(j + 1) % 4]);
    FOR_ROWS (j) {
        const row pairs = blocks[j] + (row){blocks[j][1], blocks[j][0], blocks[j][3], blocks[j][2]};
        x[j] = (blocks[j] + pairs) + (row){pairs[2], pairs[3], pairs[0], pairs[1]};
    }
}

/* From below 72p to between -p and p / 3, as 1 / p is a little more than 17 / 2^35. */
INLINE void shorten(row *a) {
    const row quotient = (*a + (*a >> 4)) >> 31;
    *a = (*a - P - quotient) + ((quotient << 27) - (quotient << 31));
}

INLINE void full_rounds(row x[4], int first, multiplier *multiply) {
    for (int round = first; round < first + GP_HALF_FULL_ROUNDS; round++) {
        row squares[4];
        FOR_ROWS (j) {
            x[j] += constants.full[round][j];
            shorten(&x[j]);
            multiply(&squares[j], &x[j], &x[j], false);
        }
        FOR_ROWS (j) {
            multiply(&x[j], &x[j], &squares[j], false);
            multiply(&squares[j], &squares[j], &squares[j], false);
        }
        FOR_ROWS (j)
            multiply(&x[j], &x[j], &squares[j], true);
        mix_full(x);
    }
}

/* No element passes 2^59. 1 / 2^shift is -(p - 1) / 2^shift, and the first factor is -2. */
INLINE void partial_rounds(row rows[4]) {
    int64_t x[GP_BB_WIDTH];
    FOR_STATE (i)
        x[i] = (int64_t)((AT(rows, i) + (i ? 0 : (uint64_t)constants.partial[0])) % P);
    for (int round = 1; round <= GP_BB_PARTIAL_ROUNDS; round++) {
        const int64_t square = times(x[0], x[0]),
                      own = lifted(times(times(square, x[0]), times(square, square)));
        int64_t rest = ((int64_t)P << 30) + constants.partial[round];
        FOR_STATE (i)
            rest += i ? x[i] : 0;
        rest = (int64_t)((uint64_t)rest % P);
        x[0] = rest - own;
        const int64_t sum = rest - constants.partial[round] + own;
        FOR_STATE (i) {
            const unsigned shift = GP_BB_SHIFTS[i];
            if (i)
                x[i] = sum + GP_BB_FACTORS[i] * ((x[i] >> shift) -
                                                 (x[i] & ((1 << shift) - 1)) * ((P - 1) >> shift));
        }
    }
    FOR_STATE (i)
        AT(rows, i) = (uint64_t)(x[i] + ((int64_t)P << 30)) % P;
}

INLINE void permute(gp_bb state[GP_BB_WIDTH], multiplier *multiply) {
    const row one = (row){0} + 1, r_squared = (row){0} + GP_BB_RADIX_SQUARED;
    row x[4];
    FOR_ROWS (j) {
        x[j] = (row){state[j], state[4 + j], state[8 + j], state[12 + j]};
        multiply(&x[j], &x[j], &r_squared, true);
    }
    mix_full(x);
    full_rounds(x, 0, multiply);
    partial_rounds(x);
    full_rounds(x, GP_HALF_FULL_ROUNDS, multiply);
    FOR_ROWS (j) {
        shorten(&x[j]);
        multiply(&x[j], &x[j], &one, false);
    }
    FOR_STATE (i)
        state[i] = (gp_bb)lifted((int32_t)AT(x, i));
}

INLINE void multiply_each(row *out, const row *a, const row *b, bool plus_p) {
    FOR_ROWS (i)
        (*out)[i] = (uint64_t)(times((int32_t)(*a)[i], (int32_t)(*b)[i]) + (plus_p ? P : 0));
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

AVX2 INLINE void multiply_avx2(row *out, const row *a, const row *b, bool plus_p) {
    const __m256i product = _mm256_mul_epi32((__m256i)*a, (__m256i)*b);
    const __m256i multiple = _mm256_mul_epi32(_mm256_mul_epi32(product, _mm256_set1_epi32(OVER_P)),
                                              _mm256_set1_epi32(P));
    *out = ((row)product + (plus_p ? (uint64_t)P << 32 : 0) - (row)multiple) >> 32;
}

AVX2 static void permute_avx2(gp_bb state[GP_BB_WIDTH]) {
    permute(state, multiply_avx2);
}
#endif

void gp_poseidon2_bb(gp_bb state[GP_BB_WIDTH]) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        permute_avx2(state);
        return;
    }
#endif
    permute(state, multiply_each);
}
