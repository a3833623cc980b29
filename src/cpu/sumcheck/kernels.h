/* Each file of this folder fills in its own entries of the sumcheck kernels. */
#ifndef GPUPROVE_CPU_SUMCHECK_KERNELS_H
#define GPUPROVE_CPU_SUMCHECK_KERNELS_H

#include "gpuprove/sumcheck_kernels.h"

#define DECLARE_SUMCHECK_LEVEL(level)                                                              \
    void gp_cpu_set_multilinear_##level(gp_sumcheck_kernels *kernels);                             \
    void gp_cpu_set_fractions_##level(gp_sumcheck_kernels *kernels)

DECLARE_SUMCHECK_LEVEL(portable);
DECLARE_SUMCHECK_LEVEL(adx);
DECLARE_SUMCHECK_LEVEL(ifma);

#endif
