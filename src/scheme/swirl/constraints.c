/* The batched sumcheck for all traces' constraints and interactions. skip.c has its first round. */
#include "scheme/swirl/constraints.h"

#include <stdlib.h>
#include <string.h>

#include "proto/prism.h"
#include "proto/sumcheck.h"

/* Of a trace. */
enum { DOMAIN, COSETS, FLAT_LINES, CURVED_LINES, BINDINGS };

/* The host's arrays. */
typedef struct {
    gp_batched_sums batch;
    gp_binding *bindings;
    gp_bb4 *parameters, *lambda_powers, *beta_powers, *weights;
    uint32_t *cells;
    gp_bb4 *values; /* a round's sums, and at last all cells' */
    gp_matrix *halves, *wholes;
} stage;

static size_t parameter_count(const gp_air_program *program) {
    return gp_first_weight(program->air) + GP_SIDES * program->term_count;
}

/* eq(xi, the leaf's number) over the bits above the row's, for each interaction. above[k] is the
 * product from bit k on, so counting up changes few. */
static void weigh_interactions(gp_bb4 *out, const gp_swirl_prover *prover,
                               const gp_swirl_trace *trace) {
    const unsigned low = trace->log_lifted, high = prover->shape->layers;
    gp_bb4 above[GP_SWIRL_MAX_VARIABLES + 1];
    above[high] = gp_bb4_of(1);
    for (size_t i = 0; i < trace->air->interaction_count; i++) {
        const size_t leaf = trace->first_leaf + (i << low);
        for (unsigned k = i ? (unsigned)__builtin_ctzll(leaf) + 1 : high; k-- > low;) {
            const gp_bb4 set = gp_bb4_mul(above[k + 1], prover->xi[k]);
            above[k] = leaf >> k & 1 ? set : gp_bb4_sub(above[k + 1], set);
        }
        out[i] = above[low];
    }
}

static void open_trace(stage *s, gp_trace_sums *t, gp_binding *bindings, gp_bb4 *parameters) {
    const gp_swirl_prover *prover = s->batch.prover;
    const gp_air *air = t->trace->air;
    gp_trace_parameters(parameters, prover, t->trace);
    memcpy(parameters + gp_first_power(air), s->lambda_powers,
           air->constraint_count * sizeof(gp_bb4));
    weigh_interactions(s->weights, prover, t->trace);
    gp_weigh_terms(parameters, t->program, s->weights, s->beta_powers);
    memcpy(s->cells + t->first_cell, t->program->cells, t->program->cell_count * sizeof *s->cells);

    for (int i = 0; i < BINDINGS; i++) {
        static const gp_air_graph GRAPHS[] = {GP_DOMAIN_GRAPH, GP_CURVED_GRAPH, GP_FLAT_GRAPH,
                                              GP_CURVED_GRAPH};
        bindings[i] =
            (gp_binding){gp_graph_of(prover, t->trace, GRAPHS[i], i >= FLAT_LINES), parameters};
    }
    t->domain = &bindings[DOMAIN];
    t->cosets = &bindings[COSETS];
    if (bindings[COSETS].graph == bindings[CURVED_LINES].graph) {
        t->cosets = &bindings[CURVED_LINES];
        bindings[COSETS].graph = NULL;
    }
    t->summands[GP_FLAT] =
        (gp_summand){&bindings[FLAT_LINES], air->interaction_count > 0, GP_SIDES};
    t->summands[GP_CURVED] =
        (gp_summand){&bindings[CURVED_LINES], t->program->degree, GP_CURVED_OUTPUTS};

    gp_bb4 factor = gp_bb4_of(1);
    for (unsigned k = t->rounds; k < prover->shape->rounds; k++)
        factor = gp_bb4_mul(factor, s->batch.inverses[k]);
    for (int k = 0; k < GP_CURVED_OUTPUTS; k++)
        t->factors[k] = factor;
}

static void open_traces(stage *s) {
    gp_batched_sums *batch = &s->batch;
    gp_device *device = batch->prover->device;
    const gp_matrix cells = gp_bb_matrix_new(device, 1, batch->cell_count);
    gp_bb4 *parameters = s->parameters;
    for (gp_trace_sums *t = batch->traces; t < batch->end;
         parameters += parameter_count(t++->program)) {
        open_trace(s, t, s->bindings + (t - batch->traces) * BINDINGS, parameters);
        t->cells = gp_matrix_view(cells, t->first_cell, t->program->cell_count, 1);
    }
    gp_matrix_write(cells, s->cells, batch->cell_count);
    gp_bind_graphs(device, s->bindings, batch->prover->shape->trace_count * BINDINGS);
}

