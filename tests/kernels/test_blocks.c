/* Blocks of rows, extended to cosets or folded, against Lagrange's formula and plain sums. */
#include "quartics.h"

static const uint32_t INPUTS[] = {0, 1, GP_POINTS};

/* More jobs than one launch takes. */
enum { JOBS = 18 };

/* Returns the rows that the job takes, column after column. */
static const gp_bb *random_job(gp_blocks *job, unsigned log_n) {
    const unsigned log_height = log_n + (unsigned)random_below(9 - log_n / 2);
    *job = (gp_blocks){.columns = random_below(4), (size_t)1 << log_height};
    job->log_spread = random_below(4) ? 0 : (unsigned)random_below(log_height + 1);
    job->rows = job->height >> random_below(gp_min(log_height - log_n, 2) + 1);
    job->first = job->rows * random_below(job->height / job->rows);
    job->cosets = random_below(8) ? 1 + (unsigned)random_below(2) : GP_MAX_COSETS;
    uint32_t *cells = host_buffer(job->columns * sizeof *cells);
    gp_bb *out = host_buffer(job->columns * job->rows * sizeof *out);
    for (size_t c = 0; c < job->columns; c++) {
        const uint32_t column = (uint32_t)random_below(2), rotation = (uint32_t)random_below(2);
        const gp_bb *source = random_elements(GP_BABYBEAR, 2 * job->height);
        job->sources[INPUTS[c]] = device_u32s(source, 2 * job->height);
        cells[c] = gp_cell_operand(INPUTS[c], column, rotation);
        for (size_t r = 0; r < job->rows; r++)
            out[c * job->rows + r] =
                source[column * job->height +
                       ((job->first + r + rotation) << job->log_spread) % job->height];
    }
    job->cells = device_u32s(cells, job->columns);
    return out;
}

/* Lagrange's polynomial for place i of the subgroup, at x. */
static gp_bb lagrange(unsigned log_n, size_t i, gp_bb x) {
    const gp_bb root = gp_bb_root(log_n), own = gp_bb_pow(root, i);
    gp_bb above = 1, below = 1;
    for (gp_bb other = gp_bb_mul(own, root); other != own; other = gp_bb_mul(other, root)) {
        above = gp_bb_mul(above, gp_bb_sub(x, other));
        below = gp_bb_mul(below, gp_bb_sub(own, other));
    }
    return gp_bb_mul(above, gp_bb_inv(below));
}

static void test_extend(void) {
    for (unsigned log_n = 0; log_n <= GP_MAX_LOG_PERIOD; log_n++) {
        begin_check("blocks of 2^%u", log_n);
        const size_t n = (size_t)1 << log_n;
        gp_bb *matrix = host_buffer(GP_MAX_COSETS * n * n * sizeof *matrix);
        for (size_t i = 0; i < GP_MAX_COSETS * n * n; i++) {
            const gp_bb x = gp_bb_mul(gp_block_coset((unsigned)(i / n / n)),
                                      gp_bb_pow(gp_bb_root(log_n), i / n));
            matrix[i] = gp_bb_mul(lagrange(log_n, i % n, x), GP_BB_RADIX);
        }
        gp_blocks jobs[JOBS];
        gp_bb *expected[JOBS];
        for (size_t j = 0; j < JOBS; j++) {
            const gp_bb *in = random_job(&jobs[j], log_n);
            const size_t cells = jobs[j].columns * jobs[j].rows, count = jobs[j].cosets * cells;
            gp_bb *out = expected[j] = host_buffer(count * sizeof *out);
            for (size_t i = 0; i < count; i++)
                for (size_t k = 0; k < n; k++)
                    out[i] = gp_bb_add(out[i], gp_bb_mul(in[i % cells / n * n + k],
                                                         matrix[(i / cells * n + i % n) * n + k]));
            jobs[j].out = device_output(count * sizeof *out);
        }
        MATRIX(extend_blocks, jobs, JOBS, log_n);
        for (size_t j = 0; j < JOBS; j++)
            expect_elements(jobs[j].out, expected[j],
                            jobs[j].cosets * jobs[j].columns * jobs[j].rows, sizeof(gp_bb));
        end_check();
    }
}

static void test_fold(void) {
    for (unsigned log_n = 0; log_n <= GP_MAX_LOG_PERIOD; log_n++) {
        begin_check("blocks of 2^%u", log_n);
        const size_t n = (size_t)1 << log_n;
        gp_bb4 weights[1 << GP_MAX_LOG_PERIOD];
        random_point(weights, n);
        gp_blocks jobs[JOBS];
        gp_bb *expected[JOBS];
        for (size_t j = 0; j < JOBS; j++) {
            const gp_bb *in = random_job(&jobs[j], log_n);
            const size_t blocks = jobs[j].rows / n, count = jobs[j].columns * blocks;
            expected[j] = host_buffer(count * sizeof(gp_bb4));
            for (size_t i = 0; i < count; i++) {
                gp_bb4 sum = {0};
                for (size_t k = 0; k < n; k++)
                    sum = gp_bb4_add(sum, gp_bb4_scale(weights[k], in[i * n + k]));
                set_quartic(expected[j] + i / blocks * blocks * GP_BB4_DEGREE, blocks, i % blocks,
                            gp_bb4_to_montgomery(sum));
            }
            jobs[j].out = device_output(count * sizeof(gp_bb4));
        }
        MATRIX(fold_blocks, jobs, JOBS, log_n, weights);
        for (size_t j = 0; j < JOBS; j++)
            expect_elements(jobs[j].out, expected[j],
                            GP_BB4_DEGREE * jobs[j].columns * jobs[j].rows / n, sizeof(gp_bb));
        end_check();
    }
}

const test_case BLOCK_CASES[] = {{"passes_extend", test_extend}, {"passes_fold", test_fold}, {0}};

static void bench_blocks(void) {
    enum { COLUMNS = 12 };
    FOR_BENCH_SIZES(log_n, 22) {
        const size_t rows = (size_t)1 << log_n;
        begin_check("2^%u rows", log_n);
        gp_bb *cells = device_cells(rows * COLUMNS);
        uint32_t *list = host_buffer(COLUMNS * sizeof *list);
        for (uint32_t c = 0; c < COLUMNS; c++)
            list[c] = gp_cell_operand(0, c, 0);
        const gp_blocks job = {{cells},
                               device_u32s(list, COLUMNS),
                               COLUMNS,
                               rows,
                               .rows = rows,
                               device_output(2 * rows * COLUMNS * sizeof *cells),
                               2};
        gp_bb4 weights[16];
        random_point(weights, GP_COUNT(weights));
        if (log_n >= 4) TIMED("12 columns to two cosets", log_n, MATRIX(extend_blocks, &job, 1, 4));
        if (log_n >= 4) TIMED("12 columns folded", log_n, MATRIX(fold_blocks, &job, 1, 4, weights));
        end_check();
    }
}

const test_case BLOCK_BENCH_CASES[] = {{"passes_blocks", bench_blocks}, {0}};
