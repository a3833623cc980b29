/* The GKR prover for a sum of fractions. From the root down, a sumcheck turns a claim about one
 * level of their tree into a claim about the next. Layer j has j rounds over the 2^j pairs of level
 * j + 1, and ends with that level's (p0, q0, p1, q1) at the challenges. */
#ifndef GP_PROTO_GKR_H
#define GP_PROTO_GKR_H

#include "device/matrix/fractions.h"
#include "proto/duplex.h"

/* For L layers, the caller's arrays have room for: */
typedef struct {
    gp_fraction root; /* of which the transcript takes the denominator */
    gp_bb4 *claims;   /* 4 L */
    gp_bb4 *messages; /* 3 L (L - 1) / 2 */
    gp_bb4 *point;    /* L: where the claim about the leaves is */
} gp_gkr_proof;

/* For at least two leaves, whose memory it may free. It takes 16 more bytes a leaf; if `thrifty`,
 * it computes one level late and takes 10. */
void gp_gkr_prove(gp_gkr_proof *proof, gp_duplex *transcript, gp_level leaves, bool thrifty);

#endif
