/* Boojum's identities, as graphs. The prover runs them on whole cosets, and the verifier at one
 * point. */
#include <stdlib.h>

#include "scheme/boojum/protocol.h"

/* Inverses that share one inversion, and the columns that they may read together. More inverses
 * would hold too many values at once. More columns would not fit a routine, and each that needs one
 * of the inverses would compute them all again. On an H100, 64 columns cost MainVM 2 ms more. */
enum { SHARED_INVERSES = 8, SHARED_COLUMNS = 32 };

/* Every function below names its graph `g`. */
#define ADD(a, b) gp_node_add(g, a, b)
#define SUB(a, b) gp_node_sub(g, a, b)
#define MUL(a, b) gp_node_mul(g, a, b)
#define CONSTANT(value) gp_node_constant(g, value)
#define PARAMETER(index) gp_node_parameter(g, index)

/* Polynomial i of an oracle. */
static gp_node column(gp_graph *g, gp_boojum_oracle oracle, size_t i) {
    const bool extended = oracle >= GP_STAGE_2;
    return gp_node_cell(g, (gp_cell){oracle, (uint32_t)i << extended, .extended = extended});
}

static gp_node power(gp_graph *g, size_t parameter, size_t exponent) {
    if (!exponent) return CONSTANT(1);
    const gp_node half = power(g, parameter, exponent / 2), even = MUL(half, half);
    return exponent % 2 ? MUL(even, PARAMETER(parameter)) : even;
}

/* Each node reads `columns`. None may be zero, which a challenge in each makes all but certain. */
static void invert_all(gp_graph *g, gp_node *nodes, size_t count, size_t columns) {
    const size_t shared = gp_min(SHARED_INVERSES, gp_div_up(SHARED_COLUMNS, gp_max(columns, 1)));
    for (size_t first = 0; first < count; first += shared) {
        const size_t end = gp_min(count, first + shared);
        gp_node before[SHARED_INVERSES], product = CONSTANT(1);
        for (size_t i = first; i < end; i++) {
            before[i - first] = product;
            product = MUL(product, nodes[i]);
        }
        gp_node inverse = gp_node_inverse(g, product);
        for (size_t i = end; i-- > first;) {
            const gp_node node = nodes[i];
            nodes[i] = MUL(inverse, before[i - first]);
            inverse = MUL(inverse, node);
        }
    }
}

/* The products of v + beta * label + gamma over a step's columns, with the cells' own labels and
 * with their sigmas. Each factor is divided by beta, which saves a quarter of their own cost. */
typedef struct {
    gp_node own, copied;
} step;

static size_t step_length(const gp_boojum *b, size_t index) {
    return gp_min((size_t)1 << b->log_chunks, b->variables - (index << b->log_chunks));
}

static step permutation_step(gp_graph *g, const gp_boojum *b, size_t index) {
    const gp_node scale = gp_node_inverse(g, PARAMETER(GP_BETA));
    const gp_node offset = MUL(PARAMETER(GP_GAMMA), scale);
    step s = {CONSTANT(1), CONSTANT(1)};
    for (size_t j = index << b->log_chunks, left = step_length(b, index); left; j++, left--) {
        const gp_node value = ADD(MUL(scale, column(g, GP_WITNESS, j)), offset);
        s.own = MUL(s.own, ADD(value, MUL(CONSTANT(b->shifts[j]), gp_node_point(g))));
        s.copied = MUL(s.copied, ADD(value, column(g, GP_SETUP, j)));
    }
    return s;
}

/* Lookup i's polynomial is a fraction. The tables come last, as lookup b->lookups. */
static gp_node lookup_numerator(gp_graph *g, const gp_boojum *b, size_t i) {
    return i < b->lookups ? CONSTANT(1) : column(g, GP_WITNESS, b->variables + b->witnesses);
}

static gp_node lookup_denominator(gp_graph *g, const gp_boojum *b, size_t i) {
    gp_node sum = PARAMETER(GP_LOOKUP_BETA);
    for (size_t j = 0; j < b->table_columns; j++) {
        const gp_node cell = i < b->lookups ? gp_node_cell(g, gp_boojum_lookup_cell(b, i, j))
                                            : column(g, GP_SETUP, b->variables + b->constants + j);
        sum = ADD(sum, MUL(power(g, GP_LOOKUP_GAMMA, j), cell));
    }
    return sum;
}

static size_t lookup_count(const gp_boojum *b) {
    return b->lookups ? b->lookups + 1 : 0;
}

