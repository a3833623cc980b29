/* What this folder's templates share. A thread takes a chunk of rows at a time. */
#ifndef GPUPROVE_CPU_SUMCHECK_ROWS_H
#define GPUPROVE_CPU_SUMCHECK_ROWS_H

#include "cpu/babybear.h"
#include "cpu/sumcheck/kernels.h"

enum { LOG_CHUNK = 8, CHUNK = 1 << LOG_CHUNK, FEW_ROWS = 4 * CHUNK };

#pragma omp declare reduction(add:gp_bb4 : omp_out = gp_bb4_add(omp_out, omp_in))

/* Rows first + lane * step of a column, and `padding` from row `end` on. */
LANE_INLINE words load_spaced(const gp_bb *in, size_t first, size_t step, size_t end,
                              gp_bb padding) {
    gp_bb lanes[WORDS];
    if (first + (WORDS - 1) * step < end) {
        for (size_t lane = 0; lane < WORDS; lane++)
            lanes[lane] = in[first + lane * step];
    } else {
        for (size_t lane = 0; lane < WORDS; lane++)
            lanes[lane] = first + lane * step < end ? in[first + lane * step] : padding;
    }
    return load_words(lanes);
}

/* The same in the extension, whose parts lie `stride` apart. */
static __attribute__((noinline)) quartic quartic_spaced(const gp_bb *in, size_t stride,
                                                        size_t first, size_t step, size_t end,
                                                        gp_bb4 padding) {
    quartic out;
    for (size_t i = 0; i < GP_BB4_DEGREE; i++)
        out.c[i] = load_spaced(in + i * stride, first, step, end, padding.c[i]);
    return out;
}

/* eq(point, r), as a table for r's place in its chunk times a factor for the chunk. */
typedef struct {
    gp_bb low[GP_BB4_DEGREE * CHUNK];
    const gp_bb4 *high_point;
    unsigned high_count;
} split_eq;

static inline void split_eq_init(split_eq *eq, const gp_bb4 *point, unsigned count, gp_bb4 scale) {
    const unsigned low_count = (unsigned)gp_min(count, LOG_CHUNK);
    gp_bb4 low[CHUNK];
    gp_eq_corners(low, point, low_count, scale);
    *eq = (split_eq){.high_point = point + low_count, .high_count = count - low_count};
    for (size_t r = 0; r < (size_t)1 << low_count; r++)
        for (size_t i = 0; i < GP_BB4_DEGREE; i++)
            eq->low[i * CHUNK + r] = low[r].c[i];
}

static inline quartic eq_in_chunk(const split_eq *eq, size_t row) {
    return quartic_load(eq->low, CHUNK, row % CHUNK, CHUNK);
}

static inline gp_bb4 eq_of_chunk(const split_eq *eq, size_t row) {
    return gp_eq_corner(eq->high_point, row / CHUNK, eq->high_count);
}

#endif
