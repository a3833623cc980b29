/* Extends and folds blocks of rows. A register holds the same place of neighbouring blocks, and
 * both kernels are products with a matrix. */
#include "cpu/babybear.h"
#include "cpu/matrix/kernels.h"

enum { MOST_PLACES = 1 << GP_MAX_LOG_PERIOD, RUN = 16 * WORDS };

/* A register's worth of blocks from `first` on, and zeros beyond the last. */
static void load_blocks(words *out, const gp_blocks *job, unsigned log_n, uint32_t cell,
                        size_t first) {
    const gp_bb *column = job->sources[GP_SOURCE_OF(cell)] + GP_COLUMN_OF(cell) * job->height;
    const size_t n = (size_t)1 << log_n, lanes = gp_min((job->rows >> log_n) - first, WORDS);
    size_t row = job->first + first * n + GP_ROTATION_OF(cell);
    memset(out, 0, n * sizeof *out);
    for (size_t lane = 0; lane < lanes; lane++)
        for (size_t i = 0; i < n; i++, row++)
            out[i][lane] = column[row << job->log_spread & (job->height - 1)];
}

static words weighed_sum(const words *values, const gp_bb *factors, size_t n) {
    words out = {0};
    for (size_t first = 0; first < n; first += 4) {
        products sum = {0};
        for (size_t i = first; i < gp_min(first + 4, n); i++)
            sum = add_product(sum, values[i], splat(factors[i]));
        out = words_add(out, reduce_products(sum));
    }
    return out;
}

/* Rows of factors for the places of a block, times R^2. */
typedef gp_bb factor_rows[GP_MAX_COSETS][2 * MOST_PLACES];

/* A coset's matrix is circulant: place j takes the factors from n - j on. */
static void extend_some(const gp_blocks *job, unsigned log_n, const factor_rows factors,
                        const words *values, size_t column, size_t first) {
    const size_t n = (size_t)1 << log_n, lanes = gp_min((job->rows >> log_n) - first, WORDS);
    for (size_t coset = 0; coset < job->cosets; coset++) {
        gp_bb *out = job->out + (coset * job->columns + column) * job->rows + first * n;
        for (size_t j = 0; j < n; j++) {
            const words value = weighed_sum(values, factors[coset] + n - j, n);
            for (size_t lane = 0; lane < lanes; lane++)
                out[lane * n + j] = value[lane];
        }
    }
}

static void fold_some(const gp_blocks *job, unsigned log_n, const factor_rows factors,
                      const words *values, size_t column, size_t first) {
    const size_t blocks = job->rows >> log_n;
    for (size_t k = 0; k < GP_BB4_DEGREE; k++)
        store_some(job->out + (column * GP_BB4_DEGREE + k) * blocks + first, blocks - first,
                   weighed_sum(values, factors[k], (size_t)1 << log_n));
}

static void each_block(const gp_blocks *jobs, size_t count, unsigned log_n,
                       const factor_rows factors, bool extends) {
#pragma omp parallel
    for (const gp_blocks *job = jobs; job < jobs + count; job++) {
        const size_t blocks = job->rows >> log_n, runs = gp_div_up(blocks, RUN);
#pragma omp for schedule(dynamic, 4) nowait
        for (size_t i = 0; i < runs * job->columns; i++) {
            const size_t start = i % runs * RUN, column = i / runs;
            for (size_t first = start; first < gp_min(start + RUN, blocks); first += WORDS) {
                words values[MOST_PLACES];
                load_blocks(values, job, log_n, job->cells[column], first);
                (extends ? extend_some : fold_some)(job, log_n, factors, values, column, first);
            }
        }
    }
}

/* At s, the polynomial that is 1 at w^i and 0 at the other places is the mean of the powers of
 * s / w^i. */
static void extend_blocks(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n) {
    (void)b;
    const size_t n = (size_t)1 << log_n;
    const gp_bb step = gp_bb_inv(gp_bb_root(log_n));
    const gp_bb scale = gp_bb_mul(gp_bb_inv((gp_bb)n), GP_BB_RADIX_SQUARED);
    factor_rows factors;
    for (unsigned coset = 0; coset < GP_MAX_COSETS; coset++) {
        gp_bb ratio = gp_block_coset(coset);
        for (size_t i = 0; i < n; i++, ratio = gp_bb_mul(ratio, step)) {
            gp_bb sum = scale;
            for (gp_bb power = ratio, bit = 0; bit < log_n; bit++, power = gp_bb_mul(power, power))
                sum = gp_bb_mul(sum, gp_bb_add(power, 1));
            factors[coset][i] = factors[coset][n + i] = sum;
        }
    }
    each_block(jobs, count, log_n, (const gp_bb(*)[2 * MOST_PLACES]) factors, true);
}

static void fold_blocks(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n,
                        const gp_bb4 *weights) {
    (void)b;
    factor_rows factors;
    for (size_t i = 0; i < (size_t)1 << log_n; i++)
        FOR_PARTS (k)
            factors[k][i] = gp_bb_mul(weights[i].c[k], GP_BB_RADIX_SQUARED);
    each_block(jobs, count, log_n, (const gp_bb(*)[2 * MOST_PLACES]) factors, false);
}

void LEVEL(gp_cpu_set_blocks)(gp_matrix_kernels *kernels) {
    kernels->extend_blocks = extend_blocks;
    kernels->fold_blocks = fold_blocks;
}
