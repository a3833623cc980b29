/* fflonk over circom circuits, as snarkjs verifies it. */
#ifndef GP_SCHEME_CIRCOM_FFLONK_FFLONK_H
#define GP_SCHEME_CIRCOM_FFLONK_FFLONK_H

#include "scheme/scheme.h"

extern const gp_scheme GP_FFLONK;

#endif
