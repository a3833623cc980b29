/* Builds an AIR's graphs. */
#include "scheme/swirl/programs.h"

/* A hash's linear layers would tie all its rounds into one long piece. So a constraint on the
 * result of a layer passes its weight through that, and a factor that comes of many is written out
 * in the cells. Each of those takes a walk over the graph. */
enum { ONE_LAYER = 20, MANY_LAYERS = 200, MOST_FLATTENED = 512 };

typedef struct {
    uint32_t linear_steps; /* from cells and products, if nothing were shared */
    bool multiplied;       /* by another node that varies */
    uint32_t constraints;  /* that it is a factor of */
    gp_node sum;           /* of their other factors, weighted */
} note;

typedef struct {
    gp_graph *graph;
    const gp_air_program *program;
    const gp_air *air;
    bool listed;                /* whether cells are columns of one matrix */
    gp_node *nodes;             /* by the AIR's */
    note *notes;                /* likewise */
    gp_node *layered, *weights; /* room for each constraint */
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

static void count_factors(const builder *b) {
    for (size_t i = 0; i < b->air->constraint_count; i++) {
        const gp_air_node node = b->air->nodes[b->air->constraints[i]];
        if (node.operation != GP_AIR_MUL) continue;
        b->notes[node.a].constraints++;
        b->notes[node.b].constraints++;
    }
}

/* False unless the constraint has such a factor. */
static bool add_to_factor(const builder *b, gp_air_node node, size_t parameter) {
    if (node.operation != GP_AIR_MUL) return false;
    const bool first = b->notes[node.a].constraints >= b->notes[node.b].constraints;
    note *factor = &b->notes[first ? node.a : node.b];
    if (factor->constraints < SHARED) return false;
    factor->sum = add_weighted(b->graph, factor->sum, b->nodes[first ? node.b : node.a], parameter);
    return true;
}

static void output_constraints(const builder *b) {
    gp_graph *g = b->graph;
    const gp_air *air = b->air;
    gp_node total = gp_node_constant(g, 0);
    size_t count = 0;
    count_factors(b);
    for (size_t i = 0; i < air->constraint_count; i++) {
        const uint32_t node = air->constraints[i];
        const size_t parameter = gp_first_power(air) + i;
        if (air->nodes[node].degree <= 1 || add_to_factor(b, air->nodes[node], parameter)) continue;
        if (b->notes[node].linear_steps < ONE_LAYER) {
            total = add_weighted(g, total, b->nodes[node], parameter);
        } else {
            b->weights[count] = gp_node_parameter(g, parameter);
            b->layered[count++] = b->nodes[node];
        }
    }
    total = gp_node_add(g, total, gp_node_weighted_sum(g, b->weights, b->layered, count));
    for (size_t node = 0; node < air->node_count; node++)
        total = gp_node_add(g, total, gp_node_mul(g, b->notes[node].sum, b->nodes[node]));
    gp_graph_output(g, total);
}

static void survey(const builder *b, size_t index) {
    const gp_air_node *nodes = b->air->nodes, node = nodes[index];
    note *notes = b->notes;
    notes[index].sum = gp_node_constant(b->graph, 0);
    if (node.operation < GP_AIR_NEGATE) return;
    if (node.operation == GP_AIR_MUL && nodes[node.a].degree && nodes[node.b].degree) {
        notes[node.a].multiplied = notes[node.b].multiplied = true;
        return;
    }
    const bool two = node.operation != GP_AIR_NEGATE && node.a != node.b;
    notes[index].linear_steps = (uint32_t)gp_min(
        1 + notes[node.a].linear_steps + (two ? notes[node.b].linear_steps : 0), MANY_LAYERS);
}

static void translate_all(const builder *b, const bool *needed) {
    const gp_node one = gp_node_constant(b->graph, 1);
    for (size_t node = 0; node < b->air->node_count; node++)
        survey(b, node);
    for (size_t node = 0, flattened = 0; node < b->air->node_count; node++) {
        if (!needed[node]) continue;
        b->nodes[node] = translate(b, b->air->nodes[node]);
        if (b->notes[node].multiplied && b->notes[node].linear_steps == MANY_LAYERS &&
            flattened++ < MOST_FLATTENED)
            b->nodes[node] = gp_node_weighted_sum(b->graph, &one, &b->nodes[node], 1);
    }
}

static void build(const builder *b, gp_air_graph which, bool *needed) {
    gp_mark_needed(needed, b->program, which);
    translate_all(b, needed);
    if (which == GP_LEAF_GRAPH) output_leaves(b);
    if (which == GP_DOMAIN_GRAPH || which == GP_FLAT_GRAPH) output_flat(b);
    if (which == GP_DOMAIN_GRAPH || which == GP_CURVED_GRAPH) output_curved(b);
    if (which == GP_CURVED_GRAPH) output_constraints(b);
}

gp_status gp_air_graph_new(gp_graph **graph, const gp_air_program *program, gp_air_graph which,
                           bool interpreted) {
    static const gp_routine_kind KINDS[] = {GP_BB_MAP, GP_BB_SUM, GP_BB_SCALED_SUM,
                                            GP_BB_SCALED_SUM};
    GP_TRY(gp_graph_new_of(graph, KINDS[which], interpreted));
    const gp_air *air = program->air;
    gp_arrays arrays = {0};
    builder b = {*graph, program, air, which >= GP_CURVED_GRAPH};
    b.nodes = GP_ARRAY(&arrays, gp_node, air->node_count);
    b.notes = GP_ARRAY(&arrays, note, air->node_count);
    b.layered = GP_ARRAY(&arrays, gp_node, air->constraint_count);
    b.weights = GP_ARRAY(&arrays, gp_node, air->constraint_count);
    bool *needed = GP_ARRAY(&arrays, bool, air->node_count);
    const gp_status status = gp_arrays_status(&arrays);
    if (status == GP_OK) build(&b, which, needed);
    gp_arrays_free(&arrays);
    return status;
}
