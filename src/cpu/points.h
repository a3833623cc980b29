/* Affine additions that share one inversion, at the level being compiled. */
#ifndef GPUPROVE_CPU_POINTS_H
#define GPUPROVE_CPU_POINTS_H

#include "cpu/kernels.h"

#define GP_MAX_PAIRS 1024

typedef struct {
    const gp_g1 *left[GP_MAX_PAIRS], *right[GP_MAX_PAIRS];
    gp_g1 *out[GP_MAX_PAIRS];
    bool subtract[GP_MAX_PAIRS];
} gp_pairs;

/* *out[i] = *left[i] plus or minus *right[i], for i < count and any points. All are read before any
 * is written. Entries from `count` on are lost. */
void LEVEL(gp_add_pairs)(gp_pairs *pairs, size_t count);

#endif
