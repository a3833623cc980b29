/* The device's work for the first round of the constraints' sumcheck. */
#include "scheme/swirl/constraints.h"

/* It holds 2^15 rows of a Keccak AIR, which fill an H100. */
enum { AMPLE_CELLS = 3 << 26 };
enum { ALIGNED = GP_ALIGNMENT / sizeof(gp_bb) };
_Static_assert(GP_SWIRL_MAX_LOG_SKIP <= GP_MAX_LOG_PERIOD &&
                   GP_SWIRL_MAX_DEGREE <= GP_MAX_COSETS + 1,
               "the kernels have room");

static gp_block_pass blocks_of(const gp_batched_sums *batch, const gp_trace_sums *t) {
    const size_t height = (size_t)1 << t->trace->log_lifted;
    gp_block_pass pass = {
        .cells = t->cells, height, t->trace->log_lifted - t->trace->log_height, 0, height};
    gp_trace_inputs(pass.inputs, batch->prover, t->trace, batch->indicator);
    return pass;
}

static void sum_on_domain(const gp_batched_sums *batch, const gp_trace_sums *t,
                          const gp_trace_sums *end) {
    gp_pass *pass = batch->passes;
    for (; t < end; t++) {
        if (!t->domain->graph) continue;
        *pass = gp_trace_pass(batch->prover, t->trace, t->domain, batch->indicator);
        pass->sums = t->sums;
        pass->weights = batch->eq;
        pass++->log_period = batch->prover->parameters->log_skip;
    }
    gp_run_passes(batch->prover->device, batch->passes, (size_t)(pass - batch->passes));
}

static size_t extended_width(const gp_trace_sums *t) {
    return gp_cosets_of(t) * t->program->curved_cells;
}

static size_t chunk_cells(const gp_trace_sums *t, size_t rows) {
    return gp_round_up(rows * extended_width(t), ALIGNED);
}

/* Chunks that L2 could hold would be bound by their launches, so they are as large as memory
 * allows. The room that the folded columns take later costs nothing. */
static size_t chunk_room(const gp_batched_sums *batch, const gp_trace_sums *t,
                         const gp_trace_sums *end) {
    const gp_swirl_prover *prover = batch->prover;
    size_t all = 0, most = gp_folded_cells(batch, 0) + gp_folded_cells(batch, 1);
    for (; t < end; t++) {
        all += chunk_cells(t, (size_t)1 << t->trace->log_lifted);
        most = gp_max(most, chunk_cells(t, (size_t)1 << prover->parameters->log_skip));
    }
    return gp_min(all, gp_max(most, prover->strategy.leaves ? AMPLE_CELLS : 0));
}

static void run_chunks(const gp_batched_sums *batch, size_t count) {
    gp_extend_blocks(batch->prover->device, batch->block_passes, count,
                     batch->prover->parameters->log_skip);
    gp_run_passes(batch->prover->device, batch->passes, count);
}

static gp_pass chunk_pass(const gp_batched_sums *batch, const gp_trace_sums *t,
                          const gp_block_pass *chunk) {
    const unsigned l = batch->prover->parameters->log_skip;
    gp_pass pass = {t->cosets, {chunk->out}, chunk->rows, chunk->cosets};
    pass.layer_stride = chunk->rows * chunk->cells.rows;
    pass.sums = gp_sums_from(t->sums, (size_t)GP_DOMAIN_OUTPUTS << l);
    pass.weights = batch->eq;
    pass.first = chunk->first >> l;
    pass.log_period = l;
    return pass;
}

/* Chunks of different traces go together while they fit. */
static void sum_on_cosets(const gp_batched_sums *batch, const gp_trace_sums *t,
                          const gp_trace_sums *end) {
    gp_matrix room = gp_bb_matrix_new(batch->prover->device, 1, chunk_room(batch, t, end));
    size_t count = 0, used = 0;
    for (; t < end; t++) {
        gp_block_pass chunk = blocks_of(batch, t);
        chunk.cells.rows = t->program->curved_cells;
        chunk.cosets = gp_cosets_of(t);
        while (chunk_cells(t, chunk.rows) > room.columns)
            chunk.rows /= 2;
        const size_t cells = chunk_cells(t, chunk.rows);
        for (; chunk.first < chunk.height && cells; chunk.first += chunk.rows, used += cells) {
            if (chunk.first || used + cells > room.columns) {
                run_chunks(batch, count);
                count = used = 0;
            }
            chunk.out = gp_matrix_view(room, used, chunk.rows, extended_width(t));
            batch->block_passes[count] = chunk;
            batch->passes[count++] = chunk_pass(batch, t, &chunk);
        }
    }
    run_chunks(batch, count);
    gp_matrix_free(&room);
}

void gp_sum_skip(const gp_batched_sums *batch, const gp_trace_sums *first,
                 const gp_trace_sums *end) {
    sum_on_domain(batch, first, end);
    sum_on_cosets(batch, first, end);
}

void gp_fold_skip(const gp_batched_sums *batch, const gp_bb4 *weights) {
    const gp_swirl_prover *prover = batch->prover;
    size_t count = 0;
    for (const gp_trace_sums *t = batch->traces; t < batch->end; t++, count++) {
        batch->block_passes[count] = blocks_of(batch, t);
        batch->block_passes[count].out = t->folded;
    }
    gp_fold_blocks(prover->device, batch->block_passes, count, prover->parameters->log_skip,
                   weights);
}
