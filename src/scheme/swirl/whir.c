/* Opens all stacked columns at u: WHIR on their batch. */
#include "proto/whir.h"
#include "proto/prism.h"
#include "scheme/swirl/prover.h"

/* A commitment of one part, and of one column, is zeros from here on. */
static size_t rows_in_use(const gp_swirl_prover *p, size_t commitment) {
    const gp_swirl_shape *s = p->shape;
    const size_t rows = (size_t)1 << p->parameters->log_height;
    if (!commitment) return rows;
    const gp_swirl_part *part = &s->parts[s->trace_count + commitment - 1];
    return gp_min(rows, part->width << part->trace->log_lifted);
}

/* Encoding is linear, so the batch of the columns is encoded, and not each of them. */
static gp_span batch_columns(const gp_swirl_prover *p, gp_bb4 *powers, gp_bb4 mu) {
    const gp_swirl_shape *s = p->shape;
    gp_list_powers(powers, s->total_width, mu);
    const gp_span weights = gp_span_of_weights(p->device, powers, s->total_width);
    const gp_span batch = gp_span_new(p->device, (size_t)1 << p->parameters->log_height);
    for (size_t i = 0, first = 0; i < s->commitment_count; first += s->widths[i++]) {
        const size_t rows = rows_in_use(p, i);
        gp_weigh(&(gp_weighing){gp_subspan(batch, 0, rows),
                                gp_subspan(gp_span_of_cells(p->commitments[i]->stacked), 0,
                                           rows * s->widths[i]),
                                gp_subspan(weights, first, s->widths[i]), .adds = i > 0},
                 1);
    }
    gp_matrix_encode_blocks(batch.column, batch.column, p->parameters->log_skip);
    return batch;
}

static void open_leaves(const gp_swirl_opened *opened, const gp_codeword *codeword,
                        const uint32_t *leaves) {
    gp_codeword_open(opened->rows, opened->paths, codeword, leaves, opened->queries);
}

static void prove_round(gp_swirl_prover *p, gp_whir *w, unsigned round) {
    const gp_swirl_parameters *q = p->parameters;
    gp_swirl_whir_proof *proof = &p->proof->whir;
    gp_duplex *transcript = &p->transcript;
    const gp_codeword queried = w->codeword;
    const unsigned log_leaves = w->code.log_rows - q->log_fold;
    const bool last = round + 1 == q->rounds;
    gp_whir_fold(w);
    if (last) {
        gp_span_read(proof->final, w->coefficients);
        gp_duplex_absorb_ext(transcript, proof->final, w->coefficients.length);
    } else {
        proof->roots[round] = gp_whir_commit(w);
        gp_duplex_absorb_digest(transcript, proof->roots[round]);
        proof->outside[round] = gp_whir_evaluate(w, gp_duplex_challenge(transcript));
        gp_duplex_absorb_ext(transcript, &proof->outside[round], 1);
    }

    proof->query_nonces[round] = gp_duplex_grind(transcript, p->device, q->query_bits);
    uint32_t leaves[GP_SWIRL_MAX_QUERIES];
    for (size_t i = 0; i < q->queries[round]; i++)
        leaves[i] = gp_duplex_bits(transcript, log_leaves);
    if (round) open_leaves(&proof->folded[round - 1], &queried, leaves);
    for (size_t i = 0; !round && i < p->shape->commitment_count; i++)
        open_leaves(&proof->stacked[i], &p->commitments[i]->codeword, leaves);
    if (!last) gp_whir_add_queries(w, leaves, q->queries[round], gp_duplex_challenge(transcript));
}

gp_status gp_swirl_prove_whir(gp_swirl_prover *prover) {
    const gp_swirl_parameters *q = prover->parameters;
    gp_swirl_whir_proof *proof = &prover->proof->whir;
    gp_bb4 *powers = GP_ARRAY(&prover->arrays, gp_bb4, prover->shape->total_width);
    GP_TRY(gp_arrays_status(&prover->arrays));
    proof->mu_nonce = gp_duplex_grind(&prover->transcript, prover->device, q->mu_bits);
    gp_bb4 point[GP_SWIRL_MAX_LOG_DOMAIN], alphas[GP_SWIRL_MAX_LOG_DOMAIN];
    const gp_sumcheck sumcheck = {&prover->transcript,          2,
                                  .messages = proof->rounds,    .challenges = alphas,
                                  .nonces = proof->fold_nonces, .work_bits = q->fold_bits,
                                  .device = prover->device};
    gp_whir w = {prover->commitments[0]->codeword.code, sumcheck,
                 batch_columns(prover, powers, gp_duplex_challenge(&prover->transcript))};

    gp_cube_point(point, q->log_skip, prover->u, q->log_height - q->log_skip);
    GP_TRY(gp_whir_start(&w, &prover->arrays, point, q->rounds, q->total_queries));
    for (unsigned round = 0; round < q->rounds; round++)
        prove_round(prover, &w, round);
    return GP_OK;
}
