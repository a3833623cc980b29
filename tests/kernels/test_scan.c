/* Batch inversion, grand products, evaluation and division. */
#include "harness.h"

/* An inverse is unique, so a product checks it. */
static void check_invert(const gp_fr *in, size_t n, unsigned calls) {
    gp_fr *out = device_output(n * sizeof *in), *result = host_buffer(n * sizeof *in);
    const gp_fr *device = device_input(in, n * sizeof *in);
    void *scratch = device_scratch(KERNEL(scan_size, n));
    while (calls--) {
        KERNEL(invert, out, device, n, scratch);
        KERNEL(download, result, out, n * sizeof *out, GP_DENSE);
        expect_sync();
        for (size_t i = 0; i < n; i++) {
            const bool right = gp_fr_is_zero(in[i])
                                   ? gp_fr_is_zero(result[i])
                                   : gp_fr_equal(gp_fr_mul(in[i], result[i]), gp_fr_one());
            CHECK(right && gp_fr_is_reduced(result[i]), "inverse %zu is wrong", i);
        }
    }
}

static void check_grand_product(const gp_fr *in, size_t n, unsigned calls) {
    gp_fr *out = device_output(n * sizeof *in), *expected = host_buffer(n * sizeof *in);
    for (size_t i = 0; i < n; i++)
        expected[i] = i ? gp_fr_mul(expected[i - 1], in[i - 1]) : gp_fr_one();
    const gp_fr *device = device_input(in, n * sizeof *in);
    void *scratch = device_scratch(KERNEL(scan_size, n));
    while (calls--) {
        KERNEL(grand_product, out, device, n, scratch);
        expect_elements(out, expected, n, sizeof *out);
    }
}

static void check_evaluate(const gp_fr *in, size_t n, gp_fr x, unsigned calls) {
    gp_fr *out = device_output(sizeof *out);
    const gp_fr expected = horner(in, n, x), *device = device_input(in, n * sizeof *in);
    void *scratch = device_scratch(KERNEL(scan_size, n));
    while (calls--) {
        KERNEL(evaluate, out, device, n, x, scratch);
        expect_elements(out, &expected, 1, sizeof *out);
    }
}

static void check_divide(const gp_fr *in, size_t n, gp_fr x, unsigned calls) {
    gp_fr *out = device_output((n - 1) * sizeof *in), *expected = host_buffer(n * sizeof *in);
    for (size_t i = n - 1; i > 0; i--)
        expected[i - 1] = gp_fr_add(gp_fr_mul(expected[i], x), in[i]);
    const gp_fr *device = device_input(in, n * sizeof *in);
    void *scratch = device_scratch(KERNEL(scan_size, n));
    while (calls--) {
        KERNEL(divide, out, device, n, x, scratch);
        expect_elements(out, expected, n - 1, sizeof *out);
    }
}

/* One zero would hide the rest of a grand product. */
static gp_fr *nonzero_values(size_t n) {
    gp_fr *values = random_values(n);
    for (size_t i = 0; i < n; i++)
        while (gp_fr_is_zero(values[i]))
            values[i] = edge_fr();
    return values;
}

static void test_invert(void) {
    FOR_SIZES(n) {
        begin_check("%zu inverses", n);
        gp_fr *in = random_values(n);
        check_invert(in, n, 1);
        if (n < 10000) check_invert(host_buffer(n * sizeof *in), n, 1);
        end_check();
    }
}

/* Alone, a value reaches the back end's single inversion as it is. */
static void test_invert_one(void) {
    for (int i = 0; i < (options.quick ? 8 : 500); i++) {
        begin_check("one inverse");
        check_invert(random_values(1), 1, 1);
        end_check();
    }
}

static void test_grand_product(void) {
    FOR_SIZES(n) {
        begin_check("a grand product of %zu", n);
        check_grand_product(nonzero_values(n), n, 1);
        if (n && n < 10000) {
            gp_fr *in = nonzero_values(n);
            in[random_below(n)] = gp_fr_zero();
            check_grand_product(in, n, 1);
        }
        end_check();
    }
}

static void test_evaluate(void) {
    FOR_SIZES(n) {
        begin_check("evaluation of %zu coefficients", n);
        const gp_fr *in = random_values(n);
        check_evaluate(in, n, random_fr(), 1);
        check_evaluate(in, n, edge_fr(), 1);
        end_check();
    }
}

static void test_divide(void) {
    FOR_SIZES(n) {
        if (!n) continue;
        begin_check("division of %zu coefficients", n);
        const gp_fr *in = random_values(n);
        check_divide(in, n, random_fr(), 1);
        check_divide(in, n, edge_fr(), 1);
        end_check();
    }
}

static void test_repeated(void) {
    const size_t n = options.quick ? 600 : 20011;
    begin_check("repeated scans of %zu", n);
    const gp_fr *in = nonzero_values(n);
    check_invert(in, n, REPEATS);
    check_grand_product(in, n, REPEATS);
    check_evaluate(in, n, random_fr(), REPEATS);
    check_divide(in, n, random_fr(), REPEATS);
    end_check();
}

const test_case SCAN_CASES[] = {
    {"scan_invert", test_invert},
    {"scan_invert_one", test_invert_one},
    {"scan_grand_product", test_grand_product},
    {"scan_evaluate", test_evaluate},
    {"scan_divide", test_divide},
    {"scan_repeated", test_repeated},
    {0},
};
