#ifndef GP_SCHEME_PLONK_EXPORT_H
#define GP_SCHEME_PLONK_EXPORT_H

#include "scheme/scheme.h"

gp_status gp_plonk_export_zkey(const gp_circuit *base, gp_device *device, const gp_output *output);

#endif
