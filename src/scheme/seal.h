/* Ties a proof to the witness and the setup that it was made from, so that a batch can resume. A
 * proof need not fix its witness, and a plain hash would let anyone test guesses of one. So a seal
 * is keyed; it covers the proof too, so that two blinded proofs of one witness look unrelated. */
#ifndef GP_SCHEME_SEAL_H
#define GP_SCHEME_SEAL_H

#include "math/mac.h"
#include "scheme/setup.h"

/* What is to be proved. */
typedef struct {
    const gp_mac_key *key;
    const gp_setup *setup;
    uint8_t tag[GP_MAC_BYTES];
} gp_sealer;

/* The seed counts, as a proof made with one hides nothing and must not stand in for another. */
gp_sealer gp_sealer_for(const gp_mac_key *key, const gp_setup *setup, const uint64_t *insecure_seed,
                        gp_bytes witness);
/* The seal becomes the proof's attachment. */
gp_status gp_seal(gp_sealer sealer, gp_document *proof);
/* Whether a regular file holds a valid proof with this sealer's seal. Fails only for lack of
 * memory. */
gp_status gp_seal_find(gp_sealer sealer, bool *found, const char *path);

#endif