static void build_fractions(gp_graph *g, const gp_boojum *b) {
    gp_node own[GP_BOOJUM_MAX_COLUMNS], copied[GP_BOOJUM_MAX_COLUMNS], ratio = CONSTANT(1);
    for (size_t i = 0; i < b->products; i++) {
        const step s = permutation_step(g, b, i);
        own[i] = s.own;
        copied[i] = s.copied;
    }
    invert_all(g, copied, b->products, step_length(b, 0));
    for (size_t i = 0; i < b->products; i++) {
        ratio = MUL(ratio, MUL(own[i], copied[i]));
        gp_graph_output(g, ratio);
    }
    gp_node inverses[GP_BOOJUM_MAX_COLUMNS + 1];
    for (size_t i = 0; i < lookup_count(b); i++)
        inverses[i] = lookup_denominator(g, b, i);
    invert_all(g, inverses, lookup_count(b), b->table_columns);
    for (size_t i = 0; i < lookup_count(b); i++)
        gp_graph_output(g, MUL(lookup_numerator(g, b, i), inverses[i]));
}

static void build_stage_2(gp_graph *g, const gp_boojum *b) {
    const gp_node z = column(g, GP_STAGE_2, 0);
    for (size_t i = 0; i < b->products; i++)
        gp_graph_output(g, i ? MUL(z, column(g, GP_STAGE_2, i)) : z);
    for (size_t i = 0; i < lookup_count(b); i++)
        gp_graph_output(g, column(g, GP_STAGE_2, 1 + b->products + i));
}

/* One part of the quotient, as it is summed. Every term takes a power of alpha, but only those
 * whose degree needs just this many chunks are built. */
typedef struct {
    gp_graph *g;
    const gp_boojum *b;
    unsigned log_chunks;
    size_t terms;
    gp_node sum;
    bool used;
} part;

static bool belongs(const part *p, size_t degree) {
    return gp_log2_up(gp_max(degree, 1) - 1) == p->log_chunks;
}

static void add_to(part *p, gp_node weight, gp_node term) {
    gp_graph *g = p->g;
    p->sum = ADD(p->sum, MUL(weight, term));
    p->used = true;
}

static void add_lookups(part *p) {
    gp_graph *g = p->g;
    for (size_t i = 0; i < lookup_count(p->b); i++, p->terms++) {
        if (!belongs(p, 2)) continue;
        const gp_node fraction = column(g, GP_STAGE_2, p->b->products + i);
        add_to(p, power(g, GP_ALPHA, p->terms),
               SUB(MUL(fraction, lookup_denominator(g, p->b, i)), lookup_numerator(g, p->b, i)));
    }
}

static gp_node selector_of(gp_graph *g, const gp_boojum *b, gp_selector selector) {
    gp_node product = CONSTANT(1);
    for (unsigned d = 0; d < selector.depth; d++) {
        const gp_node bit = column(g, GP_SETUP, b->variables + d);
        product = MUL(product, selector.path >> d & 1 ? bit : SUB(CONSTANT(1), bit));
    }
    return product;
}

static gp_status add_gate(part *p, const gp_boojum_gate *gate) {
    gp_graph *g = p->g;
    const gp_constraints *constraints = &p->b->constraints;
    const size_t first = p->terms, count = gate->repetitions * gate->terms;
    p->terms += count;
    const unsigned degree = gp_constraints_degree(constraints, gate->first_term, count);
    if (!count || !belongs(p, degree + gate->selector.depth)) return GP_OK;
    gp_node *terms = NULL, *weights = calloc(count, sizeof *weights);
    const gp_status status =
        weights ? gp_constraints_build(&terms, g, constraints, gate->first_term, count)
                : GP_NO_MEMORY();
    if (status == GP_OK) {
        for (size_t i = 0; i < count; i++)
            weights[i] = power(g, GP_ALPHA, first + i);
        add_to(p, selector_of(g, p->b, gate->selector),
               gp_node_weighted_sum(g, weights, terms, count));
    }
    free(weights);
    free(terms);
    return status;
}

/* z starts at 1, and goes through the partial products to the next row's z. */
static void add_permutation(part *p) {
    gp_graph *g = p->g;
    const gp_boojum *b = p->b;
    if (belongs(p, 2)) {
        const gp_node first_row =
            MUL(gp_node_vanishing(g), gp_node_inverse(g, SUB(gp_node_point(g), CONSTANT(1))));
        add_to(p, power(g, GP_ALPHA, p->terms),
               MUL(first_row, SUB(column(g, GP_STAGE_2, 0), CONSTANT(1))));
    }
    p->terms++;
    for (size_t i = 0; i < b->products; i++, p->terms++) {
        if (!belongs(p, step_length(b, i) + 1)) continue;
        const step s = permutation_step(g, b, i);
        const gp_node next =
            i + 1 < b->products ? column(g, GP_STAGE_2, i + 1) : column(g, GP_NEXT_ROW, 0);
        add_to(p, MUL(power(g, GP_ALPHA, p->terms), power(g, GP_BETA, step_length(b, i))),
               SUB(MUL(next, s.copied), MUL(column(g, GP_STAGE_2, i), s.own)));
    }
}

