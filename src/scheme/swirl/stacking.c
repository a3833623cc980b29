/* The host's side of the stacked reduction: its rounds, over short tables of values and weights. */
#include "scheme/swirl/stacking.h"

#include <string.h>

#include "proto/prism.h"
#include "proto/sumcheck.h"

#define ZERO gp_bb4_of(0)
#define ONE gp_bb4_of(1)

/* The sum of values[i] weights[i]; both are zero from `length` on. */
typedef struct {
    gp_bb4 *values, *weights;
    size_t length;
} table;

/* The sums of all parts that span a stretch make three tables. A part that does not rotate is
 * weighed by eq. For one that does, adding 1 to a row's number either settles within the bound
 * variables and leaves eq on the others, or carries into them. */
enum { PLAIN, SETTLED, CARRIED, KINDS };

typedef struct {
    gp_stacking s;
    gp_bb4 lambda;
    gp_bb4 values[KINDS][GP_MAX_STRETCH], weights[KINDS][GP_MAX_STRETCH];
    /* After the three: for each commitment, the end of its stacked matrix that the ended parts
     * cover. It starts in `cells` and `kernels` at the place of their first column. */
    table *tables;
    gp_bb4 *cells, *kernels;
} reduction;

/* What weighs a part's first column, over the variables that it spans. */
static gp_bb4 kernel_of(const reduction *d, const gp_swirl_part *part, const gp_bb4 *u) {
    const gp_swirl_prover *p = d->s.prover;
    gp_bb4 kernels[2];
    gp_stacked_kernels(kernels, p->parameters->log_skip, part->trace->log_height, u, p->r);
    return part->trace->air->rotates ? gp_bb4_mul_add(d->lambda, kernels[1], kernels[0])
                                     : kernels[0];
}

/* Returns the results that follow the part's. */
static const gp_bb4 *add_sums(reduction *d, const gp_bb4 *results, bool rotates, size_t size) {
    for (int kind = rotates ? SETTLED : PLAIN; kind <= (rotates ? CARRIED : PLAIN); kind++)
        for (size_t i = 0; i < size; i++)
            d->values[kind][i] = gp_bb4_add(d->values[kind][i], *results++);
    return results;
}

/* Adds the coefficients of the product of two polynomials, which are given on D. */
static void add_product_on_d(gp_bb4 *sum, const gp_bb4 *a, const gp_bb4 *b, unsigned l) {
    gp_bb4 first[GP_MAX_STRETCH], second[GP_MAX_STRETCH];
    gp_skip_coefficients(first, a, l);
    gp_skip_coefficients(second, b, l);
    gp_add_product(sum, first, (size_t)1 << l, second, (size_t)1 << l);
}

/* A part of fewer rows than D has a kernel of its own. */
static void add_short_part(const reduction *d, const gp_swirl_part *part, const gp_bb4 *sums) {
    const unsigned l = d->s.prover->parameters->log_skip;
    const gp_bb root = gp_bb_root(l);
    gp_bb4 weights[GP_MAX_STRETCH], point = ONE;
    for (size_t i = 0; i < (size_t)1 << l; i++, point = gp_bb4_scale(point, root))
        weights[i] = kernel_of(d, part, &point);
    add_product_on_d(d->s.prover->proof->stacking.skip, sums, weights, l);
}