static size_t folded_size(const gp_trace_sums *t, unsigned round) {
    return round < t->rounds ? GP_BB4_DEGREE * t->program->cell_count << (t->rounds - round) : 0;
}

/* A trace's columns after some rounds, which take turns between two rooms until one row is left. */
static gp_matrix folded_after(const gp_batched_sums *batch, const gp_trace_sums *t, unsigned round,
                              size_t *used) {
    const size_t columns = GP_BB4_DEGREE * t->program->cell_count, first = *used;
    *used += folded_size(t, round);
    if (round == t->rounds)
        return gp_matrix_view(batch->last_rows, GP_BB4_DEGREE * t->first_cell, 1, columns);
    return gp_matrix_view(batch->rooms[round % 2], first, (size_t)1 << (t->rounds - round),
                          columns);
}

static void place_folded(gp_batched_sums *batch) {
    gp_device *device = batch->prover->device;
    batch->last_rows = gp_bb_matrix_new(device, 1, GP_BB4_DEGREE * batch->cell_count);
    for (unsigned round = 0; round < 2; round++) {
        size_t size = 0;
        for (const gp_trace_sums *t = batch->traces; t < batch->end; t++)
            size += folded_size(t, round);
        batch->rooms[round] = gp_bb_matrix_new(device, 1, size);
    }
    size_t used = 0;
    for (gp_trace_sums *t = batch->traces; t < batch->end; t++)
        t->folded = folded_after(batch, t, 0, &used);
}

/* Those traces come first that still have a variable in this round. */
#define FOR_ACTIVE(t, batch, round)                                                                \
    for (gp_trace_sums *t = (batch)->traces; t < (batch)->end && t->rounds > (round); t++)
#define FOR_SUMMANDS(summand, t)                                                                   \
    for (gp_summand *summand = (t)->summands; summand < (t)->summands + GP_SUMMANDS; summand++)

/* Returns how many sums it has taken. */
static size_t sum_lines(gp_batched_sums *batch, gp_sums sums, unsigned round) {
    size_t count = 0, taken = 0;
    FOR_ACTIVE (t, batch, round)
        FOR_SUMMANDS (summand, t) {
            if (!summand->degree) continue;
            batch->passes[count++] = (gp_pass){
                summand->binding,     {t->folded},          t->folded.rows / 2,
                summand->degree,      .lines = true,        .sums = gp_sums_from(sums, taken),
                .weights = batch->eq, .log_step = round + 1};
            taken += summand->outputs * summand->degree;
        }
    gp_run_passes(batch->prover->device, batch->passes, count);
    return taken;
}

/* From its outputs' sums at 1 to its degree, and its claim. */
static void find_differences(gp_summand *summand, const gp_bb4 *sums, const gp_bb4 *factors,
                             gp_bb4 scale, gp_bb4 xi, gp_bb4 inverse) {
    gp_bb4 *at = summand->differences;
    const unsigned degree = summand->degree;
    for (unsigned x = 1; x <= degree; x++) {
        gp_bb4 sum = {0};
        for (size_t k = 0; k < summand->outputs; k++)
            sum = gp_bb4_mul_add(sums[k * degree + x - 1], factors[k], sum);
        at[x] = gp_bb4_mul(sum, scale);
    }
    at[0] = gp_bb4_mul(gp_bb4_sub(summand->claim, gp_bb4_mul(xi, at[1])), inverse);
    for (unsigned order = 1; order <= degree; order++)
        for (unsigned x = degree; x >= order; x--)
            at[x] = gp_bb4_sub(at[x], at[x - 1]);
}

