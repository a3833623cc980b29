/* Plain code, for transcripts and verifiers. Kernels have faster code of their own. */
#include "gpuprove/poseidon2_constants.h"
#include "gpuprove/util.h"

#include <string.h>

/* The circulant of 2M, M, M. */
static void mix_full_gl(gp_gl state[GP_GL_WIDTH]) {
    static const unsigned M[4][4] = {{5, 7, 1, 3}, {4, 6, 1, 1}, {1, 3, 5, 7}, {1, 1, 4, 6}};
    __uint128_t blocks[GP_GL_WIDTH] = {0};
    for (int i = 0; i < GP_GL_WIDTH; i++)
        for (int j = 0; j < 4; j++)
            blocks[i] += (__uint128_t)state[i / 4 * 4 + j] * M[i % 4][j];
    for (int i = 0; i < GP_GL_WIDTH; i++)
        state[i] =
            gp_gl_from_u128(blocks[i] + blocks[i % 4] + blocks[i % 4 + 4] + blocks[i % 4 + 8]);
}

static void mix_partial_gl(gp_gl state[GP_GL_WIDTH]) {
    __uint128_t sum = 0;
    for (int i = 0; i < GP_GL_WIDTH; i++)
        sum += state[i];
    for (int i = 0; i < GP_GL_WIDTH; i++)
        state[i] = gp_gl_from_u128(sum + ((__uint128_t)state[i] << GP_GL_SHIFTS[i]));
}

void gp_poseidon2_gl(gp_gl state[GP_GL_WIDTH]) {
    const gp_gl *constant = GP_GL_CONSTANTS;
    mix_full_gl(state);
    for (int round = -GP_HALF_FULL_ROUNDS; round < GP_GL_PARTIAL_ROUNDS + GP_HALF_FULL_ROUNDS;
         round++) {
        const bool full = round < 0 || round >= GP_GL_PARTIAL_ROUNDS;
        for (int i = 0; i < (full ? GP_GL_WIDTH : 1); i++) {
            const gp_gl x = gp_gl_add(state[i], *constant++), square = gp_gl_mul(x, x);
            state[i] = gp_gl_mul(gp_gl_mul(square, x), gp_gl_mul(square, square));
        }
        (full ? mix_full_gl : mix_partial_gl)(state);
    }
}

static void mix_fr(gp_fr *state, int width, bool full) {
    gp_fr sum = state[0];
    for (int i = 1; i < width; i++)
        sum = gp_fr_add(sum, state[i]);
    if (!full) state[width - 1] = gp_fr_add(state[width - 1], state[width - 1]);
    for (int i = 0; i < width; i++)
        state[i] = gp_fr_add(state[i], sum);
}

static void permute_fr(gp_fr *state, gp_fr_rounds rounds) {
    mix_fr(state, rounds.width, true);
    for (int round = -rounds.half_full; round < rounds.partial + rounds.half_full; round++) {
        const bool full = round < 0 || round >= rounds.partial;
        for (int i = 0; i < (full ? rounds.width : 1); i++) {
            const gp_fr x = gp_fr_add(state[i], *rounds.constants++);
            state[i] = gp_fr_mul(gp_fr_sqr(gp_fr_sqr(x)), x);
        }
        mix_fr(state, rounds.width, full);
    }
}

void gp_poseidon2_fr(gp_fr state[GP_FR_WIDTH]) {
    permute_fr(state, GP_FR_ROUNDS);
}

void gp_poseidon2_bb_fr(gp_fr state[GP_FR_WIDTH]) {
    permute_fr(state, GP_BB_FR_ROUNDS);
}

gp_fr gp_pack_bb(const gp_bb *values, size_t count) {
    return gp_fr_from_u256(gp_packed_bits(values, count));
}

static gp_digest leaf_gl(const gp_gl *values, size_t count) {
    gp_gl state[GP_GL_WIDTH] = {0};
    for (size_t first = 0; first < count; first += GP_GL_RATE) {
        for (size_t i = 0; i < GP_GL_RATE; i++)
            state[i] = first + i < count ? values[first + i] : 0;
        gp_poseidon2_gl(state);
    }
    return (gp_digest){{state[0], state[1], state[2], state[3]}};
}

static gp_digest leaf_fr(const gp_gl *values, size_t count) {
    gp_fr state[GP_FR_WIDTH] = {0};
    for (size_t at = 0; at <= count;) {
        for (int i = 0; i < GP_FR_RATE; i++) {
            gp_u256 packed = {0};
            for (int j = 0; j < GP_FR_PACKED; j++, at++)
                packed.limb[j] = at < count ? values[at] : at == count;
            state[i] = gp_fr_from_u256(packed);
        }
        gp_poseidon2_fr(state);
    }
    return (gp_digest){.fr = state[0]};
}

