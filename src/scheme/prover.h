/* Proving with any scheme: the memory plan, and the steps that a witness goes through. */
#ifndef GP_SCHEME_PROVER_H
#define GP_SCHEME_PROVER_H

#include <pthread.h>

#include "scheme/setup.h"

/* One witness is uploaded while another is proved. */
#define GP_WITNESS_SLOTS 2

typedef struct {
    gp_loaded_witness witness;
    gp_region values, indices;
    gp_matrix cells;       /* as a region */
    bool streams;          /* whether the upload is left to the proof */
    _Atomic size_t holder; /* 1 + the index of the witness in it, or 0 */
} gp_slot;

/* What follows `model` starts zeroed. */
typedef struct {
    const gp_setup *setup;
    gp_device *device;
    const uint64_t *insecure_seed; /* NULL for fresh blinding */
    size_t proofs;                 /* how many to expect; SIZE_MAX if unknown */
    const gp_witness *model;       /* to plan for, which a shaped scheme needs to reserve */

    gp_circuit *own_circuit; /* in place of the setup's, which can be on only one device */
    gp_strategy strategy;
    bool lost; /* whether its memory is gone, as the last reservation failed */
    /* With shapes: the cells of a slot, and the bytes that a plan adds for larger proofs. */
    size_t room, spare;
    _Atomic size_t slot_count, proved;
    gp_slot slots[GP_WITNESS_SLOTS];
    pthread_mutex_t moving; /* held for an upload, and while the slots are made anew */
} gp_prover;

/* Loading and proving, as a gp_job to plan with. `context` is the prover. */
void gp_prover_job(gp_device *device, void *context);
/* Goes through that as a plan only, for the device's observer. */
gp_status gp_prover_rehearse(gp_prover *prover);
/* reserve.c: reserves memory for whatever the expected proofs repay and memory allows. */
gp_status gp_prover_reserve(gp_prover *prover, bool may_spill);
/* Puts the setup in that memory. */
gp_status gp_prover_load(gp_prover *prover);

/* The steps, in order; `index` counts witnesses from 0. Only gp_prover_prove needs the device's own
 * thread. */

/* Reads a witness and checks that it is of the setup's length. It is to be freed in any case. */
gp_status gp_prover_read(const gp_prover *prover, gp_witness *witness, const gp_input *input);
/* Needs the setup loaded. Leaves the upload to the next step unless witness index - slot_count is
 * proved, and this one fits its slot; or if that step can overlap it with its own work. */
void gp_prover_upload(gp_prover *prover, const gp_witness *witness, size_t index);
/* Reserves and loads again if the witness needs more memory than there is. The proof is to be freed
 * in any case. */
gp_status gp_prover_prove(gp_prover *prover, const gp_witness *witness, size_t index,
                          gp_document *proof);
/* Succeeds only if the proof verifies. GP_INVALID means that the witness is at fault. */
gp_status gp_prover_check(const gp_prover *prover, const gp_witness *witness, gp_document *proof);

#endif
