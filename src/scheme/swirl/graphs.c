/* Builds an AIR's graphs. */
#include <stdlib.h>

#include "scheme/swirl/programs.h"

typedef struct {
    gp_graph *graph;
    const gp_air_program *program;
    const gp_air *air;
    bool listed;    /* whether cells are columns of one matrix */
    gp_node *nodes; /* by the AIR's */
} builder;

static gp_node translate(const builder *b, gp_air_node node) {
    gp_graph *g = b->graph;
    gp_cell cell;
    if (gp_cell_of_node(&cell, node)) {
        if (b->listed) cell = (gp_cell){0, b->program->cell_of[gp_cell_slot(b->program, cell)] - 1};
        const gp_node value = gp_node_cell(g, cell);
        return node.operation == GP_AIR_TRANSITION ? gp_node_sub(g, gp_node_constant(g, 1), value)
                                                   : value;
    }
    switch (node.operation) {
    case GP_AIR_CONSTANT:
        return gp_node_constant(g, node.a);
    case GP_AIR_PUBLIC:
        return gp_node_base_parameter(g, GP_FIRST_PUBLIC + (size_t)node.a);
    case GP_AIR_NEGATE:
        return gp_node_sub(g, gp_node_constant(g, 0), b->nodes[node.a]);
    case GP_AIR_ADD:
        return gp_node_add(g, b->nodes[node.a], b->nodes[node.b]);
    case GP_AIR_SUB:
        return gp_node_sub(g, b->nodes[node.a], b->nodes[node.b]);
    default:
        return gp_node_mul(g, b->nodes[node.a], b->nodes[node.b]);
    }
}

static gp_node add_weighted(gp_graph *g, gp_node sum, gp_node node, size_t parameter) {
    return gp_node_add(g, sum, gp_node_mul(g, node, gp_node_parameter(g, parameter)));
}

/* What no row affects comes first, so that the host adds it up. */
static gp_node denominator(const builder *b, const gp_interaction *interaction) {
    gp_graph *g = b->graph;
    const size_t powers = gp_first_power(b->air);
    gp_node sum =
        add_weighted(g, gp_node_parameter(g, GP_OFFSET), gp_node_constant(g, interaction->bus + 1),
                     powers + interaction->length);
    for (int varies = 0; varies < 2; varies++)
        for (size_t k = interaction->length; k-- > 0;) {
            const uint32_t node = interaction->message[k];
            if ((b->air->nodes[node].degree > 0) != varies) continue;
            sum = k ? add_weighted(g, sum, b->nodes[node], powers + k)
                    : gp_node_add(g, sum, b->nodes[node]);
        }
    return sum;
}

static void output_leaves(const builder *b) {
    gp_graph *g = b->graph;
    for (uint32_t i = 0; i < b->air->interaction_count; i++) {
        const gp_interaction *interaction = &b->air->interactions[i];
        const gp_node scale = gp_node_base_parameter(g, GP_COUNT_SCALE);
        gp_graph_output_to(g, gp_node_mul(g, b->nodes[interaction->count], scale), (gp_target){i});
        gp_graph_output_to(g, denominator(b, interaction), (gp_target){i, 1, true});
    }
}

/* The terms of a side whose degrees lie in a range. */
static gp_node add_terms(const builder *b, gp_node sum, int side, unsigned least, unsigned most) {
    for (size_t i = b->program->term_count; i-- > 0;) {
        const gp_air_term term = b->program->terms[i];
        const unsigned degree = b->air->nodes[term.node].degree;
        if (term.on_side[side] && !term.spreads && degree >= least && degree <= most)
            sum = add_weighted(b->graph, sum, b->nodes[term.node],
                               gp_first_weight(b->air) + GP_SIDES * i + (size_t)side);
    }
    return sum;
}

