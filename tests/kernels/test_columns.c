/* The matrix kernels that stream through columns. */
#include "matrices.h"

static void check_gather(size_t rows, size_t length, bool has_values, size_t factor_count) {
    const size_t columns = 1 + random_below(3), n = rows * columns;
    begin_check("%zu indices into %zu values and %zu factors", n, length, factor_count);
    const gp_gl *values = random_words(length), *factors = random_words(factor_count);
    uint32_t *indices = host_buffer(n * sizeof *indices);
    gp_gl *expected = host_buffer(n * sizeof *expected);
    for (size_t i = 0; i < n; i++) {
        const size_t index = factor_count      ? random_below(length * factor_count)
                             : random_below(8) ? random_below(length + 2)
                                               : GP_EMPTY_HINT;
        indices[i] = (uint32_t)index;
        expected[i] = factor_count     ? gp_gl_mul(values[index % length], factors[index / length])
                      : !has_values    ? index
                      : index < length ? values[index]
                                       : 0;
    }
    gp_gl *out = device_output(n * sizeof *out);
    const gp_lookup_table table = {has_values ? device_words(values, length) : NULL,
                                   factor_count ? device_words(factors, factor_count) : NULL,
                                   length};
    MATRIX(gather, out, device_input(indices, n * sizeof *indices), rows, columns, &table);
    expect_elements(out, expected, n, sizeof *out);
    end_check();
}

static void test_gather(void) {
    FOR_SIZES(n) {
        check_gather(n, random_below(100), true, 0);
        check_gather(n, 0, false, 0);
        check_gather(n, (size_t)1 << random_below(8), true, 1 + random_below(20));
    }
}

static void test_pick(void) {
    for (size_t count = 0; count < 120; count += 17) {
        const size_t width = random_below(20), stride = 1 + random_below(50),
                     size = count % 2 ? 4 : 8;
        begin_check("%zu runs of %zu, %zu apart, of %zu bytes", count, width, stride, size);
        const gp_gl *in = random_words(stride * width + 99);
        uint64_t *starts = host_buffer(count * sizeof *starts);
        char *expected = host_buffer(count * width * size);
        for (size_t i = 0; i < count; i++) {
            starts[i] = random_below(stride + 99);
            for (size_t j = 0; j < width; j++)
                memcpy(expected + (i * width + j) * size,
                       (const char *)in + (starts[i] + j * stride) * size, size);
        }
        void *out = device_output(count * width * size);
        MATRIX(pick, out, device_words(in, stride * width + 99), device_words(starts, count), count,
               width, stride, size);
        expect_elements(out, expected, count * width, size);
        end_check();
    }
}

static void test_powers(void) {
    FOR_SIZES(n) for (size_t columns = 1; columns <= GP_EXT_DEGREE; columns++) {
        begin_check("%zu rows, %zu columns", n, columns);
        const gp_ext first = random_ext();
        const gp_ext ratio = random_below(2) ? random_ext() : gp_ext_of(random_word(false), 0);
        gp_gl *expected = host_buffer(n * sizeof(gp_ext));
        gp_ext value = first;
        for (size_t r = 0; r < n; r++, value = gp_ext_mul(value, ratio)) {
            expected[r] = value.c[0];
            expected[n + r] = value.c[1];
        }
        gp_gl *out = device_output(n * columns * sizeof *out);
        MATRIX(powers, out, n, columns, first, ratio);
        expect_elements(out, expected, n * columns, sizeof *out);
        end_check();
    }
}

/* Zero comes only near the end, as it hides all that follows. */
static void test_grand_product(void) {
    FOR_SIZES(n) {
        begin_check("%zu rows", n);
        gp_gl *in = random_words(2 * n), *expected = host_buffer(n * sizeof(gp_ext));
        gp_ext product = {{1}};
        for (size_t r = 0; r < n; r++) {
            if (!in[r] && !in[n + r] && r + 3 < n) in[r] = 1;
            expected[r] = product.c[0];
            expected[n + r] = product.c[1];
            product = gp_ext_mul(product, gp_ext_of(in[r], in[n + r]));
        }
        gp_gl *out = device_output(n * sizeof(gp_ext));
        MATRIX(grand_product, out, device_words(in, 2 * n), n,
               device_scratch(MATRIX(grand_product_size, n)));
        expect_elements(out, expected, 2 * n, sizeof *out);
        end_check();
    }
}

static void test_weigh(void) {
    FOR_SIZES(rows) {
        const size_t columns = random_below(11);
        begin_check("%zu rows, %zu columns", rows, columns);
        const gp_gl *in = random_words(rows * columns), *weights = random_words(2 * rows);
        gp_ext *expected = host_buffer(columns * sizeof *expected);
        for (size_t i = 0; i < rows * columns; i++)
            expected[i / rows] = gp_ext_add(
                expected[i / rows],
                gp_ext_scale(gp_ext_of(weights[i % rows], weights[rows + i % rows]), in[i]));
        gp_ext *out = device_output(columns * sizeof *out);
        MATRIX(weigh, out, device_words(in, rows * columns), rows, columns,
               device_words(weights, 2 * rows), device_scratch(MATRIX(weigh_size, rows, columns)));
        expect_elements(out, expected, columns, sizeof *out);
        end_check();
    }
}

const test_case COLUMN_CASES[] = {
    {"matrix_gather", test_gather}, {"matrix_pick", test_pick},
    {"matrix_powers", test_powers}, {"matrix_grand_product", test_grand_product},
    {"matrix_weigh", test_weigh},   {0},
};

static void bench_columns(void) {
    enum { COLUMNS = 64, PICKED = 100 };
    FOR_BENCH_SIZES(log_n, 22) {
        const size_t n = (size_t)1 << log_n;
        begin_check("2^%u rows", log_n);
        const gp_gl *in = device_noise(n * COLUMNS, log_n);
        gp_gl *out = device_output(gp_max(n, COLUMNS * PICKED) * sizeof(gp_ext));
        uint32_t *indices = host_buffer(n * sizeof *indices);
        for (size_t i = 0; i < n; i++)
            indices[i] = (uint32_t)random_below(n * COLUMNS);
        const uint32_t *scattered = device_input(indices, n * sizeof *indices);
        const uint64_t *starts = device_words(host_buffer(PICKED * sizeof *starts), PICKED);
        void *scratch =
            device_scratch(gp_max(MATRIX(grand_product_size, n), MATRIX(weigh_size, n, COLUMNS)));
        TIMED("gather, at random", log_n,
              MATRIX(gather, out, scattered, n, 1, &(gp_lookup_table){in, NULL, n * COLUMNS}));
        TIMED("pick, 100 rows of 64", log_n,
              MATRIX(pick, out, in, starts, PICKED, COLUMNS, n, sizeof(gp_gl)));
        TIMED("powers, extension", log_n, MATRIX(powers, out, n, 2, random_ext(), random_ext()));
        TIMED("grand_product, extension", log_n, MATRIX(grand_product, out, in, n, scratch));
        TIMED("weigh, 64 columns", log_n,
              MATRIX(weigh, (gp_ext *)out, in, n, COLUMNS, in, scratch));
        end_check();
    }
}

const test_case COLUMN_BENCH_CASES[] = {{"matrix_columns", bench_columns}, {0}};
