/* Oracles and codewords, on any number of shards and under memory limits. */
#include "../naive_hashes.h"
#include "matrices.h"

#include "device/matrix/codeword.h"

enum { COLUMNS = 3, MAX_ROWS = 32, MAX_WIDTH = 16, MAX_LEVELS = 12, MAX_QUERIES = 40 };

static gp_tree_shape draw_shape(trial *t, unsigned log_leaves) {
    const gp_hash hash = draw_below(t, 4) ? GP_POSEIDON2_GOLDILOCKS : GP_POSEIDON2_BN254;
    return (gp_tree_shape){hash, (unsigned)draw_below(t, gp_min(log_leaves, 4) + 1)};
}

typedef gp_gl leaf_reader(const gp_oracle *oracle, const gp_gl *host, size_t leaf, size_t i);

/* Few queries, or many; the plan sees other leaves than the run. */
static void check_openings(trial *t, const gp_oracle *oracle, const gp_gl *host,
                           leaf_reader *read) {
    static gp_digest cap[16], paths[MAX_QUERIES * MAX_LEVELS];
    static gp_gl found[MAX_QUERIES * MAX_WIDTH];
    const size_t count = draw_below(t, 2) ? draw_below(t, 4) : MAX_QUERIES, width = oracle->width;
    const unsigned levels = oracle->log_leaves - oracle->shape.log_cap;
    uint32_t leaves[MAX_QUERIES];
    for (size_t q = 0; q < count; q++)
        leaves[q] = (uint32_t)draw_below(t, (size_t)1 << oracle->log_leaves) * is_real(t);
    gp_oracle_cap(cap, oracle);
    gp_oracle_open(found, paths, oracle, leaves, count);
    for (size_t q = 0; is_real(t) && q < count; q++) {
        for (size_t i = 0; i < width; i++)
            compare("a leaf", i, &found[q * width + i], &(gp_gl){read(oracle, host, leaves[q], i)},
                    sizeof(gp_gl));
        gp_digest digest = gp_hash_leaf(oracle->shape.hash, found + q * width, width);
        for (unsigned level = 0; level < levels; level++) {
            const gp_digest pair[2] = {digest, paths[q * levels + level]};
            const size_t side = leaves[q] >> level & 1;
            digest = gp_hash_node(oracle->shape.hash, pair[side], pair[!side]);
        }
        compare("the paths", q, &digest, &cap[leaves[q] >> levels], sizeof digest);
    }
}

static gp_gl polynomial_leaf(const gp_oracle *oracle, const gp_gl *host, size_t leaf, size_t i) {
    const size_t n = oracle->coefficients.rows;
    const gp_gl x =
        gp_gl_pow(gp_gl_root(oracle->log_leaves), gp_reverse_bits(leaf, oracle->log_leaves));
    return value_at(host + i * n, n, gp_ext_of(gp_gl_mul(7, x), 0)).c[0];
}

static void commit(trial *t, gp_oracle *oracle, gp_gl *host) {
    const unsigned log_blowup = (unsigned)draw_below(t, 6);
    const size_t kept = draw_below(t, 2) ? draw_below(t, 9) : (size_t)1 << log_blowup;
    const gp_tree_shape shape = draw_shape(t, gp_log2_up(t->n) + log_blowup);
    gp_commit_polynomials(oracle, draw_matrix(t, host, COLUMNS), log_blowup, kept, shape);
}

static void polynomials(trial *t) {
    gp_oracle oracle;
    gp_gl host[COLUMNS * MAX_ROWS];
    commit(t, &oracle, host);
    check_openings(t, &oracle, host, polynomial_leaf);
}

static gp_gl value_leaf(const gp_oracle *oracle, const gp_gl *host, size_t leaf, size_t i) {
    const size_t group = oracle->width / 2;
    const unsigned log_rows = oracle->log_leaves + gp_log2_up(group);
    return host[(i / group << log_rows) + gp_reverse_bits(leaf * group + i % group, log_rows)];
}

static void grouped_values(trial *t) {
    gp_oracle oracle;
    gp_gl host[2 * MAX_ROWS];
    const unsigned log_n = gp_log2_up(t->n),
                   log_group = (unsigned)draw_below(t, gp_min(log_n, 3) + 1);
    const gp_tree_shape shape = draw_shape(t, log_n - log_group);
    gp_commit_values(&oracle, draw_matrix(t, host, 2), log_group, shape);
    check_openings(t, &oracle, host, value_leaf);
}

/* Graph k is a parameter times 2^k columns, each from its own row of either oracle. */
static gp_cell factor(unsigned k, size_t j) {
    return (gp_cell){j % 2, (uint32_t)((k + j) % COLUMNS), j == 2};
}

static gp_ext product_at(unsigned k, gp_gl host[2][COLUMNS * MAX_ROWS], size_t n, gp_ext x) {
    gp_ext product = {{1}};
    for (size_t j = 0; j < (size_t)1 << k; j++) {
        const gp_cell cell = factor(k, j);
        const gp_ext point = gp_ext_scale(x, gp_gl_pow(gp_gl_root(gp_log2_up(n)), cell.rotation));
        product = gp_ext_mul(product, value_at(host[cell.input] + cell.column * n, n, point));
    }
    return product;
}

