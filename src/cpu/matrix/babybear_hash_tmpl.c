/* Poseidon2 over BabyBear, with a state in each lane, in Montgomery form. */
#include "cpu/babybear.h"
#include "cpu/matrix/kernels.h"
#include "gpuprove/poseidon2_constants.h"

#define FOR_STATE(i) _Pragma("GCC unroll 16") for (int i = 0; i < GP_BB_WIDTH; i++)

typedef struct {
    gp_bb of[GP_BB_CONSTANT_COUNT];
} constants;

static void convert_constants(constants *out) {
    for (size_t i = 0; i < GP_BB_CONSTANT_COUNT; i += WORDS)
        store_some(out->of + i, GP_BB_CONSTANT_COUNT - i,
                   to_montgomery(load_some(GP_BB_CONSTANTS + i, GP_BB_CONSTANT_COUNT - i)));
}

/* The matrix is the circulant of 2, 3, 1, 1. */
LANE_INLINE void mix_four(words x[4]) {
    const words a = words_add(x[0], x[1]), b = words_add(x[2], x[3]), all = words_add(a, b);
    const words c = words_add(all, x[1]), d = words_add(all, x[3]);
    x[3] = words_add(words_add(x[0], x[0]), d);
    x[1] = words_add(words_add(x[2], x[2]), c);
    x[0] = words_add(c, a);
    x[2] = words_add(d, b);
}

static void mix_full(words x[GP_BB_WIDTH]) {
    words sums[4];
    FOR_STATE (i)
        if (i % 4 == 0) mix_four(x + i);
    FOR_STATE (i)
        sums[i % 4] = i < 4 ? x[i] : words_add(sums[i % 4], x[i]);
    FOR_STATE (i)
        x[i] = words_add(x[i], sums[i % 4]);
}

static void full_rounds(words x[GP_BB_WIDTH], const gp_bb *constant) {
    for (int round = 0; round < GP_HALF_FULL_ROUNDS; round++) {
        words squares[GP_BB_WIDTH];
        for (int i = 0; i < GP_BB_WIDTH; i++) {
            x[i] = words_add(x[i], splat(*constant++));
            squares[i] = words_mul(x[i], x[i]);
        }
        for (int i = 0; i < GP_BB_WIDTH; i++) {
            x[i] = words_mul(x[i], squares[i]);
            squares[i] = words_mul(squares[i], squares[i]);
        }
        for (int i = 0; i < GP_BB_WIDTH; i++)
            x[i] = words_mul(x[i], squares[i]);
        mix_full(x);
    }
}

/* factor * a / 2^shift, where one of the two does nothing. 1 / 2^shift is -(p - 1) / 2^shift. */
LANE_INLINE words scaled(words a, int factor, unsigned shift) {
    if (shift) {
        const words low = (a & ((1u << shift) - 1)) << (GP_BB_TWO_ADICITY - shift);
        return words_sub(a >> shift, (low << 4) - low);
    }
    const words twice = words_add(a, a);
    return factor == 1 ? a : factor == 2 ? twice : words_add(twice, factor == 3 ? a : twice);
}

static void partial_rounds(words x[GP_BB_WIDTH], const gp_bb *constant) {
    for (int round = 0; round < GP_BB_PARTIAL_ROUNDS; round++) {
        const words first = words_add(x[0], splat(*constant++)), square = words_mul(first, first);
        x[0] = words_mul(words_mul(square, first), words_mul(square, square));
        words sum = splat(0);
        FOR_STATE (i)
            sum = words_add(sum, x[GP_BB_WIDTH - 1 - i]);
        FOR_STATE (i) {
            const words term = scaled(x[i], __builtin_abs(GP_BB_FACTORS[i]), GP_BB_SHIFTS[i]);
            x[i] = GP_BB_FACTORS[i] < 0 ? words_sub(sum, term) : words_add(sum, term);
        }
    }
}

static void permute(words x[GP_BB_WIDTH], const constants *c) {
    const gp_bb *middle = c->of + (size_t)GP_HALF_FULL_ROUNDS * GP_BB_WIDTH;
    mix_full(x);
    full_rounds(x, c->of);
    partial_rounds(x, middle);
    full_rounds(x, middle + GP_BB_PARTIAL_ROUNDS);
}

static void put_digests(gp_digest *out, const words x[GP_BB_RATE], size_t count) {
    for (int k = 0; k < GP_BB_RATE; k++) {
        const words word = from_montgomery(x[k]);
        for (size_t lane = 0; lane < gp_min(count, WORDS); lane++)
            out[lane].small[k] = word[lane];
    }
}

static void take_digests(words x[GP_BB_RATE], const gp_digest *in, size_t step, size_t count) {
    for (int k = 0; k < GP_BB_RATE; k++) {
        gp_bb word[WORDS] = {0};
        for (size_t lane = 0; lane < gp_min(count, WORDS); lane++)
            word[lane] = in[lane * step].small[k];
        x[k] = to_montgomery(load_words(word));
    }
}

/* The whole batch takes each block in turn, so that columns are read in runs. */
static void hash_rows(gp_digest *out, const gp_bb *in, size_t stride, size_t width, size_t count,
                      const gp_digest *capacities, bool pause) {
    words states[GP_CPU_BATCH / WORDS][GP_BB_WIDTH] = {0};
    constants c;
    convert_constants(&c);
    for (size_t at = 0; capacities && at < count; at += WORDS)
        take_digests(states[at / WORDS] + GP_BB_RATE, capacities + at, 1, count - at);
    for (size_t start = 0; start < width; start += GP_BB_RATE)
        for (size_t at = 0; at < count; at += WORDS) {
            for (size_t i = start; i < gp_min(width, start + GP_BB_RATE); i++) {
                states[at / WORDS][i - start] =
                    to_montgomery(load_some(in + i * stride + at, count - at));
                if (i + GP_BB_RATE < width)
                    __builtin_prefetch(in + (i + GP_BB_RATE) * stride + at, 0, 2);
            }
            permute(states[at / WORDS], &c);
        }
    for (size_t at = 0; at < count; at += WORDS)
        put_digests(out + at, states[at / WORDS] + (pause ? GP_BB_RATE : 0), count - at);
}

static void hash_nodes(gp_digest *out, const gp_digest *in, size_t count) {
    constants c;
    convert_constants(&c);
    for (size_t at = 0; at < count; at += WORDS) {
        words x[GP_BB_WIDTH];
        take_digests(x, in + 2 * at, 2, count - at);
        take_digests(x + GP_BB_RATE, in + 2 * at + 1, 2, count - at);
        permute(x, &c);
        put_digests(out + at, x, count - at);
    }
}

static void try_nonces(gp_digest *out, const gp_puzzle *puzzle, gp_bb first, size_t count) {
    constants c;
    convert_constants(&c);
    for (size_t at = 0; at < count; at += WORDS) {
        words x[GP_BB_WIDTH], nonces = splat(first + (gp_bb)at);
        for (unsigned lane = 0; lane < WORDS; lane++)
            nonces[lane] += lane;
        for (unsigned i = 0; i < GP_BB_WIDTH; i++)
            x[i] = to_montgomery(i == puzzle->place ? nonces : splat(puzzle->words[i]));
        permute(x, &c);
        put_digests(out + at, x, count - at);
    }
}

const gp_cpu_hash LEVEL(gp_cpu_hash_babybear) = {hash_nodes, NULL, hash_rows, try_nonces};
