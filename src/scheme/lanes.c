#include "scheme/lanes.h"

#include <omp.h>
#include <stdio.h>

#include "base/log.h"
#include "scheme/estimate.h"

/* The first `count` of `shards`. On failure, the last lane is the one that failed. */
static gp_status open_apart(gp_lanes *lanes, const gp_prover *whole, const size_t *shards,
                            size_t count, bool may_spill) {
    for (size_t i = 0; i < count; i++) {
        gp_prover *own = &lanes->provers[lanes->count++];
        *own = *whole;
        if (whole->proofs != SIZE_MAX) own->proofs = gp_div_up(whole->proofs - i, count);
        GP_TRY(gp_device_alone(&own->device, whole->device, shards[i]));
        if (i > 0) GP_TRY(gp_setup_reopen(&own->own_circuit, whole->setup));
        GP_TRY(gp_prover_reserve(own, may_spill));
    }
    gp_log(GP_DETAIL, "%zu devices take whole proofs in turn", count);
    return GP_OK;
}

/* Leaves out each device that cannot hold a whole proof. False if none can. A shaped proof gains
 * nothing from being shared, so then each device spills. */
static bool open_those_that_fit(gp_lanes *lanes, const gp_prover *whole, int threads,
                                bool may_spill) {
    const size_t all = gp_device_shard_count(whole->device);
    size_t shards[GP_MAX_SHARDS];
    for (size_t i = 0; i < all; i++)
        shards[i] = i;
    char reason[GP_MESSAGE_SIZE] = "";
    for (size_t left = all; left > 0; left--) {
        const size_t count = gp_min(left, whole->proofs);
        lanes->threads = (int)gp_max((size_t)threads / count, 1);
        omp_set_num_threads(lanes->threads);
        if (open_apart(lanes, whole, shards, count, may_spill) == GP_OK) {
            if (left < all)
                gp_log(GP_INFO, "left out %zu of %zu devices: %s", all - left, all, reason);
            return true;
        }
        snprintf(reason, sizeof reason, "%s", gp_error());
        memmove(&shards[lanes->count - 1], &shards[lanes->count],
                (left - lanes->count) * sizeof *shards);
        gp_lanes_close(lanes);
    }
    if (!may_spill && whole->model) return open_those_that_fit(lanes, whole, threads, true);
    gp_log(GP_DETAIL, "the devices share each proof, as none can alone: %s", reason);
    return false;
}

gp_status gp_lanes_open(gp_lanes *lanes, const gp_prover *whole, bool split) {
    lanes->whole = whole->device;
    gp_estimate_proofs(whole);
    gp_circuit *circuit = whole->setup->circuit;
    if (circuit->scheme->foresee && whole->model) {
        gp_stage("build graphs");
        GP_TRY(circuit->scheme->foresee(circuit, whole->model));
    }
    GP_TRY(gp_device_ready(whole->device));
    const int threads = omp_get_max_threads();
    const bool several = gp_device_shard_count(whole->device) > 1 && whole->proofs > 1;
    if (several && !split && open_those_that_fit(lanes, whole, threads, false)) return GP_OK;
    omp_set_num_threads(threads);
    *lanes = (gp_lanes){{*whole}, 1, threads, whole->device};
    return gp_prover_reserve(lanes->provers, true);
}

void gp_lanes_close(gp_lanes *lanes) {
    for (size_t i = 0; i < lanes->count; i++) {
        if (lanes->provers[i].device != lanes->whole) gp_device_close(lanes->provers[i].device);
        gp_circuit_close(lanes->provers[i].own_circuit);
    }
    lanes->count = 0;
}
