/* Running graphs. */
#include <stdlib.h>

#include "device/matrix/internal.h"
#include "math/graph/compile.h"

bool gp_compile_for(gp_device *device, gp_graph *graph) {
    gp_device_note(device, gp_graph_compile(graph, gp_graph_budget(graph)));
    return device->status == GP_OK;
}

void gp_prepare_graphs(gp_device *device, gp_graph *const *graphs, size_t count) {
    size_t total = 0;
    gp_compile_graphs(graphs, count);
    for (size_t i = 0; i < count && gp_compile_for(device, graphs[i]); i++)
        total += graphs[i]->routine_count;
    if (!gp_device_is_live(device) || !total) return;
    gp_routine *all = gp_host_array(device, total, sizeof *all), *end = all;
    for (size_t i = 0; all && i < count; i++)
        for (size_t r = 0; r < graphs[i]->routine_count; r++)
            *end++ = graphs[i]->routines[r];
    for (size_t s = 0; s < device->shard_count; s++)
        GP_MATRIX_RUN(&device->shards[s], prepare, all, total);
    free(all);
}

size_t gp_routines_size(gp_shard *shard, const gp_graph *graph) {
    size_t bytes = 0;
    for (size_t r = 0; r < graph->routine_count; r++)
        bytes = gp_max(bytes, GP_MATRIX_ASK(shard, run_size, &graph->routines[r]));
    return bytes;
}

void gp_run_routines(const gp_graph *graph, gp_routine_data data, gp_block *scratch) {
    for (size_t r = 0; r < graph->routine_count; data.uniforms += graph->routines[r++].uniforms)
        GP_MATRIX_RUN(scratch->shard, run, &graph->routines[r], &data, gp_at(scratch, 0));
}

static void run_map(gp_graph *graph, const gp_matrix sources[GP_SOURCES]) {
    gp_shard *shard = gp_holder(sources[GP_OUTPUT]);
    gp_block *scratch = gp_block_new(shard, gp_routines_size(shard, graph), 1);
    gp_block *blocks[GP_SOURCES + 1] = {sources[GP_OUTPUT].block, [GP_SOURCES] = scratch};
    for (size_t i = 0; i < GP_OUTPUT; i++)
        blocks[1 + i] = graph->widths[i] ? sources[i].block : NULL;
    gp_bring(blocks, GP_COUNT(blocks), 1);

    gp_routine_data data = {.rows = sources[GP_OUTPUT].rows, graph->words};
    for (size_t i = 0; i < GP_SOURCES; i++)
        if (graph->widths[i] || i == GP_OUTPUT) data.sources[i] = gp_cells(sources[i]);
    GP_MATRIX_RUN(shard, prepare, graph->routines, graph->routine_count);
    gp_run_routines(graph, data, scratch);
    gp_block_free(scratch);
}

void gp_matrix_map_coset(gp_matrix out, gp_graph *graph, const gp_ext *parameters,
                         const gp_matrix *inputs, size_t count, gp_gl shift, size_t n) {
    gp_device *device = out.device;
    GP_REQUIRE(device, out.columns == graph->output_count * GP_EXT_DEGREE);
    gp_matrix sources[GP_SOURCES] = {[GP_OUTPUT] = out};
    for (size_t i = 0; i < GP_MAX_INPUTS; i++) {
        if (!graph->widths[i]) continue;
        if (i < count) sources[i] = inputs[i];
        GP_REQUIRE(device, sources[i].rows == out.rows && sources[i].columns >= graph->widths[i]);
    }
    if (!gp_compile_for(device, graph)) return;
    if (graph->widths[GP_POINTS]) {
        sources[GP_POINTS] = gp_matrix_on(gp_holder(out), out.rows, 1);
        gp_matrix_powers(sources[GP_POINTS], gp_ext_of(shift, 0),
                         gp_ext_of(gp_gl_root(gp_log2_up(out.rows)), 0));
    }
    if (gp_device_is_live(device))
        gp_graph_bind(graph, parameters, gp_gl_sub(gp_gl_pow(shift, n), 1));
    run_map(graph, sources);
    gp_matrix_free(&sources[GP_POINTS]);
}

void gp_matrix_map(gp_matrix out, gp_graph *graph, const gp_ext *parameters,
                   const gp_matrix *inputs, size_t count) {
    gp_matrix_map_coset(out, graph, parameters, inputs, count, 1, out.rows);
}

