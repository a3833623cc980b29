/* NTTs against evaluation of the polynomial. */
#include "harness.h"

/* out[i] = f(shift * root^i) for i < n, where f has `length` coefficients `stride` apart, by
 * f(x) = even(x^2) + x odd(x^2). `roots` and `shifts` list repeated squares. */
static void reference_ntt(gp_fr *out, size_t n, const gp_fr *f, size_t length, size_t stride,
                          const gp_fr *roots, const gp_fr *shifts) {
    if (n == 1) {
        *out = gp_fr_zero();
        for (size_t i = length; i-- > 0;)
            *out = gp_fr_add(gp_fr_mul(*out, *shifts), f[i * stride]);
        return;
    }
    gp_fr *odd = out + n / 2, x = *shifts;
    reference_ntt(out, n / 2, f, length - length / 2, 2 * stride, roots + 1, shifts + 1);
    reference_ntt(odd, n / 2, length > 1 ? f + stride : f, length / 2, 2 * stride, roots + 1,
                  shifts + 1);
    for (size_t i = 0; i < n / 2; i++, x = gp_fr_mul(x, *roots)) {
        const gp_fr term = gp_fr_mul(x, odd[i]);
        odd[i] = gp_fr_sub(out[i], term);
        out[i] = gp_fr_add(out[i], term);
    }
}

static gp_fr *evaluations(const gp_fr *f, size_t length, const gp_ntt *ntt) {
    const size_t n = (size_t)1 << ntt->log_n, sample = random_below(n);
    gp_fr roots[GP_FR_TWO_ADICITY + 1] = {ntt->root.fr},
                                    shifts[GP_FR_TWO_ADICITY + 1] = {ntt->shift.fr};
    for (unsigned i = 0; i < ntt->log_n; i++)
        roots[i + 1] = gp_fr_sqr(roots[i]), shifts[i + 1] = gp_fr_sqr(shifts[i]);
    gp_fr *values = host_buffer(n * sizeof *values);
    reference_ntt(values, n, f, length, 1, roots, shifts);
    const gp_fr x = gp_fr_mul(ntt->shift.fr, gp_fr_pow(ntt->root.fr, sample));
    CHECK(gp_fr_equal(values[sample], horner(f, length, x)), "the reference is wrong");
    return values;
}

static void check_transform(const gp_fr *expected, const gp_fr *in, size_t length,
                            const gp_ntt *ntt, unsigned calls) {
    const size_t n = (size_t)1 << ntt->log_n;
    begin_check("%s NTT of 2^%u from %zu elements%s", ntt->inverse ? "inverse" : "forward",
                ntt->log_n, length, gp_fr_equal(ntt->shift.fr, gp_fr_one()) ? "" : " on a coset");
    void *twiddles = device_scratch(KERNEL(twiddles_size, ntt));
    KERNEL(twiddles, twiddles, ntt);
    const gp_fr *device = device_input(in, length * sizeof *in);
    while (calls--) {
        gp_fr *out = device_output(n * sizeof *out);
        KERNEL(ntt, out, device, length, 1, ntt, twiddles);
        expect_elements(out, expected, n, sizeof *out);
    }
}

static void check_both_ways(const gp_fr *f, gp_ntt ntt, unsigned calls) {
    const size_t n = (size_t)1 << ntt.log_n;
    const gp_fr *values = evaluations(f, n, &ntt);
    check_transform(values, f, n, &ntt, calls);
    ntt.inverse = true;
    check_transform(f, values, n, &ntt, calls);
    end_check();
}

/* Any root of the right order is an odd power of the usual one. */
static gp_ntt random_coset(unsigned log_n) {
    return (gp_ntt){
        GP_BN254, {gp_fr_pow(gp_fr_root(log_n), random_bits() | 1)}, {random_fr()}, log_n};
}

static unsigned largest_log_n(void) {
    return options.quick ? 12 : 17;
}

static void test_subgroups(void) {
    for (unsigned log_n = 0; log_n <= largest_log_n(); log_n++)
        check_both_ways(random_values((size_t)1 << log_n),
                        (gp_ntt){GP_BN254, {gp_fr_root(log_n)}, {gp_fr_one()}, log_n}, 1);
}

static void test_cosets(void) {
    for (unsigned log_n = 0; log_n <= largest_log_n(); log_n++)
        check_both_ways(random_values((size_t)1 << log_n), random_coset(log_n), 1);
}

/* Equal extreme values push every lazy sum to its bound. */
static void test_extremes(void) {
    const gp_fr extremes[] = {gp_fr_zero(), gp_fr_neg((gp_fr){{1}}), gp_fr_neg(gp_fr_one())};
    const unsigned log_n = options.quick ? 7 : 13;
    for (size_t e = 0; e < GP_COUNT(extremes); e++) {
        gp_fr *f = host_buffer(sizeof *f << log_n);
        for (size_t i = 0; i < (size_t)1 << log_n; i++)
            f[i] = extremes[e];
        const gp_fr shift = e == 2 ? extremes[e] : gp_fr_one();
        check_both_ways(f, (gp_ntt){GP_BN254, {gp_fr_root(log_n)}, {shift}, log_n}, 1);
    }
}

static void test_other_lengths(void) {
    for (unsigned log_n = 0; log_n <= largest_log_n(); log_n += options.quick ? 4 : 1) {
        const size_t n = (size_t)1 << log_n;
        const size_t lengths[] = {n + 3, n / 4 + 2, 0, 1, n - 1, 2 * n, 3 * n + 6, 4 * n + 37};
        for (size_t i = 0; i < (log_n > 14 ? 2 : GP_COUNT(lengths)); i++) {
            gp_ntt ntt = random_coset(log_n);
            if (!random_below(3)) ntt.shift.fr = gp_fr_one();
            const gp_fr *f = random_values(lengths[i]);
            check_transform(evaluations(f, lengths[i], &ntt), f, lengths[i], &ntt, 1);
            end_check();
        }
    }
}

static void test_repeated(void) {
    const unsigned log_n = options.quick ? 9 : 14;
    check_both_ways(random_values((size_t)1 << log_n), random_coset(log_n), REPEATS);
}

const test_case NTT_CASES[] = {
    {"ntt_subgroups", test_subgroups}, {"ntt_cosets", test_cosets},
    {"ntt_extremes", test_extremes},   {"ntt_other_lengths", test_other_lengths},
    {"ntt_repeated", test_repeated},   {0},
};
