/* Row-wise work over Goldilocks and its extension, as a graph of expressions with several outputs.
 *
 * A graph names its columns by number, and holds no data: build it once for a circuit, and run it
 * for every proof (device/matrix/matrix.h). Constants are folded and equal nodes shared as it is
 * built. Nodes that no row affects, such as a challenge's powers, are computed once for each run,
 * on the host. A node is in the base field unless it depends on a parameter or an extension column.
 *
 * Building returns no status. A graph keeps its first failure, which fails whatever runs it. */
#ifndef GP_MATH_GRAPH_H
#define GP_MATH_GRAPH_H

#include "gpuprove/routine.h"
#include "gpuprove/status.h"

typedef struct gp_graph gp_graph;
typedef uint32_t gp_node;

/* A column of the run's input number `input`, `rotation` rows further on, cyclically. If
 * `extended`, it and the next column are the two parts of an extension value. */
typedef struct {
    uint32_t input, column, rotation;
    bool extended;
} gp_cell;

gp_status gp_graph_new(gp_graph **out);
/* Takes NULL too. */
void gp_graph_free(gp_graph *graph);

gp_node gp_node_constant(gp_graph *graph, gp_gl value);
/* Element `index` of the run's parameters. */
gp_node gp_node_parameter(gp_graph *graph, size_t index);
gp_node gp_node_cell(gp_graph *graph, gp_cell cell);
/* The row's point x, and x^n - 1 for n rows. */
gp_node gp_node_point(gp_graph *graph);
gp_node gp_node_vanishing(gp_graph *graph);

gp_node gp_node_add(gp_graph *graph, gp_node a, gp_node b);
gp_node gp_node_sub(gp_graph *graph, gp_node a, gp_node b);
gp_node gp_node_mul(gp_graph *graph, gp_node a, gp_node b);
/* The inverse of zero is zero. */
gp_node gp_node_inverse(gp_graph *graph, gp_node a);
/* The sum of weights[i] * terms[i]. No row should affect a weight. */
gp_node gp_node_weighted_sum(gp_graph *graph, const gp_node *weights, const gp_node *terms,
                             size_t count);

/* Makes `node` the next output. Each takes two columns, as an extension value. No node or output
 * may be added after the first run. */
void gp_graph_output(gp_graph *graph, gp_node node);

/* The value of a cell at a verifier's point, or on one row. */
typedef gp_ext gp_cell_reader(void *context, gp_cell cell);

typedef struct {
    const gp_ext *parameters;
    gp_ext point, vanishing;
    gp_cell_reader *read;
    void *context;
} gp_graph_place;

/* Every output at one place, on the host and all in the extension. */
gp_status gp_graph_evaluate(gp_ext *outputs, const gp_graph *graph, const gp_graph_place *place);

#endif
