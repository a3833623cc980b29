/* Tables of eq, halving, the rounds of a product, and sums along columns. */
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

static gp_bb4 factor_at(const gp_factors *in, size_t column, size_t r) {
    return r < in->length ? quartic_at(in->cells + column * GP_BB4_DEGREE * in->rows, in->rows, r)
                          : gp_bb4_of(0);
}

static gp_bb4 line_at(const gp_factors *in, size_t column, size_t r, gp_bb4 x) {
    return gp_bb4_line(factor_at(in, column, 2 * r), factor_at(in, column, 2 * r + 1), x);
}

static size_t cells_in(const gp_factors *factors) {
    return factors->rows * factors->count * GP_BB4_DEGREE;
}

static gp_factors random_factors(size_t rows, size_t length, size_t count) {
    return (gp_factors){random_elements(GP_BABYBEAR, rows * count * GP_BB4_DEGREE), rows, length,
                        (unsigned)count};
}

static gp_factors on_device(gp_factors host) {
    host.cells = (gp_bb *)device_input(host.cells, cells_in(&host) * sizeof(gp_bb));
    return host;
}

static gp_factors naive_halve(const gp_factors *in, gp_bb4 x) {
    const size_t rows = gp_div_up(in->length, 2);
    const gp_factors out = {host_buffer(rows * in->count * sizeof(gp_bb4)), rows, rows, in->count};
    for (size_t c = 0; c < in->count; c++)
        for (size_t r = 0; r < rows; r++)
            set_quartic(out.cells + c * GP_BB4_DEGREE * rows, rows, r, line_at(in, c, r, x));
    return out;
}

static void test_halve(void) {
    for (size_t count = 0; count <= MANY; count += MANY / 2) {
        begin_check("%zu matrices", count);
        const gp_bb4 x = random_quartic();
        gp_halving halvings[MANY];
        gp_factors expected[MANY];
        for (size_t i = 0; i < count; i++) {
            const unsigned log_rows = i < 12 ? (unsigned)i : (unsigned)random_below(4);
            const size_t rows = (size_t)2 << log_rows;
            const gp_factors in = random_factors(rows, rows, random_below(log_rows < 4 ? 50 : 5));
            expected[i] = naive_halve(&in, x);
            halvings[i] = (gp_halving){device_output(cells_in(&expected[i]) * sizeof(gp_bb)),
                                       on_device(in).cells, log_rows, in.count};
        }
        SUMCHECK(halve, halvings, count, x);
        for (size_t i = 0; i < count; i++)
            expect_elements(halvings[i].out, expected[i].cells, cells_in(&expected[i]),
                            sizeof(gp_bb));
        end_check();
    }
}

static gp_bb4 naive_sum(const gp_factors *in, gp_bb x) {
    gp_bb4 sum = {{0}};
    for (size_t r = 0; 2 * r < in->length; r++) {
        gp_bb4 term = gp_bb4_of(1);
        for (size_t c = 0; c < in->count; c++)
            term = gp_bb4_mul(term, line_at(in, c, r, gp_bb4_of(x)));
        sum = gp_bb4_add(sum, term);
    }
    return sum;
}

static void check_product_round(size_t length, unsigned count, bool folds) {
    begin_check("%u factors of %zu rows%s", count, length, folds ? ", halved" : "");
    const gp_bb4 x = random_quartic();
    const gp_factors in = random_factors(length + random_below(3), length, count);
    const gp_factors summed = folds ? naive_halve(&in, x) : in, from = on_device(in);
    gp_factors to = summed;
    to.cells = device_output(cells_in(&to) * sizeof(gp_bb));
    gp_bb4 found[GP_MAX_FACTORS];
    SUMCHECK(product_round, found, folds ? &to : NULL, &from, x);
    if (folds) expect_elements(to.cells, summed.cells, cells_in(&to), sizeof(gp_bb));
    for (gp_bb i = 0; i < count; i++)
        CHECK(gp_bb4_equal(found[i], naive_sum(&summed, i + 1)), "the sum at %u is wrong", i + 1);
    end_check();
}

