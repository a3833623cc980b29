/* Keeps the AIRs' programs, and makes each graph when a proof first needs it. */
#include "scheme/swirl/programs.h"

#include <stdlib.h>

static bool is_used(const gp_air_program *program, gp_air_graph which, bool lines) {
    const bool runs = lines ? which >= GP_CURVED_GRAPH : which != GP_FLAT_GRAPH;
    return runs && (which == GP_CURVED_GRAPH ? program->degree : program->air->interaction_count);
}

/* Appends those of the trace's graphs to the list that the device has not prepared. */
static gp_status make_graphs(gp_graph **list, size_t *count, gp_air_program *program,
                             const gp_swirl_trace *trace, bool runs) {
    if (!program->air) GP_TRY(gp_air_program_open(program, trace->air));
    const bool tall = gp_is_tall(trace);
    for (gp_air_graph which = 0; which < GP_AIR_GRAPHS; which++)
        for (int interpreted = 0; interpreted < 2; interpreted++) {
            const bool used = (interpreted != tall && is_used(program, which, false)) ||
                              (interpreted && is_used(program, which, true));
            gp_graph **graph = &program->graphs[which][interpreted];
            if (!used || program->prepared[which][interpreted]) continue;
            if (!*graph) GP_TRY(gp_air_graph_new(graph, program, which, interpreted));
            program->prepared[which][interpreted] = runs;
            list[(*count)++] = *graph;
        }
    return GP_OK;
}

gp_status gp_swirl_prepare(gp_air_program *programs, gp_device *device,
                           const gp_swirl_shape *shape) {
    gp_graph **graphs = calloc(shape->trace_count * 2 * GP_AIR_GRAPHS + 1, sizeof(gp_graph *));
    gp_status status = graphs ? GP_OK : GP_NO_MEMORY();
    const bool runs = device && !gp_device_is_planning(device);
    size_t count = 0;
    for (size_t t = 0; t < shape->trace_count && status == GP_OK; t++) {
        gp_air_program *program = &programs[shape->traces[t].id];
        status = make_graphs(graphs, &count, program, &shape->traces[t], runs);
        if (status != GP_OK) gp_air_program_close(program);
    }
    if (status == GP_OK) gp_compile_graphs(graphs, count);
    if (status == GP_OK && device) gp_prepare_graphs(device, graphs, count);
    free(graphs);
    return status;
}

gp_air_program *gp_program_of(const gp_swirl_prover *prover, const gp_swirl_trace *trace) {
    return &prover->programs[trace->id];
}

gp_graph *gp_graph_of(const gp_swirl_prover *prover, const gp_swirl_trace *trace,
                      gp_air_graph which, bool lines) {
    const gp_air_program *program = gp_program_of(prover, trace);
    return is_used(program, which, lines) ? program->graphs[which][lines || !gp_is_tall(trace)]
                                          : NULL;
}

void gp_trace_inputs(gp_matrix inputs[GP_OUTPUT], const gp_swirl_prover *prover,
                     const gp_swirl_trace *trace, gp_matrix indicator) {
    for (size_t i = 0; i < trace->air->part_count; i++)
        inputs[i] = gp_swirl_columns(prover, trace->parts[i]);
    inputs[GP_POINTS] = indicator;
}

gp_pass gp_trace_pass(const gp_swirl_prover *prover, const gp_swirl_trace *trace,
                      const gp_binding *binding, gp_matrix indicator) {
    gp_pass pass = {binding, .rows = (size_t)1 << trace->log_lifted, .layers = 1};
    pass.log_spread = trace->log_lifted - trace->log_height;
    gp_trace_inputs(pass.inputs, prover, trace, indicator);
    return pass;
}

gp_matrix gp_first_row_indicator(const gp_swirl_prover *prover) {
    const gp_matrix out =
        gp_bb_matrix_new(prover->device, (size_t)1 << prover->shape->traces->log_lifted, 1);
    gp_matrix_write(out, &(gp_bb){1}, 1);
    return out;
}

void gp_trace_parameters(gp_bb4 *parameters, const gp_swirl_prover *prover,
                         const gp_swirl_trace *trace) {
    parameters[GP_COUNT_SCALE] =
        gp_bb4_of(gp_bb_pow(GP_BB_HALF, trace->log_lifted - trace->log_height));
    for (size_t i = 0; i < trace->air->public_count; i++)
        parameters[GP_FIRST_PUBLIC + i] =
            gp_bb4_of(prover->proof->publics[trace->first_public + i]);
}
