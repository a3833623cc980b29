/* Tables of eq, and halving. */
#include "cpu/sumcheck/rows.h"

static void fill_eq(const gp_eq_table *table, const gp_bb4 *point, gp_bb4 scale) {
    const size_t rows = (size_t)1 << table->count;
    split_eq eq;
    split_eq_init(&eq, point + table->first, table->count, scale);
#pragma omp parallel for if (rows > FEW_ROWS)
    for (size_t start = 0; start < rows; start += CHUNK) {
        const quartic factor = quartic_splat(gp_bb4_to_montgomery(eq_of_chunk(&eq, start)));
        for (size_t r = start; r < gp_min(rows, start + CHUNK); r += WORDS)
            quartic_store(table->out, rows, r, rows, quartic_mul(eq_in_chunk(&eq, r), factor));
    }
}

static void eq(gp_backend *b, const gp_eq_table *tables, size_t count, const gp_bb4 *point,
               gp_bb4 scale) {
    (void)b;
    for (size_t i = 0; i < count; i++)
        fill_eq(&tables[i], point, scale);
}

/* The lines through rows 2r and 2r + 1 of a column of 2 * `rows`, for the lanes from r on. */
static quartic lines_at(const gp_bb *in, size_t rows, size_t r, quartic x) {
    quartic at_0, at_1;
    for (size_t i = 0; i < GP_BB4_DEGREE; i++) {
        words sides[2];
        load_runs(sides, 2, in + i * 2 * rows, 2 * r, 2 * rows, 0);
        at_0.c[i] = sides[0];
        at_1.c[i] = sides[1];
    }
    return quartic_line(at_0, at_1, x);
}

static void halve(gp_backend *b, const gp_halving *halvings, size_t count, gp_bb4 x) {
    (void)b;
    const quartic factor = quartic_splat(gp_bb4_to_montgomery(x));
    for (const gp_halving *h = halvings; h < halvings + count; h++) {
        const size_t rows = (size_t)1 << h->log_rows, cells = GP_BB4_DEGREE * rows;
#pragma omp parallel for collapse(2) if (h->columns * rows > FEW_ROWS)
        for (size_t c = 0; c < h->columns; c++)
            for (size_t r = 0; r < rows; r += WORDS)
                quartic_store(h->out + c * cells, rows, r, rows,
                              lines_at(h->in + 2 * c * cells, rows, r, factor));
    }
}

void LEVEL(gp_cpu_set_multilinear)(gp_sumcheck_kernels *kernels) {
    kernels->eq = eq;
    kernels->halve = halve;
}