static void test_product_round(void) {
    unsigned turn = 0;
    FOR_SIZES(length)
    for (int folds = 0; folds < 2; folds++)
        check_product_round(length, 1 + turn++ % GP_MAX_FACTORS, folds);
}

static void test_prefix_sums(void) {
    for (unsigned log_rows = 0; log_rows <= 14; log_rows++) {
        const size_t rows = (size_t)1 << log_rows, n = rows * (1 + random_below(4));
        begin_check("%zu cells in columns of %zu", n, rows);
        gp_bb *host = random_elements(GP_BABYBEAR, n), *cells = device_copy(host, n * sizeof *host);
        SUMCHECK(prefix_sums, cells, log_rows, n / rows);
        uint64_t sum = 0;
        for (size_t i = 0; i < n; i++) {
            sum = host[i] + (i % rows ? sum : 0);
            host[i] = gp_bb_from_u64(sum);
        }
        expect_elements(cells, host, n, sizeof *cells);
        end_check();
    }
}

/* A value is the sum of the coefficients whose variables are all 1 there. */
static void test_interpolate(void) {
    for (unsigned log_rows = 0; log_rows <= 13; log_rows++) {
        const size_t rows = (size_t)1 << log_rows, n = rows * (1 + random_below(4));
        begin_check("%zu cells in columns of %zu", n, rows);
        const gp_bb *coefficients = random_elements(GP_BABYBEAR, n);
        gp_bb *values = host_buffer(n * sizeof *values);
        for (size_t i = 0; i < n; i++) {
            const size_t r = i % rows;
            values[i] = coefficients[i - r];
            for (size_t subset = r; subset; subset = (subset - 1) & r)
                values[i] = gp_bb_add(values[i], coefficients[i - r + subset]);
        }
        gp_bb *cells = device_copy(values, n * sizeof *values);
        SUMCHECK(interpolate, cells, log_rows, n / rows);
        expect_elements(cells, coefficients, n, sizeof *cells);
        end_check();
    }
}

const test_case MULTILINEAR_CASES[] = {
    {"sumcheck_eq", test_eq},
    {"sumcheck_halve", test_halve},
    {"sumcheck_product_round", test_product_round},
    {"sumcheck_prefix_sums", test_prefix_sums},
    {"sumcheck_interpolate", test_interpolate},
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
        const size_t n = (size_t)1 << log_n, cells = n * GP_MAX_FACTORS * GP_BB4_DEGREE;
        begin_check("2^%u rows", log_n);
        gp_bb *in = device_cells(cells), *out = device_output(cells / 2 * sizeof *out);
        gp_bb4 point[GP_MAX_VARIABLES], sums[GP_MAX_FACTORS];
        random_point(point, GP_COUNT(point));
        TIMED("eq table", log_n, SUMCHECK(eq, &(gp_eq_table){out, 0, log_n}, 1, point, point[0]));
        TIMED("halve, 5 columns", log_n,
              SUMCHECK(halve, &(gp_halving){out, in, log_n - 1, 5}, 1, point[0]));
        for (unsigned count = 2; count <= 5; count += 3)
            TIMED(count == 2 ? "halve and sum, 2 factors" : "halve and sum, 5 factors", log_n,
                  SUMCHECK(product_round, sums, &(gp_factors){out, n / 2, n / 2, count},
                           &(gp_factors){in, n, n, count}, point[0]));
        TIMED("prefix sums, 4 columns", log_n, SUMCHECK(prefix_sums, in, log_n, 4));
        TIMED("interpolate, 4 columns", log_n, SUMCHECK(interpolate, in, log_n, 4));
        TIMED_EACH("download, 128 bytes", log_n, TRIPS, make_trips(in));
        end_check();
    }
}

const test_case MULTILINEAR_BENCH_CASES[] = {{"sumcheck_multilinear", bench_multilinear}, {0}};
