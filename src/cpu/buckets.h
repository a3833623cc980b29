/* One thread's buckets for an MSM, at the level being compiled. */
#ifndef GPUPROVE_CPU_BUCKETS_H
#define GPUPROVE_CPU_BUCKETS_H

#include "cpu/kernels.h"

/* Stands for digit * points[index], with 0 < |digit| <= 2^(window_bits - 1). */
typedef struct {
    uint32_t index;
    uint32_t code; /* 2 (|digit| - 1), plus 1 if the digit is negative */
} gp_bucket_term;

typedef struct gp_buckets gp_buckets;

/* A multiple of GP_ALIGNMENT. */
size_t LEVEL(gp_buckets_size)(unsigned window_bits);
/* Sets up empty buckets in that much memory. */
gp_buckets *LEVEL(gp_buckets_start)(void *memory, unsigned window_bits);
void LEVEL(gp_buckets_add)(gp_buckets *b, const gp_g1 *points, const gp_bucket_term *terms,
                           size_t count);
/* The sum of all terms added since the start. */
gp_xyzz LEVEL(gp_buckets_finish)(gp_buckets *b);

#endif
