/* Finds what an AIR's graphs compute, and which cells they read. */
#include "scheme/swirl/programs.h"

static unsigned operand_count(gp_air_node node) {
    if (node.operation == GP_AIR_NEGATE) return 1;
    return node.operation >= GP_AIR_ADD ? 2 : 0;
}

bool gp_cell_of_node(gp_cell *cell, gp_air_node node) {
    const gp_air_operation operation = node.operation;
    if (operation == GP_AIR_CELL || operation == GP_AIR_NEXT)
        *cell = (gp_cell){node.a, node.b, operation == GP_AIR_NEXT};
    else
        *cell = (gp_cell){GP_POINTS, 0, operation != GP_AIR_FIRST};
    return operation >= GP_AIR_CELL && operation <= GP_AIR_TRANSITION;
}

/* A linear node, as the sum of up to two others times constants. */
typedef struct {
    unsigned count;
    uint32_t nodes[2];
    gp_bb factors[2];
} spread;

static spread spread_of(const gp_air *air, uint32_t index) {
    const gp_air_node node = air->nodes[index];
    const gp_bb minus = gp_bb_neg(1);
    if (node.degree != 1 || !operand_count(node)) return (spread){0};
    if (node.operation == GP_AIR_NEGATE) return (spread){1, {node.a}, {minus}};
    if (node.operation != GP_AIR_MUL)
        return (spread){2, {node.a, node.b}, {1, node.operation == GP_AIR_ADD ? 1 : minus}};
    const gp_air_node a = air->nodes[node.a], b = air->nodes[node.b];
    if (a.operation == GP_AIR_CONSTANT) return (spread){1, {node.b}, {a.a}};
    return b.operation == GP_AIR_CONSTANT ? (spread){1, {node.a}, {b.a}} : (spread){0};
}

/* At first `terms` has an entry for each node, backwards. */
static void find_terms(gp_air_program *program) {
    const gp_air *air = program->air;
    gp_air_term *last = program->terms + air->node_count - 1;
    for (size_t i = 0; i < air->interaction_count; i++) {
        const gp_interaction *interaction = &air->interactions[i];
        program->longest_message = gp_max(program->longest_message, interaction->length);
        (last - interaction->count)->on_side[GP_COUNTS] = true;
        for (size_t k = 0; k < interaction->length; k++)
            (last - interaction->message[k])->on_side[GP_MESSAGES] = true;
    }
    for (uint32_t node = (uint32_t)air->node_count; node-- > 0;) {
        gp_air_term term = *(last - node);
        if (!term.on_side[GP_COUNTS] && !term.on_side[GP_MESSAGES]) continue;
        const spread s = spread_of(air, node);
        for (unsigned i = 0; i < s.count; i++)
            for (int side = 0; side < GP_SIDES; side++)
                (last - s.nodes[i])->on_side[side] |= term.on_side[side];
        term.node = node;
        term.spreads = s.count > 0;
        program->terms[program->term_count++] = term;
        program->term_of[node] = (uint32_t)program->term_count;
    }
}

void gp_mark_needed(bool *needed, const gp_air_program *program, gp_air_graph which) {
    const gp_air *air = program->air;
    for (size_t i = 0; i < air->interaction_count && which == GP_LEAF_GRAPH; i++) {
        needed[air->interactions[i].count] = true;
        for (size_t k = 0; k < air->interactions[i].length; k++)
            needed[air->interactions[i].message[k]] = true;
    }
    for (size_t i = 0; i < program->term_count && which != GP_LEAF_GRAPH; i++) {
        const gp_air_term term = program->terms[i];
        const bool curved = air->nodes[term.node].degree > 1;
        needed[term.node] |= !term.spreads && which != (curved ? GP_FLAT_GRAPH : GP_CURVED_GRAPH);
    }
    for (size_t i = 0; i < air->constraint_count && which == GP_CURVED_GRAPH; i++)
        needed[air->constraints[i]] |= air->nodes[air->constraints[i]].degree > 1;
    for (size_t node = air->node_count; node-- > 0;)
        for (unsigned i = 0; needed[node] && i < operand_count(air->nodes[node]); i++)
            needed[i ? air->nodes[node].b : air->nodes[node].a] = true;
}

#define WANTED UINT32_MAX

