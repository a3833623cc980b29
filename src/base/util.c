#include "gpuprove/util.h"

#include <string.h>

void gp_parallel_copy(void *out, const void *in, size_t bytes) {
    const size_t piece = (size_t)256 << 10;
#pragma omp parallel for if (bytes > 4 * piece)
    for (size_t at = 0; at < bytes; at += piece)
        memcpy((char *)out + at, (const char *)in + at, gp_min(piece, bytes - at));
}