/* The active traces' polynomial at 1 to `degree`, without eq. */
static void add_summands(gp_bb4 *out, stage *s, unsigned round, gp_bb4 scale) {
    gp_batched_sums *batch = &s->batch;
    const gp_swirl_parameters *parameters = batch->prover->parameters;
    const gp_bb4 *sums = s->values, xi = batch->prover->xi[parameters->log_skip + round];
    gp_bb4 differences[GP_SWIRL_MAX_DEGREE + 1] = {0};
    FOR_ACTIVE (t, batch, round)
        FOR_SUMMANDS (summand, t) {
            if (!summand->degree) continue;
            find_differences(summand, sums, t->factors, scale, xi, batch->inverses[round]);
            sums += summand->outputs * summand->degree;
            for (unsigned k = 0; k <= summand->degree; k++)
                differences[k] = gp_bb4_add(differences[k], summand->differences[k]);
        }
    for (unsigned x = 0; x < parameters->degree; x++) {
        for (unsigned k = 0; k < parameters->degree; k++)
            differences[k] = gp_bb4_add(differences[k], differences[k + 1]);
        out[x] = differences[0];
    }
}

static void halve(stage *s, unsigned round, gp_bb4 r) {
    size_t count = 0, used = 0;
    FOR_ACTIVE (t, &s->batch, round) {
        s->wholes[count] = t->folded;
        s->halves[count++] = t->folded = folded_after(&s->batch, t, round + 1, &used);
    }
    gp_matrix_halve(s->halves, s->wholes, count, r);
}

/* By Newton's formula. */
static void advance_claims(gp_batched_sums *batch, unsigned round, gp_bb4 r) {
    gp_bb4 binomials[GP_SWIRL_MAX_DEGREE + 1] = {gp_bb4_of(1)};
    for (unsigned k = 0; k < batch->prover->parameters->degree; k++)
        binomials[k + 1] =
            gp_bb4_scale(gp_bb4_mul(binomials[k], gp_bb4_sub(r, gp_bb4_of(k))), gp_bb_inv(k + 1));
    FOR_ACTIVE (t, batch, round)
        FOR_SUMMANDS (summand, t) {
            summand->claim = summand->differences[0];
            for (unsigned k = 1; k <= summand->degree; k++)
                summand->claim =
                    gp_bb4_mul_add(summand->differences[k], binomials[k], summand->claim);
        }
}

/* The claims of the traces that have no variable left from this round on. */
static gp_bb4 retire(const gp_batched_sums *batch, unsigned round) {
    gp_bb4 sum = {0};
    for (gp_trace_sums *t = batch->traces; t < batch->end; t++)
        FOR_SUMMANDS (summand, t)
            if (t->rounds == round) sum = gp_bb4_add(sum, summand->claim);
    return sum;
}

/* A trace that has run out of variables is multiplied by each later one. */
static void prove_rounds(stage *s) {
    gp_batched_sums *batch = &s->batch;
    gp_swirl_prover *prover = batch->prover;
    const unsigned degree = prover->parameters->degree;
    gp_sumcheck sumcheck = {&prover->transcript, degree + 1, batch->claim,
                            prover->proof->constraints.rounds, prover->r + 1};
    size_t room = 0;
    FOR_ACTIVE (t, batch, 0)
        FOR_SUMMANDS (summand, t)
            room += t->rounds * summand->outputs * summand->degree;
    gp_sums sums = gp_sums_new(prover->device, room);
    gp_bb4 eq = gp_bb4_of(1), scale = eq, slope = {0};
    for (unsigned round = 0; round < prover->shape->rounds; round++) {
        const gp_bb4 xi = prover->xi[prover->parameters->log_skip + round];
        const size_t taken = sum_lines(batch, sums, round);
        if (round) advance_claims(batch, round - 1, prover->r[round]);
        slope = gp_bb4_mul_add(retire(batch, round), eq, slope);
        scale = gp_bb4_mul(scale, batch->inverses[round]);
        gp_sums_read(s->values, sums, taken);
        sums.first += taken;

        gp_bb4 values[GP_SWIRL_MAX_DEGREE];
        add_summands(values, s, round, scale);
        for (unsigned x = 0; x < degree; x++)
            values[x] = gp_bb4_mul(values[x], eq);
        const gp_bb4 r = gp_sumcheck_eq_round(&sumcheck, values, xi, slope);
        halve(s, round, r);
        eq = gp_bb4_mul(eq, gp_eq_cube(&xi, &r, 1));
        slope = gp_bb4_mul(slope, r);
    }
}

