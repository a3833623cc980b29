/* The hashes on the host. Boojum's two are compared with values printed by boojum and
 * rescue_poseidon 0.32.10. */
#include "../naive_hashes.h"
#include "unit.h"

#include <stdlib.h>

#include "cpu/openings.h"
#include "gpuprove/poseidon2_constants.h"

/* Of the values (i + 1) * 0x9e3779b97f4a7c15 mod 2^64. */
static gp_digest leaf(gp_hash hash, size_t first, size_t count) {
    gp_gl values[156];
    for (size_t i = 0; i < count; i++)
        values[i] = gp_gl_from_u64((first + i + 1) * 0x9e3779b97f4a7c15);
    return gp_hash_leaf(hash, values, count);
}

static void expect_words(gp_digest digest, gp_gl first, gp_gl last) {
    assert_int_equal(digest.words[0], first);
    assert_int_equal(digest.words[3], last);
}

static void test_goldilocks(void) {
    const gp_hash hash = GP_POSEIDON2_GOLDILOCKS;
    gp_gl state[GP_GL_WIDTH] = {0};
    gp_poseidon2_gl(state);
    assert_int_equal(state[11], 0x292838440f8a0e5e);
    expect_words(leaf(hash, 0, 7), 0x1eebf98f0b21584d, 0xda0703294d91d3fe);
    expect_words(leaf(hash, 0, 8), 0xd32546e4cd86e601, 0xa9b3507f7d4fcb2c);
    expect_words(leaf(hash, 0, 156), 0x4572c3cf640d1790, 0x7521d6c20db2d00b);
    expect_words(gp_hash_node(hash, leaf(hash, 0, 11), leaf(hash, 11, 11)), 0xa5c1818c35dccf2d,
                 0xd2312324279007a0);
}

static void expect_number(gp_digest digest, const char *text) {
    assert_same(gp_fr_to_u256(digest.fr), number(text));
}

static void test_bn254(void) {
    const gp_hash hash = GP_POSEIDON2_BN254;
    expect_number(leaf(hash, 0, 5),
                  "0x2f0af3e7b1be3c96abf92bbb1972dbf3be90738660f65cb8c0df331d84fd4556");
    expect_number(leaf(hash, 0, 6),
                  "0x0cb201de6ca1e07342e36f1e5e01a89d27ad7cef591232b768c3f7c1ac1d9b9e");
    expect_number(leaf(hash, 0, 16),
                  "0x26fe0cff45756e314b0dc0644d78b14f685f92424b96a1aaca7ba21997b59130");
    expect_number(gp_hash_node(hash, leaf(hash, 0, 11), leaf(hash, 11, 11)),
                  "0x14679718d20a4b3df77aec19793f0a883527e7eb72bb098faa7acde0658b8c40");
    gp_puzzle puzzle = {hash, .bits = 10};
    for (size_t i = 0; i < GP_SEED_LENGTH; i++)
        puzzle.seed[i] = gp_gl_from_u64((i + 1) * 0x9e3779b97f4a7c15);
    for (uint64_t nonce = 0; nonce <= 1330; nonce++)
        assert_int_equal(gp_solves(&puzzle, nonce), nonce == 1330);
}

static void mix_naively(gp_bb x[GP_BB_WIDTH], bool full) {
    static const unsigned CIRCULANT[] = {2, 3, 1, 1};
    uint64_t sums[GP_BB_WIDTH] = {0};
    for (int i = 0; i < GP_BB_WIDTH; i++) {
        for (int j = 0; j < GP_BB_WIDTH; j++)
            sums[i] += (uint64_t)x[j] *
                       (full ? CIRCULANT[(j + GP_BB_WIDTH - i) % 4] << (i / 4 == j / 4) : 1);
        const gp_bb diagonal =
            gp_bb_mul(GP_BABYBEAR_P + GP_BB_FACTORS[i], gp_bb_inv(1u << GP_BB_SHIFTS[i]));
        sums[i] += full ? 0 : gp_bb_mul(x[i], diagonal);
    }
    for (int i = 0; i < GP_BB_WIDTH; i++)
        x[i] = gp_bb_from_u64(sums[i]);
}

