/* Keeps in a shard's memory the blocks that kernels need soonest, and the rest at their homes on
 * the host. The plan's trace tells when each block is next used (Belady's rule). A run that strays
 * from the trace is only slower: any kernel's blocks fit if all others leave. */
#include <math.h>
#include <stdlib.h>

#include "device/internal.h"

#define NEVER UINT32_MAX

void gp_trace_rewind(gp_trace *trace, bool record) {
    trace->rounds = trace->position = trace->clock = 0;
    trace->recording = record;
    if (record) trace->count = trace->last_round = trace->bytes = 0;
}

void gp_device_repeat(gp_device *device) {
    gp_trace *trace = &device->trace;
    if (trace->recording)
        trace->last_round = trace->count;
    else if (trace->rounds > 0)
        trace->position = trace->last_round;
    trace->rounds++;
}

/* Uses count from 1. `first_use` is a block's first in the latest round that used it. */
static void record_use(gp_device *device, gp_block *block) {
    gp_trace *trace = &device->trace;
    if (trace->count == trace->capacity) {
        uint32_t *grown = reallocarray(trace->waits, 2 * trace->capacity + 1024, sizeof *grown);
        if (!grown) {
            gp_device_note(device, GP_NO_MEMORY());
            return;
        }
        trace->waits = grown;
        trace->capacity = 2 * trace->capacity + 1024;
    }
    trace->waits[trace->count++] = NEVER;
    trace->bytes += block->bytes;
    if (block->last_use)
        trace->waits[block->last_use - 1] = (uint32_t)(trace->count - block->last_use);
    if (block->last_use <= trace->last_round) block->first_use = trace->count;
    block->last_use = trace->count;
}

/* What the last round used and left is next used in the round after. */
void gp_trace_finish(gp_device *device) {
    gp_trace *trace = &device->trace;
    for (size_t s = 0; s < device->shard_count && trace->rounds > 1; s++)
        for (const gp_block *block = device->shards[s].lowest; block; block = block->next)
            if (block->last_use > trace->last_round)
                trace->waits[block->last_use - 1] =
                    (uint32_t)(trace->count - block->last_use + block->first_use -
                               trace->last_round);
}

static void replay_use(gp_trace *trace, gp_block *block) {
    if (trace->position >= trace->count) trace->position = trace->last_round;
    trace->clock++;
    block->next_use =
        trace->clock + (trace->position < trace->count ? trace->waits[trace->position++] : NEVER);
}

void gp_vacate(gp_block *block) {
    if (!block->resident) return;
    gp_block **link = &block->shard->lowest_resident;
    while (*link != block)
        link = &(*link)->next_resident;
    *link = block->next_resident;
    block->resident = false;
}

static void evict(gp_block *block) {
    gp_shard *shard = block->shard;
    if (block->changed) {
        GP_RUN(shard, download, shard->homes + block->home, gp_at(block, 0), block->bytes,
               GP_DENSE);
        shard->usage.spilled_bytes += block->bytes;
        block->at_home = true;
        block->changed = false;
    }
    gp_vacate(block);
}

void gp_send_home(gp_block *block) {
    evict(block);
    block->at_home = true;
}

bool gp_find_at_home(gp_block *block) {
    gp_device *device = block->shard->device;
    if (!device->layout.spills || block->resident || !block->at_home) return false;
    replay_use(&device->trace, block);
    return true;
}

/* The bytes that would travel, weighed by how soon they are needed. */
static double cost_of_evicting(const gp_block *block) {
    const size_t clock = block->shard->device->trace.clock;
    if (block->held) return INFINITY;
    return (double)block->bytes * (block->changed ? 2 : 1) /
           (double)(block->next_use > clock ? block->next_use - clock : NEVER);
}

/* Where the blocks in the way cost least to evict; a room starts where a resident block ends. */
static gp_block **cheapest_room(size_t *place, gp_shard *shard, size_t bytes) {
    gp_block **best = NULL, **link = &shard->lowest_resident;
    double least = INFINITY;
    for (size_t start = 0; start + bytes <= shard->reserved && least > 0;
         link = &(*link)->next_resident) {
        double cost = 0;
        for (const gp_block *b = *link; b && b->place < start + bytes; b = b->next_resident)
            cost += cost_of_evicting(b);
        if (cost < least) {
            least = cost;
            best = link;
            *place = start;
        }
        if (!*link) break;
        start = (*link)->place + (*link)->bytes;
    }
    return best;
}

static bool admit(gp_block *block) {
    gp_shard *shard = block->shard;
    size_t place = 0;
    gp_block **link = cheapest_room(&place, shard, block->bytes);
    if (!link) return false;
    while (*link && (*link)->place < place + block->bytes)
        evict(*link);
    block->place = place;
    block->resident = true;
    block->next_resident = *link;
    *link = block;
    if (!block->at_home) return true;
    GP_RUN(shard, upload, gp_at(block, 0), shard->homes + block->home, block->bytes, GP_DENSE);
    shard->usage.spilled_bytes += block->bytes;
    return true;
}

/* The largest first. False if those that were there already leave no gap for one. */
static bool admit_held(gp_shard *shard) {
    for (;;) {
        gp_block *largest = NULL;
        for (gp_block *block = shard->lowest; block; block = block->next)
            if (block->held && !block->resident && (!largest || block->bytes > largest->bytes))
                largest = block;
        if (!largest) return true;
        if (!admit(largest)) return false;
    }
}

static void make_resident(gp_shard *shard) {
    if (admit_held(shard)) return;
    while (shard->lowest_resident)
        evict(shard->lowest_resident);
    gp_require_room(shard->device, admit_held(shard));
}

void gp_bring(gp_block *const *blocks, size_t count, size_t written) {
    gp_shard *shard = NULL;
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        gp_block *block = blocks[i];
        if (!block || block->held || !block->bytes) continue;
        gp_device *device = block->shard->device;
        GP_REQUIRE(device, block->serial && (!shard || shard == block->shard));
        shard = block->shard;
        block->held = true;
        bytes += block->bytes;
        if (device->trace.recording) record_use(device, block);
        if (device->layout.spills) replay_use(&device->trace, block);
    }
    if (!shard) return;
    if (shard->device->planning) shard->busiest = gp_max(shard->busiest, bytes);
    if (shard->device->layout.spills) make_resident(shard);
    for (size_t i = 0; i < count; i++) {
        if (!blocks[i]) continue;
        blocks[i]->changed |= i < written && blocks[i]->resident;
        blocks[i]->held = false;
    }
}
