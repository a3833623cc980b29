/* LogUp: the interactions' fractions sum to zero. */
#include "proto/gkr.h"
#include "scheme/swirl/leaves.h"

gp_status gp_swirl_prove_gkr(gp_swirl_prover *prover) {
    const gp_swirl_shape *shape = prover->shape;
    const gp_level leaves =
        gp_level_of_leaves(prover->device, shape->leaves, shape->layers, prover->alpha);
    GP_TRY(gp_swirl_fill_leaves(prover, leaves.cells));

    gp_swirl_gkr_proof *out = &prover->proof->gkr;
    gp_gkr_proof proof = {.claims = out->claims, .messages = out->rounds, .point = prover->xi};
    gp_gkr_prove(&proof, &prover->transcript, leaves, prover->strategy.cuts);
    out->denominator = proof.root.q;
    return GP_OK;
}
