/* Tables of eq, halving, and the rounds of a product. */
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

typedef struct {
    quartic at_0, at_1;
} pair;

/* Rows 2r and 2r + 1 of a column, for the lanes from r on. */
static pair load_pair(const gp_factors *in, size_t column, size_t r) {
    pair out;
    for (size_t i = 0; i < GP_BB4_DEGREE; i++) {
        words sides[2];
        load_runs(sides, 2, in->cells + (column * GP_BB4_DEGREE + i) * in->rows, 2 * r, in->length,
                  0);
        out.at_0.c[i] = sides[0];
        out.at_1.c[i] = sides[1];
    }
    return out;
}

static void halve_columns(const gp_factors *out, const gp_factors *in, size_t columns, gp_bb4 x) {
    const quartic factor = quartic_splat(gp_bb4_to_montgomery(x));
#pragma omp parallel for collapse(2) if (columns * out->length > FEW_ROWS)
    for (size_t c = 0; c < columns; c++)
        for (size_t r = 0; r < out->length; r += WORDS) {
            const pair rows = load_pair(in, c, r);
            quartic_store(out->cells + c * GP_BB4_DEGREE * out->rows, out->rows, r, out->length,
                          quartic_line(rows.at_0, rows.at_1, factor));
        }
}

static void halve(gp_backend *b, const gp_halving *halvings, size_t count, gp_bb4 x) {
    (void)b;
    for (const gp_halving *h = halvings; h < halvings + count; h++) {
        const size_t rows = (size_t)1 << h->log_rows;
        halve_columns(&(gp_factors){h->out, rows, rows},
                      &(gp_factors){(gp_bb *)h->in, 2 * rows, 2 * rows}, h->columns, x);
    }
}

static void add_products(quartic *sums, const gp_factors *in, size_t r) {
    quartic terms[GP_MAX_FACTORS];
    for (size_t c = 0; c < in->count; c++) {
        const pair rows = load_pair(in, c, r);
        quartic value = rows.at_1;
        const quartic slope = quartic_sub(value, rows.at_0);
        for (size_t i = 0; i < in->count; i++, value = quartic_add(value, slope))
            terms[i] = c ? quartic_mul(terms[i], value) : value;
    }
    for (size_t i = 0; i < in->count; i++)
        sums[i] = quartic_add(sums[i], terms[i]);
}

static void product_round(gp_backend *b, gp_bb4 *host, const gp_factors *folded,
                          const gp_factors *in, gp_bb4 x) {
    (void)b;
    if (folded) {
        halve_columns(folded, in, in->count, x);
        in = folded;
    }
    const size_t pairs = gp_div_up(in->length, 2);
    gp_bb4 totals[GP_MAX_FACTORS] = {0};
#pragma omp parallel for reduction(add : totals) if (pairs > FEW_ROWS)
    for (size_t start = 0; start < pairs; start += CHUNK) {
        quartic sums[GP_MAX_FACTORS] = {0};
        for (size_t r = start; r < gp_min(pairs, start + CHUNK); r += WORDS)
            add_products(sums, in, r);
        for (size_t i = 0; i < in->count; i++)
            totals[i] = gp_bb4_add(totals[i], quartic_total(sums[i]));
    }
    for (size_t i = 0; i < in->count; i++)
        host[i] = gp_bb4_scale(totals[i], gp_bb_pow(GP_BB_RADIX, in->count - 1));
}

void LEVEL(gp_cpu_set_multilinear)(gp_sumcheck_kernels *kernels) {
    kernels->eq = eq;
    kernels->halve = halve;
    kernels->product_round = product_round;
}
