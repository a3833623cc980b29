/* PLONK over circom circuits, as snarkjs verifies it. */
#ifndef GP_SCHEME_CIRCOM_PLONK_PLONK_H
#define GP_SCHEME_CIRCOM_PLONK_PLONK_H

#include "scheme/scheme.h"

extern const gp_scheme GP_PLONK;

#endif
