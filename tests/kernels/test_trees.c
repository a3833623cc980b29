/* Leaves, nodes and proofs of work, against the host's hashes. */
#include "../naive_hashes.h"
#include "gpuprove/poseidon2_constants.h"
#include "quartics.h"

#define FOR_HASHES(hash) for (gp_hash hash = 0; hash < GP_HASHES; hash++)
#define FOR_BOOJUM_HASHES(hash) for (gp_hash hash = 0; hash < GP_GL_HASHES; hash++)
#define FOR_SWIRL_HASHES(hash) for (gp_hash hash = GP_GL_HASHES; hash < GP_HASHES; hash++)

static void expect_leaves(gp_hash hash, const gp_gl *in, unsigned log_rows, size_t width,
                          unsigned log_group) {
    const size_t rows = (size_t)1 << log_rows, group = (size_t)1 << log_group;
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
}

static void check_leaves(gp_hash hash, unsigned log_rows, size_t width, unsigned log_group) {
    begin_check("hash %d, 2^%u leaves of %zu in groups of 2^%u", hash, log_rows, width, log_group);
    expect_leaves(hash, random_words(width << log_rows), log_rows, width, log_group);
    end_check();
}

/* The first S-box gets values whose reductions carry, or whose squares' do, as few at random would.
 */
static void check_rare_carries(void) {
    enum { LOG_ROWS = 6, ROWS = 1 << LOG_ROWS, FREE = 6 };
    static const gp_gl FIRST_ROW[GP_GL_RATE] = {10, 14, 2, 6, 5, 7, 1, 3};
    begin_check("leaves with rare carries");
    gp_gl *in = random_words(ROWS * GP_GL_RATE);
    for (size_t r = 0; r < ROWS; r++) {
        const gp_gl k = r / 4,
                    wanted[] = {k, GP_GOLDILOCKS_P - 1 - k, (k << 56) + UINT32_MAX, k * 4001 << 48};
        gp_gl rest = gp_gl_sub(wanted[r % 4], GP_GL_CONSTANTS[0]);
        for (size_t c = 0; c < GP_GL_RATE; c++)
            if (c != FREE) rest = gp_gl_sub(rest, gp_gl_mul(FIRST_ROW[c], in[c * ROWS + r]));
        in[FREE * ROWS + r] = rest;
    }
    expect_leaves(GP_POSEIDON2_GOLDILOCKS, in, LOG_ROWS, GP_GL_RATE, 0);
    end_check();
}

static void test_leaves(void) {
    FOR_BOOJUM_HASHES(hash) {
        for (size_t width = 0; width <= 25; width++)
            check_leaves(hash, (unsigned)random_below(5), width, 0);
        for (unsigned log_group = 1; log_group <= 3; log_group++)
            check_leaves(hash, 5 + log_group, (size_t)2 << log_group, log_group);
        check_leaves(hash, 3, 156, 0);
        check_leaves(hash, options.quick ? 9 : 13, 5, 0);
    }
    check_rare_carries();
}

static gp_digest node_of(const gp_cosets *c, const gp_bb *codeword, size_t node, gp_bb *leaves) {
    const size_t rows = (size_t)1 << (c->log_rows + c->log_cosets), size = (size_t)1 << c->level;
    for (size_t i = 0; i < size; i++) {
        const size_t leaf = node * size + i, group = (size_t)1 << c->log_group;
        const size_t row = leaf / group + leaf % group * (rows / group);
        const size_t coset = row % ((size_t)1 << c->log_cosets);
        const size_t r = row >> c->log_cosets, chunks = (size_t)1 << c->log_split;
        const size_t place = (r % chunks << (c->log_rows - c->log_split)) + r / chunks;
        for (size_t k = 0; k < c->width; k++)
            leaves[i * c->width + k] = codeword[((coset * c->width + k) << c->log_rows) + place];
    }
    return naive_root(c->hash, leaves, c->width, c->level);
}

