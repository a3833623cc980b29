/* The state of the batched sumcheck for constraints and interactions. */
#ifndef GP_SCHEME_SWIRL_CONSTRAINTS_H
#define GP_SCHEME_SWIRL_CONSTRAINTS_H

#include "scheme/swirl/programs.h"

/* One graph's sum over the variables that are still free, without eq's factors for the others. */
typedef struct {
    const gp_binding *binding; /* for lines */
    unsigned degree;           /* 0 if there is no graph */
    size_t outputs;
    gp_bb4 claim;
    gp_bb4 differences[GP_SWIRL_MAX_DEGREE + 1]; /* of its round's polynomial, forwards from 0 */
} gp_summand;

enum { GP_FLAT, GP_CURVED, GP_SUMMANDS };

typedef struct {
    const gp_swirl_trace *trace;
    const gp_air_program *program;
    unsigned rounds; /* after the skip */
    gp_bb4 *parameters;
    gp_sums sums;                      /* of the first round */
    const gp_binding *domain, *cosets; /* their graphs may be NULL */
    gp_matrix cells, folded;           /* the program's list, and those cells' columns */
    size_t first_cell;                 /* among all traces' */
    gp_bb4 factors[GP_CURVED_OUTPUTS]; /* of the outputs' sums, in the batch */
    gp_summand summands[GP_SUMMANDS];
} gp_trace_sums;

/* One table of eq serves all traces and rounds: the entries whose other bits are 0 are a smaller
 * table, times 1 - xi for each of those bits. */
typedef struct {
    gp_swirl_prover *prover;
    gp_trace_sums *traces, *end;
    size_t cell_count, sum_count;
    gp_matrix indicator, eq;
    gp_matrix rooms[2], last_rows;           /* of the folded columns */
    gp_bb4 inverses[GP_SWIRL_MAX_VARIABLES]; /* of 1 - xi, for the rounds */
    gp_bb4 claim;                            /* of the whole */

    /* The host's room: for two passes of each trace, one over its blocks, and its folding. */
    gp_pass *passes;
    gp_block_pass *block_passes;
    gp_matrix *halves, *wholes;
    gp_bb4 *values; /* a round's sums, and at last all cells' */
} gp_batched_sums;

/* cosets.c */

/* A trace has blocks of 2^l sums: one for each output of its domain graph, and then one for each
 * output of its curved graph and each coset. */
enum { GP_DOMAIN_OUTPUTS = 2 * GP_SIDES };

static inline unsigned gp_cosets_of(const gp_trace_sums *t) {
    return t->program->degree - (t->program->degree > 0);
}

static inline size_t gp_sum_blocks(const gp_trace_sums *t) {
    return GP_DOMAIN_OUTPUTS + (size_t)GP_CURVED_OUTPUTS * gp_cosets_of(t);
}

/* Starts the device on those of some traces. */
void gp_sum_skip(const gp_batched_sums *batch, const gp_trace_sums *first,
                 const gp_trace_sums *end);
/* Writes each trace's `folded`, given the weights of a block's rows. */
void gp_fold_skip(const gp_batched_sums *batch, const gp_bb4 *weights);

/* skip.c */

/* From the LogUp sums to r[0], at which it folds. Sets the claims and factors. */
gp_status gp_send_skip(gp_batched_sums *batch, gp_sums sums);

/* lines.c */

/* What all traces' columns take after this many rounds, unless one row is left. */
size_t gp_folded_cells(const gp_batched_sums *batch, unsigned round);
/* Makes the rooms, and sets each trace's `folded`. */
void gp_place_folded(gp_batched_sums *batch);
/* Sets the rest of r, and leaves each cell's value there in `last_rows`, in Montgomery form. */
void gp_prove_lines(gp_batched_sums *batch);

#endif
