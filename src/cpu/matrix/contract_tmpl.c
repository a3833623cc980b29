/* Contractions: rows of BabyBear or its extension, summed with weights. */
#include "cpu/babybear.h"
#include "cpu/matrix/kernels.h"

/* A task takes a tile of outputs and of terms. Rows are summed four at a time before a reduction.
 */
enum { TILE_OUTPUTS = 512, TILE_CELLS = 1 << 17, DEPTH = 4 };

typedef struct {
    const gp_contraction *c;
    size_t first, outputs, first_term, end_term;
    gp_bb sums[GP_BB4_DEGREE][TILE_OUTPUTS];
} tile;

static gp_bb weight_of(const gp_contraction *c, size_t part, size_t term) {
    if (c->delayed) term = (term ? term : c->terms) - 1;
    return c->weights.cells[part * c->weights.stride + term];
}

/* Outputs in the lanes. */
static void add_across(tile *t, const gp_bb *in) {
    const gp_contraction *c = t->c;
    for (size_t j = t->first_term; j < t->end_term; j += DEPTH) {
        const size_t depth = gp_min(DEPTH, t->end_term - j);
        for (size_t i = 0; i < t->outputs; i += WORDS) {
            products sums[GP_BB4_DEGREE] = {0};
            for (size_t d = 0; d < depth; d++) {
                const words row =
                    load_some(in + (j + d) * c->outputs + t->first + i, t->outputs - i);
                FOR_PARTS (k)
                    sums[k] = add_product(sums[k], row, splat(weight_of(c, k, j + d)));
            }
            FOR_PARTS (k)
                store_some(t->sums[k] + i, WORDS,
                           words_add(load_words(t->sums[k] + i), reduce_products(sums[k])));
        }
    }
}

static words weights_of(const gp_contraction *c, size_t part, size_t term, size_t count) {
    if (!c->delayed) return load_some(c->weights.cells + part * c->weights.stride + term, count);
    words out = {0};
    for (size_t lane = 0; lane < gp_min(count, WORDS); lane++)
        out[lane] = weight_of(c, part, term + lane);
    return out;
}

/* Terms in the lanes. */
static void add_along(tile *t, const gp_bb *in) {
    const gp_contraction *c = t->c;
    for (size_t i = 0; i < t->outputs; i++) {
        quartic total = {0};
        for (size_t j = t->first_term; j < t->end_term;) {
            products sums[GP_BB4_DEGREE] = {0};
            for (size_t d = 0; d < DEPTH && j < t->end_term; d++, j += WORDS) {
                const words row = load_some(in + (t->first + i) * c->terms + j, t->end_term - j);
                FOR_PARTS (k)
                    sums[k] = add_product(sums[k], row, weights_of(c, k, j, t->end_term - j));
            }
            FOR_PARTS (k)
                total.c[k] = words_add(total.c[k], reduce_products(sums[k]));
        }
        const gp_bb4 sum = quartic_total(total);
        FOR_PARTS (k)
            t->sums[k][i] = gp_bb_add(t->sums[k][i], sum.c[k]);
    }
}

static void times_u(tile *t) {
    for (size_t i = 0; i < t->outputs; i++) {
        const gp_bb top = t->sums[GP_BB4_DEGREE - 1][i];
        for (size_t k = GP_BB4_DEGREE - 1; k > 0; k--)
            t->sums[k][i] = t->sums[k - 1][i];
        t->sums[0][i] = gp_bb_mul(top, GP_BB4_NON_RESIDUE);
    }
}

/* The parts of `in` go through Horner's rule. */
static void sum_tile(tile *t) {
    for (size_t part = t->c->in.stride ? GP_BB4_DEGREE : 1; part--;) {
        (t->c->along ? add_along : add_across)(t, t->c->in.cells + part * t->c->in.stride);
        if (part) times_u(t);
    }
}

static void add_tile(const tile *t) {
    for (size_t k = 0; k < GP_BB4_DEGREE; k++) {
        gp_bb *out = t->c->out.cells + k * t->c->out.stride + t->first;
        for (size_t i = 0; i < t->outputs; i += WORDS)
            store_some(out + i, t->outputs - i,
                       words_add(load_some(out + i, t->outputs - i), load_words(t->sums[k] + i)));
    }
}

static void contract_one(const gp_contraction *c) {
    for (size_t k = 0; k < GP_BB4_DEGREE && !c->adds; k++)
        memset(c->out.cells + k * c->out.stride, 0, c->outputs * sizeof(gp_bb));
    const size_t terms = TILE_CELLS / gp_min(c->outputs, TILE_OUTPUTS);
    const size_t splits = gp_div_up(c->terms, terms),
                 tasks = splits * gp_div_up(c->outputs, TILE_OUTPUTS);
#pragma omp parallel for schedule(dynamic) if (tasks > 1)
    for (size_t task = 0; task < tasks; task++) {
        const size_t first = task / splits * TILE_OUTPUTS, term = task % splits * terms;
        tile t = {c, first, gp_min(TILE_OUTPUTS, c->outputs - first), term,
                  gp_min(c->terms, term + terms)};
        sum_tile(&t);
        if (splits == 1) {
            add_tile(&t);
            continue;
        }
#pragma omp critical
        add_tile(&t);
    }
}

static size_t contract_size(gp_backend *b, const gp_contraction *list, size_t count) {
    (void)b, (void)list, (void)count;
    return 0;
}

static void contract(gp_backend *b, const gp_contraction *list, size_t count, void *scratch) {
    (void)b, (void)scratch;
    for (size_t i = 0; i < count; i++)
        if (list[i].outputs) contract_one(&list[i]);
}

void LEVEL(gp_cpu_set_contract)(gp_matrix_kernels *kernels) {
    kernels->contract_size = contract_size;
    kernels->contract = contract;
}
