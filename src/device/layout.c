/* Finds the fastest way to run a job in the memory that there is. */
#include <math.h>

#include "device/plan.h"

static size_t without(size_t bytes, size_t share) {
    return bytes - gp_min(bytes, share);
}

/* What a shard may reserve. The limit covers what its driver takes too. */
static size_t room_on(const gp_shard *shard) {
    const size_t limit = shard->device->options.memory_limit;
    const size_t room = gp_min(without(shard->free_bytes, shard->backend->margin),
                               limit ? without(limit, shard->backend->overhead) : SIZE_MAX);
    return room - room % GP_ALIGNMENT;
}

static bool is_cpu(const gp_device *device) {
    return device->options.choices[0] == GP_DEVICE_CPU;
}

/* Spilling saves the CPU nothing. Only its shards, which are for tests, spill under a limit. */
static bool can_spill(const gp_device *device) {
    return !is_cpu(device) || (device->shard_count > 1 && device->options.memory_limit);
}

size_t gp_host_bytes(const gp_device *device) {
    size_t bytes = 0;
    GP_FOR_SHARDS (shard, device)
        bytes += shard->span + (is_cpu(device) ? shard->reserved : 0);
    return bytes;
}

/* A search through layouts. */
typedef struct {
    gp_device *device;
    gp_job *job;
    void *context;
} search;

static bool fits(const search *s, gp_layout layout, bool may_spill) {
    gp_device *device = s->device;
    gp_survey(device, s->job, s->context, layout);
    const gp_shard *worst = NULL;
    size_t lacking = 0;
    GP_FOR_SHARDS (shard, device) {
        shard->reserved = gp_min(shard->span, room_on(shard));
        device->layout.spills |= shard->reserved < shard->span;
        const size_t needed = may_spill ? shard->busiest : shard->span;
        if (needed <= shard->reserved + lacking) continue;
        lacking = needed - shard->reserved;
        worst = shard;
    }
    /* A user who retries with the bytes needed must get to the same layout, so not one that follows
     * the room. */
    if (worst && (!device->shortage.shard || lacking < device->shortage.lacking) &&
        (layout.msm_bytes == 0 || layout.msm_bytes == SIZE_MAX)) {
        device->shortage.shard = worst;
        device->shortage.needed = worst->reserved + lacking;
        device->shortage.lacking = lacking;
    }
    if (worst) return false;
    if (!device->layout.spills ||
        gp_host_bytes(device) <= device->host->kernels->available(device->host))
        return true;
    device->shortage.host_needed = gp_host_bytes(device);
    return false;
}

static size_t least_room(const gp_device *device) {
    size_t room = SIZE_MAX;
    for (size_t s = 0; s < device->shard_count; s++)
        room = gp_min(room, room_on(&device->shards[s]));
    return room;
}

gp_shard_usage gp_traffic(const gp_device *device) {
    gp_shard_usage sum = {0};
    for (size_t s = 0; s < device->shard_count; s++) {
        sum.fetched_bytes += device->shards[s].usage.fetched_bytes;
        sum.spilled_bytes += device->shards[s].usage.spilled_bytes;
    }
    return sum;
}

/* Leaves the layout's traffic in the shards' usage. */
static bool try_layout(const search *s, gp_layout layout, bool may_spill) {
    if (!fits(s, layout, may_spill)) return false;
    if (s->device->layout.spills) gp_rehearse(s->device, s->job, s->context, false);
    return true;
}

/* Halving the pieces or the MSMs' scratch slows a proof by about 8% on an H100. In that time the
 * host link carries this share of the bytes that the kernels work on. */
#define COST_OF_HALVING (1.0 / 80)

/* Tries more pieces and less scratch, each by halves, for as long as the halvings alone cost less
 * than the best layout so far. The first that fits without spilling is the fastest. */
bool gp_find_layout(gp_device *device, gp_job *job, void *context, gp_thrift thrift) {
    const search *s = &(search){device, job, context};
    const bool may_spill = thrift == GP_SPILLING && can_spill(device);
    const size_t room = least_room(device),
                 scratch[] = {SIZE_MAX, room / 4 + 1, room / 8 + 1, room / 16 + 1, 0};
    const unsigned scratch_sizes = thrift == GP_LONG_MSMS ? 2 : thrift == GP_SHORT_MSMS ? 4 : 5;
    const size_t fewest = gp_fewest_pieces(device), most = may_spill ? GP_MAX_PIECES : fewest;
    gp_layout best = {0};
    double least_cost = INFINITY, halving_cost = 0;
    for (unsigned cuts = 0; fewest << cuts <= most; cuts++)
        for (unsigned size = 0; size < scratch_sizes; size++) {
            const gp_layout layout = {fewest << cuts, scratch[size]};
            const unsigned halvings = cuts + size;
            if (halvings * halving_cost >= least_cost || !try_layout(s, layout, may_spill))
                continue;
            if (!device->layout.spills && !best.pieces) return true;
            if (!best.pieces) halving_cost = COST_OF_HALVING * (double)device->trace.bytes;
            const double cost = halvings * halving_cost + (double)gp_traffic(device).spilled_bytes;
            if (cost >= least_cost) continue;
            best = layout;
            least_cost = cost;
        }
    return best.pieces && try_layout(s, best, true);
}
