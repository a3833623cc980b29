/* The leaves of GKR's tree. */
#ifndef GP_SCHEME_SWIRL_LEAVES_H
#define GP_SCHEME_SWIRL_LEAVES_H

#include "scheme/swirl/prover.h"

/* Writes the first shape.leaves rows of five columns: the numerator, and the denominator with
 * alpha in it. Their height is a multiple of 16, but no power of two. */
gp_status gp_swirl_fill_leaves(gp_swirl_prover *prover, gp_matrix out);

#endif
