/* Keeps the AIRs' programs, and makes each graph when a proof first needs it. */
#include "scheme/swirl/programs.h"

#include <stdlib.h>

/* A compiled routine takes a launch of its own, in whose time the interpreter would do its work on
 * this many rows. */
enum { LOG_INTERPRETED_ROWS = 12 };

struct gp_swirl_programs {
    const gp_swirl_key *key;
    gp_air_program *airs; /* zeroed until a proof has them */
};

gp_status gp_swirl_programs_new(gp_swirl_programs **programs, const gp_swirl_key *key) {
    *programs = malloc(sizeof **programs);
    if (!*programs) return GP_NO_MEMORY();
    **programs = (gp_swirl_programs){key, calloc(key->air_count + 1, sizeof(gp_air_program))};
    return (*programs)->airs ? GP_OK : GP_NO_MEMORY();
}

void gp_swirl_programs_free(gp_swirl_programs *programs) {
    for (size_t i = 0; programs && programs->airs && i < programs->key->air_count; i++)
        gp_air_program_close(&programs->airs[i]);
    if (programs) free(programs->airs);
    free(programs);
}

/* Where a graph is kept, or NULL if the trace has no use for it. */
static gp_graph **graph_place(gp_air_program *program, const gp_swirl_trace *trace,
                              gp_air_graph which, bool lines) {
    const bool computes =
        which == GP_CURVED_GRAPH ? program->degree : trace->air->interaction_count;
    const bool runs = lines ? which >= GP_CURVED_GRAPH : which != GP_FLAT_GRAPH;
    if (!computes || !runs) return NULL;
    return &program->graphs[which][lines || trace->log_height <= LOG_INTERPRETED_ROWS];
}

/* Appends the trace's graphs to the list. */
static gp_status make_graphs(gp_graph **list, size_t *count, gp_air_program *program,
                             const gp_swirl_trace *trace) {
    if (!program->air) GP_TRY(gp_air_program_open(program, trace->air));
    for (gp_air_graph which = 0; which < GP_AIR_GRAPHS; which++)
        for (int lines = 0; lines < 2; lines++) {
            gp_graph **graph = graph_place(program, trace, which, lines);
            if (!graph || (*count && list[*count - 1] == *graph)) continue;
            if (!*graph)
                GP_TRY(gp_air_graph_new(graph, program, which,
                                        graph == &program->graphs[which][true]));
            list[(*count)++] = *graph;
        }
    return GP_OK;
}

gp_status gp_swirl_prepare(gp_swirl_programs *programs, gp_device *device,
                           const gp_swirl_shape *shape) {
    gp_graph **graphs = calloc(shape->trace_count * 2 * GP_AIR_GRAPHS + 1, sizeof(gp_graph *));
    gp_status status = graphs ? GP_OK : GP_NO_MEMORY();
    size_t count = 0;
    for (size_t t = 0; t < shape->trace_count && status == GP_OK; t++) {
        gp_air_program *program = &programs->airs[shape->traces[t].id];
        status = make_graphs(graphs, &count, program, &shape->traces[t]);
        if (status != GP_OK) gp_air_program_close(program);
    }
    if (status == GP_OK) gp_prepare_graphs(device, graphs, count);
    free(graphs);
    return status;
}

gp_air_program *gp_program_of(const gp_swirl_prover *prover, const gp_swirl_trace *trace) {
    return &prover->programs->airs[trace->id];
}

gp_graph *gp_graph_of(const gp_swirl_prover *prover, const gp_swirl_trace *trace,
                      gp_air_graph which, bool lines) {
    gp_graph **graph = graph_place(gp_program_of(prover, trace), trace, which, lines);
    return graph ? *graph : NULL;
}

void gp_trace_inputs(gp_matrix inputs[GP_OUTPUT], const gp_swirl_prover *prover,
                     const gp_swirl_trace *trace, gp_matrix indicator) {
    for (size_t i = 0; i < trace->air->part_count; i++)
        inputs[i] = gp_swirl_columns(prover, trace->parts[i]);
    inputs[GP_POINTS] = indicator;
}

gp_matrix gp_first_row_indicator(const gp_swirl_prover *prover) {
    const gp_matrix out =
        gp_bb_matrix_new(prover->device, (size_t)1 << prover->shape->traces->log_lifted, 1);
    gp_matrix_write(out, &(gp_bb){1}, 1);
    return out;
}

void gp_trace_parameters(gp_bb4 *parameters, const gp_swirl_prover *prover,
                         const gp_swirl_trace *trace) {
    const gp_bb half = GP_BABYBEAR_P / 2 + 1;
    parameters[GP_COUNT_SCALE] = gp_bb4_of(gp_bb_pow(half, trace->log_lifted - trace->log_height));
    for (size_t i = 0; i < trace->air->public_count; i++)
        parameters[GP_FIRST_PUBLIC + i] =
            gp_bb4_of(prover->proof->publics[trace->first_public + i]);
}

void gp_list_powers(gp_bb4 *out, size_t count, gp_bb4 x) {
    for (size_t i = 0; i < count; i++)
        out[i] = i ? gp_bb4_mul(out[i - 1], x) : gp_bb4_of(1);
}
