/* LogUp: the interactions' fractions, for all rows of their traces, sum to zero. */
#include "proto/gkr.h"
#include "scheme/swirl/programs.h"

/* NULL if memory runs out. */
static const gp_bb4 *leaf_parameters(gp_swirl_prover *p, const gp_swirl_trace *trace) {
    const size_t first = gp_first_power(trace->air);
    const size_t powers = gp_program_of(p, trace)->longest_message + 1;
    gp_bb4 *parameters = GP_ARRAY(&p->arrays, gp_bb4, first + powers);
    if (!parameters) return NULL;
    parameters[GP_OFFSET] = p->alpha;
    gp_trace_parameters(parameters, p, trace);
    gp_list_powers(parameters + first, powers, p->beta);
    return parameters;
}

/* Writes the first shape.leaves rows of five columns: the numerator, and the denominator. */
static gp_status fill_leaves(gp_swirl_prover *p, gp_matrix out) {
    gp_binding *bindings = GP_ARRAY(&p->arrays, gp_binding, p->shape->trace_count);
    gp_pass *passes = GP_ARRAY(&p->arrays, gp_pass, p->shape->trace_count);
    GP_TRY(gp_arrays_status(&p->arrays));
    const gp_scope scope = gp_scope_open(p->device);
    const gp_matrix indicator = gp_first_row_indicator(p);
    size_t count = 0;
    GP_FOR_TRACES (trace, p->shape) {
        if (!trace->air->interaction_count) continue;
        bindings[count] =
            (gp_binding){gp_graph_of(p, trace, GP_LEAF_GRAPH, false), leaf_parameters(p, trace)};
        passes[count] = gp_trace_pass(p, trace, &bindings[count], indicator);
        passes[count].out = out;
        passes[count++].first = trace->first_leaf;
    }
    GP_TRY(gp_arrays_status(&p->arrays));
    gp_bind_graphs(p->device, bindings, count);
    gp_run_passes(p->device, passes, count);
    gp_scope_close(p->device, scope);
    return GP_OK;
}

/* Sets the first shape.layers entries of xi. */
static gp_status prove_sum(gp_swirl_prover *p) {
    const gp_level leaves =
        gp_level_of_leaves(p->device, p->shape->leaves, p->shape->layers, p->alpha);
    GP_TRY(fill_leaves(p, leaves.cells));
    gp_swirl_gkr_proof *out = &p->proof->gkr;
    gp_gkr_proof proof = {.claims = out->claims, .messages = out->rounds, .point = p->xi};
    gp_gkr_prove(&proof, &p->transcript, leaves, p->strategy.cuts);
    out->denominator = proof.root.q;
    return GP_OK;
}

gp_status gp_swirl_prove_logup(gp_swirl_prover *prover) {
    gp_duplex *transcript = &prover->transcript;
    prover->proof->gkr.nonce =
        gp_duplex_grind(transcript, prover->device, prover->parameters->logup_bits);
    prover->alpha = gp_duplex_challenge(transcript);
    prover->beta = gp_duplex_challenge(transcript);
    if (prover->shape->layers) GP_TRY(prove_sum(prover));
    for (unsigned i = prover->shape->layers; i < prover->shape->variables; i++)
        prover->xi[i] = gp_duplex_challenge(transcript);
    return GP_OK;
}