/* The cosets before `cut` at once, and the others with as many pauses as there may be. */
static void check_cosets(gp_cosets c) {
    const size_t cosets = (size_t)1 << c.log_cosets, cut = random_below(cosets),
                 cells = c.width << c.log_rows;
    begin_check("hash %d, %zu cosets of 2^%u x %zu, groups of 2^%u, level %u", c.hash, cosets,
                c.log_rows, c.width, c.log_group, c.level);
    c.log_split = (unsigned)random_below(c.log_rows - c.log_group + 1);
    const gp_bb *in = random_elements(GP_BABYBEAR, cosets * cells);
    const size_t nodes = cosets << c.log_rows >> c.level;
    gp_digest *expected = host_buffer(nodes * sizeof *expected),
              *out = device_output(nodes * sizeof *out);
    gp_bb *leaves = host_buffer(c.width * sizeof *leaves << c.level);
    for (size_t i = 0; i < nodes; i++)
        expected[i] = node_of(&c, in, i, leaves);
    c.values = device_input(in, cosets * cells * sizeof *in);
    c.capacities = device_output((cosets << c.log_rows) * sizeof *out);
    c.pitch = cells;
    c.count = cut;
    c.end = c.width;
    MATRIX(hash_cosets, out, &c);
    c.values += cut * cells;
    c.first = cut;
    c.count = cosets - cut;
    const size_t block = gp_block_length(c.hash);
    do {
        c.end = c.begin + 2 * block <= c.width ? c.begin + block : c.width;
        MATRIX(hash_cosets, out, &c);
        c.values += block << c.log_rows;
    } while ((c.begin = c.end) < c.width);
    expect_elements(out, expected, nodes, sizeof *out);
    end_check();
}

static void test_cosets(void) {
    FOR_SWIRL_HASHES(hash) {
        for (size_t width = 0; width <= 50; width += width < 34 ? 1 : 8) {
            const unsigned log_rows = (unsigned)random_below(4),
                           log_group = (unsigned)random_below(log_rows + 1);
            check_cosets((gp_cosets){hash, .width = width, .log_rows = log_rows,
                                     (unsigned)random_below(3), log_group,
                                     (unsigned)random_below(log_group + 1)});
        }
        check_cosets(
            (gp_cosets){hash, .width = 4, .log_rows = 6, 0, GP_MAX_LOG_GROUP, GP_MAX_LOG_GROUP});
        check_cosets((gp_cosets){hash, .width = 9, .log_rows = 9, 0, 2, 1});
    }
    check_cosets((gp_cosets){GP_POSEIDON2_BABYBEAR, .width = 20, .log_rows = options.quick ? 9 : 14,
                             1, 4, 4});
}

static gp_digest *random_digests(gp_hash hash, size_t n) {
    if (gp_is_bn254(hash)) return (gp_digest *)random_values(n);
    if (hash == GP_POSEIDON2_BABYBEAR) return random_elements(GP_BABYBEAR, GP_BB_RATE * n);
    return (gp_digest *)random_words(4 * n);
}

static void test_nodes(void) {
    static const unsigned SHAPES[][2] = {{0, 1},  {3, 0},   {1, 1}, {7, 1},
                                         {65, 1}, {300, 1}, {5, 3}, {1, 10}};
    FOR_HASHES(hash) for (size_t k = 0; k < GP_COUNT(SHAPES); k++) {
        const unsigned levels = SHAPES[k][1];
        const size_t n = (size_t)SHAPES[k][0] << levels, all = 2 * n - SHAPES[k][0];
        begin_check("hash %d, %u levels over %zu digests", hash, levels, n);
        gp_digest *expected = random_digests(hash, all), *tree = device_output(all * sizeof *tree);
        KERNEL(upload, tree, expected, n * sizeof *tree, GP_DENSE);
        for (size_t i = 0; n + i < all; i++)
            expected[n + i] = gp_hash_node(hash, expected[2 * i], expected[2 * i + 1]);
        MATRIX(hash_nodes, tree, n, levels, hash);
        expect_elements(tree, expected, all, sizeof *tree);
        end_check();
    }
}