static void skip_round(reduction *d) {
    gp_swirl_prover *p = d->s.prover;
    const unsigned l = p->parameters->log_skip;
    const size_t size = (size_t)1 << l;
    gp_stacking_first_sums(&d->s);
    const gp_bb4 *results = d->s.results;
    GP_FOR_PARTS (part, p->shape) {
        const bool rotates = part->trace->air->rotates;
        if (part->trace->log_height < l)
            add_short_part(d, part, results);
        else
            add_sums(d, results, rotates, size);
        results += size << rotates;
    }
    const gp_bb4 *eq = d->weights[PLAIN];
    gp_skip_lagrange(d->weights[PLAIN], l, p->r[0]);
    for (size_t i = 0; i < size; i++)
        d->weights[SETTLED][i] = i ? gp_bb4_mul_add(d->lambda, eq[i - 1], eq[i]) : eq[0];
    d->weights[CARRIED][0] = gp_bb4_mul(d->lambda, eq[size - 1]);
    for (int kind = 0; kind < KINDS; kind++)
        add_product_on_d(p->proof->stacking.skip, d->values[kind], d->weights[kind], l);

    gp_duplex_absorb_ext(&p->transcript, p->proof->stacking.skip, gp_skip_length(l, 2));
    p->u[0] = gp_duplex_challenge(&p->transcript);
    gp_skip_lagrange(d->s.binding, l, p->u[0]);
    memcpy(d->s.low, d->s.binding, sizeof d->s.binding);
    for (int kind = 0; kind < KINDS; kind++)
        d->weights[kind][0] = gp_dot(d->weights[kind], d->s.binding, size);
}

/* Ended parts come just before those that ended earlier. */
static void add_columns(reduction *d, const gp_swirl_part *part, const gp_bb4 *values) {
    const size_t first = part->first_column;
    const gp_bb4 kernel = kernel_of(d, part, d->s.prover->u);
    for (size_t i = 0; i < part->width; i++) {
        d->cells[first + i] = values[i];
        d->kernels[first + i] = gp_bb4_mul(d->s.powers[first + i], kernel);
    }
    table *t = &d->tables[KINDS + part->commitment];
    if (!t->length || t->values > d->cells + first)
        *t = (table){d->cells + first, d->kernels + first, t->length};
    t->length += part->width;
}

/* The weights of the three tables, from what the bound variables have left of them. */
static void spread_weights(reduction *d, const gp_bb4 *r, unsigned count) {
    const gp_bb4 plain = d->weights[PLAIN][0], settled = d->weights[SETTLED][0],
                 carried = d->weights[CARRIED][0];
    const size_t size = (size_t)1 << count;
    gp_bb4 eq[GP_MAX_STRETCH];
    gp_eq_corners(eq, r, count, ONE);
    for (size_t i = 0; i < size; i++) {
        const gp_bb4 moved = gp_bb4_mul(carried, eq[(i + size - 1) % size]);
        d->weights[PLAIN][i] = gp_bb4_mul(plain, eq[i]);
        d->weights[SETTLED][i] = gp_bb4_mul_add(settled, eq[i], i ? moved : ZERO);
        d->weights[CARRIED][i] = i ? ZERO : moved;
    }
    for (int kind = 0; kind < KINDS; kind++)
        d->tables[kind] = (table){d->values[kind], d->weights[kind], size};
}

static void start_stretch(reduction *d) {
    const gp_swirl_prover *p = d->s.prover;
    gp_stacking_next_sums(&d->s);
    const unsigned bound = d->s.bound, count = d->s.next - bound;
    memset(d->values, 0, sizeof d->values);
    const gp_bb4 *results = d->s.results;
    GP_FOR_PARTS (part, p->shape)
        if (part->trace->log_lifted > bound) {
            results = add_sums(d, results, part->trace->air->rotates, (size_t)1 << count);
        } else if (part->trace->log_lifted == bound) {
            add_columns(d, part, results);
            results += part->width;
        }
    if (bound < p->shape->traces[0].log_lifted)
        spread_weights(d, p->r + 1 + bound - p->parameters->log_skip, count);
}

static gp_bb4 odd_entry(const gp_bb4 *entries, size_t i, size_t length) {
    return i + 1 < length ? entries[i + 1] : ZERO;
}