static gp_status build_quotient(gp_graph **out, const gp_boojum *b, unsigned log_chunks) {
    GP_TRY(gp_graph_new(out));
    gp_graph *g = *out;
    part p = {g, b, log_chunks, .sum = CONSTANT(0)};
    add_lookups(&p);
    for (size_t i = 0; i < b->gate_count; i++)
        GP_TRY(add_gate(&p, &b->gates[i]));
    add_permutation(&p);
    gp_graph_output(g, MUL(p.sum, gp_node_inverse(g, gp_node_vanishing(g))));
    if (p.used) return GP_OK;
    gp_graph_free(g);
    *out = NULL;
    return GP_OK;
}

/* DEEP: for each point, the weighted sum of polynomial - opening, over x - point. */
typedef struct {
    gp_graph *g;
    size_t terms, points;
    gp_node polynomials, openings; /* of the point in hand; no row affects the second */
    gp_node sums[GP_OPENING_POINTS + GP_BOOJUM_MAX_PUBLICS],
        gaps[GP_OPENING_POINTS + GP_BOOJUM_MAX_PUBLICS];
} deep;

static void add_opening(deep *d, gp_node polynomial, size_t parameter) {
    gp_graph *g = d->g;
    const gp_node weight = power(g, GP_DEEP, d->terms++);
    d->polynomials = ADD(d->polynomials, MUL(weight, polynomial));
    d->openings = ADD(d->openings, MUL(weight, PARAMETER(parameter)));
}

static void end_point(deep *d, gp_node point) {
    gp_graph *g = d->g;
    d->sums[d->points] = SUB(d->polynomials, d->openings);
    d->gaps[d->points++] = SUB(gp_node_point(g), point);
    d->polynomials = d->openings = CONSTANT(0);
}

/* Those of one row go together, where the first of them stands. */
static void add_publics(deep *d, const gp_boojum *b) {
    gp_graph *g = d->g;
    bool done[GP_BOOJUM_MAX_PUBLICS] = {0};
    for (size_t i = 0; i < b->public_count; i++) {
        if (done[i]) continue;
        for (size_t j = i; j < b->public_count; j++) {
            if (b->publics[j].row != b->publics[i].row) continue;
            add_opening(d, column(g, GP_WITNESS, b->publics[j].column),
                        gp_boojum_first_public(b) + j);
            done[j] = true;
        }
        end_point(d, gp_node_base_parameter(g, gp_boojum_first_point(b) + i));
    }
}

static void build_deep(gp_graph *g, const gp_boojum *b) {
    deep d = {g, .polynomials = CONSTANT(0), .openings = CONSTANT(0)};
    const gp_gl factors[GP_OPENING_POINTS] = {1, gp_gl_root(b->fri.log_n), 0};
    for (size_t p = 0; p < GP_OPENING_POINTS && b->first_opening[p] < b->first_opening[p + 1];
         p++) {
        for (size_t i = b->first_opening[p]; i < b->first_opening[p + 1]; i++)
            add_opening(&d, gp_node_cell(g, b->opened[i]), GP_CHALLENGES + i);
        end_point(&d, factors[p] ? MUL(PARAMETER(GP_Z), CONSTANT(factors[p])) : CONSTANT(0));
    }
    add_publics(&d, b);
    invert_all(g, d.gaps, d.points, 1);
    gp_node sum = CONSTANT(0);
    for (size_t p = 0; p < d.points; p++)
        sum = ADD(sum, MUL(d.sums[p], d.gaps[p]));
    gp_graph_output(g, sum);
}

gp_status gp_boojum_build(gp_boojum_graphs *graphs, const gp_boojum *b, bool for_prover) {
    for (unsigned k = 0; k <= b->log_chunks; k++)
        GP_TRY(build_quotient(&graphs->quotient[k], b, k));
    GP_TRY(gp_graph_new(&graphs->deep));
    build_deep(graphs->deep, b);
    if (!for_prover) return GP_OK;
    GP_TRY(gp_graph_new(&graphs->fractions));
    GP_TRY(gp_graph_new(&graphs->stage_2));
    build_fractions(graphs->fractions, b);
    build_stage_2(graphs->stage_2, b);
    return GP_OK;
}

void gp_boojum_graphs_free(gp_boojum_graphs *graphs) {
    for (size_t k = 0; k < GP_COUNT(graphs->quotient); k++)
        gp_graph_free(graphs->quotient[k]);
    gp_graph_free(graphs->deep);
    gp_graph_free(graphs->fractions);
    gp_graph_free(graphs->stage_2);
}
