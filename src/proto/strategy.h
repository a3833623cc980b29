/* What to keep on the device to make later proofs faster. */
#ifndef GP_PROTO_STRATEGY_H
#define GP_PROTO_STRATEGY_H

#include <stdbool.h>

typedef struct {
    bool cosets, tables;
    bool sigmas; /* the permutation's values, beside its coefficients */
    bool leaves; /* the values in a Merkle tree's leaves, once they are hashed */
    bool cuts;   /* the opposite: not even the hints, or one whole coset at a time */
} gp_strategy;

#endif
