/* snarkjs's .ptau files, prepared or not. One of power p holds 2^(p + 1) - 1 points of G1. */
#ifndef GP_FORMAT_PTAU_H
#define GP_FORMAT_PTAU_H

#include "format/iden3.h"
#include "proto/srs.h"

typedef struct {
    gp_srs srs;
    uint32_t power, contributions;
    gp_bytes
        prepared; /* Lagrange points for each domain in turn; `data` is NULL if there are none */
} gp_ptau;

gp_status gp_ptau_open(gp_ptau *ptau, const gp_input *input);

/* Empty if the file has none for this domain. */
gp_bytes gp_ptau_lagrange(const gp_ptau *ptau, unsigned log_n);

/* The least power whose file holds this many points. */
static inline unsigned gp_ptau_power_for(size_t points) {
    return gp_log2_up(points + 1) - 1;
}

#endif
