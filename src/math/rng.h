/* Random field elements: Keccak-256 of a key and a counter. */
#ifndef GP_MATH_RNG_H
#define GP_MATH_RNG_H

#include "gpuprove/field.h"
#include "gpuprove/status.h"

typedef struct {
    uint64_t key[4], counter;
} gp_rng;

/* The key comes from the operating system unless `insecure_seed` is given. */
gp_status gp_rng_init(gp_rng *rng, const uint64_t *insecure_seed);
gp_fr gp_rng_fr(gp_rng *rng);

#endif
