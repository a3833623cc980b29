/* Constraints that arrive as data: the expressions of gpuprove-boojum(5). */
#ifndef GP_FORMAT_CONSTRAINTS_H
#define GP_FORMAT_CONSTRAINTS_H

#include "format/sections.h"
#include "math/graph/graph.h"

#define GP_MAX_FILE_NODES ((size_t)1 << 20)
#define GP_MAX_TERMS ((size_t)1 << 16)
#define GP_COLUMN_GROUPS 3

/* A group of the file's columns: where its first lies in a graph's inputs, and how many it has. */
typedef struct {
    gp_cell first;
    size_t count;
} gp_column_group;

/* Borrows from its file. */
typedef struct {
    gp_column_group groups[GP_COLUMN_GROUPS];
    const struct gp_file_node *nodes;
    const gp_gl *literals;
    const uint32_t *terms;
    size_t node_count, literal_count, term_count;
    uint8_t *degrees; /* of each node, up to UINT8_MAX; owned */
} gp_constraints;

/* The groups and the number of terms are given. */
gp_status gp_constraints_read(gp_constraints *constraints, gp_sections from);
void gp_constraints_free(gp_constraints *constraints);

/* The highest of `count` terms. */
unsigned gp_constraints_degree(const gp_constraints *constraints, size_t first, size_t count);
/* Adds the number of nodes that those terms need. */
gp_status gp_constraints_count(size_t *nodes, const gp_constraints *constraints, size_t first,
                               size_t count);
/* Puts those terms in a graph. The caller frees `*terms` even on failure. */
gp_status gp_constraints_build(gp_node **terms, gp_graph *graph, const gp_constraints *constraints,
                               size_t first, size_t count);

#endif
