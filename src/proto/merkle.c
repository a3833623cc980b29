#include "proto/merkle.h"

#include <stdlib.h>

gp_status gp_merkle_new(gp_merkle *tree, gp_tree_shape shape, unsigned log_leaves, size_t width,
                        size_t queries) {
    *tree = (gp_merkle){shape, log_leaves, width};
    tree->cap = calloc(gp_cap_size(shape), sizeof *tree->cap);
    tree->paths = calloc(queries * gp_merkle_depth(tree) + 1, sizeof *tree->paths);
    tree->values = calloc(queries * width + 1, sizeof *tree->values);
    return tree->cap && tree->paths && tree->values ? GP_OK : GP_NO_MEMORY();
}

void gp_merkle_free(gp_merkle *tree) {
    free(tree->cap);
    free(tree->paths);
    free(tree->values);
}

void gp_merkle_absorb(gp_merkle *tree, const gp_oracle *oracle, gp_sponge *sponge) {
    if (oracle) gp_oracle_cap(tree->cap, oracle);
    gp_sponge_absorb_digests(sponge, tree->cap, gp_cap_size(tree->shape));
}

bool gp_merkle_holds(const gp_merkle *tree, size_t query, size_t leaf) {
    const gp_hash hash = tree->shape.hash;
    const gp_digest *path = tree->paths + query * gp_merkle_depth(tree);
    gp_digest node = gp_hash_leaf(hash, tree->values + query * tree->width, tree->width);
    node = gp_hash_path(hash, node, leaf, path, gp_merkle_depth(tree));
    return gp_digest_equal(node, tree->cap[leaf >> gp_merkle_depth(tree)]);
}
