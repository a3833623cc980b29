/* fflonk over bellman assemblies of width 3, as ZKsync verifies it. */
#ifndef GP_SCHEME_ZKSYNC_FFLONK_FFLONK_H
#define GP_SCHEME_ZKSYNC_FFLONK_FFLONK_H

#include "scheme/scheme.h"

extern const gp_scheme GP_ZKSYNC_FFLONK;

#endif
