/* Poseidon2 over Goldilocks, with a state in each lane. States are weak, and the linear layers work
 * on halves. */
#include "cpu/matrix/words.h"
#include "gpuprove/poseidon2_constants.h"

#define FOR_STATE(i) _Pragma("GCC unroll 12") for (int i = 0; i < GP_GL_WIDTH; i++)

enum { DIGEST_WORDS = sizeof(gp_digest) / sizeof(gp_gl) };

LANE_INLINE words seventh_power(words x) {
    const words square = squared(x);
    return times(times(square, x), squared(square));
}

LANE_INLINE halves sum(halves a, halves b) {
    return shift_add(a, 0, b);
}

/* The 4 x 4 matrix, by the Poseidon2 paper's appendix B. */
LANE_INLINE void mix_four(halves x[4]) {
    const halves a = sum(x[0], x[1]), b = sum(x[2], x[3]);
    const halves c = shift_add(x[1], 1, b), d = shift_add(x[3], 1, a);
    x[1] = shift_add(a, 2, c);
    x[3] = shift_add(b, 2, d);
    x[0] = sum(d, x[1]);
    x[2] = sum(c, x[3]);
}

LANE_INLINE void mix_full(words state[GP_GL_WIDTH]) {
    halves x[GP_GL_WIDTH];
    FOR_STATE (i)
        x[i] = halves_of(state[i]);
    FOR_STATE (i)
        if (i % 4 == 0) mix_four(x + i);
    FOR_STATE (i)
        state[i] = joined(sum(x[i], sum(sum(x[i % 4], x[i % 4 + 4]), x[i % 4 + 8])));
}

static void full_rounds(words state[GP_GL_WIDTH], const gp_gl *constants) {
    for (int round = 0; round < GP_HALF_FULL_ROUNDS; round++, constants += GP_GL_WIDTH) {
        words squares[GP_GL_WIDTH];
        FOR_STATE (i)
            state[i] = plus(state[i], splat(constants[i]));
        FOR_STATE (i)
            squares[i] = squared(state[i]);
        FOR_STATE (i)
            state[i] = times(state[i], squares[i]);
        FOR_STATE (i)
            squares[i] = squared(squares[i]);
        FOR_STATE (i)
            state[i] = times(state[i], squares[i]);
        mix_full(state);
    }
}

LANE_INLINE void partial_round(halves x[GP_GL_WIDTH], gp_gl constant) {
    halves total = x[0] = halves_of(seventh_power(plus(joined(x[0]), splat(constant))));
    halves others = x[1];
    FOR_STATE (i)
        if (i > 1) others = sum(others, x[i]);
    total = sum(total, others);
    FOR_STATE (i)
        x[i] = shift_add(x[i], GP_GL_SHIFTS[i], total);
}

/* A round adds under 15 bits to the halves, so they are joined after every second. */
static void partial_rounds(words state[GP_GL_WIDTH], const gp_gl *constants) {
    for (int round = 0; round < GP_GL_PARTIAL_ROUNDS; round += 2) {
        halves x[GP_GL_WIDTH];
        FOR_STATE (i)
            x[i] = halves_of(state[i]);
        partial_round(x, constants[round]);
        partial_round(x, constants[round + 1]);
        FOR_STATE (i)
            state[i] = joined(x[i]);
    }
}

static void permute(words state[GP_GL_WIDTH]) {
    const gp_gl *middle = GP_GL_CONSTANTS + (size_t)GP_HALF_FULL_ROUNDS * GP_GL_WIDTH;
    mix_full(state);
    full_rounds(state, GP_GL_CONSTANTS);
    partial_rounds(state, middle);
    full_rounds(state, middle + GP_GL_PARTIAL_ROUNDS);
}

static void put_digests(gp_digest *out, const words state[GP_GL_WIDTH], size_t count) {
    for (int k = 0; k < DIGEST_WORDS; k++) {
        const words word = canonical(state[k]);
        for (size_t lane = 0; lane < gp_min(count, WORDS); lane++)
            out[lane].words[k] = word[lane];
    }
}

/* The whole batch takes each block in turn, so that columns are read in runs. */
static void hash_leaves(gp_digest *out, const gp_leaves *leaves, size_t first, size_t count) {
    words states[GP_CPU_BATCH / WORDS][GP_GL_WIDTH] = {0};
    for (size_t start = 0; start < leaves->width; start += GP_GL_RATE) {
        const gp_gl *columns[2 * GP_GL_RATE] = {0};
        for (size_t i = 0; i < gp_min(leaves->width - start, GP_COUNT(columns)); i++)
            columns[i] = gp_leaf_column(leaves, start + i) + first;
        for (size_t at = 0; at < count; at += WORDS) {
            for (size_t i = 0; i < GP_GL_RATE; i++) {
                states[at / WORDS][i] =
                    columns[i] ? load_some(columns[i] + at, count - at) : splat(0);
                if (columns[GP_GL_RATE + i]) __builtin_prefetch(columns[GP_GL_RATE + i] + at, 0, 2);
            }
            permute(states[at / WORDS]);
        }
    }
    for (size_t at = 0; at < count; at += WORDS)
        put_digests(out + at, states[at / WORDS], count - at);
}

static void hash_nodes(gp_digest *out, const gp_digest *in, size_t count) {
    for (size_t at = 0; at < count; at += WORDS) {
        words state[GP_GL_WIDTH] = {0};
        for (size_t lane = 0; lane < gp_min(count - at, WORDS); lane++)
            for (size_t i = 0; i < GP_GL_RATE; i++)
                state[i][lane] = in[2 * (at + lane) + i / DIGEST_WORDS].words[i % DIGEST_WORDS];
        permute(state);
        put_digests(out + at, state, count - at);
    }
}

const gp_cpu_hash LEVEL(gp_cpu_hash_goldilocks) = {hash_nodes, hash_leaves};
