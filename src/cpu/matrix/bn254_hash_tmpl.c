/* Poseidon2 over BN254, with a state in each lane. Its elements stay below p. */
#define LANE_FIELD gp_fr
#define LANE_MODULUS GP_FR
#include "cpu/lanes.h"
#include "cpu/matrix/kernels.h"
#include "gpuprove/poseidon2_constants.h"

LANE_INLINE void mix(vec *state, int width, bool full) {
    vec sum = loose_add(state[0], state[1]);
    sum = v_canonical(width > 2 ? loose_add(sum, state[2]) : sum);
    if (!full) state[width - 1] = loose_add(state[width - 1], state[width - 1]);
    for (int i = 0; i < width; i++)
        state[i] = v_canonical(loose_add(state[i], sum));
}

static void permute(vec *state, gp_fr_rounds rounds) {
    mix(state, rounds.width, true);
    for (int round = -rounds.half_full; round < rounds.partial + rounds.half_full; round++) {
        const bool full = round < 0 || round >= rounds.partial;
        for (int i = 0; i < (full ? rounds.width : 1); i++) {
            const vec x = v_add(state[i], v_splat(rounds.constants++));
            state[i] = v_reduce(v_mul(v_sqr(v_sqr(x)), x), 1);
        }
        mix(state, rounds.width, full);
    }
}

static vec from_integers(const gp_fr integers[LANES]) {
    const gp_fr r2 = gp_fr_from_limbs(GP_FR.r2);
    return v_reduce(v_mul(v_load(integers), v_splat(&r2)), 1);
}

static void put_digests(gp_digest *out, vec digests, size_t count) {
    gp_fr all[LANES];
    v_store(all, digests);
    for (size_t lane = 0; lane < gp_min(count, LANES); lane++)
        out[lane].fr = all[lane];
}

static vec take_digests(const gp_digest *in, size_t step, size_t count) {
    const gp_fr *from[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        from[lane] = &in[gp_min(lane, count - 1) * step].fr;
    return v_gather(from);
}

/* The leaves' values from `start` on, as one element each. */
static vec pack(const gp_leaves *leaves, size_t start, size_t row, size_t count) {
    gp_fr packed[LANES] = {0};
    for (size_t i = start; i < start + GP_FR_PACKED; i++) {
        const gp_gl *column = i < leaves->width ? gp_leaf_column(leaves, i) + row : NULL;
        for (size_t lane = 0; lane < gp_min(count, LANES); lane++)
            packed[lane].limb[i - start] = column ? column[lane] : i == leaves->width;
    }
    return from_integers(packed);
}

static void hash_leaves(gp_digest *out, const gp_leaves *leaves, size_t first, size_t count) {
    for (size_t at = 0; at < count; at += LANES) {
        vec state[GP_FR_WIDTH] = {v_zero(), v_zero(), v_zero()};
        for (size_t start = 0; start <= leaves->width;) {
            for (int i = 0; i < GP_FR_RATE; i++, start += GP_FR_PACKED)
                state[i] = pack(leaves, start, first + at, count - at);
            permute(state, GP_FR_ROUNDS);
        }
        put_digests(out + at, state[0], count - at);
    }
}

static void join(gp_digest *out, const gp_digest *in, size_t count, gp_fr_rounds rounds) {
    for (size_t at = 0; at < count; at += LANES) {
        vec state[GP_FR_WIDTH] = {v_zero(), v_zero(), v_zero()};
        for (size_t side = 0; side < 2; side++)
            state[side] = take_digests(in + 2 * at + side, 2, count - at);
        permute(state, rounds);
        put_digests(out + at, state[0], count - at);
    }
}

static void hash_nodes(gp_digest *out, const gp_digest *in, size_t count) {
    join(out, in, count, GP_FR_ROUNDS);
}

static void hash_pairs(gp_digest *out, const gp_digest *in, size_t count) {
    join(out, in, count, GP_PAIR_ROUNDS);
}

/* The first values of each row, as one element. */
static vec pack_small(const gp_bb *in, size_t stride, size_t width, size_t count) {
    gp_fr packed[LANES] = {0};
    for (size_t lane = 0; lane < gp_min(count, LANES); lane++) {
        gp_bb values[GP_BB_PACKED] = {0};
        for (size_t i = 0; i < gp_min(width, GP_BB_PACKED); i++)
            values[i] = in[i * stride + lane];
        packed[lane] = gp_fr_from_limbs(gp_packed_bits(values, GP_BB_PACKED));
    }
    return from_integers(packed);
}

static void hash_rows(gp_digest *out, const gp_bb *in, size_t stride, size_t width, size_t count,
                      const gp_digest *capacities, bool pause) {
    for (size_t at = 0; at < count; at += LANES) {
        vec state[GP_FR_WIDTH] = {v_zero(), v_zero(), v_zero()};
        if (capacities) state[GP_FR_RATE] = take_digests(capacities + at, 1, count - at);
        for (size_t start = 0; start < width;) {
            for (int i = 0; i < GP_FR_RATE && start < width; i++, start += GP_BB_PACKED)
                state[i] = pack_small(in + start * stride + at, stride, width - start, count - at);
            permute(state, GP_BB_FR_ROUNDS);
        }
        put_digests(out + at, state[pause ? GP_FR_RATE : 0], count - at);
    }
}

static void try_nonces(gp_digest *out, const gp_puzzle *puzzle, gp_bb first, size_t count) {
    for (size_t at = 0; at < count; at += LANES) {
        gp_bb columns[GP_BB_PACKED * LANES] = {0};
        for (size_t lane = 0; lane < LANES; lane++)
            columns[(size_t)(puzzle->place % GP_BB_PACKED) * LANES + lane] =
                first + (gp_bb)(at + lane);
        vec state[GP_FR_WIDTH], *open = &state[puzzle->place / GP_BB_PACKED];
        for (int i = 0; i < GP_FR_WIDTH; i++)
            state[i] = v_splat(&puzzle->elements[i]);
        *open = v_canonical(loose_add(*open, pack_small(columns, LANES, GP_BB_PACKED, LANES)));
        permute(state, GP_BB_FR_ROUNDS);
        put_digests(out + at, state[GP_FR_RATE - 1], count - at);
    }
}

const gp_cpu_hash LEVEL(gp_cpu_hash_bn254) = {hash_nodes, hash_leaves};
const gp_cpu_hash LEVEL(gp_cpu_hash_babybear_bn254) = {hash_pairs, NULL, hash_rows, try_nonces};
