/* The commitment to a stacked matrix. */
#include "scheme/swirl/prover.h"

enum { LOG_CUTS = 2 };

void gp_swirl_commit(gp_swirl_commitment *commitment, gp_matrix stacked,
                     const gp_swirl_parameters *parameters, gp_strategy strategy,
                     const gp_arrival *arrival) {
    const unsigned m = parameters->log_height, k = parameters->log_fold;
    const unsigned log_cuts = strategy.cuts ? (unsigned)gp_min(LOG_CUTS, m - k) : 0;
    commitment->stacked = stacked;
    commitment->root =
        gp_commit_codeword(&commitment->codeword, stacked,
                           (gp_code){parameters->hash, parameters->log_skip,
                                     m + parameters->log_blowup, k, m - log_cuts, strategy.leaves},
                           arrival);
}
