/* The inverse NTT of points, against the same sums of their discrete logarithms. */
#include "harness.h"

static void check_logs(const char *kind, const gp_fr *logs, unsigned log_n, gp_fr root,
                       unsigned calls) {
    const size_t n = (size_t)1 << log_n;
    begin_check("2^%u %s points", log_n, kind);
    const gp_fr inverse_n = gp_fr_inv(gp_fr_from_u64(n));
    gp_g1 *points = host_buffer(n * sizeof *points), *expected = host_buffer(n * sizeof *expected);
    for (size_t i = 0; i < n; i++) {
        points[i] = times_generator(logs[i]);
        expected[i] =
            times_generator(gp_fr_mul(inverse_n, horner(logs, n, gp_fr_pow(root, n - i))));
    }
    const gp_g1 *in = device_input(points, n * sizeof *in);
    void *scratch = device_scratch(KERNEL(lagrange_size, log_n));
    while (calls--) {
        gp_g1 *out = device_output(n * sizeof *out);
        KERNEL(lagrange, out, in, log_n, root, scratch);
        expect_elements(out, expected, n, sizeof *out);
    }
    end_check();
}

static void test_sizes(void) {
    for (unsigned log_n = 0; log_n <= (options.quick ? 5 : 10); log_n++)
        check_logs("random", random_values((size_t)1 << log_n), log_n,
                   gp_fr_pow(gp_fr_root(log_n), random_bits() | 1), 1);
}

/* Powers of 0, 1, -1 and the root make butterflies meet infinity, equal and opposite points. */
static void test_special_points(void) {
    const unsigned log_n = options.quick ? 3 : 6;
    const size_t n = (size_t)1 << log_n;
    const gp_fr root = gp_fr_root(log_n), one = gp_fr_one(), zero = gp_fr_zero();
    const struct {
        const char *kind;
        gp_fr first, ratio;
    } cases[] = {{"infinite", zero, one},
                 {"mostly infinite", random_fr(), zero},
                 {"equal", random_fr(), one},
                 {"opposite", random_fr(), gp_fr_neg(one)},
                 {"rotating", random_fr(), root}};
    for (size_t c = 0; c < GP_COUNT(cases); c++) {
        gp_fr *logs = host_buffer(n * sizeof *logs);
        for (size_t i = 0; i < n; i++)
            logs[i] = gp_fr_mul(cases[c].first, gp_fr_pow(cases[c].ratio, i));
        check_logs(cases[c].kind, logs, log_n, root, 1);
    }

    gp_fr *signs = host_buffer(n * sizeof *signs);
    for (size_t i = 0; i < n; i++)
        signs[i] = gp_fr_sub(gp_fr_from_u64(random_below(3)), one);
    check_logs("infinite, equal or opposite", signs, log_n, root, 1);
}

static void test_repeated(void) {
    const unsigned log_n = options.quick ? 2 : 7;
    check_logs("random", random_values((size_t)1 << log_n), log_n, gp_fr_root(log_n), REPEATS);
}

const test_case LAGRANGE_CASES[] = {
    {"lagrange_sizes", test_sizes},
    {"lagrange_special_points", test_special_points},
    {"lagrange_repeated", test_repeated},
    {0},
};
