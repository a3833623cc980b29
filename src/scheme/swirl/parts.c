/* The commitments that outlast a proof. Those to preprocessed parts are made when a setup is
 * loaded, and those to cached parts stay until a witness brings others. */
#include <stdlib.h>

#include "scheme/swirl/circuit.h"

static void commit_preprocessed(gp_swirl_circuit *c, size_t id) {
    const gp_air *air = &c->key.airs[id];
    if (!air->preprocessed) return;
    gp_swirl_commit_traces(&c->fixed[id], c->device, &c->key.parameters, c->strategy,
                           &(gp_host_trace){c->preprocessed[id], air->widths[1], air->log_height},
                           1);
    gp_swirl_show_part(&c->key, id, 1, air->log_height, c->fixed[id].stacked, 0);
}

void gp_swirl_preprocess(gp_circuit *circuit, gp_device *device) {
    gp_swirl_circuit *c = (gp_swirl_circuit *)circuit;
    c->device = device;
    c->strategy = (gp_strategy){.cuts = true};
    gp_device_stage(device, "commit to preprocessed parts");
    for (size_t id = 0; id < c->key.air_count; id++) {
        const gp_scope scope = gp_scope_open(device);
        commit_preprocessed(c, id);
        gp_scope_close(device, scope);
    }
}

static void forget_cached(gp_swirl_circuit *c) {
    free(c->cached.commitments);
    c->cached.commitments = NULL;
}

void gp_swirl_load(gp_circuit *circuit, gp_device *device, gp_strategy strategy) {
    gp_swirl_circuit *c = (gp_swirl_circuit *)circuit;
    c->device = device;
    c->strategy = strategy;
    forget_cached(c);
    gp_device_stage(device, "load setup");
    for (size_t id = 0; id < c->key.air_count; id++)
        commit_preprocessed(c, id);
}

static gp_status commit_cached(gp_swirl_circuit *c, const gp_swirl_witness *w) {
    const gp_swirl_shape *s = &w->shape;
    if (c->cached.commitments) gp_scope_close(c->device, c->cached.scope);
    forget_cached(c);
    c->cached.commitments = calloc(s->commitment_count, sizeof *c->cached.commitments);
    if (!c->cached.commitments) return GP_NO_MEMORY();
    c->cached.identity = w->identity;
    c->cached.scope = gp_scope_open(c->device);
    for (size_t i = 0; i < s->trace_count; i++) {
        const gp_swirl_trace *t = &s->traces[i];
        for (size_t j = gp_first_cached(t->air); j < t->air->part_count; j++) {
            gp_device_stage(c->device, "commit to cached parts");
            gp_swirl_commit_traces(
                &c->cached.commitments[t->parts[j]->commitment], c->device, &c->key.parameters,
                c->strategy, &(gp_host_trace){w->cells[i][j], t->air->widths[j], t->log_height}, 1);
        }
    }
    return GP_OK;
}

gp_status gp_swirl_admit(gp_circuit *circuit, const gp_witness *witness) {
    gp_swirl_circuit *c = (gp_swirl_circuit *)circuit;
    const gp_swirl_witness *w = witness->details;
    if (!c->cached.commitments || !XXH128_isEqual(c->cached.identity, w->identity))
        GP_TRY(commit_cached(c, w));
    if (gp_device_is_planning(c->device)) return GP_OK;
    GP_TRY(gp_device_sync(c->device));
    GP_FOR_TRACES (t, &w->shape)
        for (size_t j = gp_first_cached(t->air); j < t->air->part_count; j++) {
            const size_t i = t->parts[j]->commitment;
            if (!gp_digest_equal(c->cached.commitments[i].root, w->roots[i]))
                return GP_BAD_INPUT(w,
                                    "a cached part of AIR %zu (%s) does not have the root that "
                                    "the file states",
                                    t->id, t->air->name);
        }
    return GP_OK;
}
