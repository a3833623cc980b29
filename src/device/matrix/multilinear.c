#include "device/matrix/multilinear.h"

#include <string.h>

#include "device/matrix/internal.h"

enum { BATCH = 64 };

static bool is_extension(gp_matrix matrix) {
    return gp_matrix_field(matrix) == GP_BABYBEAR && matrix.columns % GP_BB4_DEGREE == 0;
}

void gp_matrix_eq_tables(const gp_matrix *out, const unsigned *firsts, size_t count,
                         const gp_bb4 *point, gp_bb4 scale) {
    for (size_t n; (n = gp_min(count, BATCH)); out += n, firsts += n, count -= n) {
        gp_block *blocks[BATCH];
        gp_eq_table tables[BATCH];
        for (size_t i = 0; i < n; i++)
            blocks[i] = out[i].block;
        gp_bring(blocks, n, n);
        for (size_t i = 0; i < n; i++) {
            tables[i] = (gp_eq_table){gp_cells(out[i]), firsts[i], gp_log2_up(out[i].rows)};
            GP_REQUIRE(out->device, is_extension(out[i]) && out[i].columns == GP_BB4_DEGREE &&
                                        firsts[i] + tables[i].count <= GP_MAX_VARIABLES);
        }
        GP_SUMCHECK_RUN(gp_holder(*out), eq, tables, n, point, scale);
    }
}

void gp_matrix_eq(gp_matrix out, const gp_bb4 *point, gp_bb4 scale) {
    gp_matrix_eq_tables(&out, &(unsigned){0}, 1, point, scale);
}

void gp_matrix_halve(const gp_matrix *out, const gp_matrix *in, size_t count, gp_bb4 x) {
    for (size_t n; (n = gp_min(count, BATCH)); out += n, in += n, count -= n) {
        gp_block *blocks[2 * BATCH];
        gp_halving halvings[BATCH];
        for (size_t i = 0; i < n; i++) {
            blocks[i] = out[i].block;
            blocks[n + i] = in[i].block;
        }
        gp_bring(blocks, 2 * n, n);
        for (size_t i = 0; i < n; i++) {
            GP_REQUIRE(out->device, is_extension(in[i]) && in[i].rows == 2 * out[i].rows &&
                                        in[i].columns == out[i].columns);
            halvings[i] = (gp_halving){gp_cells(out[i]), gp_cells(in[i]), gp_log2_up(out[i].rows),
                                       in[i].columns / GP_BB4_DEGREE};
        }
        GP_SUMCHECK_RUN(gp_holder(*out), halve, halvings, n, x);
    }
}

void gp_matrix_prefix_sums(gp_matrix matrix) {
    GP_REQUIRE(matrix.device, gp_matrix_field(matrix) == GP_BABYBEAR);
    GP_BRING(matrix.block);
    GP_SUMCHECK_RUN(gp_holder(matrix), prefix_sums, gp_cells(matrix), gp_log2_up(matrix.rows),
                    matrix.columns);
}

void gp_matrix_interpolate_multilinear(gp_matrix matrix) {
    GP_REQUIRE(matrix.device, gp_matrix_field(matrix) == GP_BABYBEAR);
    GP_BRING(matrix.block);
    GP_SUMCHECK_RUN(gp_holder(matrix), interpolate, gp_cells(matrix), gp_log2_up(matrix.rows),
                    matrix.columns);
}

static gp_factors factors_of(const gp_product *product) {
    return (gp_factors){gp_cells(product->factors), product->factors.rows, product->length,
                        (unsigned)(product->factors.columns / GP_BB4_DEGREE)};
}

void gp_product_round(gp_bb4 *host, gp_product *product, const gp_bb4 *x) {
    gp_product in = *product;
    const size_t columns = in.factors.columns, count = columns / GP_BB4_DEGREE;
    gp_shard *shard = gp_holder(in.factors);
    GP_REQUIRE(shard->device, is_extension(in.factors) && count && count <= GP_MAX_FACTORS &&
                                  in.length <= in.factors.rows);
    if (x)
        *product =
            (gp_product){gp_matrix_in(GP_BABYBEAR, shard, gp_div_up(in.factors.rows, 2), columns),
                         gp_div_up(in.length, 2), true};
    GP_BRING(x ? product->factors.block : NULL, in.factors.block);
    const gp_factors from = factors_of(&in), to = factors_of(product);
    memset(host, 0, count * sizeof *host);
    GP_SUMCHECK_RUN(shard, product_round, host, x ? &to : NULL, &from, x ? *x : gp_bb4_of(0));
    if (x && in.owned) gp_matrix_free(&in.factors);
}
