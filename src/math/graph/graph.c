/* Building graphs, and evaluating them on the host. */
#include <stdlib.h>
#include <string.h>

#include "gpuprove/util.h"
#include "math/graph/compile.h"

gp_status gp_graph_new_of(gp_graph **out, gp_routine_kind kind, bool interpreted) {
    *out = malloc(sizeof **out);
    if (!*out) return GP_NO_MEMORY();
    **out = (gp_graph){kind, interpreted, .misused = interpreted && kind == GP_GL_MAP};
    return gp_steps_open(&(*out)->steps, kind != GP_GL_MAP);
}

gp_status gp_graph_new(gp_graph **out) {
    return gp_graph_new_of(out, GP_GL_MAP, false);
}

void gp_graph_free(gp_graph *graph) {
    if (!graph) return;
    for (size_t i = 0; i < graph->routine_count; i++)
        free(graph->routines[i].steps);
    gp_steps_close(&graph->steps);
    free(graph->outputs);
    free(graph->targets);
    free(graph->routines);
    free(graph->instructions);
    free(graph->ends);
    free(graph->fixed);
    free(graph->uniforms);
    free(graph->values);
    free(graph->words);
    free(graph);
}

gp_status gp_graph_status(const gp_graph *graph) {
    if (graph->misused) return GP_FAIL(GP_DEVICE, "internal error: a graph was built wrongly");
    if (graph->fault)
        return GP_FAIL(GP_DEVICE, "an expression that cannot be split %s", graph->fault);
    if (gp_steps_exhausted(&graph->steps))
        return GP_FAIL(GP_DEVICE, "the circuit's expressions share too much to be compiled");
    return graph->steps.failed ? GP_NO_MEMORY() : GP_OK;
}

static gp_node add_step(gp_graph *graph, gp_op step) {
    graph->misused |=
        graph->compiled || (gp_operand_count(step) && gp_max(step.a, step.b) >= graph->steps.count);
    graph->misused |=
        graph->steps.babybear && (step.kind == GP_OP_INVERT || step.kind >= GP_OP_KINDS);
    return graph->misused ? GP_ZERO_NODE : gp_steps_add(&graph->steps, step);
}

gp_node gp_node_constant(gp_graph *graph, uint64_t value) {
    graph->misused |= graph->compiled;
    return gp_steps_literal(&graph->steps,
                            graph->steps.babybear ? gp_bb_from_u64(value) : gp_gl_from_u64(value));
}

gp_node gp_node_parameter(gp_graph *graph, size_t index) {
    return add_step(graph, (gp_op){GP_OP_UNIFORM, (uint32_t)index});
}

gp_node gp_node_base_parameter(gp_graph *graph, size_t index) {
    return add_step(graph, (gp_op){GP_OP_UNIFORM, (uint32_t)index, true});
}

static gp_node load(gp_graph *graph, gp_cell cell) {
    graph->widths[cell.input] = gp_max(graph->widths[cell.input],
                                       (size_t)cell.column + (cell.extended ? GP_EXT_DEGREE : 1));
    return add_step(graph, (gp_op){cell.extended ? GP_OP_LOAD_EXTENDED : GP_OP_LOAD, cell.input,
                                   cell.column, cell.rotation});
}

gp_node gp_node_cell(gp_graph *graph, gp_cell cell) {
    graph->misused |= cell.input >= (graph->steps.babybear ? GP_OUTPUT : GP_MAX_INPUTS);
    graph->misused |= graph->interpreted && (cell.rotation > 1 || cell.column >= GP_SCRIPT_COLUMNS);
    return graph->misused ? GP_ZERO_NODE : load(graph, cell);
}

gp_node gp_node_point(gp_graph *graph) {
    return load(graph, (gp_cell){GP_POINTS});
}

gp_node gp_node_vanishing(gp_graph *graph) {
    return add_step(graph, (gp_op){GP_OP_VANISHING});
}

gp_node gp_node_add(gp_graph *graph, gp_node a, gp_node b) {
    return add_step(graph, (gp_op){GP_OP_ADD, a, b});
}

gp_node gp_node_sub(gp_graph *graph, gp_node a, gp_node b) {
    return add_step(graph, (gp_op){GP_OP_SUB, a, b});
}

gp_node gp_node_mul(gp_graph *graph, gp_node a, gp_node b) {
    return add_step(graph, (gp_op){GP_OP_MUL, a, b});
}

