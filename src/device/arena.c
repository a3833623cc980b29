/* Places blocks in the reserved memory: each in the lowest gap that holds it. Kernels run in order,
 * so a freed block may be reused at once. */
#include "device/internal.h"

gp_block *gp_block_new(gp_device *device, size_t bytes) {
    gp_block *block = device->blocks;
    while (block < device->blocks + GP_MAX_BLOCKS && block->serial)
        block++;
    if (block == device->blocks + GP_MAX_BLOCKS) {
        gp_device_note(device, GP_FAIL(GP_DEVICE, "internal error: too many polynomials"));
        device->spare = (gp_block){.poly.device = device};
        return &device->spare;
    }

    bytes = gp_round_up(bytes, GP_ALIGNMENT);
    size_t offset = 0;
    gp_block **link = &device->lowest;
    for (; *link && (*link)->offset - offset < bytes; link = &(*link)->next)
        offset = (*link)->offset + (*link)->bytes;
    *block = (gp_block){{device}, offset, bytes, ++device->serial, *link};
    *link = block;

    if (device->planning) device->plan.bytes = gp_max(device->plan.bytes, offset + bytes);
    GP_REQUIRE(device, offset + bytes <= device->plan.bytes);
    return block;
}

void gp_block_free(gp_block *block) {
    if (!block->serial) return;
    gp_block **link = &block->poly.device->lowest;
    while (*link != block)
        link = &(*link)->next;
    *link = block->next;
    block->serial = 0;
}

void gp_blocks_free_all(gp_device *device) {
    while (device->lowest)
        gp_block_free(device->lowest);
}

void *gp_block_memory(const gp_block *block) {
    const gp_device *device = block->poly.device;
    return gp_device_is_live(device) ? device->memory + block->offset : NULL;
}

gp_scope gp_scope_open(const gp_device *device) {
    return device->serial;
}

void gp_scope_close(gp_device *device, gp_scope scope) {
    for (gp_block *block = device->lowest; block; block = block->next)
        if (block->serial > scope && !block->holds_twiddles) gp_block_free(block);
}
