/* What a proof shows of a Merkle tree: its cap, and a leaf and its path for each query. */
#ifndef GP_PROTO_MERKLE_H
#define GP_PROTO_MERKLE_H

#include "device/matrix/oracle.h"
#include "proto/sponge.h"

typedef struct {
    gp_tree_shape shape;
    unsigned log_leaves;
    size_t width; /* the values in a leaf */
    gp_digest *cap, *paths;
    gp_gl *values;
} gp_merkle;

static inline size_t gp_cap_size(gp_tree_shape shape) {
    return (size_t)1 << shape.log_cap;
}

static inline size_t gp_merkle_depth(const gp_merkle *tree) {
    return tree->log_leaves - tree->shape.log_cap;
}

/* The tree is to be freed in any case. */
gp_status gp_merkle_new(gp_merkle *tree, gp_tree_shape shape, unsigned log_leaves, size_t width,
                        size_t queries);
void gp_merkle_free(gp_merkle *tree);

/* Absorbs the cap, which a prover first takes from its oracle; a verifier has none. */
void gp_merkle_absorb(gp_merkle *tree, const gp_oracle *oracle, gp_sponge *sponge);
/* Whether a query's values are those of this leaf. */
bool gp_merkle_holds(const gp_merkle *tree, size_t query, size_t leaf);

#endif
