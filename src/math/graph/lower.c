/* From nodes in the extension to a routine in the base field. A sum of products comes out as one
 * chain for each part, so that a back end can reduce it once. */
#include <stdlib.h>
#include <string.h>

#include "gpuprove/util.h"
#include "math/graph/compile.h"

/* Until the routine is finished, a uniform step holds the members of a gp_uniform. */
typedef struct {
    gp_steps *nodes, steps;
    unsigned degree;
    bool sums;
    const gp_node *roots;
    const gp_target *targets;
    size_t count;
} lowering;

static gp_node join(lowering *l, gp_op_kind kind, gp_node a, gp_node b) {
    return gp_steps_join(&l->steps, kind, a, b);
}

static gp_node times_non_residue(lowering *l, gp_node part) {
    const gp_op step = l->steps.at[part].step;
    if (step.kind == GP_OP_UNIFORM)
        return gp_steps_add(&l->steps, (gp_op){GP_OP_UNIFORM, step.a, step.b, true});
    return join(l, GP_OP_MUL, part, gp_steps_literal(&l->steps, gp_steps_non_residue(l->nodes)));
}

/* The non-residue goes to the shallower factor, which is the likelier to be uniform or shared. */
static void add_product(lowering *l, gp_node *sum, gp_op product) {
    const gp_vertex *a = &l->nodes->at[product.a], *b = &l->nodes->at[product.b];
    if (l->steps.babybear && !(a->extended && b->extended)) {
        const gp_node scale = (a->extended ? b : a)->parts[0];
        const gp_vertex *scaled = a->extended ? a : b;
        for (unsigned k = 0; k < (scaled->extended ? l->degree : 1); k++)
            sum[k] = join(l, GP_OP_ADD, sum[k], join(l, GP_OP_MUL, scale, scaled->parts[k]));
        return;
    }
    const bool swapped = a->depth + a->varies < b->depth + b->varies;
    const gp_node *x = swapped ? b->parts : a->parts, *y = swapped ? a->parts : b->parts;
    for (unsigned k = 0; k < l->degree; k++)
        for (unsigned i = 0; i < l->degree; i++) {
            const gp_node factor = i <= k ? y[k - i] : times_non_residue(l, y[l->degree + k - i]);
            sum[k] = join(l, GP_OP_ADD, sum[k], join(l, GP_OP_MUL, x[i], factor));
        }
}

static bool is_own_product(const gp_vertex *vertex) {
    return vertex->step.kind == GP_OP_MUL && vertex->uses <= 1 && !gp_is_given(vertex);
}

static void lower_sum(lowering *l, gp_vertex *sum) {
    const gp_vertex *a = &l->nodes->at[sum->step.a], *b = &l->nodes->at[sum->step.b];
    if (sum->step.kind == GP_OP_ADD && (is_own_product(a) || is_own_product(b))) {
        memcpy(sum->parts, is_own_product(a) ? b->parts : a->parts, sizeof sum->parts);
        add_product(l, sum->parts, is_own_product(a) ? a->step : b->step);
        return;
    }
    for (unsigned k = 0; k < l->degree; k++)
        sum->parts[k] = join(l, sum->step.kind, a->parts[k], b->parts[k]);
}

/* The conjugate over the norm, in Goldilocks's extension. */
static void lower_inverse(lowering *l, gp_vertex *inverse) {
    _Static_assert(GP_EXT_DEGREE == 2, "a tower needs one such step for each floor");
    const gp_node *a = l->nodes->at[inverse->step.a].parts;
    if (a[1] == GP_ZERO_NODE) {
        inverse->parts[0] = join(l, GP_OP_INVERT, a[0], 0);
        return;
    }
    const gp_node negated = join(l, GP_OP_SUB, GP_ZERO_NODE, a[1]);
    const gp_node square = join(l, GP_OP_MUL, a[0], a[0]);
    const gp_node norm =
        join(l, GP_OP_ADD, square, join(l, GP_OP_MUL, negated, times_non_residue(l, a[1])));
    const gp_node scale = join(l, GP_OP_INVERT, norm, 0);
    inverse->parts[0] = join(l, GP_OP_MUL, a[0], scale);
    inverse->parts[1] = join(l, GP_OP_MUL, negated, scale);
}

static gp_node given_part(lowering *l, gp_node node, uint32_t k) {
    const gp_vertex *vertex = &l->nodes->at[node];
    const gp_op step = vertex->step;
    if (step.kind == GP_OP_LITERAL) return gp_steps_literal(&l->steps, gp_literal_of(step));
    if (!vertex->varies) return gp_steps_add(&l->steps, (gp_op){GP_OP_UNIFORM, node, k});
    return gp_steps_add(&l->steps, vertex->stored
                                       ? (gp_op){GP_OP_LOAD, GP_OUTPUT, vertex->stored - 1 + k}
                                       : (gp_op){GP_OP_LOAD, step.a, step.b + k, step.c});
}

