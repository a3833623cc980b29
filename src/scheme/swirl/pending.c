/* TEMPORARY. Stands in for the stages that have not landed, by replaying upstream's proof from the
 * file $GP_REFERENCE, and names the first array that differs from it. Delete your stand-in as you
 * land the real one. */
#include <stdlib.h>

#include "base/log.h"
#include "scheme/swirl/circuit.h"

static gp_swirl_proof ref;
static gp_swirl_shape ref_shape;

static bool load(const gp_swirl_prover *p) {
    gp_input input;
    gp_document document;
    if (!getenv("GP_REFERENCE") || gp_device_is_planning(p->device)) return false;
    if (ref.memory) return true;
    if (gp_input_open(&input, getenv("GP_REFERENCE")) || gp_document_read(&document, &input) ||
        gp_swirl_proof_read(&ref, &ref_shape, p->shape->key, &document))
        abort();
    gp_document_free(&document);
    gp_input_close(&input);
    return true;
}

__attribute__((unused)) static gp_bb4 say(gp_swirl_prover *p, gp_bb4 *own, const gp_bb4 *from,
                                          size_t at, size_t count, bool draw) {
    memcpy(own + at, from + at, count * sizeof *own);
    gp_duplex_absorb_ext(&p->transcript, own + at, count);
    return draw ? gp_duplex_challenge(&p->transcript) : gp_bb4_of(0);
}
#define SAY(array, at, count, draw) say(p, p->proof->array, ref.array, at, count, draw)

void gp_swirl_pending_roots(gp_swirl_prover *p) {
    for (size_t i = 0; load(p) && i < p->shape->commitment_count; i++)
        if (gp_digest_equal(p->proof->roots[i], (gp_digest){{0}}))
            p->proof->roots[i] = ref.roots[i];
}

static void compare(const char *name, const void *a, const void *b, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++)
        if (memcmp((const char *)a + i * size, (const char *)b + i * size, size) != 0) {
            gp_log(GP_WARNING, "%s[%zu] of %zu differs from the reference", name, i, count);
            return;
        }
}
#define SAME(array, count) compare(#array, p->proof->array, ref.array, count, sizeof *ref.array)

void gp_swirl_pending_compare(gp_swirl_prover *p) {
    const gp_swirl_shape *s = p->shape;
    const gp_swirl_parameters *q = p->parameters;
    if (!load(p)) return;
    SAME(roots, s->commitment_count);
    compare("gkr.nonce", &p->proof->gkr.nonce, &ref.gkr.nonce, 1, 4);
    SAME(gkr.denominator.c, 4);
    SAME(gkr.claims, 4 * s->layers);
    SAME(gkr.rounds, 3 * gp_rounds_before(s->layers));
    SAME(constraints.sums, 2 * s->trace_count);
    SAME(constraints.skip, gp_skip_length(q->log_skip, q->degree + 1));
    SAME(constraints.rounds, s->rounds * (q->degree + 1));
    SAME(constraints.openings, 2 * s->column_count);
    SAME(stacking.skip, gp_skip_length(q->log_skip, 2));
    SAME(stacking.rounds, 2 * (q->log_height - q->log_skip));
    SAME(stacking.openings, s->total_width);
    compare("whir.mu_nonce", &p->proof->whir.mu_nonce, &ref.whir.mu_nonce, 1, 4);
    SAME(whir.rounds, 2 * q->rounds * q->log_fold);
    SAME(whir.fold_nonces, q->rounds * q->log_fold);
    SAME(whir.roots, q->rounds - 1);
    SAME(whir.outside, q->rounds - 1);
    SAME(whir.query_nonces, q->rounds);
    SAME(whir.final, 1u << q->log_final);
}

/* ---- gkr: gkr.c */

gp_status gp_swirl_prove_gkr(gp_swirl_prover *p) {
    if (!load(p)) return GP_OK;
    say(p, &p->proof->gkr.denominator, &ref.gkr.denominator, 0, 1, false);
    for (size_t layer = 0; layer < p->shape->layers; layer++) {
        if (layer) gp_duplex_challenge(&p->transcript);
        for (size_t i = 0; i < layer; i++)
            p->xi[1 + i] = SAY(gkr.rounds, 3 * (gp_rounds_before(layer) + i), 3, true);
        p->xi[0] = SAY(gkr.claims, 4 * layer, 4, true);
    }
    return GP_OK;
}

/* ---- */
