/* The verifier's course, with its two short stages: GKR and the stacked reduction. */
#include <stdlib.h>

#include "proto/prism.h"
#include "scheme/swirl/verifier.h"

/* From the claim on one layer at xi to that on the next, at the new xi. */
static gp_fraction examine_layer(gp_swirl_verifier *v, gp_fraction claim, unsigned layer) {
    const gp_bb4 *claims = v->proof->gkr.claims + 4 * (size_t)layer;
    const gp_fraction left = {claims[0], claims[1]}, right = {claims[2], claims[3]};
    const gp_fraction sum = gp_fraction_sum(left, right);
    gp_bb4 point[GP_SWIRL_MAX_VARIABLES];
    if (layer) {
        char stage[16];
        snprintf(stage, sizeof stage, "gkr%u", layer);
        const gp_bb4 lambda = gp_duplex_challenge(&v->transcript);
        v->claim = gp_bb4_mul_add(lambda, claim.q, claim.p);
        gp_swirl_take_rounds(v, point + 1, stage, 0, layer,
                             v->proof->gkr.rounds + 3 * gp_rounds_before(layer), 3);
        const gp_bb4 last =
            gp_bb4_mul(gp_bb4_mul_add(lambda, sum.q, sum.p), gp_eq_cube(v->xi, point + 1, layer));
        gp_swirl_expect(v, gp_bb4_equal(last, v->claim),
                        "GKR: the last round of layer %u does not match its claims", layer);
    } else {
        gp_swirl_expect(v, gp_bb4_equal(sum.p, claim.p), "GKR: the buses are not balanced");
        gp_swirl_expect(v, gp_bb4_equal(sum.q, claim.q),
                        "GKR: the root's denominator does not match its claims");
    }
    gp_duplex_absorb_ext(&v->transcript, claims, 4);
    point[0] = gp_duplex_challenge(&v->transcript);
    memcpy(v->xi, point, (layer + 1) * sizeof *point);
    return gp_fraction_line(left, right, point[0]);
}

/* Sets xi, and returns the claim on the leaves there. */
static gp_fraction examine_gkr(gp_swirl_verifier *v) {
    const gp_swirl_gkr_proof *gkr = &v->proof->gkr;
    const unsigned layers = v->shape->layers;
    gp_swirl_expect(v, gp_duplex_check_work(&v->transcript, gkr->nonce, v->parameters->logup_bits),
                    "GKR: the proof of work is wrong");
    v->alpha = gp_duplex_challenge(&v->transcript);
    v->beta = gp_duplex_challenge(&v->transcript);
    gp_fraction claim = {gp_bb4_of(0), layers ? gkr->denominator : v->alpha};
    if (layers) gp_duplex_absorb_ext(&v->transcript, &gkr->denominator, 1);
    gp_swirl_expect(v, layers || gp_bb4_equal(gkr->denominator, gp_bb4_of(1)),
                    "GKR: there are no leaves, but the root's denominator is not 1");
    for (unsigned layer = 0; layer < layers; layer++)
        claim = examine_layer(v, claim, layer);
    for (unsigned i = layers; i < v->shape->variables; i++)
        v->xi[i] = gp_duplex_challenge(&v->transcript);
    return claim;
}

/* A part's share of the stacked reduction's last claim, with lambda's powers starting at it. */
static gp_bb4 share_of(const gp_swirl_verifier *v, const gp_swirl_part *part,
                       const gp_bb4 *openings, gp_bb4 lambda) {
    const gp_swirl_trace *t = part->trace;
    const unsigned l = v->parameters->log_skip, m = v->parameters->log_height;
    const gp_bb4 square = gp_bb4_mul(lambda, lambda);
    gp_bb4 kernels[2], sum = {{0}};
    for (size_t column = part->width; column--;) {
        const size_t cell = part->first_cell + (column << t->log_lifted);
        const gp_bb4 place =
            gp_eq_corner(v->u + 1 + t->log_lifted - l, cell >> t->log_lifted, m - t->log_lifted);
        sum = gp_bb4_mul_add(sum, square, gp_bb4_mul(place, openings[cell >> m]));
    }
    gp_stacked_kernels(kernels, l, t->log_height, v->u, v->r);
    return gp_bb4_mul(sum, gp_horner(kernels, 1 + (size_t)t->air->rotates, lambda));
}