void gp_matrix_map_polynomials(gp_matrix out, gp_graph *graph, const gp_ext *parameters,
                               const gp_matrix *coefficients, size_t count) {
    gp_device *device = out.device;
    GP_REQUIRE(device, count <= GP_MAX_INPUTS);
    const unsigned log_n = gp_log2_up(out.rows), log_rows = gp_log_cut(device, log_n);
    const size_t cuts = out.rows >> log_rows;
    for (size_t cut = 0; cut < cuts && device->status == GP_OK; cut++) {
        const gp_scope scope = gp_scope_open(device);
        const gp_gl shift = gp_gl_pow(gp_gl_root(log_n), cut);
        gp_matrix inputs[GP_MAX_INPUTS];
        for (size_t i = 0; i < count; i++)
            inputs[i] = gp_matrix_extend(coefficients[i], log_rows, shift);
        const gp_matrix part = gp_matrix_new(device, out.rows / cuts, out.columns);
        gp_matrix_map_coset(part, graph, parameters, inputs, count, shift, out.rows);
        gp_matrix_spread(out, cut, cuts, part);
        gp_scope_close(device, scope);
    }
}

void gp_matrix_accumulate(gp_matrix out, gp_matrix in) {
    const size_t rows = in.rows * in.columns / GP_EXT_DEGREE;
    gp_graph *graph;
    gp_device_note(out.device, gp_graph_new(&graph));
    if (out.device->status == GP_OK) {
        const gp_node so_far = gp_steps_add(&graph->steps, (gp_op){GP_OP_LOAD_EXTENDED, GP_OUTPUT});
        gp_graph_output(
            graph, gp_node_add(graph, so_far, gp_node_cell(graph, (gp_cell){.extended = true})));
        in = gp_matrix_reshape(in, rows);
        gp_matrix_map(gp_matrix_reshape(out, rows), graph, NULL, &in, 1);
    }
    gp_graph_free(graph);
}

/* Input 0 is the values at half their height, so that each part's two halves are two columns.
 * Input 1 holds the inverses of the points. Parameter 0 is the challenge, and 1 is u. */
static void build_fold(gp_graph *g) {
    gp_node halves[2];
    for (uint32_t half = 0; half < 2; half++) {
        halves[half] = gp_node_constant(g, 0);
        for (uint32_t k = GP_EXT_DEGREE; k-- > 0;)
            halves[half] = gp_node_add(g, gp_node_mul(g, halves[half], gp_node_parameter(g, 1)),
                                       gp_node_cell(g, (gp_cell){0, 2 * k + half}));
    }
    const gp_node odd =
        gp_node_mul(g, gp_node_sub(g, halves[0], halves[1]), gp_node_cell(g, (gp_cell){1}));
    gp_graph_output(g, gp_node_add(g, gp_node_add(g, halves[0], halves[1]),
                                   gp_node_mul(g, odd, gp_node_parameter(g, 0))));
}

gp_matrix gp_matrix_fold(gp_matrix values, gp_gl shift, gp_ext challenge, unsigned steps) {
    gp_device *device = values.device;
    GP_REQUIRE(device, values.columns == GP_EXT_DEGREE && steps > 0 && values.rows >> steps);
    const gp_matrix out = gp_matrix_new(device, gp_max(values.rows >> steps, 1), GP_EXT_DEGREE);
    const gp_scope scope = gp_scope_open(device);
    gp_graph *graph;
    gp_device_note(device, gp_graph_new(&graph));
    if (device->status == GP_OK) build_fold(graph);
    gp_ext first = {{gp_gl_inv(shift)}}, ratio = {{gp_gl_inv(gp_gl_root(gp_log2_up(values.rows)))}};
    while (steps-- > 0 && device->status == GP_OK) {
        const size_t rows = values.rows / 2;
        const gp_matrix next = steps ? gp_matrix_new(device, rows, GP_EXT_DEGREE) : out;
        gp_matrix inputs[] = {gp_matrix_reshape(values, rows), gp_matrix_new(device, rows, 1)};
        gp_matrix_powers(inputs[1], first, ratio);
        gp_matrix_map(next, graph, (gp_ext[]){challenge, {{0, 1}}}, inputs, GP_COUNT(inputs));
        gp_matrix_free(&inputs[1]);
        values = next;
        challenge = gp_ext_mul(challenge, challenge);
        first = gp_ext_mul(first, first);
        ratio = gp_ext_mul(ratio, ratio);
    }
    gp_graph_free(graph);
    gp_scope_close(device, scope);
    return out;
}
