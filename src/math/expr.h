/* Row-wise expressions, and their translation into programs.
 *
 * Terms form a graph: one that is used twice is computed once, and constants are folded. Terms last
 * until their builder is next compiled. */
#ifndef GP_MATH_EXPR_H
#define GP_MATH_EXPR_H

#include "gpuprove/program.h"
#include "gpuprove/status.h"
#include "gpuprove/util.h"

#define GP_MAX_NODES 256

/* A column before it has an address. Row r reads element r + offset of `poly`, or the element that
 * `indices` names there. A cyclic column wraps around; any other is zero beyond its ends. */
typedef struct {
    const struct gp_poly *poly, *indices;
    ptrdiff_t offset;
    bool cyclic;
} gp_leaf;

typedef enum { GP_NODE_CONSTANT, GP_NODE_LEAF, GP_NODE_ADD, GP_NODE_SUB, GP_NODE_MUL } gp_node_kind;

typedef struct {
    gp_node_kind kind;
    union {
        gp_fr constant;
        gp_leaf leaf;
        struct {
            unsigned left, right;
        };
    };
} gp_expr_node;

/* Starts zeroed. */
typedef struct {
    gp_expr_node nodes[GP_MAX_NODES];
    unsigned count;
    bool full;
} gp_builder;

typedef struct {
    gp_builder *builder;
    unsigned node;
} gp_term;

gp_term gp_term_constant(gp_builder *builder, gp_fr value);
gp_term gp_term_leaf(gp_builder *builder, gp_leaf leaf);
gp_term gp_add(gp_term a, gp_term b);
gp_term gp_sub(gp_term a, gp_term b);
gp_term gp_mul(gp_term a, gp_term b);
gp_term gp_plus(gp_term a, gp_fr constant);
gp_term gp_times(gp_term a, gp_fr constant);
/* The Montgomery form of a term whose limbs are a plain integer. */
gp_term gp_from_plain(gp_term a);

/* Fills in all of `program` but its columns; leaves[i] tells what column i must be. Fails if the
 * expression exceeds the limits of program.h. */
gp_status gp_compile(gp_program *program, gp_leaf leaves[GP_MAX_COLUMNS], gp_term term);

#endif
