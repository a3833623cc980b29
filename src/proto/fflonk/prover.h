/* The prover, for either dialect. It knows a circuit only by its columns. */
#ifndef GP_PROTO_FFLONK_PROVER_H
#define GP_PROTO_FFLONK_PROVER_H

#include "math/rng.h"
#include "proto/fflonk/protocol.h"
#include "proto/srs.h"
#include "proto/strategy.h"

/* Each quotient is found from its values on this many cosets of the domain. */
#define GP_FF_GATE_COSETS 2
#define GP_FF_STEP_COSETS 3
#define GP_FF_PROOFS_FOR_TABLES 40

/* A circuit on the device. */
typedef struct {
    gp_poly *bases;
    gp_permutation permutation;
    gp_poly *parts[GP_FF_FIXED];                     /* coefficients */
    gp_poly *cosets[GP_FF_STEP_COSETS][GP_FF_FIXED]; /* NULL where not kept */
} gp_fflonk_fixed;

/* A proof in progress. */
typedef struct {
    const gp_fflonk_fixed *fixed;
    gp_device *device;
    size_t n;
    gp_fflonk *p;
    gp_poly *parts[GP_FF_PARTS];                    /* coefficients */
    gp_poly *wires[GP_FF_STEP_COSETS][GP_FF_WIDTH]; /* on cosets, from one quotient to the next */
} gp_fflonk_prover;

/* load.c. A circuit is loaded by these two, in order. */
void gp_fflonk_load_srs(gp_fflonk_fixed *fixed, gp_device *device, const gp_srs *srs,
                        gp_strategy strategy);
/* Takes the selectors' values in C0's order, and frees them. */
void gp_fflonk_load_columns(gp_fflonk_fixed *fixed, const gp_fflonk_dialect *dialect,
                            gp_poly *const selectors[GP_FF_SELECTORS], gp_permutation permutation,
                            gp_strategy strategy);
/* C0, for the key. */
gp_g1 gp_fflonk_commit_to_fixed(const gp_fflonk_fixed *fixed);

/* prove.c */
/* Adds a proof to `p`, which has the key and the public inputs. Frees the wires' values. */
void gp_fflonk_prove(gp_fflonk *p, const gp_fflonk_fixed *fixed, gp_poly *const wires[GP_FF_WIDTH],
                     gp_rng *rng);
/* Interleaves a group's parts, which lie in `parts` at their own indices. */
gp_poly *gp_fflonk_combine(gp_poly *const *parts, unsigned group);
/* Shows `poly`, and commits to it. */
gp_g1 gp_fflonk_commit(const gp_fflonk_fixed *fixed, gp_poly *poly);

/* quotients.c */
void gp_fflonk_keep_cosets(gp_fflonk_fixed *fixed);
/* These set their parts. The first leaves prover->wires for the second. */
void gp_fflonk_gate_quotient(gp_fflonk_prover *prover);
void gp_fflonk_copy_quotients(gp_fflonk_prover *prover);

/* opening.c */
/* Commits to W1 and W2, and frees the parts that are not fixed. */
void gp_fflonk_open(gp_fflonk_prover *prover);

#endif
