/* The checked table of sumcheck kernels. A list is checked item by item. */
#include "calls.h"

#define INNER(entry, ...) inner(b)->sumcheck_kernels->entry(inner(b), __VA_ARGS__)
#define BB sizeof(gp_bb)

static void eq(gp_backend *b, const gp_eq_table *tables, size_t count, const gp_bb4 *point,
               gp_bb4 scale) {
    for (const gp_eq_table *table = tables; table < tables + count; table++)
        if (!COMPUTES(WRITES(table->out, (size_t)GP_BB4_DEGREE << table->count, BB))) return;
    INNER(eq, tables, count, point, scale);
}

static void halve(gp_backend *b, const gp_halving *halvings, size_t count, gp_bb4 x) {
    for (const gp_halving *h = halvings; h < halvings + count; h++) {
        const size_t cells = GP_BB4_DEGREE * h->columns << h->log_rows;
        if (!COMPUTES(WRITES(h->out, cells, BB), READS(h->in, 2 * cells, BB))) return;
    }
    INNER(halve, halvings, count, x);
}

/* In units of 32 bytes, which is their alignment. */
static extent level(const gp_fractions *in) {
    return READS(in->cells, in->rows / 8 * (in->kind == GP_NODES ? 8 : 5), 32);
}

static extent nodes(const gp_bb *out, const gp_fractions *in, unsigned steps) {
    return WRITES(out, out ? gp_fraction_rows(in, steps) : 0, 32);
}

static void add_fractions(gp_backend *b, gp_bb *const *out, const gp_fractions *in) {
    if (COMPUTES(nodes(out[0], in, 1), nodes(out[1], in, 2), nodes(out[2], in, 3), level(in)))
        INNER(add_fractions, out, in);
}

static void fraction_rounds(gp_backend *b, gp_bb4 *host, const gp_fraction_rounds *rounds) {
    if (COMPUTES(nodes(rounds->folded, &rounds->level, 2), level(&rounds->level)))
        INNER(fraction_rounds, host, rounds);
}

/* Without names, so that a new entry cannot go unchecked. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
const gp_sumcheck_kernels CHECKED_SUMCHECK = {eq, halve, add_fractions, fraction_rounds};
