/* The scheme `swirl`: OpenVM 2's proofs. */
#ifndef GP_SCHEME_SWIRL_SWIRL_H
#define GP_SCHEME_SWIRL_SWIRL_H

#include "scheme/scheme.h"

extern const gp_scheme GP_SWIRL;

#endif
