#include "base/bytes.h"

#include <stdlib.h>

#include "gpuprove/util.h"

bool gp_buffer_reserve(gp_buffer *buffer, size_t more) {
    if (buffer->failed) return false;
    if (buffer->capacity - buffer->size >= more) return true;
    const size_t capacity = gp_max(buffer->size + more, 2 * buffer->capacity);
    void *data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}
