/* Weighted sums of terms that share linear work, such as a hash's rounds.
 *
 * A weight on a sum, or on a product with a constant, can move to its operands. No row affects the
 * weights, so the host then does the linear work, once, and a row only weighs what it ended in. */
#include <stdlib.h>

#include "math/graph/compile.h"

/* Linear steps that cost a row as much as one more weighted operand. */
#define STEPS_PER_WEIGHT(steps) ((steps)->babybear ? 2 : 4)

typedef struct {
    gp_node weight;
    bool weighed, kept; /* whether a weight may reach it; whether a row computes it anyway */
} note;

typedef struct {
    gp_steps *steps;
    note *notes;
    gp_node *order; /* operands first */
    size_t count;
} pass;

static void list_node(void *context, gp_node node) {
    pass *p = context;
    p->order[p->count++] = node;
}

static bool is_linear(const gp_steps *steps, const gp_vertex *vertex) {
    const gp_op step = vertex->step;
    if (gp_is_given(vertex) || step.kind == GP_OP_INVERT) return false;
    return step.kind != GP_OP_MUL || !steps->at[step.a].varies || !steps->at[step.b].varies;
}

/* Marks what is kept, and tells whether moving the weights pays. */
static bool survey(pass *p) {
    size_t saved = 0, weighed = 0;
    for (size_t i = p->count; i-- > 0;) {
        const gp_vertex *vertex = &p->steps->at[p->order[i]];
        note *n = &p->notes[p->order[i]];
        n->kept |= !is_linear(p->steps, vertex);
        saved += !n->kept;
        weighed += n->kept && n->weighed && vertex->varies;
        for (unsigned k = 0; k < gp_operand_count(vertex->step) && !gp_is_given(vertex); k++) {
            note *operand = &p->notes[gp_operand(vertex->step, k)];
            operand->kept |= n->kept;
            operand->weighed |= !n->kept;
        }
    }
    return saved > STEPS_PER_WEIGHT(p->steps) * weighed;
}

static void add_weight(pass *p, gp_node node, gp_op_kind sign, gp_node weight) {
    p->notes[node].weight = gp_steps_join(p->steps, sign, p->notes[node].weight, weight);
}

static void move_weight(pass *p, gp_node node) {
    const gp_op step = p->steps->at[node].step;
    const gp_node weight = p->notes[node].weight;
    if (step.kind != GP_OP_MUL) {
        add_weight(p, step.a, GP_OP_ADD, weight);
        add_weight(p, step.b, step.kind, weight);
        return;
    }
    const unsigned varying = p->steps->at[step.b].varies;
    add_weight(p, gp_operand(step, varying), GP_OP_ADD,
               gp_steps_join(p->steps, GP_OP_MUL, weight, gp_operand(step, !varying)));
}

static gp_node add_product(gp_steps *steps, gp_node sum, gp_node weight, gp_node node) {
    return gp_steps_join(steps, GP_OP_ADD, sum, gp_steps_join(steps, GP_OP_MUL, weight, node));
}

static gp_node moved_sum(pass *p) {
    for (size_t i = p->count; i-- > 0;)
        if (!p->notes[p->order[i]].kept) move_weight(p, p->order[i]);
    gp_node sums[2] = {GP_ZERO_NODE, GP_ZERO_NODE}; /* the constant part, and the rest */
    for (const gp_node *node = p->order; node < p->order + p->count; node++) {
        gp_node *sum = &sums[p->steps->at[*node].varies];
        if (p->notes[*node].kept) *sum = add_product(p->steps, *sum, p->notes[*node].weight, *node);
    }
    return gp_steps_join(p->steps, GP_OP_ADD, sums[0], sums[1]);
}

static gp_node weighted_sum(pass *p, const gp_node *weights, const gp_node *terms, size_t count) {
    p->steps->walk++;
    for (size_t i = 0; i < count; i++) {
        gp_steps_walk(p->steps, terms[i], list_node, p);
        p->notes[terms[i]].weighed = true;
        add_weight(p, terms[i], GP_OP_ADD, weights[i]);
    }
    if (survey(p)) return moved_sum(p);
    gp_node sum = GP_ZERO_NODE;
    for (size_t i = 0; i < count; i++)
        sum = add_product(p->steps, sum, weights[i], terms[i]);
    return sum;
}

gp_node gp_node_weighted_sum(gp_graph *graph, const gp_node *weights, const gp_node *terms,
                             size_t count) {
    gp_steps *steps = &graph->steps;
    graph->misused |= graph->compiled;
    for (size_t i = 0; i < count; i++)
        graph->misused |= weights[i] >= steps->count || terms[i] >= steps->count;
    pass p = {steps, calloc(steps->count, sizeof *p.notes), calloc(steps->count, sizeof *p.order)};
    steps->failed |= !p.notes || !p.order;
    const gp_node sum =
        graph->misused || steps->failed ? GP_ZERO_NODE : weighted_sum(&p, weights, terms, count);
    free(p.notes);
    free(p.order);
    return sum;
}
