#include "gpuprove/util.h"

#include <string.h>

#define PIECE ((size_t)256 << 10)

void gp_in_parallel(size_t count, void (*task)(void *context, size_t i), void *context) {
#pragma omp parallel for schedule(static, 1) if (count > 1)
    for (size_t i = 0; i < count; i++)
        task(context, i);
}

static void copy_dense(void *out, const void *in, size_t bytes) {
#pragma omp parallel for if (bytes > 4 * PIECE)
    for (size_t at = 0; at < bytes; at += PIECE)
        memcpy((char *)out + at, (const char *)in + at, gp_min(PIECE, bytes - at));
}

/* Inlined with a constant size, so that an element is a move and not a call. */
static inline __attribute__((always_inline)) void
copy_each(char *out, size_t out_stride, const char *in, size_t in_stride, size_t n, size_t size) {
    for (size_t i = 0; i < n; i++)
        memcpy(out + i * out_stride * size, in + i * in_stride * size, size);
}

void gp_strided_copy(void *out, size_t out_stride, const void *in, size_t in_stride, size_t n,
                     size_t size) {
    if (out_stride == 1 && in_stride == 1) {
        copy_dense(out, in, n * size);
        return;
    }
    const size_t piece = PIECE / size;
#pragma omp parallel for if (n > 4 * piece)
    for (size_t at = 0; at < n; at += piece) {
        char *to = (char *)out + at * out_stride * size;
        const char *from = (const char *)in + at * in_stride * size;
        const size_t count = gp_min(piece, n - at);
        if (size == 4)
            copy_each(to, out_stride, from, in_stride, count, 4);
        else if (size == 8)
            copy_each(to, out_stride, from, in_stride, count, 8);
        else if (size == 32)
            copy_each(to, out_stride, from, in_stride, count, 32);
        else
            copy_each(to, out_stride, from, in_stride, count, size);
    }
}