static void send_openings(stage *s) {
    gp_swirl_prover *prover = s->batch.prover;
    gp_bb4 *openings = prover->proof->constraints.openings;
    const gp_bb plain = gp_bb_inv(GP_BB_RADIX);
    gp_matrix_read(s->values, s->batch.last_rows);
    for (const gp_trace_sums *t = s->batch.traces; t < s->batch.end; t++)
        for (size_t i = 0; i < t->program->cell_count; i++) {
            const uint32_t cell = t->program->cells[i];
            if (GP_SOURCE_OF(cell) == GP_POINTS) continue;
            const size_t column =
                t->trace->parts[GP_SOURCE_OF(cell)]->first_column + GP_COLUMN_OF(cell);
            openings[2 * column + GP_ROTATION_OF(cell)] =
                gp_bb4_scale(s->values[t->first_cell + i], plain);
        }
    gp_duplex_absorb_ext(&prover->transcript, openings, 2 * prover->shape->column_count);
}

static gp_status open_stage(stage *s, gp_swirl_prover *prover, gp_bb4 lambda) {
    const size_t traces = prover->shape->trace_count;
    gp_batched_sums *batch = &s->batch;
    *batch = (gp_batched_sums){prover, calloc(traces, sizeof(gp_trace_sums))};
    if (!batch->traces) return GP_NO_MEMORY();
    batch->end = batch->traces + traces;
    size_t parameters = 0, constraints = 1, message = 0, interactions = 1;
    for (size_t i = 0; i < traces; i++) {
        const gp_swirl_trace *trace = &prover->shape->traces[i];
        const gp_air_program *program = gp_program_of(prover, trace);
        batch->traces[i] =
            (gp_trace_sums){trace, program, trace->log_lifted - prover->parameters->log_skip,
                            .first_cell = batch->cell_count};
        batch->cell_count += program->cell_count;
        parameters += parameter_count(program);
        constraints = gp_max(constraints, trace->air->constraint_count);
        message = gp_max(message, program->longest_message);
        interactions = gp_max(interactions, trace->air->interaction_count);
    }
    const size_t values =
        batch->cell_count + traces * (GP_SIDES + GP_CURVED_OUTPUTS * GP_SWIRL_MAX_DEGREE);
    batch->passes = calloc(GP_SUMMANDS * traces, sizeof *batch->passes);
    batch->block_passes = calloc(traces, sizeof *batch->block_passes);
    s->bindings = calloc(BINDINGS * traces, sizeof *s->bindings);
    s->cells = calloc(batch->cell_count + 1, sizeof *s->cells);
    s->halves = calloc(2 * traces, sizeof *s->halves);
    s->parameters =
        calloc(parameters + constraints + message + 1 + interactions + values, sizeof(gp_bb4));
    if (!batch->passes || !batch->block_passes || !s->bindings || !s->cells || !s->halves ||
        !s->parameters)
        return GP_NO_MEMORY();
    s->wholes = s->halves + traces;
    s->lambda_powers = s->parameters + parameters;
    s->beta_powers = s->lambda_powers + constraints;
    s->weights = s->beta_powers + message + 1;
    s->values = s->weights + interactions;
    gp_list_powers(s->lambda_powers, constraints, lambda);
    gp_list_powers(s->beta_powers, message + 1, prover->beta);
    return GP_OK;
}

static void close_stage(stage *s) {
    free(s->batch.traces);
    free(s->batch.passes);
    free(s->batch.block_passes);
    free(s->bindings);
    free(s->cells);
    free(s->halves);
    free(s->parameters);
}

static gp_status run_stage(stage *s) {
    gp_batched_sums *batch = &s->batch;
    gp_swirl_prover *prover = batch->prover;
    const gp_bb4 *xi = prover->xi + prover->parameters->log_skip;
    batch->indicator = gp_first_row_indicator(prover);
    batch->eq = gp_bb_matrix_new(prover->device, (size_t)1 << prover->shape->rounds, GP_BB4_DEGREE);
    gp_matrix_eq(batch->eq, xi, gp_bb4_of(1));
    for (unsigned k = 0; k < prover->shape->rounds; k++)
        batch->inverses[k] = gp_bb4_inv(gp_bb4_sub(gp_bb4_of(1), xi[k]));
    open_traces(s);
    const gp_sums sums = gp_sum_skip(batch);
    place_folded(batch);
    GP_TRY(gp_send_skip(batch, sums));
    prove_rounds(s);
    send_openings(s);
    return GP_OK;
}

gp_status gp_swirl_prove_constraints(gp_swirl_prover *prover) {
    stage s = {0};
    gp_status status = open_stage(&s, prover, gp_duplex_challenge(&prover->transcript));
    if (status == GP_OK) status = run_stage(&s);
    close_stage(&s);
    return status;
}