/* Against its definition. Upstream's proofs check the constants. */
static void test_babybear(void) {
    for (gp_bb trial = 0; trial < 200; trial++) {
        gp_bb state[GP_BB_WIDTH], expected[GP_BB_WIDTH];
        for (int i = 0; i < GP_BB_WIDTH; i++)
            state[i] = expected[i] =
                trial < 2 ? trial * (GP_BABYBEAR_P - 1) : (gp_bb)random_below(GP_BABYBEAR_P);
        const gp_bb *constant = GP_BB_CONSTANTS;
        mix_naively(expected, true);
        for (int round = -GP_HALF_FULL_ROUNDS; round < GP_BB_PARTIAL_ROUNDS + GP_HALF_FULL_ROUNDS;
             round++) {
            const bool full = round < 0 || round >= GP_BB_PARTIAL_ROUNDS;
            for (int i = 0; i < (full ? GP_BB_WIDTH : 1); i++)
                expected[i] = gp_bb_pow(gp_bb_add(expected[i], *constant++), 7);
            mix_naively(expected, full);
        }
        gp_poseidon2_bb(state);
        assert_memory_equal(state, expected, sizeof state);
    }
}

/* The known answers of zkhash and gnark-crypto. */
static void test_swirl_bn254(void) {
    gp_fr state[GP_FR_WIDTH] = {gp_fr_zero(), gp_fr_from_u64(1), gp_fr_from_u64(2)};
    expect_number(gp_hash_node(GP_POSEIDON2_BABYBEAR_BN254, (gp_digest){.fr = state[1]},
                               (gp_digest){.fr = state[2]}),
                  "0x02a5b5b81eaff3dfb6aa63c3f18e0e57dfa598062a78514dfa530a9f8d106bf3");
    gp_poseidon2_bb_fr(state);
    expect_number((gp_digest){.fr = state[2]},
                  "0x1ed25194542b12eef8617361c3ba7c52e660b145994427cc86296242cf766ec8");
    gp_bb values[GP_BB_PACKED];
    gp_fr packed = gp_fr_zero();
    for (int i = GP_BB_PACKED - 1; i >= 0; i--) {
        values[i] = GP_BABYBEAR_P - 1 - (gp_bb)random_below(1 << 20);
        packed = gp_fr_add(gp_fr_mul(packed, gp_fr_from_u64(1u << 31)), gp_fr_from_u64(values[i]));
    }
    assert_same(gp_pack_bb(values, GP_BB_PACKED), packed);
}

static void check_openings(gp_hash hash, size_t count, size_t width, unsigned log_group) {
    enum { DEPTH = 3, MOST = 35 };
    uint32_t leaves[MOST];
    gp_digest paths[MOST * DEPTH], roots[MOST];
    gp_bb *rows = calloc(count * width << log_group, sizeof *rows);
    assert_non_null(rows);
    for (size_t i = 0; i < count * width << log_group; i++)
        rows[i] = (gp_bb)random_below(GP_BABYBEAR_P);
    for (size_t i = 0; i < count * DEPTH; i++) {
        leaves[i / DEPTH] = (uint32_t)random_below(1 << DEPTH);
        paths[i] = gp_hash_leaf(hash, &(gp_bb){(gp_bb)i}, 1);
    }
    gp_find_roots(roots, &(gp_openings){hash, count, width, log_group, DEPTH, leaves, rows, paths});
    for (size_t i = 0; i < count; i++) {
        const gp_digest leaf = naive_root(hash, rows + (i * width << log_group), width, log_group);
        assert_same(roots[i], gp_hash_path(hash, leaf, leaves[i], paths + i * DEPTH, DEPTH));
    }
    free(rows);
}

/* Wide rows are hashed in strips. */
static void test_openings(void) {
    static const size_t widths[] = {1, 8, 255, 256, 257, 413};
    for (gp_hash hash = GP_POSEIDON2_BABYBEAR; hash < GP_HASHES; hash++) {
        for (size_t i = 0; i < GP_COUNT(widths); i++)
            check_openings(hash, 3, widths[i], 1);
        check_openings(hash, 35, 4, 0);
    }
    check_openings(GP_POSEIDON2_BABYBEAR, 19, 3, GP_MAX_LOG_OPENED);
}

const test_case POSEIDON2_CASES[] = {
    {"Poseidon2 over Goldilocks", test_goldilocks},
    {"Poseidon2 over BN254", test_bn254},
    {"Poseidon2 over BabyBear", test_babybear},
    {"Poseidon2 over BN254 for SWIRL", test_swirl_bn254},
    {"Opened rows of SWIRL's trees, many at once", test_openings},
    {0},
};
