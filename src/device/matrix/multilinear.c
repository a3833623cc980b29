#include "device/matrix/multilinear.h"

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
