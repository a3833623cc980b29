#include "scheme/swirl/proof.h"

#include <stdlib.h>

/* Hands out arrays, or without memory only counts their bytes. */
typedef struct {
    char *memory;
    size_t size;
} pool;

static void *take(pool *from, size_t bytes) {
    void *array = from->memory ? from->memory + from->size : NULL;
    from->size += gp_round_up(bytes, sizeof(gp_bb4));
    return array;
}

#define TAKE(from, array, count) ((array) = take(from, (count) * sizeof *(array)))

static gp_swirl_opened lay_out_opened(pool *from, const gp_swirl_parameters *p, unsigned round,
                                      size_t width) {
    gp_swirl_opened opened = {p->queries[round], width,
                              gp_swirl_log_domain(p, round) - p->log_fold};
    TAKE(from, opened.rows, opened.queries * width << p->log_fold);
    TAKE(from, opened.paths, opened.queries * opened.depth);
    return opened;
}

static void lay_out_whir(gp_swirl_whir_proof *whir, pool *from, const gp_swirl_shape *s) {
    const gp_swirl_parameters *p = &s->key->parameters;
    const size_t folds = (size_t)p->rounds * p->log_fold;
    TAKE(from, whir->rounds, 2 * folds);
    TAKE(from, whir->fold_nonces, folds);
    TAKE(from, whir->final, (size_t)1 << p->log_final);
    TAKE(from, whir->stacked, s->commitment_count);
    for (size_t i = 0; i < s->commitment_count; i++) {
        const gp_swirl_opened opened = lay_out_opened(from, p, 0, s->widths[i]);
        if (whir->stacked) whir->stacked[i] = opened;
    }
    for (unsigned round = 1; round < p->rounds; round++)
        whir->folded[round - 1] = lay_out_opened(from, p, round, GP_BB4_DEGREE);
}

static size_t lay_out(gp_swirl_proof *proof, const gp_swirl_shape *s) {
    const gp_swirl_parameters *p = &s->key->parameters;
    pool *from = &(pool){proof->memory};
    TAKE(from, proof->roots, s->commitment_count);
    TAKE(from, proof->publics, s->public_count);
    TAKE(from, proof->gkr.claims, 4 * (size_t)s->layers);
    TAKE(from, proof->gkr.rounds, 3 * gp_rounds_before(s->layers));
    TAKE(from, proof->constraints.sums, 2 * s->trace_count);
    TAKE(from, proof->constraints.skip, gp_skip_length(p->log_skip, p->degree + 1));
    TAKE(from, proof->constraints.rounds, (size_t)s->rounds * (p->degree + 1));
    TAKE(from, proof->constraints.openings, 2 * s->column_count);
    TAKE(from, proof->stacking.skip, gp_skip_length(p->log_skip, 2));
    TAKE(from, proof->stacking.rounds, 2 * (size_t)(p->log_height - p->log_skip));
    TAKE(from, proof->stacking.openings, s->total_width);
    lay_out_whir(&proof->whir, from, s);
    return from->size;
}

size_t gp_swirl_proof_size(const gp_swirl_shape *shape) {
    return lay_out(&(gp_swirl_proof){0}, shape);
}

gp_status gp_swirl_proof_new(gp_swirl_proof *proof, const gp_swirl_shape *shape) {
    *proof = (gp_swirl_proof){.gkr.denominator = gp_bb4_of(1),
                              .memory = calloc(gp_swirl_proof_size(shape), 1)};
    if (!proof->memory) return GP_NO_MEMORY();
    lay_out(proof, shape);
    return GP_OK;
}

void gp_swirl_proof_free(gp_swirl_proof *proof) {
    free(proof->memory);
    *proof = (gp_swirl_proof){0};
}

static void absorb_trace(gp_duplex *transcript, const gp_swirl_trace *t,
                         const gp_swirl_proof *proof) {
    if (!t->air->preprocessed) gp_duplex_absorb(transcript, &(gp_bb){t->log_height}, 1);
    for (size_t j = 1; j < t->air->part_count; j++)
        gp_duplex_absorb_digest(transcript, proof->roots[t->parts[j]->commitment]);
    gp_duplex_absorb(transcript, proof->publics + t->first_public, t->air->public_count);
}

gp_duplex gp_swirl_preamble(const gp_swirl_shape *shape, const gp_swirl_proof *proof) {
    const gp_swirl_key *key = shape->key;
    gp_duplex transcript = {key->parameters.hash};
    gp_duplex_absorb_digest(&transcript, key->pre_hash);
    gp_duplex_absorb_digest(&transcript, proof->roots[0]);
    for (size_t id = 0; id < key->air_count; id++) {
        const gp_swirl_trace *t = gp_swirl_trace_of(shape, id);
        if (!key->airs[id].required) gp_duplex_absorb(&transcript, &(gp_bb){t != NULL}, 1);
        if (t) absorb_trace(&transcript, t, proof);
    }
    return transcript;
}
