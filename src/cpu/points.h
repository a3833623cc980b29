/* Affine additions that share one inversion, at the level being compiled. */
#ifndef GPUPROVE_CPU_POINTS_H
#define GPUPROVE_CPU_POINTS_H

#include "cpu/kernels.h"

#include <stdalign.h>

#define GP_MAX_PAIRS 512

typedef struct {
    alignas(64) gp_g1 left[GP_MAX_PAIRS];
    gp_g1 right[GP_MAX_PAIRS];
    bool subtract[GP_MAX_PAIRS];
} gp_pairs;

/* left[i] += or -= right[i] for i < count, for any points. Entries from `count` on are lost. */
void LEVEL(gp_add_pairs)(gp_pairs *pairs, size_t count);

#endif
