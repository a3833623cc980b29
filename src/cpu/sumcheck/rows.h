/* What this folder's templates share. A thread takes a chunk of rows at a time. */
#ifndef GPUPROVE_CPU_SUMCHECK_ROWS_H
#define GPUPROVE_CPU_SUMCHECK_ROWS_H

#include "cpu/babybear.h"
#include "cpu/sumcheck/kernels.h"

enum { LOG_CHUNK = 8, CHUNK = 1 << LOG_CHUNK, FEW_ROWS = 4 * CHUNK, MAX_RUN = 8 };

#pragma omp declare reduction(add:gp_bb4 : omp_out = gp_bb4_add(omp_out, omp_in))

/* Lane l of out[i] becomes row first + l * run + i of a column, for i < run; or `padding`
 * from row `end` on. With a constant run, the compiler makes shuffles of it. */
LANE_INLINE void load_runs(words *out, size_t run, const gp_bb *in, size_t first, size_t end,
                           gp_bb padding) {
    gp_bb padded[MAX_RUN * WORDS], lanes[MAX_RUN][WORDS];
    if (first + run * WORDS > end) {
        for (size_t i = 0; i < run * WORDS; i++)
            padded[i] = first + i < end ? in[first + i] : padding;
        in = padded;
    } else {
        in += first;
    }
#pragma omp simd
    for (size_t lane = 0; lane < WORDS; lane++)
#pragma GCC unroll 8
        for (size_t i = 0; i < run; i++)
            lanes[i][lane] = in[lane * run + i];
    for (size_t i = 0; i < run; i++)
        out[i] = load_words(lanes[i]);
}

/* The reverse, stopping before row `end`. */
LANE_INLINE void store_runs(gp_bb *out, size_t first, size_t end, const words *in, size_t run) {
    gp_bb rows[MAX_RUN * WORDS], lanes[MAX_RUN][WORDS];
    for (size_t i = 0; i < run; i++)
        store_some(lanes[i], WORDS, in[i]);
#pragma omp simd
    for (size_t lane = 0; lane < WORDS; lane++)
#pragma GCC unroll 8
        for (size_t i = 0; i < run; i++)
            rows[lane * run + i] = lanes[i][lane];
    for (size_t i = 0; i < run * WORDS && first + i < end; i += WORDS)
        store_some(out + first + i, end - first - i, load_words(rows + i));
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