gp_node gp_node_inverse(gp_graph *graph, gp_node a) {
    return add_step(graph, (gp_op){GP_OP_INVERT, a});
}

void gp_graph_output_to(gp_graph *graph, gp_node node, gp_target target) {
    const size_t count = graph->output_count;
    graph->misused |= graph->compiled || node >= graph->steps.count ||
                      graph->steps.at[node].extended > target.extended ||
                      (gp_is_sum(graph->kind) && count == GP_MAX_SUMS);
    gp_node *outputs = reallocarray(graph->outputs, count + 1, sizeof *outputs);
    if (outputs) graph->outputs = outputs;
    gp_target *targets = reallocarray(graph->targets, count + 1, sizeof *targets);
    if (targets) graph->targets = targets;
    graph->steps.failed |= !outputs || !targets;
    if (!outputs || !targets) return;
    outputs[count] = node;
    targets[graph->output_count++] = target;
}

void gp_graph_output(gp_graph *graph, gp_node node) {
    const size_t columns = graph->steps.babybear ? 1 : GP_EXT_DEGREE;
    gp_graph_output_to(graph, node,
                       (gp_target){(uint32_t)(graph->output_count * columns), 0, true});
}

/* Of any step but a load. */
static gp_value value_of(const gp_steps *steps, gp_node node, const gp_value *values,
                         const void *parameters, gp_ext vanishing) {
    const gp_op step = steps->at[node].step;
    if (gp_operand_count(step)) return gp_op_apply(steps, step, values[step.a], values[step.b]);
    if (step.kind == GP_OP_LITERAL) return gp_value_of(gp_literal_of(step));
    gp_value out = {vanishing};
    if (step.kind == GP_OP_UNIFORM)
        memcpy(&out, (const char *)parameters + step.a * sizeof out, sizeof out);
    return out;
}

static gp_ext loaded(gp_op step, const gp_graph_place *place) {
    if (step.a == GP_POINTS) return place->point;
    return place->read(place->context,
                       (gp_cell){step.a, step.b, step.c, step.kind == GP_OP_LOAD_EXTENDED});
}

gp_status gp_graph_evaluate(gp_ext *outputs, const gp_graph *graph, const gp_graph_place *place) {
    GP_TRY(gp_graph_status(graph));
    size_t count = 1;
    for (size_t i = 0; i < graph->output_count; i++)
        count = gp_max(count, graph->outputs[i] + 1);
    gp_value *values = calloc(count, sizeof *values);
    if (!values) return GP_NO_MEMORY();
    for (gp_node node = 0; node < count; node++) {
        const gp_op step = graph->steps.at[node].step;
        const bool is_load = step.kind == GP_OP_LOAD || step.kind == GP_OP_LOAD_EXTENDED;
        values[node] =
            is_load ? (gp_value){loaded(step, place)}
                    : value_of(&graph->steps, node, values, place->parameters, place->vanishing);
    }
    for (size_t i = 0; i < graph->output_count; i++)
        outputs[i] = values[graph->outputs[i]].gl;
    free(values);
    return GP_OK;
}

gp_status gp_graph_seal(gp_graph *graph) {
    const gp_steps *steps = &graph->steps;
    graph->fixed = calloc(steps->count, sizeof *graph->fixed);
    graph->values = calloc(steps->count, sizeof *graph->values);
    graph->words = calloc(graph->uniform_count + 1, sizeof *graph->words);
    if (!graph->fixed || !graph->values || !graph->words) return GP_NO_MEMORY();
    for (gp_node node = 0; node < steps->count; node++)
        if (!steps->at[node].varies) graph->fixed[graph->fixed_count++] = node;
    return GP_OK;
}

void gp_graph_bind(gp_graph *graph, const void *parameters, gp_gl vanishing) {
    const gp_steps *steps = &graph->steps;
    for (const gp_node *node = graph->fixed; node < graph->fixed + graph->fixed_count; node++)
        graph->values[*node] =
            value_of(steps, *node, graph->values, parameters, gp_ext_of(vanishing, 0));
    for (size_t i = 0; i < graph->uniform_count && !graph->interpreted; i++) {
        const gp_uniform uniform = graph->uniforms[i];
        const uint64_t part = gp_value_part(steps, graph->values[uniform.node], uniform.part);
        const uint64_t factor = uniform.scaled ? gp_steps_non_residue(steps) : 1;
        graph->words[i] = steps->babybear ? gp_bb_from_u64(part * factor) : gp_gl_mul(part, factor);
    }
}
