/* Proving with any scheme: the memory plan, the proof and its self-check. */
#ifndef GP_SCHEME_PROVER_H
#define GP_SCHEME_PROVER_H

#include "scheme/setup.h"

typedef struct {
    const gp_setup *setup;
    gp_device *device;
    const uint64_t *insecure_seed; /* NULL for fresh blinding */
    size_t proofs;                 /* how many to expect; SIZE_MAX if unknown */

    gp_strategy strategy;
    size_t stages_per_proof;
} gp_prover;

/* Goes through loading and proving as a plan only, for the device's observer. */
gp_status gp_prover_rehearse(gp_prover *prover);
/* Puts the setup on the device, with whatever the expected proofs repay and memory allows. */
gp_status gp_prover_load(gp_prover *prover);

/* Reads a witness and checks that it is of the setup's length. */
gp_status gp_prover_read_witness(const gp_prover *prover, gp_witness *witness,
                                 const gp_input *input);
/* Succeeds only with a proof that verifies. GP_INVALID means that the witness is at fault, and the
 * prover can go on. The proof is to be freed in any case. */
gp_status gp_prover_prove(gp_prover *prover, const gp_witness *witness, gp_document *proof);

#endif
