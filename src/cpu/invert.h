/* The inversion that a batch shares. */
#ifndef GPUPROVE_CPU_INVERT_H
#define GPUPROVE_CPU_INVERT_H

#include "gpuprove/field.h"

/* The inverse of a < p, both in Montgomery form, and 0 for 0; in variable time. */
gp_u256 gp_cpu_invert(gp_u256 a, const gp_modulus *modulus);

#endif
