/* Affine additions that share one inversion, at the level being compiled. */
#ifndef GPUPROVE_CPU_POINTS_H
#define GPUPROVE_CPU_POINTS_H

#include "cpu/kernels.h"

/* On Zen 4 the inversion then takes 4% of an MSM, and a batch still fits the second cache. */
#define GP_MAX_PAIRS 1024

/* A point's address plus flags, so that points need be neither copied nor negated. */
typedef uintptr_t gp_point_ref;
enum { GP_REF_NEGATIVE = 1, GP_REF_POOLED = 2 /* for the buckets' own use */ };

static inline gp_g1 *gp_point_of(gp_point_ref ref) {
    return (gp_g1 *)(ref & ~(gp_point_ref)(GP_REF_NEGATIVE | GP_REF_POOLED));
}

typedef struct {
    gp_point_ref left[GP_MAX_PAIRS], right[GP_MAX_PAIRS];
    gp_g1 *out[GP_MAX_PAIRS];
} gp_pairs;

static inline void gp_set_pair(gp_pairs *pairs, size_t i, gp_g1 *out, const gp_g1 *left,
                               const gp_g1 *right) {
    pairs->left[i] = (gp_point_ref)left;
    pairs->right[i] = (gp_point_ref)right;
    pairs->out[i] = out;
}

/* Adds the first `count` pairs, of any points. A sum, like its left point, stands for its negative
 * if left[i] says so. All points are read before any is written. Entries from `count` on are lost.
 */
void LEVEL(gp_add_pairs)(gp_pairs *pairs, size_t count);

#endif