/* Boojum's nonces cross 2^32; with many bits, none solves. */
static void test_grind(void) {
    static const unsigned BITS[] = {0, 1, 4, 7, 8, 32};
    FOR_HASHES(hash) for (size_t i = 0; i < GP_COUNT(BITS); i++) {
        begin_check("hash %d, %u bits", hash, BITS[i]);
        gp_puzzle puzzle = {
            hash, BITS[i],
            (unsigned)random_below(gp_is_bn254(hash) ? GP_FR_RATE * GP_BB_PACKED : GP_BB_RATE)};
        memcpy(puzzle.elements, random_digests(hash, GP_FR_WIDTH), sizeof puzzle.elements);
        const uint64_t first = hash < GP_GL_HASHES ? UINT32_MAX - random_below(100)
                                                   : random_below(GP_BABYBEAR_P - 400);
        const uint32_t count = 200 + (uint32_t)random_below(200);
        uint32_t expected = 0, *out = device_output(sizeof *out);
        while (expected < count && !naive_solves(&puzzle, first + expected))
            expected++;
        if (expected == count) expected = GP_NO_NONCE;
        MATRIX(grind, out, &puzzle, first, count);
        expect_elements(out, &expected, 1, sizeof *out);
        end_check();
    }
}

const test_case TREE_CASES[] = {
    {"matrix_leaves", test_leaves},
    {"matrix_cosets", test_cosets},
    {"matrix_nodes", test_nodes},
    {"matrix_grind", test_grind},
    {0},
};

static void bench_trees(void) {
    enum { WIDTH = 128 };
    static const char *const LABELS[GP_GL_HASHES][3] = {
        {"leaves of 128, Goldilocks", "nodes to a cap of 16, Goldilocks", "grind, Goldilocks"},
        {"leaves of 128, BN254", "nodes to a cap of 16, BN254", "grind, BN254"},
    };
    FOR_BOOJUM_HASHES(hash) FOR_BENCH_SIZES(log_n, 22) {
        const size_t n = (size_t)1 << log_n;
        begin_check("2^%u leaves", log_n);
        const gp_leaves leaves = {hash, device_noise(n * WIDTH, log_n), WIDTH, log_n};
        gp_digest *tree = device_output(2 * n * sizeof *tree);
        TIMED(LABELS[hash][0], log_n, MATRIX(hash_leaves, tree, &leaves));
        TIMED(LABELS[hash][1], log_n, MATRIX(hash_nodes, tree, n, log_n - 4, hash));
        TIMED(LABELS[hash][2], log_n,
              MATRIX(grind, (uint32_t *)tree, &(gp_puzzle){hash, .bits = 32}, 0, (uint32_t)n));
        end_check();
    }
}

/* A leaf takes 143 permutations over BabyBear, or for 4 columns 31. */
static void bench_cosets(void) {
    static const char *const LABELS[][4] = {
        {"rows of 64, BabyBear", "rows of 4, BabyBear", "nodes, BabyBear", "grind, BabyBear"},
        {"rows of 64, packed", "rows of 4, packed", "nodes, packed", "grind, packed"},
    };
    FOR_SWIRL_HASHES(hash) FOR_BENCH_SIZES(log_n, gp_is_bn254(hash) ? 22 : 24) {
        const size_t n = (size_t)1 << log_n;
        const char *const *labels = LABELS[gp_is_bn254(hash)];
        begin_check("2^%u rows", log_n);
        gp_cosets cosets = {hash,
                            device_cells(64 * n),
                            .width = 64,
                            0,
                            1,
                            log_n,
                            0,
                            4,
                            log_n > 18 ? (unsigned)gp_min(log_n - 18, 4) : 0};
        gp_digest *tree = device_output(2 * n * sizeof *tree);
        cosets.end = cosets.width;
        TIMED(labels[0], log_n, MATRIX(hash_cosets, tree, &cosets));
        cosets.width = cosets.end = 4;
        TIMED(labels[1], log_n, MATRIX(hash_cosets, tree, &cosets));
        TIMED(labels[2], log_n,
              MATRIX(hash_nodes, tree, n >> cosets.level, log_n - cosets.level, hash));
        TIMED(labels[3], log_n,
              MATRIX(grind, (uint32_t *)tree, &(gp_puzzle){hash, .bits = 32, .words = {1}}, 1,
                     (uint32_t)n));
        end_check();
    }
}

const test_case TREE_BENCH_CASES[] = {
    {"matrix_trees", bench_trees}, {"matrix_cosets", bench_cosets}, {0}};
