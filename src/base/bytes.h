/* Bytes in memory: a view, a cursor that cannot leave it, and a buffer that grows. */
#ifndef GP_BASE_BYTES_H
#define GP_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} gp_bytes;

static inline bool gp_starts_with(gp_bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

/* A read past the end yields zeros or an empty view, and sets `overrun` for good. */
typedef struct {
    gp_bytes rest;
    bool overrun;
} gp_cursor;

static inline gp_bytes gp_take(gp_cursor *cursor, size_t size) {
    if (size > cursor->rest.size) {
        *cursor = (gp_cursor){.overrun = true};
        return cursor->rest;
    }
    const gp_bytes taken = {cursor->rest.data, size};
    if (size) cursor->rest = (gp_bytes){taken.data + size, cursor->rest.size - size};
    return taken;
}

static inline void gp_take_into(gp_cursor *cursor, void *out, size_t size) {
    const gp_bytes taken = gp_take(cursor, size);
    if (taken.data)
        memcpy(out, taken.data, size);
    else
        memset(out, 0, size);
}

static inline uint32_t gp_take_u32(gp_cursor *cursor) {
    uint32_t value;
    gp_take_into(cursor, &value, sizeof value);
    return value;
}

static inline uint64_t gp_take_u64(gp_cursor *cursor) {
    uint64_t value;
    gp_take_into(cursor, &value, sizeof value);
    return value;
}

/* Starts zeroed; the owner frees `data`. Running out of memory sets `failed` for good. */
typedef struct {
    void *data;
    size_t size, capacity;
    bool failed;
} gp_buffer;

/* Makes room for `more` bytes after the first `size`. */
bool gp_buffer_reserve(gp_buffer *buffer, size_t more);

static inline void gp_buffer_append(gp_buffer *buffer, const void *data, size_t size) {
    if (!size || (buffer->capacity - buffer->size < size && !gp_buffer_reserve(buffer, size)))
        return;
    memcpy((char *)buffer->data + buffer->size, data, size);
    buffer->size += size;
}

static inline gp_bytes gp_buffer_bytes(const gp_buffer *buffer) {
    return (gp_bytes){buffer->data, buffer->size};
}

#endif
