/* Gives blocks their homes, and frees them by scope. A shard's kernels run in order, so a freed
 * block may be reused at once. */
#include "device/internal.h"

/* Large blocks get a little slack, in proportion. So polynomials of n and of n + 6 coefficients fit
 * each other's gaps, and one of 3n + 6 fits three. */
static size_t room_for(size_t bytes) {
    const size_t unit = (size_t)64 << 10, padded = unit + GP_ALIGNMENT;
    if (bytes < 16 * unit) return gp_round_up(bytes, GP_ALIGNMENT);
    return gp_max(bytes / unit, gp_div_up(bytes, padded)) * padded;
}

/* While a survey seeks the span, lasting blocks lie above any that there could be. */
#define ABOVE_ALL (SIZE_MAX / 2)

static gp_block *new_block(gp_shard *shard, size_t length, size_t size, bool lasting) {
    gp_device *device = shard->device;
    gp_block *block = device->blocks;
    while (block->serial)
        block++;
    *block = (gp_block){shard, length, size, .bytes = room_for(length * size), .lasting = lasting};
    if (block == &device->blocks[GP_MAX_BLOCKS]) {
        gp_device_note(device, GP_FAIL(GP_DEVICE, "internal error: too many blocks"));
        return block;
    }

    const bool surveying = device->trace.recording;
    const size_t floor = !lasting ? 0 : surveying ? ABOVE_ALL : shard->span - shard->lasting;
    gp_block **link = &shard->lowest;
    block->home = floor;
    for (; *link && (*link)->home < block->home + block->bytes; link = &(*link)->next)
        block->home = gp_max(block->home, (*link)->home + (*link)->bytes);
    block->place = block->home;
    block->serial = ++device->serial;
    block->next = *link;
    *link = block;

    const size_t end = block->home + block->bytes;
    if (!surveying)
        gp_require_room(device, end <= shard->span - (lasting ? 0 : shard->lasting));
    else if (lasting)
        shard->lasting = gp_max(shard->lasting, end - floor);
    else
        shard->span = gp_max(shard->span, end);
    return block;
}

gp_block *gp_block_new(gp_shard *shard, size_t length, size_t size) {
    return new_block(shard, length, size, false);
}

gp_block *gp_block_new_lasting(gp_shard *shard, size_t bytes) {
    return new_block(shard, bytes, 1, true);
}

void gp_block_free(gp_block *block) {
    if (!block || !block->serial) return;
    gp_vacate(block);
    gp_block **link = &block->shard->lowest;
    while (*link != block)
        link = &(*link)->next;
    *link = block->next;
    block->serial = 0;
}

void *gp_at(const gp_block *block, size_t element) {
    const gp_shard *shard = block->shard;
    return gp_device_is_live(shard->device) ? shard->memory + block->place + element * block->size
                                            : NULL;
}

/* Reads only what stays fixed while a job runs. */
char *gp_home_of(const gp_block *block, size_t element, gp_backend **backend) {
    const gp_shard *shard = block->shard;
    *backend = shard->homes ? shard->device->host : shard->backend;
    return (shard->homes ? shard->homes : shard->memory) + block->home + element * block->size;
}

gp_scope gp_scope_open(const gp_device *device) {
    return device->serial;
}

void gp_scope_close(gp_device *device, gp_scope scope) {
    for (gp_handle *handle = device->handles; handle < device->handles + GP_MAX_HANDLES; handle++)
        if (handle->serial > scope)
            gp_poly_free(&handle->poly);
        else if (handle->copies[0] && handle->copies[0]->serial > scope)
            gp_drop_copies(handle);
    for (size_t s = 0; s < device->shard_count; s++)
        for (gp_block *block = device->shards[s].lowest; block; block = block->next)
            if (block->serial > scope && !block->lasting) gp_block_free(block);
}