static void examine_stacking(gp_swirl_verifier *v) {
    const gp_swirl_shape *s = v->shape;
    const gp_swirl_stacking_proof *proof = &v->proof->stacking;
    const gp_bb4 lambda = gp_duplex_challenge(&v->transcript);
    v->claim = gp_horner(v->proof->constraints.openings, 2 * s->column_count, lambda);
    v->u[0] = gp_swirl_take_skip(v, "stacking", proof->skip, 2);
    gp_swirl_take_rounds(v, v->u + 1, "stacking", 1,
                         v->parameters->log_height - v->parameters->log_skip, proof->rounds, 2);
    gp_duplex_absorb_ext(&v->transcript, proof->openings, s->total_width);

    const gp_bb4 *openings = proof->openings;
    gp_bb4 sum = {{0}};
    GP_FOR_PARTS (part, s) {
        if (part->commitment) openings += s->widths[part->commitment - 1];
        sum = gp_bb4_mul_add(share_of(v, part, openings, lambda),
                             gp_bb4_pow(lambda, 2 * part->first_column), sum);
    }
    gp_swirl_expect(v, gp_bb4_equal(sum, v->claim),
                    "stacking: the last round does not match the openings");
}

static gp_status run_stages(gp_swirl_verifier *v) {
    GP_TRY(gp_swirl_examine_constraints(v, examine_gkr(v)));
    examine_stacking(v);
    return gp_swirl_examine_whir(v);
}

gp_status gp_swirl_examine(gp_swirl_verifier *v) {
    v->parameters = &v->shape->key->parameters;
    v->transcript = gp_swirl_preamble(v->shape, v->proof);
    const gp_status status = run_stages(v);
    gp_arrays_free(&v->arrays);
    return status;
}

/* The list is by AIR, and may come from another file than the proof. */
static gp_status compare_publics(gp_swirl_verifier *v, const gp_document *key,
                                 const gp_document *document) {
    gp_fr *listed;
    const gp_status status = gp_expect_publics(&listed, key, document, v->shape->public_count);
    for (size_t id = 0, i = 0; id < v->shape->key->air_count && status == GP_OK; id++) {
        const gp_swirl_trace *t = gp_swirl_trace_of(v->shape, id);
        for (size_t j = 0; t && j < t->air->public_count; j++, i++)
            gp_swirl_expect(
                v, gp_fr_equal(listed[i], gp_fr_from_u64(v->proof->publics[t->first_public + j])),
                "public input %zu is not the proof's", i);
    }
    free(listed);
    return status;
}

gp_status gp_swirl_verify(const gp_document *key, const gp_document *proof) {
    gp_swirl_key airs = {0};
    gp_swirl_shape shape = {0};
    gp_swirl_proof parts = {0};
    gp_swirl_verifier v = {&shape, &parts};
    gp_status status = gp_swirl_key_open(&airs, key);
    if (status == GP_OK) status = gp_swirl_proof_read(&parts, &shape, &airs, proof);
    if (status == GP_OK) status = compare_publics(&v, key, proof);
    if (status == GP_OK) status = gp_swirl_examine(&v);
    if (status == GP_OK && *v.fault)
        status = GP_FAIL(GP_INVALID, "%s: the proof is invalid for %s: %s", proof->name, key->name,
                         v.fault);
    gp_swirl_proof_free(&parts);
    gp_swirl_shape_free(&shape);
    gp_swirl_key_free(&airs);
    return status;
}
