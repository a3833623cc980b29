/* snarkjs's Fiat-Shamir transcript. Each challenge is the Keccak-256, reduced modulo r, of the
 * 32-byte big-endian words absorbed since the last one. */
#ifndef GP_PROTO_TRANSCRIPT_H
#define GP_PROTO_TRANSCRIPT_H

#include "gpuprove/g1.h"
#include "math/keccak.h"

/* Starts zeroed. */
typedef struct {
    gp_keccak hash;
} gp_transcript;

void gp_absorb_scalars(gp_transcript *transcript, const gp_fr *scalars, size_t count);
void gp_absorb_points(gp_transcript *transcript, const gp_g1 *points, size_t count);
gp_fr gp_challenge(gp_transcript *transcript);

#endif
