/* The commitment to a stacked matrix. */
#include "scheme/swirl/prover.h"

void gp_swirl_commit(gp_swirl_commitment *commitment, gp_matrix stacked,
                     const gp_swirl_parameters *parameters, gp_strategy strategy,
                     const gp_arrival *arrival) {
    const gp_code code = {parameters->hash, parameters->log_skip,
                          parameters->log_height + parameters->log_blowup, parameters->log_fold,
                          strategy.leaves};
    commitment->stacked = stacked;
    commitment->root = gp_commit_codeword(&commitment->codeword, stacked, code, arrival);
}
