/* Matrices, on any number of shards and under memory limits. */
#include "../naive_hashes.h"
#include "matrices.h"

enum { COLUMNS = 4, CELLS = COLUMNS << 7, VALUES = 12 };

static void filling(trial *t) {
    const size_t n = t->n, count = draw_below(t, COLUMNS * n + 1);
    gp_gl host[CELLS], table[VALUES];
    uint32_t indices[CELLS], links[CELLS];
    const gp_matrix matrix = draw_matrix(t, host, COLUMNS);
    for (size_t i = 0; i < CELLS; i++) {
        table[i % VALUES] = draw_word(t);
        indices[i] = draw_below(t, 8) ? (uint32_t)draw_below(t, VALUES + 1) : GP_EMPTY_HINT;
        links[i] = (uint32_t)draw_below(t, COLUMNS * n);
    }
    EXPECT_CELLS(gp_matrix_slice(matrix, 1, 2), host[n + i]);
    EXPECT_OF(gp_gl, gp_matrix_column("column", GP_VALUES, matrix, 2), n, host[2 * n + i]);

    const gp_poly *words = gp_upload(t->device, "words", GP_TYPE_GOLDILOCKS, table, VALUES, VALUES);
    const gp_poly *hints = gp_upload(t->device, "hints", GP_TYPE_INDEX, indices, count, count);
    gp_matrix_gather(matrix, words, hints);
    EXPECT_CELLS(matrix, i < count && indices[i] < VALUES ? table[indices[i]] : 0);
    gp_matrix_name_cells(
        matrix, gp_upload(t->device, "links", GP_TYPE_INDEX, links, COLUMNS * n, COLUMNS * n),
        table);
    EXPECT_CELLS(matrix,
                 gp_gl_mul(table[links[i] / n], gp_gl_pow(gp_gl_root(gp_log2_up(n)), links[i])));
    gp_matrix_assign(matrix, hints);
    EXPECT_CELLS(matrix, i < count ? indices[i] : 0);
    gp_matrix_gather_rows(matrix, words,
                          gp_upload(t->device, "rows", GP_TYPE_INDEX, indices, n, n));
    EXPECT_CELLS(matrix,
                 indices[r] < VALUES / COLUMNS ? table[c * VALUES / COLUMNS + indices[r]] : 0);
    gp_matrix_assign(matrix, gp_upload(t->device, "cells", GP_TYPE_GOLDILOCKS, host, count, count));
    EXPECT_CELLS(matrix, i < count ? host[i] : 0);
}

static gp_ext point_of(gp_gl shift, size_t row, size_t rows) {
    return gp_ext_of(gp_gl_mul(shift, gp_gl_pow(gp_gl_root(gp_log2_up(rows)), row)), 0);
}

static void transforms(trial *t) {
    const size_t n = t->n;
    const gp_gl shift = draw_word(t);
    gp_gl host[CELLS];
    const gp_matrix coefficients = draw_matrix(t, host, 2);
    const gp_matrix values = gp_matrix_extend(coefficients, gp_log2_up(2 * n), shift);
    EXPECT_CELLS(values, value_at(host + c * n, n, point_of(shift, r, 2 * n)).c[0]);
    EXPECT_CELLS(gp_matrix_interpolate(values, shift), r < n ? host[c * n + r] : 0);

    gp_ext points[3], found[3 * 2];
    for (size_t p = 0; p < GP_COUNT(points); p++)
        points[p] = draw_ext(t);
    gp_matrix_evaluate(found, coefficients, points, GP_COUNT(points));
    for (size_t i = 0; is_real(t) && i < GP_COUNT(found); i++)
        assert_same(found[i], value_at(host + i % 2 * n, n, points[i / 2]));
}

static gp_ext row_of(const gp_gl *host, size_t n, size_t r) {
    return gp_ext_of(host[r % n], host[n + r % n]);
}

static gp_ext product_before(const gp_gl *host, size_t n, size_t r) {
    gp_ext product = {{1}};
    while (r--)
        product = gp_ext_mul(product, row_of(host, n, r));
    return product;
}

static void row_wise(trial *t) {
    const size_t n = t->n;
    gp_gl host[CELLS];
    const gp_ext k = draw_ext(t);
    const gp_matrix in = draw_matrix(t, host, 2), out = gp_matrix_new(t->device, n, 2);
    gp_graph *g;
    assert_int_equal(gp_graph_new(&g), GP_OK);
    const gp_node gap = gp_node_sub(g, gp_node_point(g), gp_node_parameter(g, 0));
    gp_graph_output(
        g, gp_node_mul(g, gp_node_cell(g, (gp_cell){0, 0, 1, true}), gp_node_inverse(g, gap)));
    gp_prepare_graphs(t->device, &g, 1);
    gp_matrix_map(out, g, &k, &in, 1);
    gp_graph_free(g);
    EXPECT_CELLS(
        out, gp_ext_mul(row_of(host, n, r + 1), gp_ext_inv(gp_ext_sub(point_of(1, r, n), k))).c[c]);
    gp_matrix_grand_product(out, in);
    EXPECT_CELLS(out, product_before(host, n, r).c[c]);
}

/* Folding gives 2^steps times the sum of challenge^j * coefficient j, over each run of 2^steps. */
static gp_ext folded(const gp_gl *host, size_t n, size_t r, gp_ext challenge, unsigned steps) {
    gp_ext sum = {{0}};
    for (size_t j = (r + 1) << steps; j-- > r << steps;)
        sum = gp_ext_add(gp_ext_mul(sum, challenge), row_of(host, n, j));
    return gp_ext_scale(sum, (gp_gl)1 << steps);
}

static void folding(trial *t) {
    const unsigned log_n = gp_log2_up(t->n), steps = 1 + (unsigned)draw_below(t, gp_min(log_n, 3));
    const gp_gl shift = draw_word(t);
    const gp_ext challenge = draw_ext(t);
    gp_gl host[CELLS];
    const gp_matrix values = gp_matrix_extend(draw_matrix(t, host, 2), log_n, shift);
    EXPECT_CELLS(gp_matrix_interpolate(gp_matrix_fold(values, shift, challenge, steps),
                                       gp_gl_pow(shift, (uint64_t)1 << steps)),
                 folded(host, t->n, r, challenge, steps).c[c]);
}

static void grinding(trial *t) {
    const gp_puzzle puzzle = {(gp_hash)draw_below(t, GP_HASHES), (unsigned)t->n, 1,
                              .seed = {draw_below(t, GP_BABYBEAR_P)}};
    const uint64_t nonce = gp_grind(t->device, &puzzle);
    for (uint64_t i = 0; is_real(t) && i <= nonce; i++)
        assert_int_equal(naive_solves(&puzzle, i), i == nonce);
}

static void test_filling(void) {
    run_powers_of_two(filling, 5);
}

static void test_transforms(void) {
    run_powers_of_two(transforms, 5);
}

static void test_row_wise(void) {
    run_powers_of_two(row_wise, 7);
}

static void test_folding(void) {
    for (size_t n = 2; n <= 128; n *= 4)
        run_length(folding, n);
}

static void test_grinding(void) {
    run_length(grinding, 0);
    run_length(grinding, 6);
    run_length(grinding, 8);
}

const test_case SHARD_MATRIX_CASES[] = {
    {"matrices: transfers and gathers", test_filling},
    {"matrices: transforms and evaluation", test_transforms},
    {"matrices: graphs and grand products", test_row_wise},
    {"matrices: folding", test_folding},
    {"matrices: grinding", test_grinding},
    {0},
};