/* Goldilocks has columns where BabyBear has planes. */
static void store(lowering *l, const gp_node *parts, gp_target target) {
    for (uint32_t k = 0; k < (target.extended ? l->degree : 1); k++)
        gp_steps_add(&l->steps,
                     l->steps.babybear
                         ? (gp_op){GP_OP_STORE, parts[k], target.column, target.plane + k}
                         : (gp_op){GP_OP_STORE, parts[k], target.column + k});
}

static void lower_node(void *context, gp_node node) {
    lowering *l = context;
    gp_vertex *vertex = &l->nodes->at[node];
    memset(vertex->parts, GP_ZERO_NODE, sizeof vertex->parts);
    if (gp_is_given(vertex))
        for (uint32_t k = 0; k < (vertex->extended ? l->degree : 1); k++)
            vertex->parts[k] = given_part(l, node, k);
    else if (vertex->step.kind == GP_OP_MUL)
        add_product(l, vertex->parts, vertex->step);
    else if (vertex->step.kind == GP_OP_INVERT)
        lower_inverse(l, vertex);
    else
        lower_sum(l, vertex);
    for (size_t i = 0; i < l->count; i++)
        if (l->roots[i] == node && (node != GP_ZERO_NODE || !l->sums))
            store(l, vertex->parts, l->targets[i]);
}

static uint32_t *operand(gp_op *step, unsigned i) {
    return i ? &step->b : &step->a;
}

/* Counts the uses by steps that lead to a store, and returns how many of those there are. */
static size_t count_uses(gp_steps *steps) {
    size_t live = 0;
    for (gp_vertex *vertex = steps->at + steps->count; vertex-- > steps->at;) {
        vertex->uses += vertex->step.kind == GP_OP_STORE;
        live += vertex->uses > 0;
        for (unsigned i = 0; vertex->uses && i < gp_operand_count(vertex->step); i++)
            steps->at[*operand(&vertex->step, i)].uses++;
    }
    return live;
}

/* Copies the steps that are used. `owner` becomes a step's number in the routine, and a place is
 * free again after its value's last use. */
static void finish(gp_graph *graph, gp_routine *routine, gp_steps *steps, uint32_t *free_places) {
    size_t free_count = 0;
    for (gp_vertex *vertex = steps->at; vertex < steps->at + steps->count; vertex++) {
        if (!vertex->uses) continue;
        gp_op step = vertex->step;
        if (step.kind == GP_OP_UNIFORM) {
            graph->uniforms[graph->uniform_count++] = (gp_uniform){step.a, step.b, step.c};
            step = (gp_op){GP_OP_UNIFORM, (uint32_t)routine->uniforms++};
        }
        if (step.kind != GP_OP_STORE)
            step.place = free_count ? free_places[--free_count] : (uint32_t)routine->places++;
        for (unsigned i = 0; i < gp_operand_count(step); i++) {
            gp_vertex *used = &steps->at[*operand(&step, i)];
            *operand(&step, i) = used->owner;
            if (!--used->uses) free_places[free_count++] = routine->steps[used->owner].place;
        }
        vertex->owner = (uint32_t)routine->count;
        routine->steps[routine->count++] = step;
    }
}

static gp_status append_routine(gp_graph *graph, gp_steps *steps) {
    const size_t count = count_uses(steps);
    if (!count && !steps->failed) return GP_OK;
    gp_routine *routines =
        reallocarray(graph->routines, graph->routine_count + 1, sizeof *routines);
    if (routines) graph->routines = routines;
    gp_uniform *uniforms =
        reallocarray(graph->uniforms, graph->uniform_count + count + 1, sizeof *uniforms);
    if (uniforms) graph->uniforms = uniforms;
    if (!routines || !uniforms || steps->failed) return GP_NO_MEMORY();

    gp_routine *routine = &routines[graph->routine_count++];
    *routine = (gp_routine){calloc(count, sizeof(gp_op)), .kind = graph->kind};
    if (!routine->steps) return GP_NO_MEMORY();
    finish(graph, routine, steps, steps->table); /* which has room, and no further use */
    _Static_assert(GP_MAX_UNIFORMS == 4000, "as the message says");
    if (routine->uniforms > GP_MAX_UNIFORMS) graph->fault = "needs over 4000 challenges";
    return gp_graph_status(graph);
}

gp_status gp_graph_lower(gp_graph *graph, const gp_node *nodes, size_t count, size_t first) {
    lowering l = {&graph->steps,          .degree = gp_steps_degree(&graph->steps),
                  gp_is_sum(graph->kind), nodes,
                  graph->targets + first, count};
    gp_status status = gp_steps_open(&l.steps, graph->steps.babybear);
    if (status == GP_OK) status = gp_schedule(l.nodes, nodes, count, lower_node, &l);
    if (status == GP_OK) status = append_routine(graph, &l.steps);
    gp_steps_close(&l.steps);
    return status;
}
