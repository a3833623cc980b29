/* What the tests of the sumcheck kernels share. */
#ifndef GPUPROVE_TESTS_KERNELS_QUARTICS_H
#define GPUPROVE_TESTS_KERNELS_QUARTICS_H

#include "matrices.h"

#include "gpuprove/sumcheck_kernels.h"

#define SUMCHECK(name, ...) (backend->sumcheck_kernels->name(backend, __VA_ARGS__))

/* Row r of the column of the extension that starts at `cells`. */
static inline gp_bb4 quartic_at(const gp_bb *cells, size_t rows, size_t r) {
    return (gp_bb4){{cells[r], cells[rows + r], cells[2 * rows + r], cells[3 * rows + r]}};
}

static inline void set_quartic(gp_bb *cells, size_t rows, size_t r, gp_bb4 a) {
    for (size_t i = 0; i < GP_BB4_DEGREE; i++)
        cells[i * rows + r] = a.c[i];
}

static inline gp_bb4 random_quartic(void) {
    return quartic_at(random_elements(GP_BABYBEAR, GP_BB4_DEGREE), 1, 0);
}

static inline void random_point(gp_bb4 *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = random_quartic();
}

static inline const void *device_u32s(const uint32_t *host, size_t count) {
    return device_input(host, count * sizeof *host);
}

/* At least n random values on the device alone, for benchmarks. */
gp_bb *device_cells(size_t n);

#endif
