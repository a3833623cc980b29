/* The state of one proof in the making, and its stages, in order.
 *
 * A stage is a part of a device job: what it allocates depends on the shape alone. It runs in a
 * scope of its own, fills in its part of the proof, and keeps the transcript. If the host's memory
 * runs out it returns that; the device keeps its own failures. An unsatisfied witness is no
 * failure here: its proof does not verify. */
#ifndef GP_SCHEME_SWIRL_PROVER_H
#define GP_SCHEME_SWIRL_PROVER_H

#include "scheme/swirl/commit.h"
#include "scheme/swirl/proof.h"

/* An AIR as one device runs it; see programs.h. */
typedef struct gp_air_program gp_air_program;

typedef struct {
    gp_device *device;
    const gp_swirl_parameters *parameters;
    const gp_swirl_shape *shape;
    gp_air_program *programs; /* by AIR */
    gp_strategy strategy;     /* `leaves`: keep codewords; `cuts`: spend time to save memory */
    const gp_swirl_commitment **commitments; /* [shape.commitment_count] */

    gp_arrays arrays; /* which go when a stage ends */
    gp_duplex transcript;
    gp_swirl_proof *proof; /* with its roots and public values, before the first stage */
    gp_bb4 alpha, beta;
    gp_bb4 xi[GP_SWIRL_MAX_VARIABLES]; /* shape.variables */
    gp_bb4 r[GP_SWIRL_MAX_VARIABLES];  /* 1 + shape.rounds */
    gp_bb4 u[GP_SWIRL_MAX_VARIABLES];  /* 1 + m - l */
} gp_swirl_prover;

/* prove.c */

/* A part's columns of 2^log_lifted rows, as a view of its stacked matrix. */
gp_matrix gp_swirl_columns(const gp_swirl_prover *prover, const gp_swirl_part *part);

/* programs.c */

/* Before each proof: compiles what this shape needs and the device lacks. With no device, only the
 * host's part of that. */
gp_status gp_swirl_prepare(gp_air_program *programs, gp_device *device,
                           const gp_swirl_shape *shape);

/* logup.c */

/* Follows the preamble. Sets alpha, beta and xi. */
gp_status gp_swirl_prove_logup(gp_swirl_prover *prover);

/* constraints.c */

/* Goes from drawing lambda to observing the openings. Sets r. */
gp_status gp_swirl_prove_constraints(gp_swirl_prover *prover);

/* stacking.c */

/* Sets u. */
gp_status gp_swirl_prove_stacking(gp_swirl_prover *prover);

/* whir.c */

gp_status gp_swirl_prove_whir(gp_swirl_prover *prover);

#endif