static gp_digest leaf_bb(const gp_bb *values, size_t count) {
    gp_bb state[GP_BB_WIDTH] = {0};
    for (size_t first = 0; first < count; first += GP_BB_RATE) {
        memcpy(state, values + first, gp_min(count - first, GP_BB_RATE) * sizeof *state);
        gp_poseidon2_bb(state);
    }
    gp_digest out;
    memcpy(out.small, state, sizeof out);
    return out;
}

static gp_digest leaf_bb_fr(const gp_bb *values, size_t count) {
    gp_fr state[GP_FR_WIDTH] = {0};
    for (size_t at = 0; at < count;) {
        for (int i = 0; i < GP_FR_RATE && at < count; i++, at += GP_BB_PACKED)
            state[i] = gp_pack_bb(values + at, gp_min(count - at, GP_BB_PACKED));
        gp_poseidon2_bb_fr(state);
    }
    return (gp_digest){.fr = state[0]};
}

gp_digest gp_hash_leaf(gp_hash hash, const void *values, size_t count) {
    if (gp_hash_field(hash) == GP_BABYBEAR)
        return (gp_is_bn254(hash) ? leaf_bb_fr : leaf_bb)(values, count);
    return (gp_is_bn254(hash) ? leaf_fr : leaf_gl)(values, count);
}

gp_digest gp_hash_node(gp_hash hash, gp_digest left, gp_digest right) {
    if (gp_is_bn254(hash)) {
        gp_fr state[GP_FR_WIDTH] = {left.fr, right.fr};
        permute_fr(state, hash == GP_POSEIDON2_BN254 ? GP_FR_ROUNDS : GP_PAIR_ROUNDS);
        return (gp_digest){.fr = state[0]};
    }
    if (hash == GP_POSEIDON2_BABYBEAR) {
        gp_bb state[GP_BB_WIDTH];
        memcpy(state, &left, sizeof left);
        memcpy(state + GP_BB_RATE, &right, sizeof right);
        gp_poseidon2_bb(state);
        memcpy(&left, state, sizeof left);
        return left;
    }
    gp_gl both[GP_GL_RATE];
    memcpy(both, &left, sizeof left);
    memcpy(both + GP_COUNT(left.words), &right, sizeof right);
    return leaf_gl(both, GP_GL_RATE);
}

gp_digest gp_hash_path(gp_hash hash, gp_digest node, size_t leaf, const gp_digest *path,
                       size_t depth) {
    for (size_t i = 0; i < depth; i++, leaf /= 2)
        node = leaf % 2 ? gp_hash_node(hash, path[i], node) : gp_hash_node(hash, node, path[i]);
    return node;
}

gp_u256 gp_digest_words(gp_hash hash, gp_digest digest) {
    return gp_is_bn254(hash) ? gp_fr_to_u256(digest.fr) : gp_fr_limbs(digest.fr);
}

bool gp_digest_read(gp_digest *out, gp_hash hash, gp_u256 words) {
    if (gp_is_bn254(hash)) {
        out->fr = gp_fr_from_u256(words);
        return gp_u256_less(words, GP_FR.p);
    }
    bool canonical = true;
    for (size_t i = 0; i < GP_COUNT(words.limb); i++) {
        out->words[i] = words.limb[i];
        canonical &= hash == GP_POSEIDON2_BABYBEAR
                         ? gp_max(out->small[2 * i], out->small[2 * i + 1]) < GP_BABYBEAR_P
                         : words.limb[i] < GP_GOLDILOCKS_P;
    }
    return canonical;
}

bool gp_is_solution(const gp_puzzle *puzzle, gp_digest result) {
    const gp_u256 plain = gp_is_bn254(puzzle->hash) ? gp_fr_to_u256(result.fr) : (gp_u256){{0}};
    uint64_t lowest = gp_is_bn254(puzzle->hash) ? plain.limb[0] : result.words[0];
    if (puzzle->hash == GP_POSEIDON2_BABYBEAR) lowest = result.small[GP_BB_RATE - 1];
    if (puzzle->hash == GP_POSEIDON2_BABYBEAR_BN254)
        lowest = gp_element_from_u256(GP_BABYBEAR, plain).word;
    return lowest % (UINT64_C(1) << puzzle->bits) == 0;
}

bool gp_solves(const gp_puzzle *puzzle, uint64_t nonce) {
    gp_gl values[GP_SEED_LENGTH + 2] = {[GP_SEED_LENGTH] = nonce & UINT32_MAX, nonce >> 32};
    memcpy(values, puzzle->seed, sizeof puzzle->seed);
    return gp_is_solution(puzzle, gp_hash_leaf(puzzle->hash, values, GP_COUNT(values)));
}