static void combining(trial *t) {
    const size_t n = t->n;
    gp_oracle oracles[2];
    gp_gl host[2][COLUMNS * MAX_ROWS], chunks[16 * MAX_ROWS];
    for (size_t i = 0; i < 2; i++)
        commit(t, &oracles[i], host[i]);
    const unsigned log_chunks = (unsigned)draw_below(t, 4);
    const gp_ext weight = draw_ext(t), x = draw_ext(t);
    gp_graph *graphs[4] = {0};
    gp_ext expected = {{0}}, found = {{0}};
    for (unsigned k = 0; k <= log_chunks; k++) {
        if (!draw_below(t, 4)) continue;
        assert_int_equal(gp_graph_new(&graphs[k]), GP_OK);
        gp_node node = gp_node_parameter(graphs[k], 0);
        for (size_t j = 0; j < (size_t)1 << k; j++)
            node = gp_node_mul(graphs[k], node, gp_node_cell(graphs[k], factor(k, j)));
        gp_graph_output(graphs[k], node);
        expected = gp_ext_add(expected, gp_ext_mul(weight, product_at(k, host, n, x)));
    }
    gp_matrix_read(chunks,
                   gp_combine_oracles(graphs, &weight, (const gp_oracle *[]){oracles, oracles + 1},
                                      2, log_chunks));
    for (size_t c = 0; c < (size_t)2 << log_chunks; c++) {
        const gp_ext scale = gp_ext_mul(gp_ext_pow(x, c / 2 * n), gp_ext_of(!(c % 2), c % 2));
        found = gp_ext_add(found, gp_ext_mul(scale, value_at(chunks + c * n, n, x)));
    }
    for (unsigned k = 0; k <= log_chunks; k++)
        gp_graph_free(graphs[k]);
    if (is_real(t)) compare("the sum at a point", 0, &found, &expected, sizeof found);
}

enum { MAX_CODE_ROWS = 8, MAX_CODE_WIDTH = 52, CODE_QUERIES = 3 };

static void note_arrival(void *arrived, size_t end) {
    assert_true(end >= *(size_t *)arrived);
    *(size_t *)arrived = end;
}

static gp_bb codeword_value(const gp_bb *coefficients, size_t n, gp_code code, size_t row) {
    const gp_bb x = gp_bb_pow(gp_bb_root(code.log_rows), row);
    gp_bb sum = 0;
    while (n--)
        sum = gp_bb_add(gp_bb_mul(sum, x), coefficients[n]);
    return sum;
}

/* Wide enough for either sponge to pause. Without paths, any row may be named. */
static void codewords(trial *t) {
    const unsigned log_n = gp_log2_up(t->n);
    gp_code code = {draw_below(t, 4) ? GP_POSEIDON2_BABYBEAR : GP_POSEIDON2_BABYBEAR_BN254};
    code.log_block = (unsigned)draw_below(t, log_n + 1);
    code.log_rows = log_n + (unsigned)draw_below(t, 3);
    code.log_group = (unsigned)draw_below(t, log_n + 1);
    code.kept = draw_below(t, 2);
    const size_t width = 1 + draw_below(t, MAX_CODE_WIDTH), group = (size_t)1 << code.log_group;
    const bool arriving = draw_below(t, 2), with_paths = draw_below(t, 4);
    const unsigned depth = code.log_rows - code.log_group;
    gp_bb cells[MAX_CODE_ROWS * MAX_CODE_WIDTH],
        found[CODE_QUERIES * MAX_CODE_ROWS * MAX_CODE_WIDTH];
    for (size_t i = 0; i < t->n * width; i++)
        cells[i] = (gp_bb)draw_below(t, GP_BABYBEAR_P);
    uint32_t rows[CODE_QUERIES];
    for (size_t q = 0; q < CODE_QUERIES; q++)
        rows[q] =
            (uint32_t)draw_below(t, (size_t)1 << (with_paths ? depth : code.log_rows)) * is_real(t);

    const gp_matrix columns = gp_bb_matrix_new(t->device, t->n, width);
    gp_matrix_write(columns, cells, t->n * width);
    gp_codeword codeword;
    size_t arrived = 0;
    const gp_arrival arrival = {note_arrival, &arrived};
    const gp_digest root = gp_commit_codeword(&codeword, columns, code, arriving ? &arrival : NULL);
    assert_int_equal(arrived, arriving * t->n * width);
    gp_digest paths[CODE_QUERIES * MAX_LEVELS];
    gp_codeword_open(found, with_paths ? paths : NULL, &codeword, rows, CODE_QUERIES);
    gp_matrix_encode_blocks(columns, columns, code.log_block);
    gp_matrix_read(cells, columns);
    for (size_t q = 0; is_real(t) && q < CODE_QUERIES; q++) {
        const gp_bb *leaf = found + q * group * width;
        for (size_t i = 0; i < group * width; i++)
            compare("a leaf", i, &leaf[i],
                    &(gp_bb){codeword_value(cells + i % width * t->n, t->n, code,
                                            rows[q] + (i / width << depth))},
                    sizeof *leaf);
        if (!with_paths) continue;
        const gp_digest top =
            gp_hash_path(code.hash, naive_root(code.hash, leaf, width, code.log_group), rows[q],
                         paths + q * depth, depth);
        compare("the paths", q, &top, &root, sizeof root);
    }
}

static void test_codewords(void) {
    run_powers_of_two(codewords, gp_log2_up(MAX_CODE_ROWS));
}

static void test_polynomials(void) {
    run_powers_of_two(polynomials, 5);
}

static void test_values(void) {
    run_powers_of_two(grouped_values, 5);
}

static void test_combining(void) {
    run_powers_of_two(combining, 4);
}

const test_case SHARD_ORACLE_CASES[] = {
    {"oracles: of polynomials", test_polynomials},
    {"oracles: of values in groups", test_values},
    {"oracles: combined by graphs", test_combining},
    {"oracles: SWIRL's codewords", test_codewords},
    {0},
};
