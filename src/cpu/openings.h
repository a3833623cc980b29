/* Checks the openings of SWIRL's trees on the host, without a back end. */
#ifndef GPUPROVE_CPU_OPENINGS_H
#define GPUPROVE_CPU_OPENINGS_H

#include "gpuprove/poseidon2.h"

#define GP_MAX_LOG_OPENED 6

typedef struct {
    gp_hash hash;
    size_t count, width;
    unsigned log_group, depth; /* the first is at most GP_MAX_LOG_OPENED */
    const uint32_t *leaves;
    const gp_bb *rows;      /* [count][2^log_group][width] */
    const gp_digest *paths; /* [count][depth] */
} gp_openings;

/* For each, the root that its path leads to from the tree over its rows. */
void gp_find_roots(gp_digest *roots, const gp_openings *openings);

#endif