/* Lists the cells that the needed nodes read, and with `opened` those that a proof opens. */
static void list_cells(gp_air_program *program, const bool *needed, bool opened) {
    const gp_air *air = program->air;
    for (size_t node = 0; node < air->node_count; node++) {
        gp_cell cell;
        if (!needed[node] || !gp_cell_of_node(&cell, air->nodes[node])) continue;
        uint32_t *number = &program->cell_of[gp_cell_slot(program, cell)];
        if (!*number) *number = WANTED;
    }
    for (uint32_t input = 0; input < GP_OUTPUT; input++) {
        uint32_t *numbers = program->cell_of + program->first_slots[input];
        for (uint32_t i = 0; i < program->first_slots[input + 1] - program->first_slots[input];
             i++) {
            const bool is_opened = opened && input != GP_POINTS && i % 2 <= air->rotates;
            if (numbers[i] != WANTED && (numbers[i] || !is_opened)) continue;
            program->cells[program->cell_count++] = gp_cell_operand(input, i / 2, i % 2);
            numbers[i] = (uint32_t)program->cell_count;
        }
    }
}

static void survey(gp_air_program *program, bool *needed) {
    const gp_air *air = program->air;
    if (air->node_count) find_terms(program);
    gp_mark_needed(needed, program, GP_CURVED_GRAPH);
    for (size_t node = 0; node < air->node_count; node++)
        if (needed[node])
            program->degree = (unsigned)gp_max(program->degree, air->nodes[node].degree);
    list_cells(program, needed, false);
    program->curved_cells = program->cell_count;
    gp_mark_needed(needed, program, GP_FLAT_GRAPH);
    list_cells(program, needed, true);
}

gp_status gp_air_program_open(gp_air_program *program, const gp_air *air) {
    _Static_assert(GP_SWIRL_MAX_PARTS <= GP_MAX_INPUTS, "each part is an input");
    program->air = air;
    for (size_t i = 0; i < GP_OUTPUT; i++)
        program->first_slots[i + 1] =
            program->first_slots[i] + 2 * (i < air->part_count ? air->widths[i] : i == GP_POINTS);
    gp_arrays *arrays = &program->arrays;
    program->terms = GP_ARRAY(arrays, gp_air_term, air->node_count);
    program->term_of = GP_ARRAY(arrays, uint32_t, air->node_count);
    program->cells = GP_ARRAY(arrays, uint32_t, program->first_slots[GP_OUTPUT]);
    program->cell_of = GP_ARRAY(arrays, uint32_t, program->first_slots[GP_OUTPUT]);
    bool *needed = GP_ARRAY(arrays, bool, air->node_count);
    GP_TRY(gp_arrays_status(arrays));
    survey(program, needed);
    return GP_OK;
}

void gp_air_program_close(gp_air_program *program) {
    gp_arrays_free(&program->arrays);
    for (int which = 0; which < GP_AIR_GRAPHS; which++) {
        gp_graph_free(program->graphs[which][false]);
        gp_graph_free(program->graphs[which][true]);
    }
    *program = (gp_air_program){0};
}

static gp_bb4 *weights_of(gp_bb4 *parameters, const gp_air_program *program, uint32_t node) {
    return parameters + gp_first_weight(program->air) +
           GP_SIDES * (size_t)(program->term_of[node] - 1);
}

static void add_to(gp_bb4 *sum, gp_bb4 a) {
    *sum = gp_bb4_add(*sum, a);
}

void gp_weigh_terms(gp_bb4 *parameters, const gp_air_program *program, const gp_bb4 *weights,
                    const gp_bb4 *beta_powers) {
    const gp_air *air = program->air;
    for (size_t i = 0; i < air->interaction_count; i++) {
        const gp_interaction *interaction = &air->interactions[i];
        add_to(&weights_of(parameters, program, interaction->count)[GP_COUNTS],
               gp_bb4_scale(weights[i], parameters[GP_COUNT_SCALE].c[0]));
        for (size_t k = 0; k < interaction->length; k++)
            add_to(&weights_of(parameters, program, interaction->message[k])[GP_MESSAGES],
                   gp_bb4_mul(weights[i], beta_powers[k]));
        add_to(&parameters[GP_OFFSET], gp_bb4_mul(gp_bb4_scale(weights[i], interaction->bus + 1),
                                                  beta_powers[interaction->length]));
    }
    for (const gp_air_term *term = program->terms; term < program->terms + program->term_count;
         term++) {
        const spread s = spread_of(air, term->node);
        for (int side = 0; side < GP_SIDES; side++)
            for (unsigned i = 0; i < s.count && term->on_side[side]; i++)
                add_to(
                    &weights_of(parameters, program, s.nodes[i])[side],
                    gp_bb4_scale(weights_of(parameters, program, term->node)[side], s.factors[i]));
    }
}
