/* Sums and differences along columns, in place. A thread takes whole columns. */
#include "cpu/sumcheck/kernels.h"

static void prefix_sums(gp_backend *b, gp_bb *cells, unsigned log_rows, size_t columns) {
    (void)b;
#pragma omp parallel for
    for (size_t c = 0; c < columns; c++)
        for (size_t i = (c << log_rows) + 1; i < (c + 1) << log_rows; i++)
            cells[i] = gp_bb_add(cells[i], cells[i - 1]);
}

/* Depth first, so that most passes stay in the cache. */
static void take_differences(gp_bb *cells, size_t rows) {
    const size_t half = rows / 2;
    for (size_t i = 0; i < half; i++)
        cells[half + i] = gp_bb_sub(cells[half + i], cells[i]);
    for (size_t first = 0; half > 1 && first < rows; first += half)
        take_differences(cells + first, half);
}

static void interpolate(gp_backend *b, gp_bb *cells, unsigned log_rows, size_t columns) {
    (void)b;
#pragma omp parallel for
    for (size_t c = 0; c < columns; c++)
        take_differences(cells + (c << log_rows), (size_t)1 << log_rows);
}

void gp_cpu_set_sums(gp_sumcheck_kernels *kernels) {
    kernels->prefix_sums = prefix_sums;
    kernels->interpolate = interpolate;
}
