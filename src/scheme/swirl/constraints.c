/* The batched sumcheck for all traces' constraints and interactions. Its first round is in cosets.c
 * and skip.c, and the others are in lines.c. */
#include "scheme/swirl/constraints.h"

#include <string.h>

#include "device/matrix/multilinear.h"

/* Of a trace: for its rows, and as many for its lines. */
enum { BINDINGS = 2 };

typedef struct {
    gp_batched_sums batch;
    gp_binding *bindings; /* all traces' for rows, then those for lines */
    gp_bb4 *lambda_powers, *beta_powers, *weights;
    uint32_t *cells; /* all traces' lists */
} stage;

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

static void set_parameters(const stage *s, const gp_trace_sums *t) {
    const gp_air *air = t->trace->air;
    gp_trace_parameters(t->parameters, s->batch.prover, t->trace);
    memcpy(t->parameters + gp_first_power(air), s->lambda_powers,
           air->constraint_count * sizeof(gp_bb4));
    weigh_interactions(s->weights, s->batch.prover, t->trace);
    gp_weigh_terms(t->parameters, t->program, s->weights, s->beta_powers);
}

static gp_binding binding_of(const stage *s, const gp_trace_sums *t, gp_air_graph which,
                             bool lines) {
    return (gp_binding){gp_graph_of(s->batch.prover, t->trace, which, lines), t->parameters};
}

static void open_trace(const stage *s, gp_trace_sums *t) {
    const gp_swirl_shape *shape = s->batch.prover->shape;
    gp_binding *rows = s->bindings + BINDINGS * (t - s->batch.traces);
    gp_binding *lines = rows + BINDINGS * shape->trace_count;
    rows[0] = binding_of(s, t, GP_DOMAIN_GRAPH, false);
    if (gp_is_tall(t->trace)) rows[1] = binding_of(s, t, GP_CURVED_GRAPH, false);
    lines[0] = binding_of(s, t, GP_FLAT_GRAPH, true);
    lines[1] = binding_of(s, t, GP_CURVED_GRAPH, true);
    t->domain = &rows[0];
    t->cosets = gp_is_tall(t->trace) ? &rows[1] : &lines[1];
    t->summands[GP_FLAT] = (gp_summand){&lines[0], t->trace->air->interaction_count > 0, GP_SIDES};
    t->summands[GP_CURVED] = (gp_summand){&lines[1], t->program->degree, GP_CURVED_OUTPUTS};

    gp_bb4 factor = gp_bb4_of(1);
    for (unsigned k = t->rounds; k < shape->rounds; k++)
        factor = gp_bb4_mul(factor, s->batch.inverses[k]);
    for (int k = 0; k < GP_CURVED_OUTPUTS; k++)
        t->factors[k] = factor;
}

/* Returns the first round's sums. */
static gp_sums open_traces(const stage *s) {
    const gp_batched_sums *batch = &s->batch;
    gp_device *device = batch->prover->device;
    const gp_matrix cells = gp_bb_matrix_new(device, 1, batch->cell_count);
    const gp_sums sums = gp_sums_new(device, batch->sum_count);
    for (gp_trace_sums *t = batch->traces; t < batch->end; t++) {
        open_trace(s, t);
        t->sums.block = sums.block;
        t->cells = gp_matrix_view(cells, t->first_cell, t->program->cell_count, 1);
        memcpy(s->cells + t->first_cell, t->program->cells, t->cells.rows * sizeof *s->cells);
    }
    gp_matrix_write(cells, s->cells, batch->cell_count);
    return sums;
}

/* The tall traces go first, and keep the device busy while the host writes all scripts. */
static void start_skip(const stage *s) {
    const gp_batched_sums *batch = &s->batch;
    const size_t traces = batch->prover->shape->trace_count;
    size_t tall = 0;
    for (; tall < traces && gp_is_tall(batch->traces[tall].trace); tall++)
        set_parameters(s, &batch->traces[tall]);
    gp_bind_graphs(batch->prover->device, s->bindings, BINDINGS * tall);
    gp_sum_skip(batch, batch->traces, batch->traces + tall);
    for (size_t i = tall; i < traces; i++)
        set_parameters(s, &batch->traces[i]);
    gp_bind_graphs(batch->prover->device, s->bindings + BINDINGS * tall,
                   BINDINGS * (2 * traces - tall));
    gp_sum_skip(batch, batch->traces + tall, batch->end);
}

