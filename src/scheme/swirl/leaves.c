/* Each interaction's fractions, for all rows of its trace. */
#include "scheme/swirl/leaves.h"

#include <stdlib.h>

#include "scheme/swirl/programs.h"

static size_t parameter_count(const gp_swirl_prover *prover, const gp_swirl_trace *trace) {
    return gp_first_power(trace->air) + gp_program_of(prover, trace)->longest_message + 1;
}

static void fill(gp_swirl_prover *prover, gp_matrix out, gp_bb4 *parameters, gp_binding *bindings,
                 gp_pass *passes) {
    const gp_swirl_shape *shape = prover->shape;
    const gp_scope scope = gp_scope_open(prover->device);
    const gp_matrix indicator = gp_first_row_indicator(prover);
    size_t count = 0;
    for (const gp_swirl_trace *trace = shape->traces; trace < shape->traces + shape->trace_count;
         trace++) {
        if (!trace->air->interaction_count) continue;
        const size_t powers = gp_first_power(trace->air), length = parameter_count(prover, trace);
        parameters[GP_OFFSET] = prover->alpha;
        gp_trace_parameters(parameters, prover, trace);
        gp_list_powers(parameters + powers, length - powers, prover->beta);
        bindings[count] =
            (gp_binding){gp_graph_of(prover, trace, GP_LEAF_GRAPH, false), parameters};
        passes[count] = gp_trace_pass(prover, trace, &bindings[count], indicator);
        passes[count].out = out;
        passes[count++].first = trace->first_leaf;
        parameters += length;
    }
    gp_bind_graphs(prover->device, bindings, count);
    gp_run_passes(prover->device, passes, count);
    gp_scope_close(prover->device, scope);
}

gp_status gp_swirl_fill_leaves(gp_swirl_prover *prover, gp_matrix out) {
    const gp_swirl_shape *shape = prover->shape;
    size_t length = 1;
    for (size_t t = 0; t < shape->trace_count; t++)
        length += parameter_count(prover, &shape->traces[t]);
    gp_bb4 *parameters = calloc(length, sizeof *parameters);
    gp_binding *bindings = calloc(shape->trace_count + 1, sizeof *bindings);
    gp_pass *passes = calloc(shape->trace_count + 1, sizeof *passes);
    const bool room = parameters && bindings && passes;
    if (room) fill(prover, out, parameters, bindings, passes);
    free(parameters);
    free(bindings);
    free(passes);
    return room ? GP_OK : GP_NO_MEMORY();
}
