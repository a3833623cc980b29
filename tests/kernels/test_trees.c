/* Leaves, nodes and proofs of work, against the host's hashes. */
#include "matrices.h"

#define FOR_HASHES(hash) for (gp_hash hash = 0; hash < GP_GL_HASHES; hash++)

static void check_leaves(gp_hash hash, unsigned log_rows, size_t width, unsigned log_group) {
    begin_check("hash %d, 2^%u leaves of %zu in groups of 2^%u", hash, log_rows, width, log_group);
    const size_t rows = (size_t)1 << log_rows, group = (size_t)1 << log_group;
    const gp_gl *in = random_words(rows * width);
    gp_gl *leaf = host_buffer(width * sizeof *leaf);
    gp_digest *expected = host_buffer(rows * sizeof *expected);
    for (size_t r = 0; r < rows; r++) {
        for (size_t c = 0; c < width; c++)
            leaf[c / group * group + gp_reverse_bits(c % group, log_group)] = in[c * rows + r];
        expected[gp_reverse_bits(r, log_rows)] = gp_hash_leaf(hash, leaf, width);
    }
    gp_digest *out = device_output(rows * sizeof *out);
    MATRIX(hash_leaves, out,
           &(gp_leaves){hash, device_words(in, rows * width), width, log_rows, log_group});
    expect_elements(out, expected, rows, sizeof *out);
    end_check();
}

static void test_leaves(void) {
    FOR_HASHES(hash) {
        for (size_t width = 0; width <= 25; width++)
            check_leaves(hash, (unsigned)random_below(5), width, 0);
        for (unsigned log_group = 1; log_group <= 3; log_group++)
            check_leaves(hash, 5 + log_group, (size_t)2 << log_group, log_group);
        check_leaves(hash, 3, 156, 0);
        check_leaves(hash, options.quick ? 9 : 13, 5, 0);
    }
}

static void test_nodes(void) {
    static const size_t COUNTS[] = {0, 1, 2, 7, 64, 65, 300};
    FOR_HASHES(hash) for (const size_t *n = COUNTS; n < COUNTS + GP_COUNT(COUNTS); n++) {
        begin_check("hash %d, %zu nodes", hash, *n);
        const gp_digest *in = hash == GP_POSEIDON2_BN254 ? (void *)random_values(2 * *n)
                                                         : (void *)random_words(8 * *n);
        gp_digest *expected = host_buffer(*n * sizeof *expected);
        for (size_t i = 0; i < *n; i++)
            expected[i] = gp_hash_node(hash, in[2 * i], in[2 * i + 1]);
        gp_digest *out = device_output(*n * sizeof *out);
        MATRIX(hash_nodes, out, device_input(in, 2 * *n * sizeof *in), *n, hash);
        expect_elements(out, expected, *n, sizeof *out);
        end_check();
    }
}

/* The nonces cross 2^32; with many bits, none solves. */
static void test_grind(void) {
    static const unsigned BITS[] = {0, 1, 4, 7, 8, 32};
    FOR_HASHES(hash) for (size_t i = 0; i < GP_COUNT(BITS); i++) {
        begin_check("hash %d, %u bits", hash, BITS[i]);
        gp_puzzle puzzle = {hash, .bits = BITS[i]};
        memcpy(puzzle.seed, random_words(GP_SEED_LENGTH), sizeof puzzle.seed);
        const uint64_t first = UINT32_MAX - random_below(100);
        const uint32_t count = 200 + (uint32_t)random_below(200);
        uint32_t expected = 0, *out = device_output(sizeof *out);
        while (expected < count && !gp_solves(&puzzle, first + expected))
            expected++;
        if (expected == count) expected = GP_NO_NONCE;
        MATRIX(grind, out, &puzzle, first, count);
        expect_elements(out, &expected, 1, sizeof *out);
        end_check();
    }
}

const test_case TREE_CASES[] = {
    {"matrix_leaves", test_leaves},
    {"matrix_nodes", test_nodes},
    {"matrix_grind", test_grind},
    {0},
};

static void hash_levels(gp_digest *tree, size_t n, gp_hash hash) {
    for (; n > 16; tree += n, n /= 2)
        MATRIX(hash_nodes, tree + n, tree, n / 2, hash);
}

static void bench_trees(void) {
    enum { WIDTH = 128 };
    static const char *const LABELS[GP_GL_HASHES][3] = {
        {"leaves of 128, Goldilocks", "nodes to a cap of 16, Goldilocks", "grind, Goldilocks"},
        {"leaves of 128, BN254", "nodes to a cap of 16, BN254", "grind, BN254"},
    };
    FOR_HASHES(hash) FOR_BENCH_SIZES(log_n, 22) {
        const size_t n = (size_t)1 << log_n;
        begin_check("2^%u leaves", log_n);
        const gp_leaves leaves = {hash, device_noise(n * WIDTH, log_n), WIDTH, log_n};
        gp_digest *tree = device_output(2 * n * sizeof *tree);
        TIMED(LABELS[hash][0], log_n, MATRIX(hash_leaves, tree, &leaves));
        TIMED(LABELS[hash][1], log_n, hash_levels(tree, n, hash));
        TIMED(LABELS[hash][2], log_n,
              MATRIX(grind, (uint32_t *)tree, &(gp_puzzle){hash, .bits = 32}, 0, (uint32_t)n));
        end_check();
    }
}

const test_case TREE_BENCH_CASES[] = {{"matrix_trees", bench_trees}, {0}};
