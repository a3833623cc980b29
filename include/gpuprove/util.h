/* Small integer and memory helpers. */
#ifndef GPUPROVE_UTIL_H
#define GPUPROVE_UTIL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t gp_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t gp_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t gp_div_up(size_t a, size_t b) {
    return (a + b - 1) / b;
}

static inline size_t gp_round_up(size_t a, size_t multiple) {
    return gp_div_up(a, multiple) * multiple;
}

/* The least k with 2^k >= n. */
static inline unsigned gp_log2_up(size_t n) {
    return n <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(n - 1);
}

/* The low `bits` bits of a, in reverse order. */
static inline size_t gp_reverse_bits(size_t a, unsigned bits) {
    size_t out = 0;
    for (unsigned i = 0; i < bits; i++, a >>= 1)
        out = out << 1 | (a & 1);
    return out;
}

/* Calls `task` for each i < count, each on a thread of its own if there are enough. */
void gp_in_parallel(size_t count, void (*task)(void *context, size_t i), void *context);
/* Copies n elements of `size` bytes, which lie the strides' numbers of elements apart. It takes
 * several threads, as one core moves a fifth of what PCIe carries. */
void gp_strided_copy(void *out, size_t out_stride, const void *in, size_t in_stride, size_t n,
                     size_t size);

#ifdef __cplusplus
}
#endif
#endif
