/* Each file of the back end fills in its own entries of the kernel table. */
#ifndef GPUPROVE_CPU_KERNELS_H
#define GPUPROVE_CPU_KERNELS_H

#include "gpuprove/backend.h"

void gp_cpu_set_memory(gp_kernels *kernels);
void gp_cpu_set_link(gp_kernels *kernels);
void gp_cpu_set_across(gp_kernels *kernels);

/* A *_tmpl.c file is compiled once per level, and LEVEL(name) is name_<level> there. */
#define LEVEL_PASTE(name, level) name##_##level
#define LEVEL_EXPAND(name, level) LEVEL_PASTE(name, level)
#define LEVEL(name) LEVEL_EXPAND(name, GP_LEVEL)

#define LANE_INLINE static inline __attribute__((always_inline))
/* The same for arithmetic on values alone. */
#define LANE_MATH static inline GP_INLINED_ON_VALUES

/* The NTT of one field, as ntt_tmpl.c is also compiled once per field. */
typedef struct {
    size_t plan_size;
    void (*prepare)(void *plan, const gp_ntt *ntt);
    void (*run)(const void *plan, void *out, const void *in, size_t length, size_t columns);
    void (*reverse)(void *data, size_t n, size_t columns);
} gp_cpu_ntt;

#define DECLARE_LEVEL(level)                                                                       \
    extern const gp_cpu_ntt gp_cpu_ntt_bn254_##level, gp_cpu_ntt_goldilocks_##level,               \
        gp_cpu_ntt_babybear_##level;                                                               \
    void gp_cpu_set_map_##level(gp_kernels *kernels);                                              \
    void gp_cpu_set_scan_##level(gp_kernels *kernels);                                             \
    void gp_cpu_set_points_##level(gp_kernels *kernels);                                           \
    void gp_cpu_set_lagrange_##level(gp_kernels *kernels);                                         \
    void gp_cpu_set_msm_##level(gp_kernels *kernels)

DECLARE_LEVEL(portable);
DECLARE_LEVEL(adx);
DECLARE_LEVEL(ifma);

#endif
