/* How an entry of a checked table tells the ledger what it touches. Its back end is `b`. */
#ifndef GPUPROVE_TESTS_CHECKED_CALLS_H
#define GPUPROVE_TESTS_CHECKED_CALLS_H

#include "ledger.h"

#include "gpuprove/matrix_kernels.h"
#include "gpuprove/sumcheck_kernels.h"

extern const gp_matrix_kernels CHECKED_MATRIX;
extern const gp_sumcheck_kernels CHECKED_SUMCHECK;

static inline shard *shard_of(gp_backend *b) {
    return (shard *)b;
}

static inline gp_backend *inner(gp_backend *b) {
    return shard_of(b)->inner;
}

static inline extent array(const char *role, const void *start, size_t count, size_t size,
                           bool written) {
    return (extent){role, start, count * size, gp_min(size, 32), written};
}

#define READS(start, count, size) array(#start, start, count, size, false)
#define WRITES(start, count, size) array(#start, start, count, size, true)
#define SCRATCH(bytes) ((extent){"scratch", scratch, bytes, GP_ALIGNMENT, true})
#define HOST ((extent){"host", host, bytes, .on_host = true})
#define NOTE(queue, call, ...)                                                                     \
    note_call(shard_of(b), queue, call, (extent[]){__VA_ARGS__},                                   \
              GP_COUNT(((extent[]){__VA_ARGS__})))
#define QUEUES(...) NOTE(KERNELS, __func__, __VA_ARGS__)
#define COMPUTES(...) (shard_of(b)->computes = true, QUEUES(__VA_ARGS__))

#endif
