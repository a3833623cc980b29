/* Handles, and their transfers to and from the host. */
#include <string.h>

#include "device/internal.h"

gp_type gp_type_of(gp_field field) {
    static const gp_type types[GP_FIELDS] = {GP_TYPE_FR, GP_TYPE_GOLDILOCKS, GP_TYPE_BABYBEAR};
    return types[field];
}

size_t gp_type_size(gp_type type) {
    static const size_t sizes[] = {
        [GP_TYPE_FR] = sizeof(gp_fr),          [GP_TYPE_INDEX] = sizeof(uint32_t),
        [GP_TYPE_G1] = sizeof(gp_g1),          [GP_TYPE_GOLDILOCKS] = sizeof(uint64_t),
        [GP_TYPE_BABYBEAR] = sizeof(uint32_t),
    };
    return sizes[type];
}

gp_poly *gp_poly_new_rows(gp_poly poly, size_t rows) {
    gp_device *device = poly.device;
    gp_handle *handle = device->handles;
    while (handle->serial)
        handle++;
    const bool room = handle < &device->handles[GP_MAX_HANDLES];
    if (!room) gp_device_note(device, GP_FAIL(GP_DEVICE, "internal error: too many polynomials"));
    *handle = (gp_handle){poly, room ? ++device->serial : 0};
    GP_FOR_PIECES (p, device) {
        const size_t length = gp_dealt(device, p, poly.length);
        handle->pieces[p] =
            gp_block_new(gp_shard_of(device, p), rows * length, gp_type_size(poly.type));
        handle->pieces[p]->length = length;
    }
    return &handle->poly;
}

gp_poly *gp_poly_new(gp_device *device, const char *name, gp_type type, gp_form form,
                     size_t length) {
    return gp_poly_new_rows((gp_poly){device, name, type, form, length}, 1);
}

void gp_drop_copies(gp_handle *handle) {
    for (size_t s = 0; s < GP_MAX_SHARDS; s++) {
        gp_block_free(handle->copies[s]);
        handle->copies[s] = NULL;
    }
}

void gp_poly_free(gp_poly *poly) {
    gp_handle *handle = gp_handle_of(poly);
    if (!handle || !handle->serial) return;
    GP_FOR_PIECES (p, poly->device)
        gp_block_free(handle->pieces[p]);
    gp_drop_copies(handle);
    handle->serial = 0;
}

void gp_check_range(const gp_poly *poly, size_t first, size_t count) {
    GP_REQUIRE(poly->device, first <= poly->length && count <= poly->length - first);
}

void gp_note_writing(const gp_poly *poly, size_t first, size_t count) {
    gp_check_range(poly, first, count);
    gp_handle *handle = gp_handle_of(poly);
    handle->stale_first = gp_min(handle->stale_first, first);
    handle->stale_end = gp_max(handle->stale_end, first + count);
}

/* A piece's part of a region. */
typedef struct {
    gp_block *block;
    size_t first, bytes;
    size_t host_offset;
    gp_spacing spacing;
} share;

static share share_of(gp_region region, size_t piece) {
    const gp_device *device = region.poly->device;
    gp_block *block = gp_piece(region.poly, piece);
    const size_t pieces = device->layout.pieces, first = gp_dealt(device, piece, region.first);
    return (share){block,
                   first,
                   (gp_dealt(device, piece, region.first + region.count) - first) * block->size,
                   (first * pieces + piece - region.first) * block->size,
                   {block->size, pieces}};
}

/* Zeros if `host` is NULL. */
static void fill(gp_poly *poly, size_t first, const char *host, size_t count) {
    gp_note_writing(poly, first, count);
    GP_FOR_PIECES (p, poly->device) {
        const share s = share_of((gp_region){poly, first, count}, p);
        if (!s.bytes) continue;
        GP_BRING(s.block);
        if (host)
            GP_RUN(s.block->shard, upload, gp_at(s.block, s.first), host + s.host_offset, s.bytes,
                   s.spacing);
        else
            GP_RUN(s.block->shard, clear, gp_at(s.block, s.first), s.bytes);
    }
}

void gp_poly_write(gp_poly *poly, size_t first, const void *host, size_t count) {
    fill(poly, first, host, count);
}

void gp_poly_clear(gp_poly *poly, size_t first, size_t count) {
    fill(poly, first, NULL, count);
}

void gp_poly_read(void *host, const gp_poly *poly, size_t first, size_t count) {
    gp_check_range(poly, first, count);
    GP_FOR_PIECES (p, poly->device) {
        const share s = share_of((gp_region){poly, first, count}, p);
        if (!s.bytes) continue;
        const bool spilled = gp_find_at_home(s.block);
        if (!spilled) GP_BRING(NULL, s.block);
        if (!gp_device_is_live(poly->device)) continue;
        gp_backend *b = s.block->shard->backend;
        const void *in = spilled ? gp_home_of(s.block, s.first, &b) : gp_at(s.block, s.first);
        b->kernels->download(b, (char *)host + s.host_offset, in, s.bytes, s.spacing);
    }
    if (count && !gp_device_is_live(poly->device))
        memset(host, 0, count * gp_type_size(poly->type));
}

gp_poly *gp_upload(gp_device *device, const char *name, gp_type type, const void *host,
                   size_t count, size_t length) {
    gp_poly *poly = gp_poly_new(device, name, type, GP_VALUES, length);
    gp_poly_write(poly, 0, host, count);
    gp_poly_clear(poly, count, length - count);
    return poly;
}

/* When spilling, only a block's home stays where it is, so the other thread copies there. */
gp_region gp_poly_region(const gp_poly *poly, size_t first, size_t count) {
    gp_note_writing(poly, first, count);
    GP_FOR_PIECES (p, poly->device)
        gp_send_home(gp_piece(poly, p));
    return (gp_region){poly, first, gp_device_is_live(poly->device) ? count : 0};
}

/* Where nothing overlaps, the kernels' own queue serves; a GPU takes 10 ms to open another. */
void gp_write_ahead(gp_region region, const void *host) {
    for (size_t p = 0; region.count && p < region.poly->device->layout.pieces; p++) {
        const share s = share_of(region, p);
        gp_backend *b;
        char *home = gp_home_of(s.block, s.first, &b);
        const bool overlaps = region.poly->device->options.overlaps;
        if (s.bytes)
            (overlaps ? b->kernels->upload_ahead : b->kernels->upload)(
                b, home, (const char *)host + s.host_offset, s.bytes, s.spacing);
    }
}

void gp_read_behind(void *host, gp_region region) {
    for (size_t p = 0; region.count && p < region.poly->device->layout.pieces; p++) {
        const share s = share_of(region, p);
        gp_backend *b;
        const char *home = gp_home_of(s.block, s.first, &b);
        if (s.bytes)
            b->kernels->download_behind(b, (char *)host + s.host_offset, home, s.bytes, s.spacing);
    }
}

void gp_observe(gp_device *device, gp_observer *observer, void *context) {
    device->observer = observer;
    device->observer_context = context;
}

bool gp_is_observed(const gp_device *device) {
    return device->observer != NULL;
}

void gp_show(const gp_poly *poly, unsigned log_n) {
    const gp_device *device = poly->device;
    if (device->observer && device->status == GP_OK)
        device->observer(device->observer_context, poly, log_n);
}
