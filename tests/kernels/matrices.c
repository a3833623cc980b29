/* Inputs for the matrix and sumcheck kernels. */
#include "quartics.h"

gp_gl random_word(bool edge) {
    static const uint64_t HALVES[] = {0, 0, 1, 2, 1u << 16, 1u << 31, UINT32_MAX - 1, UINT32_MAX};
    if (!edge) return gp_gl_from_u64(random_bits());
    const uint64_t low = HALVES[random_below(GP_COUNT(HALVES))];
    return gp_gl_from_u64(HALVES[random_below(GP_COUNT(HALVES))] << 32 | low);
}

gp_gl *random_words(size_t n) {
    gp_gl *out = host_buffer(n * sizeof *out);
    const size_t share = random_below(5);
    for (size_t i = 0; i < n; i++)
        out[i] = random_word(random_below(4) < share);
    return out;
}

gp_gl *device_noise(size_t n, unsigned log_n) {
    gp_gl *out = device_output(n * sizeof *out);
    for (size_t first = 0; first < n; first += (size_t)1 << log_n)
        MATRIX(powers, out + first, (size_t)1 << log_n, 1, gp_ext_of(random_word(false), 0),
               gp_ext_of(random_word(false), 0));
    return out;
}

gp_bb *device_cells(size_t n) {
    const size_t rows = (size_t)1 << gp_min(gp_log2_up(n), 20), step = GP_BB4_DEGREE * rows;
    gp_bb *out = device_output(gp_round_up(n, step) * sizeof *out);
    gp_bb4 point[GP_MAX_VARIABLES];
    for (size_t i = 0; i < GP_COUNT(point) * GP_BB4_DEGREE; i++)
        point[i / GP_BB4_DEGREE].c[i % GP_BB4_DEGREE] = gp_bb_from_u64(random_bits());
    for (size_t first = 0; first < n; first += step)
        SUMCHECK(eq, &(gp_eq_table){out + first, 0, gp_log2_up(rows)}, 1, point,
                 point[random_below(GP_COUNT(point))]);
    return out;
}
