/* Tables of eq, and halving. */
#include "quartics.h"

enum { MANY = 70 }; /* more than one launch takes */

static void test_eq(void) {
    for (size_t count = 0; count <= MANY; count += MANY / 2) {
        begin_check("%zu tables", count);
        gp_bb4 point[GP_MAX_VARIABLES];
        random_point(point, GP_COUNT(point));
        const gp_bb4 scale = random_quartic();
        gp_eq_table tables[MANY];
        for (size_t i = 0; i < count; i++) {
            const unsigned bits = i < 14 ? (unsigned)i : (unsigned)random_below(7);
            tables[i] = (gp_eq_table){device_output(sizeof(gp_bb4) << bits),
                                      (unsigned)random_below(GP_MAX_VARIABLES + 1 - bits), bits};
        }
        SUMCHECK(eq, tables, count, point, scale);
        for (const gp_eq_table *table = tables; table < tables + count; table++) {
            const size_t rows = (size_t)1 << table->count;
            gp_bb *expected = host_buffer(rows * sizeof(gp_bb4));
            for (size_t r = 0; r < rows; r++)
                set_quartic(expected, rows, r,
                            gp_bb4_mul(scale, gp_eq_corner(point + table->first, r, table->count)));
            expect_elements(table->out, expected, GP_BB4_DEGREE * rows, sizeof *expected);
        }
        end_check();
    }
}

static gp_bb *naive_halve(const gp_bb *in, size_t rows, size_t columns, gp_bb4 x) {
    gp_bb *out = host_buffer(rows * columns * sizeof(gp_bb4));
    for (size_t start = 0; start < GP_BB4_DEGREE * rows * columns; start += GP_BB4_DEGREE * rows)
        for (size_t r = 0; r < rows; r++)
            set_quartic(out + start, rows, r,
                        gp_bb4_line(quartic_at(in + 2 * start, 2 * rows, 2 * r),
                                    quartic_at(in + 2 * start, 2 * rows, 2 * r + 1), x));
    return out;
}

static void test_halve(void) {
    for (size_t count = 0; count <= MANY; count += MANY / 2) {
        begin_check("%zu matrices", count);
        const gp_bb4 x = random_quartic();
        gp_halving halvings[MANY];
        const gp_bb *expected[MANY];
        for (size_t i = 0; i < count; i++) {
            const unsigned log_rows = i < 12 ? (unsigned)i : (unsigned)random_below(4);
            const size_t columns = random_below(log_rows < 4 ? 50 : 5);
            const size_t cells = GP_BB4_DEGREE * columns << log_rows;
            const gp_bb *in = random_elements(GP_BABYBEAR, 2 * cells);
            expected[i] = naive_halve(in, (size_t)1 << log_rows, columns, x);
            halvings[i] = (gp_halving){device_output(cells * sizeof *in),
                                       device_input(in, 2 * cells * sizeof *in), log_rows, columns};
        }
        SUMCHECK(halve, halvings, count, x);
        for (size_t i = 0; i < count; i++)
            expect_elements(halvings[i].out, expected[i],
                            GP_BB4_DEGREE * halvings[i].columns << halvings[i].log_rows,
                            sizeof(gp_bb));
        end_check();
    }
}

const test_case MULTILINEAR_CASES[] = {
    {"sumcheck_eq", test_eq},
    {"sumcheck_halve", test_halve},
    {0},
};

enum { TRIPS = 100 };

static void make_trips(const gp_bb *in) {
    gp_bb host[32];
    for (int i = 0; i < TRIPS; i++)
        KERNEL(download, host, in, sizeof host, GP_DENSE);
}

static void bench_multilinear(void) {
    FOR_BENCH_SIZES(log_n, 24) {
        const size_t n = (size_t)1 << log_n, cells = n * 5 * GP_BB4_DEGREE;
        begin_check("2^%u rows", log_n);
        gp_bb *in = device_cells(cells), *out = device_output(cells / 2 * sizeof *out);
        gp_bb4 point[GP_MAX_VARIABLES];
        random_point(point, GP_COUNT(point));
        TIMED("eq table", log_n, SUMCHECK(eq, &(gp_eq_table){out, 0, log_n}, 1, point, point[0]));
        TIMED("halve, 5 columns", log_n,
              SUMCHECK(halve, &(gp_halving){out, in, log_n - 1, 5}, 1, point[0]));
        TIMED_EACH("download, 128 bytes", log_n, TRIPS, make_trips(in));
        end_check();
    }
}

const test_case MULTILINEAR_BENCH_CASES[] = {{"sumcheck_multilinear", bench_multilinear}, {0}};
