/* Each file of the back end fills in its own entries of the kernel table. */
#ifndef GPUPROVE_CPU_KERNELS_H
#define GPUPROVE_CPU_KERNELS_H

#include "gpuprove/backend.h"

void gp_cpu_set_memory(gp_kernels *kernels);
void gp_cpu_set_link(gp_kernels *kernels);

/* A *_tmpl.c file is compiled once per level, and LEVEL(name) is name_<level> there. */
#define LEVEL_PASTE(name, level) name##_##level
#define LEVEL_EXPAND(name, level) LEVEL_PASTE(name, level)
#define LEVEL(name) LEVEL_EXPAND(name, GP_LEVEL)

#define DECLARE_LEVEL(level)                                                                       \
    void gp_cpu_set_map_##level(gp_kernels *kernels);                                              \
    void gp_cpu_set_ntt_##level(gp_kernels *kernels);                                              \
    void gp_cpu_set_scan_##level(gp_kernels *kernels);                                             \
    void gp_cpu_set_points_##level(gp_kernels *kernels);                                           \
    void gp_cpu_set_msm_##level(gp_kernels *kernels)

DECLARE_LEVEL(portable);
DECLARE_LEVEL(adx);
DECLARE_LEVEL(ifma);

#endif
