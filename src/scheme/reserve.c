/* Chooses what a prover keeps on the device: the fastest strategy that fits. */
#include "base/log.h"
#include "scheme/prover.h"

static const gp_scheme *scheme_of(const gp_prover *prover) {
    return prover->setup->circuit->scheme;
}

typedef struct {
    gp_strategy strategy;
    size_t slots;
    gp_thrift thrift;
} attempt;

static void tell_strategy(const gp_prover *prover) {
    const gp_strategy s = prover->strategy;
    if (scheme_of(prover)->shaped) {
        gp_log(GP_DETAIL, "codewords are %s; %s",
               s.leaves ? "kept"
               : s.cuts ? "recomputed, and the stages save memory"
                        : "recomputed",
               prover->slot_count > 1 ? "uploads run beside proofs"
                                      : "one witness is held at a time");
        return;
    }
    const char *commitments = s.tables ? "MSMs use tables" : "MSMs use no tables";
    if (scheme_of(prover)->transparent)
        commitments = s.leaves ? "leaves are kept" : "leaves are recomputed";
    const char *recomputed = s.cuts ? "recomputed in parts" : "recomputed";
    gp_log(GP_DETAIL, "cosets are %s; %s; the permutation's values are %s",
           s.cosets ? "kept" : recomputed, commitments, s.sigmas ? "kept" : "recomputed");
}

/* Later witnesses may be larger. So a batch asks first for what it had before, or for an eighth
 * more than the model needs, and only then for no more than that needs. */
static gp_status reserve(gp_prover *prover, gp_thrift thrift, size_t old_room, size_t old_bytes) {
    const size_t room = prover->model ? prover->model->room : 0;
    if (room && prover->proofs > 1) {
        prover->room = gp_max(room + room / 8, old_room);
        prover->spare = 0;
        const size_t bytes = gp_device_plan(prover->device, gp_prover_job, prover);
        prover->spare = gp_max(bytes + bytes / 8, old_bytes) - bytes;
        if (gp_device_reserve(prover->device, gp_prover_job, prover, GP_LONG_MSMS) == GP_OK)
            return GP_OK;
    }
    prover->room = room;
    prover->spare = 0;
    return gp_device_reserve(prover->device, gp_prover_job, prover, thrift);
}

/* Whether enough proofs are expected to repay what the strategy builds. */
static bool is_repaid(const gp_prover *prover) {
    return (!prover->strategy.cosets || prover->proofs > 1) &&
           (!prover->strategy.tables || prover->proofs >= scheme_of(prover)->proofs_for_tables);
}

static gp_status reserve_first(gp_prover *prover, const attempt *best_first, size_t count) {
    GP_TRY(gp_device_ready(prover->device));
    gp_stage("reserve memory");
    const size_t old_room = prover->room,
                 old_bytes = old_room ? gp_device_usage(prover->device, 0).planned_bytes : 0;
    gp_status status = GP_OK;
    for (size_t i = 0; i < count; i++) {
        prover->strategy = best_first[i].strategy;
        prover->slot_count = gp_min(prover->proofs, best_first[i].slots);
        if (!is_repaid(prover)) continue;
        status = reserve(prover, best_first[i].thrift, old_room, old_bytes);
        if (status == GP_OK) break;
    }
    if (status != GP_OK && scheme_of(prover)->shaped && prover->model)
        return GP_FAIL(status, "%s: %s", prover->model->name, gp_error());
    GP_TRY(status);
    gp_device_expect(prover->device, prover->proofs == SIZE_MAX ? 0 : prover->proofs);
    tell_strategy(prover);
    return GP_OK;
}

/* Recomputing a coset takes a fraction of the time that fetching it from the host does, so spilling
 * comes last. */
gp_status gp_prover_reserve(gp_prover *prover, bool may_spill) {
    const gp_scheme *scheme = scheme_of(prover);
    const bool cosets = scheme->cosets_before_tables;
    const gp_thrift leanest = may_spill ? GP_SPILLING : GP_SHORT_MSMS;
    const attempt with_srs[] = {
        {{.cosets = true, .tables = true, .sigmas = true}, GP_WITNESS_SLOTS, GP_SHORT_MSMS},
        {{.cosets = cosets, .tables = !cosets, .sigmas = true}, GP_WITNESS_SLOTS, GP_SHORT_MSMS},
        {{.cosets = !cosets, .tables = cosets, .sigmas = true}, GP_WITNESS_SLOTS, GP_LONG_MSMS},
        {{.sigmas = true}, GP_WITNESS_SLOTS, GP_LONG_MSMS},
        {{0}, GP_WITNESS_SLOTS, GP_LONG_MSMS},
        {{.sigmas = true}, 1, GP_LONG_MSMS},
        {{0}, 1, leanest},
    };
    const attempt with_trees[] = {
        {{.cosets = true, .sigmas = true, .leaves = true}, GP_WITNESS_SLOTS},
        {{.sigmas = true, .leaves = true}, GP_WITNESS_SLOTS},
        {{.leaves = true}, 1},
        {{.sigmas = true}, GP_WITNESS_SLOTS},
        {{0}, 1},
        {{.cuts = true}, 1, leanest},
    };
    const attempt with_shapes[] = {
        {{.leaves = true}, GP_WITNESS_SLOTS},
        {{0}, GP_WITNESS_SLOTS},
        {{0}, 1},
        {{.cuts = true}, 1, leanest},
    };
    if (scheme->shaped) return reserve_first(prover, with_shapes, GP_COUNT(with_shapes));
    return scheme->transparent ? reserve_first(prover, with_trees, GP_COUNT(with_trees))
                               : reserve_first(prover, with_srs, GP_COUNT(with_srs));
}
