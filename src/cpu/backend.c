/* Opens the CPU back end at one instruction level. Its kernels have finished when they return. */
#include "cpu/cpu.h"
#include "cpu/kernels.h"
#include "cpu/matrix/kernels.h"
#include "cpu/sumcheck/kernels.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

typedef struct {
    gp_backend base;
    gp_kernels kernels;
    gp_cpu_matrix_kernels matrix;
    gp_sumcheck_kernels sumcheck;
    const gp_cpu_ntt *transforms[GP_FIELDS];
} cpu_backend;

static void close_backend(gp_backend *b) {
    free(b);
}

static gp_status sync_backend(gp_backend *b) {
    (void)b;
    return GP_OK;
}

static const gp_cpu_ntt *transform_for(gp_backend *b, const gp_ntt *ntt) {
    return ((cpu_backend *)b)->transforms[ntt->field];
}

static size_t twiddles_size(gp_backend *b, const gp_ntt *ntt) {
    return transform_for(b, ntt)->plan_size;
}

static void twiddles(gp_backend *b, void *out, const gp_ntt *ntt) {
    transform_for(b, ntt)->prepare(out, ntt);
}

static void run_ntt(gp_backend *b, void *out, const void *in, size_t length, size_t columns,
                    const gp_ntt *ntt, const void *plan) {
    transform_for(b, ntt)->run(plan, out, in, length, columns);
}

static void reverse(gp_backend *b, void *data, gp_field field, unsigned log_n, size_t columns) {
    ((cpu_backend *)b)->transforms[field]->reverse(data, (size_t)1 << log_n, columns);
}

#define SET_LEVEL(cpu, level)                                                                      \
    (gp_cpu_set_map_##level(&(cpu)->kernels), gp_cpu_set_scan_##level(&(cpu)->kernels),            \
     gp_cpu_set_points_##level(&(cpu)->kernels), gp_cpu_set_lagrange_##level(&(cpu)->kernels),     \
     gp_cpu_set_msm_##level(&(cpu)->kernels), gp_cpu_set_multilinear_##level(&(cpu)->sumcheck),    \
     gp_cpu_set_fractions_##level(&(cpu)->sumcheck),                                               \
     (cpu)->transforms[GP_BN254] = &gp_cpu_ntt_bn254_##level,                                      \
     (cpu)->transforms[GP_GOLDILOCKS] = &gp_cpu_ntt_goldilocks_##level,                            \
     (cpu)->transforms[GP_BABYBEAR] = &gp_cpu_ntt_babybear_##level)

#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)

/* The instructions that meson.build allows each level. Clang 14 has no name for ADX. */
static bool is_supported(gp_cpu_level level) {
    unsigned eax, ebx, ecx, edx;
    const bool adx = HAS("avx2") && HAS("bmi") && HAS("bmi2") &&
                     __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && ebx & bit_ADX;
    const bool ifma = adx && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512ifma") &&
                      HAS("avx512vbmi2") && HAS("avx512vl");
    return level == GP_CPU_IFMA ? ifma : level == GP_CPU_ADX ? adx : true;
}
#else
static bool is_supported(gp_cpu_level level) {
    return level == GP_CPU_PORTABLE;
}
#endif

gp_status gp_cpu_open_level(gp_backend **out, gp_cpu_level level) {
    static const char *const names[GP_CPU_LEVELS] = {"portable", "ADX", "AVX-512 IFMA"};
    *out = NULL;
    if (!is_supported(level)) return GP_FAIL(GP_DEVICE, "this CPU lacks %s", names[level]);
    cpu_backend *cpu = calloc(1, sizeof *cpu);
    if (!cpu) return GP_NO_MEMORY();

    gp_kernels *kernels = &cpu->kernels;
    kernels->close = close_backend;
    kernels->sync = sync_backend;
    kernels->twiddles_size = twiddles_size;
    kernels->twiddles = twiddles;
    kernels->ntt = run_ntt;
    kernels->reverse = reverse;
    gp_cpu_set_across(kernels);
    gp_cpu_set_memory(kernels);
    gp_cpu_set_link(kernels);
    if (level == GP_CPU_PORTABLE) SET_LEVEL(cpu, portable);
#ifdef __x86_64__
    if (level == GP_CPU_ADX) SET_LEVEL(cpu, adx);
    if (level == GP_CPU_IFMA) SET_LEVEL(cpu, ifma);
#endif

    gp_cpu_set_matrix(&cpu->matrix, level);

    cpu->base.kernels = kernels;
    cpu->base.matrix_kernels = &cpu->matrix.kernels;
    cpu->base.sumcheck_kernels = &cpu->sumcheck;
    snprintf(cpu->base.name, sizeof cpu->base.name, "CPU (%s)", names[level]);
    *out = &cpu->base;
    return GP_OK;
}

gp_cpu_level gp_cpu_best_level(void) {
    gp_cpu_level level = GP_CPU_LEVELS - 1;
    while (!is_supported(level))
        level--;
    return level;
}

gp_status gp_cpu_open(gp_backend **out) {
    return gp_cpu_open_level(out, gp_cpu_best_level());
}
