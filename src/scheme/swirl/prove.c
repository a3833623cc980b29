/* The prover's course: the commitment, then the stages of prover.h. */
#include <stdlib.h>

#include "scheme/swirl/circuit.h"

gp_matrix gp_swirl_columns(const gp_swirl_prover *prover, const gp_swirl_part *part) {
    return gp_matrix_view(prover->commitments[part->commitment]->stacked, part->first_cell,
                          (size_t)1 << part->trace->log_lifted, part->width);
}

/* The uploaded cells lack the short traces, and the zeros that fill the last column. */
static gp_matrix finish_stacking(const gp_swirl_prover *p, gp_loaded_witness witness) {
    const gp_swirl_witness *w = witness.host->details;
    const size_t uploaded = witness.host->count;
    gp_matrix_write(gp_matrix_view(witness.cells, uploaded, 1, witness.host->room - uploaded),
                    w->rest, p->shape->common_cells - uploaded);
    return gp_matrix_view(witness.cells, 0, (size_t)1 << p->parameters->log_height,
                          p->shape->widths[0]);
}

static void list_commitments(gp_swirl_prover *p, const gp_swirl_circuit *c,
                             const gp_swirl_commitment *common) {
    const gp_swirl_shape *s = p->shape;
    p->commitments[0] = common;
    p->proof->roots[0] = common->root;
    GP_FOR_TRACES (t, s)
        for (size_t j = 1; j < t->air->part_count; j++) {
            const size_t i = t->parts[j]->commitment;
            p->commitments[i] =
                j < gp_first_cached(t->air) ? &c->fixed[t->id] : &c->cached.commitments[i];
            p->proof->roots[i] = p->commitments[i]->root;
        }
}

static gp_status run_stages(gp_swirl_prover *p) {
    static const struct {
        const char *name;
        gp_status (*prove)(gp_swirl_prover *prover);
    } stages[] = {{"GKR", gp_swirl_prove_logup},
                  {"constraints", gp_swirl_prove_constraints},
                  {"stacking", gp_swirl_prove_stacking},
                  {"WHIR", gp_swirl_prove_whir}};
    for (size_t i = 0; i < GP_COUNT(stages); i++) {
        gp_device_stage(p->device, stages[i].name);
        const gp_scope scope = gp_scope_open(p->device);
        const gp_status status = stages[i].prove(p);
        gp_arrays_free(&p->arrays);
        GP_TRY(status);
        gp_scope_close(p->device, scope);
    }
    return GP_OK;
}

static gp_status prove(gp_swirl_prover *p, const gp_swirl_circuit *c, gp_loaded_witness witness) {
    const gp_swirl_witness *w = witness.host->details;
    memcpy(p->proof->publics, w->publics, p->shape->public_count * sizeof *w->publics);
    gp_device_stage(p->device, "compile");
    GP_TRY(gp_swirl_prepare(p->programs, p->device, p->shape));
    gp_device_stage(p->device, witness.arrival ? "upload and commit" : "commit");
    gp_swirl_commitment common;
    gp_swirl_commit(&common, finish_stacking(p, witness), p->parameters, p->strategy,
                    witness.arrival);
    list_commitments(p, c, &common);
    p->transcript = gp_swirl_preamble(p->shape, p->proof);
    GP_TRY(run_stages(p));
    return gp_swirl_show_proof(p);
}

gp_status gp_swirl_prove(gp_circuit *circuit, gp_loaded_witness witness, gp_rng *rng,
                         gp_document *proof) {
    (void)rng;
    const gp_swirl_circuit *c = (const gp_swirl_circuit *)circuit;
    const gp_swirl_shape *shape = &((const gp_swirl_witness *)witness.host->details)->shape;
    gp_swirl_proof parts = {0};
    gp_swirl_prover p = {c->device,      &c->key.parameters,
                         shape,          c->programs,
                         c->strategy,    calloc(shape->commitment_count, sizeof *p.commitments),
                         .proof = &parts};
    gp_status status = p.commitments ? gp_swirl_proof_new(&parts, shape) : GP_NO_MEMORY();
    if (status == GP_OK) status = prove(&p, c, witness);
    gp_device_stage(p.device, "encode");
    if (status == GP_OK && !gp_device_is_planning(p.device))
        status = gp_swirl_proof_write(proof, &parts, shape);
    gp_swirl_proof_free(&parts);
    free(p.commitments);
    return status;
}
