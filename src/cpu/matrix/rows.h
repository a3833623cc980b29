/* Blocks of rows, on which routines and scripts are interpreted. */
#ifndef GPUPROVE_CPU_MATRIX_ROWS_H
#define GPUPROVE_CPU_MATRIX_ROWS_H

#include <omp.h>

#include "cpu/lanes_words.h"
#include "cpu/matrix/kernels.h"

enum { ROWS = 64, REGISTERS = ROWS / WORDS };

typedef union {
    words part[REGISTERS];
    element row[ROWS];
} block;

#define FOR_BLOCK(i) _Pragma("GCC unroll 8") for (int i = 0; i < REGISTERS; i++)

/* The rows from `first` on, read as a gp_course says. */
static inline void load_rows(block *out, const element *column, size_t first, size_t rows,
                             unsigned log_spread) {
    first &= rows - 1;
    if (first + ROWS <= rows && !log_spread) {
        FOR_BLOCK(i) out->part[i] = load_words(column + first + (size_t)i * WORDS);
        for (size_t i = ROWS; i < (size_t)2 * ROWS; i += 64 / sizeof *column)
            __builtin_prefetch(column + ((first + i) & (rows - 1)), 0, 2);
    } else {
        for (size_t i = 0; i < ROWS; i++)
            out->row[i] = column[(first + i) << log_spread & (rows - 1)];
    }
}

static inline void store_rows(element *column, size_t first, size_t rows, const block *in) {
    memcpy(column + first, in, gp_min(rows, ROWS) * sizeof *column);
}

/* For every core, as the thread that plans may be allowed fewer than the one that runs. */
static inline size_t most_threads(void) {
    return gp_max((size_t)omp_get_num_procs(), (size_t)omp_get_max_threads());
}

#endif