static void send_openings(stage *s) {
    gp_swirl_prover *prover = s->batch.prover;
    gp_bb4 *openings = prover->proof->constraints.openings;
    const gp_bb plain = gp_bb_inv(GP_BB_RADIX);
    gp_matrix_read(s->batch.values, s->batch.last_rows);
    for (const gp_trace_sums *t = s->batch.traces; t < s->batch.end; t++)
        for (size_t i = 0; i < t->program->cell_count; i++) {
            const uint32_t cell = t->program->cells[i];
            if (GP_SOURCE_OF(cell) == GP_POINTS) continue;
            const size_t column =
                t->trace->parts[GP_SOURCE_OF(cell)]->first_column + GP_COLUMN_OF(cell);
            openings[2 * column + GP_ROTATION_OF(cell)] =
                gp_bb4_scale(s->batch.values[t->first_cell + i], plain);
        }
    gp_duplex_absorb_ext(&prover->transcript, openings, 2 * prover->shape->column_count);
}

/* Gives each trace its place among all cells and sums, and room for its parameters. */
static gp_status list_traces(gp_batched_sums *batch) {
    gp_swirl_prover *prover = batch->prover;
    const unsigned l = prover->parameters->log_skip;
    batch->traces = GP_ARRAY(&prover->arrays, gp_trace_sums, prover->shape->trace_count);
    GP_TRY(gp_arrays_status(&prover->arrays));
    batch->end = batch->traces;
    GP_FOR_TRACES (trace, prover->shape) {
        const gp_air_program *program = gp_program_of(prover, trace);
        const size_t parameters = gp_first_weight(trace->air) + GP_SIDES * program->term_count;
        *batch->end = (gp_trace_sums){trace,
                                      program,
                                      trace->log_lifted - l,
                                      GP_ARRAY(&prover->arrays, gp_bb4, parameters),
                                      .sums.first = batch->sum_count,
                                      .first_cell = batch->cell_count};
        batch->sum_count += gp_sum_blocks(batch->end++) << l;
        batch->cell_count += program->cell_count;
    }
    return gp_arrays_status(&prover->arrays);
}

static gp_status make_room(stage *s, gp_bb4 lambda) {
    gp_batched_sums *batch = &s->batch;
    gp_arrays *arrays = &batch->prover->arrays;
    const size_t traces = batch->prover->shape->trace_count;
    size_t constraints = 0, message = 0, interactions = 0;
    for (const gp_trace_sums *t = batch->traces; t < batch->end; t++) {
        constraints = gp_max(constraints, t->trace->air->constraint_count);
        message = gp_max(message, t->program->longest_message);
        interactions = gp_max(interactions, t->trace->air->interaction_count);
    }
    const size_t round_sums = traces * (GP_SIDES + GP_CURVED_OUTPUTS * GP_SWIRL_MAX_DEGREE);
    batch->passes = GP_ARRAY(arrays, gp_pass, GP_SUMMANDS * traces);
    batch->block_passes = GP_ARRAY(arrays, gp_block_pass, traces);
    batch->halves = GP_ARRAY(arrays, gp_matrix, traces);
    batch->wholes = GP_ARRAY(arrays, gp_matrix, traces);
    batch->values = GP_ARRAY(arrays, gp_bb4, gp_max(round_sums, batch->cell_count));
    s->bindings = GP_ARRAY(arrays, gp_binding, 2 * traces * BINDINGS);
    s->lambda_powers = GP_ARRAY(arrays, gp_bb4, constraints);
    s->beta_powers = GP_ARRAY(arrays, gp_bb4, message + 1);
    s->weights = GP_ARRAY(arrays, gp_bb4, interactions);
    s->cells = GP_ARRAY(arrays, uint32_t, batch->cell_count);
    GP_TRY(gp_arrays_status(arrays));
    gp_list_powers(s->lambda_powers, constraints, lambda);
    gp_list_powers(s->beta_powers, message + 1, batch->prover->beta);
    return GP_OK;
}

gp_status gp_swirl_prove_constraints(gp_swirl_prover *prover) {
    stage s = {{prover}};
    gp_batched_sums *batch = &s.batch;
    GP_TRY(list_traces(batch));
    GP_TRY(make_room(&s, gp_duplex_challenge(&prover->transcript)));
    const gp_bb4 *xi = prover->xi + prover->parameters->log_skip;
    batch->indicator = gp_first_row_indicator(prover);
    batch->eq = gp_bb_matrix_new(prover->device, (size_t)1 << prover->shape->rounds, GP_BB4_DEGREE);
    gp_matrix_eq(batch->eq, xi, gp_bb4_of(1));
    for (unsigned k = 0; k < prover->shape->rounds; k++)
        batch->inverses[k] = gp_bb4_inv(gp_bb4_sub(gp_bb4_of(1), xi[k]));
    const gp_sums sums = open_traces(&s);
    start_skip(&s);
    gp_place_folded(batch);
    GP_TRY(gp_send_skip(batch, sums));
    gp_prove_lines(batch);
    send_openings(&s);
    return GP_OK;
}