static void output_flat(const builder *b) {
    gp_graph *g = b->graph;
    for (int side = 0; side < GP_SIDES; side++) {
        const gp_node start =
            side == GP_MESSAGES ? gp_node_parameter(g, GP_OFFSET) : gp_node_constant(g, 0);
        gp_graph_output(g, add_terms(b, add_terms(b, start, side, 0, 0), side, 1, 1));
    }
}

static void output_curved(const builder *b) {
    for (int side = 0; side < GP_SIDES; side++)
        gp_graph_output(b->graph,
                        add_terms(b, gp_node_constant(b->graph, 0), side, 2, GP_SWIRL_MAX_DEGREE));
}

/* A factor that this many constraints have is applied once, to their weighted sum. */
enum { SHARED = 4 };

typedef struct {
    uint32_t constraints;
    gp_node sum;
} factor;

static gp_status output_constraints(const builder *b) {
    gp_graph *g = b->graph;
    const gp_air *air = b->air;
    const gp_node zero = gp_node_constant(g, 0);
    factor *factors = calloc(air->node_count + 1, sizeof *factors);
    if (!factors) return GP_NO_MEMORY();
    for (size_t node = 0; node < air->node_count; node++)
        factors[node].sum = zero;
    for (size_t i = 0; i < air->constraint_count; i++) {
        const gp_air_node node = air->nodes[air->constraints[i]];
        if (node.operation != GP_AIR_MUL) continue;
        factors[node.a].constraints++;
        factors[node.b].constraints++;
    }
    gp_node total = zero;
    for (size_t i = 0; i < air->constraint_count; i++) {
        const gp_air_node node = air->nodes[air->constraints[i]];
        if (node.degree <= 1) continue;
        const bool is_product = node.operation == GP_AIR_MUL;
        const bool first = is_product && factors[node.a].constraints >= factors[node.b].constraints;
        factor *f = is_product ? &factors[first ? node.a : node.b] : NULL;
        if (f && f->constraints >= SHARED)
            f->sum =
                add_weighted(g, f->sum, b->nodes[first ? node.b : node.a], gp_first_power(air) + i);
        else
            total = add_weighted(g, total, b->nodes[air->constraints[i]], gp_first_power(air) + i);
    }
    for (size_t node = 0; node < air->node_count; node++)
        if (factors[node].sum != zero)
            total = gp_node_add(g, total, gp_node_mul(g, factors[node].sum, b->nodes[node]));
    gp_graph_output(g, total);
    free(factors);
    return GP_OK;
}

static gp_status build(builder *b, gp_air_graph which, bool *needed) {
    gp_mark_needed(needed, b->program, which);
    for (size_t node = 0; node < b->air->node_count; node++)
        if (needed[node]) b->nodes[node] = translate(b, b->air->nodes[node]);
    if (which == GP_LEAF_GRAPH) output_leaves(b);
    if (which == GP_DOMAIN_GRAPH || which == GP_FLAT_GRAPH) output_flat(b);
    if (which == GP_DOMAIN_GRAPH || which == GP_CURVED_GRAPH) output_curved(b);
    return which == GP_CURVED_GRAPH ? output_constraints(b) : GP_OK;
}

gp_status gp_air_graph_new(gp_graph **graph, const gp_air_program *program, gp_air_graph which,
                           bool interpreted) {
    static const gp_routine_kind KINDS[] = {GP_BB_MAP, GP_BB_SUM, GP_BB_SCALED_SUM,
                                            GP_BB_SCALED_SUM};
    GP_TRY(gp_graph_new_of(graph, KINDS[which], interpreted));
    const size_t count = program->air->node_count + 1;
    builder b = {*graph, program, program->air, which >= GP_CURVED_GRAPH,
                 calloc(count, sizeof(gp_node))};
    bool *needed = calloc(count, sizeof *needed);
    const gp_status status = b.nodes && needed ? build(&b, which, needed) : GP_NO_MEMORY();
    free(b.nodes);
    free(needed);
    return status;
}
