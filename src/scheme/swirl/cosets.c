/* The device's work for the first round of the constraints' sumcheck. */
#include "scheme/swirl/constraints.h"

/* Cosets are computed in chunks of this many cells, or of enough rows to fill a GPU. */
enum { CHUNK_CELLS = 1 << 26, CHUNK_ROWS = 1 << 15, THRIFTY_CHUNK_CELLS = 1 << 24 };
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

static void sum_on_domain(gp_batched_sums *batch, gp_sums sums) {
    const unsigned l = batch->prover->parameters->log_skip;
    size_t count = 0;
    for (const gp_trace_sums *t = batch->traces; t < batch->end;
         sums.first += gp_sum_blocks(t++) << l) {
        if (!t->domain->graph) continue;
        batch->passes[count] =
            (gp_pass){t->domain,      .rows = (size_t)1 << t->trace->log_lifted,
                      .layers = 1,    .log_spread = t->trace->log_lifted - t->trace->log_height,
                      .sums = sums,   .weights = batch->eq,
                      .log_period = l};
        gp_trace_inputs(batch->passes[count++].inputs, batch->prover, t->trace, batch->indicator);
    }
    gp_run_passes(batch->prover->device, batch->passes, count);
}

static size_t extended_width(const gp_trace_sums *t) {
    return gp_cosets_of(t) * t->program->curved_cells;
}

static size_t chunk_rows(const gp_swirl_prover *prover, const gp_trace_sums *t) {
    const bool thrifty = prover->strategy.cuts;
    const size_t least = thrifty ? (size_t)1 << prover->parameters->log_skip : CHUNK_ROWS;
    size_t rows = (size_t)1 << t->trace->log_lifted;
    while (rows > least && rows * extended_width(t) > (thrifty ? THRIFTY_CHUNK_CELLS : CHUNK_CELLS))
        rows /= 2;
    return rows;
}

static size_t chunk_room(const gp_batched_sums *batch) {
    size_t all = 0, most = 0;
    for (const gp_trace_sums *t = batch->traces; t < batch->end; t++) {
        const size_t cells = gp_round_up(chunk_rows(batch->prover, t) * extended_width(t), ALIGNED);
        all += cells;
        most = gp_max(most, cells);
    }
    return gp_max(most,
                  gp_min(all, batch->prover->strategy.cuts ? THRIFTY_CHUNK_CELLS : CHUNK_CELLS));
}

static void run_chunks(const gp_batched_sums *batch, size_t count) {
    gp_extend_blocks(batch->prover->device, batch->block_passes, count,
                     batch->prover->parameters->log_skip);
    gp_run_passes(batch->prover->device, batch->passes, count);
}

/* Chunks of different traces go together while they fit. */
static void sum_on_cosets(gp_batched_sums *batch, gp_sums sums) {
    const unsigned l = batch->prover->parameters->log_skip;
    gp_matrix room = gp_bb_matrix_new(batch->prover->device, 1, chunk_room(batch));
    size_t count = 0, used = 0;
    for (const gp_trace_sums *t = batch->traces; t < batch->end;
         sums.first += gp_sum_blocks(t++) << l) {
        gp_block_pass chunk = blocks_of(batch, t);
        chunk.cells.rows = t->program->curved_cells;
        chunk.rows = chunk_rows(batch->prover, t);
        chunk.cosets = gp_cosets_of(t);
        const size_t cells = gp_round_up(chunk.rows * extended_width(t), ALIGNED);
        for (; chunk.first < chunk.height && cells; chunk.first += chunk.rows, used += cells) {
            if (chunk.first || used + cells > room.columns) {
                run_chunks(batch, count);
                count = used = 0;
            }
            chunk.out = gp_matrix_view(room, used, chunk.rows, extended_width(t));
            batch->block_passes[count] = chunk;
            batch->passes[count++] =
                (gp_pass){t->cosets,
                          {chunk.out},
                          chunk.rows,
                          chunk.cosets,
                          chunk.rows * chunk.cells.rows,
                          .first = chunk.first >> l,
                          .sums = gp_sums_from(sums, (size_t)GP_DOMAIN_OUTPUTS << l),
                          .weights = batch->eq,
                          .log_period = l};
        }
    }
    run_chunks(batch, count);
    gp_matrix_free(&room);
}

size_t gp_skip_sum_count(const gp_batched_sums *batch) {
    size_t count = 0;
    for (const gp_trace_sums *t = batch->traces; t < batch->end; t++)
        count += gp_sum_blocks(t) << batch->prover->parameters->log_skip;
    return count;
}

gp_sums gp_sum_skip(gp_batched_sums *batch) {
    const gp_sums sums = gp_sums_new(batch->prover->device, gp_skip_sum_count(batch));
    sum_on_domain(batch, sums);
    sum_on_cosets(batch, sums);
    return sums;
}

void gp_fold_skip(gp_batched_sums *batch, const gp_bb4 *weights) {
    const gp_swirl_prover *prover = batch->prover;
    size_t count = 0;
    for (const gp_trace_sums *t = batch->traces; t < batch->end; t++, count++) {
        batch->block_passes[count] = blocks_of(batch, t);
        batch->block_passes[count].out = t->folded;
    }
    gp_fold_blocks(prover->device, batch->block_passes, count, prover->parameters->log_skip,
                   weights);
}
