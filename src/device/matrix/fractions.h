/* The levels of a tree that adds fractions, and the sums that its layers' sumchecks need. The
 * parent of nodes 2i and 2i + 1 is (p0 q1 + p1 q0, q0 q1). */
#ifndef GP_DEVICE_FRACTIONS_H
#define GP_DEVICE_FRACTIONS_H

#include "device/matrix/matrix.h"
#include "gpuprove/sumcheck_kernels.h"
#include "math/quartics.h"

/* A level that is read may have up to 2^this nodes. */
#define GP_LOG_FEW_NODES 8

/* Only `cells` and `log_nodes` are for its user. Its memory goes when its scope closes. */
typedef struct {
    gp_matrix cells;
    unsigned log_nodes;
    gp_fraction_kind kind;
    gp_bb4 padding; /* the denominator of the nodes beyond the cells */
    gp_bb scale;    /* the cells hold the nodes times this, as products leave it */
} gp_level;

/* 2^log_nodes leaves, which are (0, padding) from `count` on. The caller writes the rows before
 * that: the numerator in BabyBear, and then the denominator. */
gp_level gp_level_of_leaves(gp_device *device, size_t count, unsigned log_nodes, gp_bb4 padding);
/* The level above the leaves, which takes no memory: it is computed wherever it is used. */
gp_level gp_level_of_parents(const gp_level *leaves);
/* Makes above[i], which is i + 1 levels above, for first <= i < end <= GP_TREE_STEP. */
void gp_level_add(gp_level *above, unsigned first, unsigned end, const gp_level *level);
/* Any level but that above the leaves. */
void gp_level_read(gp_fraction *host, const gp_level *level);

/* Nodes 2x and 2x + 1 are pair x. This binds x's two lowest bits, and frees the level's memory. */
void gp_level_fold(gp_level *level, const gp_bb4 *challenges);
/* grid[i + GP_PLACES * j] is the sum of eq(point, g) (p0 q1 + p1 q0 + lambda q0 q1) at the pair
 * whose lowest bit is at place i, the next at place j, and the rest g; but grid[0] is 0. With
 * `challenges`, the same pass first folds the level. That must leave at least 16 nodes. */
void gp_level_sums(gp_bb4 *grid, gp_level *level, const gp_bb4 *challenges, const gp_bb4 *point,
                   gp_bb4 lambda);

#endif
