/* An AIR as the device runs it.
 *
 * The stage of constraints sums three polynomials of a row: the weighted counts, the weighted
 * messages, and the constraints. The first two each have a flat part, of degree 1, which is one
 * weight for each column, and a curved one. Constraints of degree 1 are left out, as they vanish
 * off the rows if they do on them. */
#ifndef GP_SCHEME_SWIRL_PROGRAMS_H
#define GP_SCHEME_SWIRL_PROGRAMS_H

#include "device/matrix/passes.h"
#include "proto/prism.h"
#include "scheme/swirl/prover.h"

enum { GP_COUNTS, GP_MESSAGES, GP_SIDES, GP_CONSTRAINTS = GP_SIDES, GP_CURVED_OUTPUTS };

typedef enum {
    /* Over the trace's parts. */
    GP_LEAF_GRAPH,   /* maps each interaction to a column of five planes */
    GP_DOMAIN_GRAPH, /* sums the sides' flat parts, and their curved ones */
    /* Over one matrix of the listed cells. */
    GP_CURVED_GRAPH, /* sums the sides' curved parts, and the constraints */
    GP_FLAT_GRAPH,   /* sums the sides' flat parts */
    GP_AIR_GRAPHS
} gp_air_graph;

/* The parameters of all four. After the public values come beta's powers for the first graph. For
 * the others it is lambda's powers, and then each term's weights on both sides. */
enum { GP_OFFSET, GP_COUNT_SCALE, GP_FIRST_PUBLIC };

/* A node that takes a weight. One that `spreads` is linear, and passes it on to its operands. */
typedef struct {
    uint32_t node;
    bool spreads, on_side[GP_SIDES];
} gp_air_term;

struct gp_air_program {
    const gp_air *air;
    unsigned degree; /* of the curved graph; 0 if that is empty */
    size_t longest_message;
    gp_air_term *terms; /* by falling node */
    size_t term_count;
    uint32_t *term_of; /* 1 + its number, by node */

    /* As operands of a script: what the curved graph reads, then all else that is opened or that
     * the flat one reads. The first row's indicator is the one column of the input GP_POINTS. */
    uint32_t *cells;
    size_t curved_cells, cell_count;
    size_t first_slots[GP_OUTPUT + 1]; /* of each input; a column has two, by rotation */
    uint32_t *cell_of;                 /* 1 + its number, by slot */

    gp_graph *graphs[GP_AIR_GRAPHS][2]; /* compiled and interpreted, once they are needed */
    bool prepared[GP_AIR_GRAPHS][2];    /* on the device */
    gp_arrays arrays;
};

/* Whether its rows get compiled routines. Each takes a launch of its own, in whose time the
 * interpreter would do that work for a shorter trace. */
static inline bool gp_is_tall(const gp_swirl_trace *trace) {
    return trace->log_height > 12;
}

static inline size_t gp_first_power(const gp_air *air) {
    return GP_FIRST_PUBLIC + air->public_count;
}

static inline size_t gp_first_weight(const gp_air *air) {
    return gp_first_power(air) + air->constraint_count;
}

static inline size_t gp_cell_slot(const gp_air_program *program, gp_cell cell) {
    return program->first_slots[cell.input] + 2 * (size_t)cell.column + cell.rotation;
}

/* terms.c */

/* Fills in a zeroed program, but for its graphs. It is to be freed in any case. */
gp_status gp_air_program_open(gp_air_program *program, const gp_air *air);
void gp_air_program_close(gp_air_program *program);
/* False for a node that reads no cell. */
bool gp_cell_of_node(gp_cell *cell, gp_air_node node);
/* Sets needed[n] for each node that one of the graphs is computed from. */
void gp_mark_needed(bool *needed, const gp_air_program *program, gp_air_graph which);
/* Sets GP_OFFSET and the weights, which start zeroed, from a weight for each interaction. */
void gp_weigh_terms(gp_bb4 *parameters, const gp_air_program *program, const gp_bb4 *weights,
                    const gp_bb4 *beta_powers);

/* graphs.c */

/* `*graph` is to be freed in any case. */
gp_status gp_air_graph_new(gp_graph **graph, const gp_air_program *program, gp_air_graph which,
                           bool interpreted);

/* programs.c. These need gp_swirl_prepare to have succeeded for the shape. */

gp_air_program *gp_program_of(const gp_swirl_prover *prover, const gp_swirl_trace *trace);
/* For the trace's rows, or else for lines. NULL if it has nothing to compute. */
gp_graph *gp_graph_of(const gp_swirl_prover *prover, const gp_swirl_trace *trace,
                      gp_air_graph which, bool lines);
/* The trace's parts, and `indicator`. */
void gp_trace_inputs(gp_matrix inputs[GP_OUTPUT], const gp_swirl_prover *prover,
                     const gp_swirl_trace *trace, gp_matrix indicator);
/* One layer of its rows, with no output yet. */
gp_pass gp_trace_pass(const gp_swirl_prover *prover, const gp_swirl_trace *trace,
                      const gp_binding *binding, gp_matrix indicator);
/* A column that is 1 in the first row and 0 in the others, for traces of any height. */
gp_matrix gp_first_row_indicator(const gp_swirl_prover *prover);
/* Sets GP_COUNT_SCALE and the public values. */
void gp_trace_parameters(gp_bb4 *parameters, const gp_swirl_prover *prover,
                         const gp_swirl_trace *trace);

#endif
