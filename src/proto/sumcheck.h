/* The rounds of a sumcheck over BabyBear's extension, for every stage of a prover. A round sends
 * its polynomial s as s(1) to s(degree), may prove some work, and draws a challenge. */
#ifndef GP_PROTO_SUMCHECK_H
#define GP_PROTO_SUMCHECK_H

#include "proto/duplex.h"

#define GP_MAX_ROUND_DEGREE 32

/* Its pointers advance with each round. */
typedef struct {
    gp_duplex *transcript;
    unsigned degree;
    gp_bb4 claim;       /* s(0) + s(1) of the next round; only rounds with eq need it */
    gp_bb4 *messages;   /* takes `degree` values a round */
    gp_bb4 *challenges; /* takes one */
    gp_bb *nonces;      /* takes one, if not NULL: that for `work_bits`, found on `device` */
    unsigned work_bits;
    gp_device *device;
} gp_sumcheck;

/* Takes s(1) to s(degree), and returns the challenge. */
gp_bb4 gp_sumcheck_round(gp_sumcheck *sumcheck, const gp_bb4 *values);
/* The same for s(X) = eq(xi, X) t(X) + slope X, from t(1) to t(degree - 1). The claim gives t(0).
 */
gp_bb4 gp_sumcheck_eq_round(gp_sumcheck *sumcheck, const gp_bb4 *values, gp_bb4 xi, gp_bb4 slope);

#endif