static void add_round_values(gp_bb4 out[2], const table *t) {
    for (size_t i = 0; i < t->length; i += 2) {
        const gp_bb4 value = odd_entry(t->values, i, t->length),
                     weight = odd_entry(t->weights, i, t->length);
        out[0] = gp_bb4_mul_add(value, weight, out[0]);
        out[1] = gp_bb4_mul_add(gp_bb4_sub(gp_bb4_add(value, value), t->values[i]),
                                gp_bb4_sub(gp_bb4_add(weight, weight), t->weights[i]), out[1]);
    }
}

static void bind_table(table *t, gp_bb4 x) {
    for (size_t i = 0; i < t->length; i += 2) {
        t->values[i / 2] = gp_bb4_line(t->values[i], odd_entry(t->values, i, t->length), x);
        t->weights[i / 2] = gp_bb4_line(t->weights[i], odd_entry(t->weights, i, t->length), x);
    }
    t->length = gp_div_up(t->length, 2);
}

static void run_stretch(reduction *d, gp_sumcheck *sumcheck) {
    const size_t count = KINDS + d->s.prover->shape->commitment_count;
    const gp_bb4 *challenges = sumcheck->challenges;
    for (unsigned bit = d->s.bound; bit < d->s.next; bit++) {
        gp_bb4 values[2] = {0};
        for (size_t i = 0; i < count; i++)
            add_round_values(values, &d->tables[i]);
        const gp_bb4 u = gp_sumcheck_round(sumcheck, values);
        for (size_t i = 0; i < count; i++)
            bind_table(&d->tables[i], u);
        for (size_t i = 0, half = (size_t)1 << bit; bit < GP_LOG_LOW_TABLE && i < half; i++) {
            d->s.low[half + i] = gp_bb4_mul(d->s.low[i], u);
            d->s.low[i] = gp_bb4_sub(d->s.low[i], d->s.low[half + i]);
        }
    }
    gp_eq_corners(d->s.binding, challenges, d->s.next - d->s.bound, ONE);
    memset(d->tables, 0, KINDS * sizeof *d->tables);
}

/* With every variable bound, a commitment's table has a value for each stacked column. */
static void reduce(reduction *d) {
    gp_swirl_prover *p = d->s.prover;
    const gp_swirl_shape *shape = p->shape;
    d->lambda = gp_duplex_challenge(&p->transcript);
    const gp_bb4 square = gp_bb4_mul(d->lambda, d->lambda);
    gp_list_powers(d->s.powers, shape->column_count, square);
    skip_round(d);
    gp_sumcheck sumcheck = {&p->transcript, 2, .messages = p->proof->stacking.rounds, p->u + 1};
    for (start_stretch(d); d->s.bound < p->parameters->log_height; start_stretch(d))
        run_stretch(d, &sumcheck);
    gp_bb4 *opening = p->proof->stacking.openings;
    for (size_t i = 0; i < shape->commitment_count; i++)
        for (size_t column = 0; column < shape->widths[i]; column++)
            *opening++ = d->tables[KINDS + i].values[column];
    gp_duplex_absorb_ext(&p->transcript, p->proof->stacking.openings, shape->total_width);
}

gp_status gp_swirl_prove_stacking(gp_swirl_prover *prover) {
    const size_t columns = prover->shape->column_count, parts = prover->shape->part_count;
    gp_arrays *arrays = &prover->arrays;
    reduction d = {{prover}};
    d.s.powers = GP_ARRAY(arrays, gp_bb4, columns);
    d.s.batches = GP_ARRAY(arrays, gp_span, parts);
    d.s.list = GP_ARRAY(arrays, gp_weighing, 2 * parts);
    d.s.results = GP_ARRAY(arrays, gp_bb4, columns + 2 * parts * GP_MAX_STRETCH);
    d.tables = GP_ARRAY(arrays, table, KINDS + prover->shape->commitment_count);
    d.cells = GP_ARRAY(arrays, gp_bb4, columns);
    d.kernels = GP_ARRAY(arrays, gp_bb4, columns);
    GP_TRY(gp_arrays_status(arrays));
    reduce(&d);
    return GP_OK;
}
