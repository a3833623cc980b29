/* Row-wise work over Goldilocks or BabyBear and its extension, as a graph with several outputs.
 *
 * A graph names its columns by number, and holds no data: build it once for a circuit, and run it
 * for every proof (device/matrix/matrix.h and passes.h). Constants are folded and equal nodes
 * shared as it is built. Nodes that no row affects, such as a challenge's powers, are computed once
 * for each run, on the host. A node is in the base field unless it depends on a parameter or an
 * extension column.
 *
 * Building returns no status. A graph keeps its first failure, which fails whatever runs it. */
#ifndef GP_MATH_GRAPH_H
#define GP_MATH_GRAPH_H

#include "gpuprove/routine.h"
#include "gpuprove/status.h"

typedef struct gp_graph gp_graph;
typedef uint32_t gp_node;

/* A column of the run's input number `input` (over BabyBear, GP_POINTS is one more), `rotation`
 * rows further on, cyclically. If `extended`, which only Goldilocks has, it and the next column are
 * an extension value. */
typedef struct {
    uint32_t input, column, rotation;
    bool extended;
} gp_cell;

/* A map over Goldilocks. */
gp_status gp_graph_new(gp_graph **out);
/* One that is `interpreted` needs no compiler, and runs in one launch with any others. It must be
 * over BabyBear, and rotate by no more than a row. */
gp_status gp_graph_new_of(gp_graph **out, gp_routine_kind kind, bool interpreted);
/* Takes NULL too. */
void gp_graph_free(gp_graph *graph);

gp_node gp_node_constant(gp_graph *graph, uint64_t value);
/* Element `index` of the run's parameters. The second is for one that lies in the base field. */
gp_node gp_node_parameter(gp_graph *graph, size_t index);
gp_node gp_node_base_parameter(gp_graph *graph, size_t index);
gp_node gp_node_cell(gp_graph *graph, gp_cell cell);
/* The row's point x, and x^n - 1 for n rows; only over Goldilocks. */
gp_node gp_node_point(gp_graph *graph);
gp_node gp_node_vanishing(gp_graph *graph);

gp_node gp_node_add(gp_graph *graph, gp_node a, gp_node b);
gp_node gp_node_sub(gp_graph *graph, gp_node a, gp_node b);
gp_node gp_node_mul(gp_graph *graph, gp_node a, gp_node b);
/* The inverse of zero is zero. Only over Goldilocks. */
gp_node gp_node_inverse(gp_graph *graph, gp_node a);
/* The sum of weights[i] * terms[i]. No row should affect a weight. */
gp_node gp_node_weighted_sum(gp_graph *graph, const gp_node *weights, const gp_node *terms,
                             size_t count);

/* Makes `node` the next output. Over Goldilocks each takes two columns, as an extension value. A
 * sum may have GP_MAX_SUMS. No node or output may be added after the first run. */
void gp_graph_output(gp_graph *graph, gp_node node);
/* For a map over BabyBear: the node takes a column of one plane, or if `extended` of four. */
typedef struct {
    uint32_t column, plane;
    bool extended;
} gp_target;
void gp_graph_output_to(gp_graph *graph, gp_node node, gp_target target);

/* The host's part of getting graphs ready to run, on all cores. A failure stays with its graph. */
void gp_compile_graphs(gp_graph *const *graphs, size_t count);

/* The value of a cell at a verifier's point, or on one row. */
typedef gp_ext gp_cell_reader(void *context, gp_cell cell);

typedef struct {
    const gp_ext *parameters;
    gp_ext point, vanishing;
    gp_cell_reader *read;
    void *context;
} gp_graph_place;

/* Every output at one place, on the host and all in Goldilocks's extension. */
gp_status gp_graph_evaluate(gp_ext *outputs, const gp_graph *graph, const gp_graph_place *place);

#endif
