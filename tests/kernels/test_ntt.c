/* NTTs in each field against evaluation of the polynomial. */
#include "harness.h"

#define ADD(a, b) gp_element_add(field, a, b)
#define MUL(a, b) gp_element_mul(field, a, b)

static gp_element evaluate(gp_field field, const void *f, size_t length, size_t stride,
                           gp_element x) {
    gp_element sum = gp_element_from_u64(field, 0);
    for (size_t i = length; i-- > 0;)
        sum = ADD(MUL(sum, x), element_at(field, f, i * stride));
    return sum;
}

/* out[i] = f(shift * root^i) for i < n, where f has `length` coefficients `stride` apart, by
 * f(x) = even(x^2) + x odd(x^2). `roots` and `shifts` list repeated squares. */
static void reference_ntt(gp_field field, gp_element *out, size_t n, const char *f, size_t length,
                          size_t stride, const gp_element *roots, const gp_element *shifts) {
    if (n == 1) {
        *out = evaluate(field, f, length, stride, *shifts);
        return;
    }
    gp_element *odd = out + n / 2, x = *shifts;
    reference_ntt(field, out, n / 2, f, length - length / 2, 2 * stride, roots + 1, shifts + 1);
    reference_ntt(field, odd, n / 2, length > 1 ? f + stride * gp_facts(field).size : f, length / 2,
                  2 * stride, roots + 1, shifts + 1);
    for (size_t i = 0; i < n / 2; i++, x = MUL(x, *roots)) {
        const gp_element term = MUL(x, odd[i]);
        odd[i] = gp_element_sub(field, out[i], term);
        out[i] = ADD(out[i], term);
    }
}

/* Columns of coefficients and their values, both in natural order. */
typedef struct {
    gp_ntt ntt;
    size_t length, columns;
    const char *coefficients, *values;
} example;

static example make_example(gp_ntt ntt, const char *f, size_t length, size_t columns) {
    const gp_field field = ntt.field;
    const size_t n = (size_t)1 << ntt.log_n, size = gp_facts(field).size;
    gp_element roots[GP_MAX_TWO_ADICITY + 1] = {ntt.root},
                                          shifts[GP_MAX_TWO_ADICITY + 1] = {ntt.shift};
    for (unsigned i = 0; i < ntt.log_n; i++)
        roots[i + 1] = MUL(roots[i], roots[i]), shifts[i + 1] = MUL(shifts[i], shifts[i]);
    gp_element *column = host_buffer(n * sizeof *column);
    char *values = host_buffer(columns * n * size);
    for (size_t c = 0; c < columns; c++) {
        const char *coefficients = f + c * length * size;
        reference_ntt(field, column, n, coefficients, length, 1, roots, shifts);
        for (size_t i = 0; i < n; i++)
            set_element(field, values, c * n + i, column[i]);
        const size_t sample = random_below(n);
        const gp_element x = MUL(ntt.shift, gp_element_pow(field, ntt.root, sample));
        CHECK(gp_element_equal(field, column[sample], evaluate(field, coefficients, length, 1, x)),
              "the reference is wrong");
    }
    return (example){ntt, length, columns, f, values};
}

static example random_example(gp_ntt ntt, size_t length, size_t columns) {
    return make_example(ntt, random_elements(ntt.field, columns * length), length, columns);
}

static const char *bit_reversed(const example *e, const char *natural) {
    const size_t n = (size_t)1 << e->ntt.log_n, size = gp_facts(e->ntt.field).size;
    char *out = host_buffer(e->columns * n * size);
    for (size_t i = 0; i < e->columns * n; i++)
        memcpy(out + (i - i % n + gp_reverse_bits(i, e->ntt.log_n)) * size, natural + i * size,
               size);
    return out;
}

enum { INVERSE = 1, REVERSED_IN = 2, REVERSED_OUT = 4, VARIANTS = 8 };

static void check_variant(const example *e, unsigned variant, unsigned calls) {
    gp_ntt ntt = e->ntt;
    ntt.inverse = variant & INVERSE;
    ntt.reversed_in = variant & REVERSED_IN;
    ntt.reversed_out = variant & REVERSED_OUT;
    const size_t count = e->columns << ntt.log_n, size = gp_facts(ntt.field).size;
    begin_check(
        "%s %s NTT of 2^%u from %zu columns of %zu elements%s%s%s", gp_facts(ntt.field).name,
        ntt.inverse ? "inverse" : "forward", ntt.log_n, e->columns, e->length,
        gp_element_equal(ntt.field, ntt.shift, gp_element_one(ntt.field)) ? "" : " on a coset",
        ntt.reversed_in ? ", reversed in" : "", ntt.reversed_out ? ", reversed out" : "");
    const char *in = ntt.inverse ? e->values : e->coefficients;
    const char *expected = ntt.inverse ? e->coefficients : e->values;
    if (ntt.reversed_in) in = bit_reversed(e, in);
    if (ntt.reversed_out) expected = bit_reversed(e, expected);

    void *twiddles = device_scratch(KERNEL(twiddles_size, &ntt));
    KERNEL(twiddles, twiddles, &ntt);
    const void *device = device_input(in, e->columns * e->length * size);
    while (calls--) {
        void *out = device_output(count * size);
        KERNEL(ntt, out, device, e->length, e->columns, &ntt, twiddles);
        expect_elements(out, expected, count, size);
    }
}

/* Both directions in every order. */
static void check_variants(example e, unsigned calls) {
    for (unsigned variant = 0; variant < VARIANTS; variant++)
        check_variant(&e, variant, calls);
    end_check();
}

static gp_ntt subgroup(gp_field field, unsigned log_n) {
    return (gp_ntt){field, gp_element_root(field, log_n), gp_element_one(field), log_n};
}

/* Any root of the right order is an odd power of the usual one. */
static gp_ntt random_coset(gp_field field, unsigned log_n) {
    const gp_element root = gp_element_pow(field, gp_element_root(field, log_n), random_bits() | 1);
    return (gp_ntt){field, root, random_unit(field), log_n};
}

static unsigned largest_log_n(void) {
    return options.quick ? 12 : 17;
}

static void check_subgroups(gp_field field) {
    for (unsigned log_n = 0; log_n <= largest_log_n(); log_n++)
        check_variants(random_example(subgroup(field, log_n), (size_t)1 << log_n, 1), 1);
}

static void check_cosets(gp_field field) {
    for (unsigned log_n = 0; log_n <= largest_log_n(); log_n++)
        check_variants(random_example(random_coset(field, log_n), (size_t)1 << log_n, 1), 1);
}

/* Equal extreme values push every lazy sum to its bound. */
static void check_extremes(gp_field field) {
    const gp_element zero = gp_element_from_u64(field, 0), least = {{{1}}};
    const gp_element minus_one = gp_element_sub(field, zero, gp_element_one(field));
    const gp_element extremes[] = {zero, gp_element_sub(field, zero, least), minus_one};
    const unsigned log_n = options.quick ? 7 : 13;
    const size_t n = (size_t)1 << log_n;
    for (size_t e = 0; e < GP_COUNT(extremes); e++) {
        void *f = host_buffer(n * gp_facts(field).size);
        for (size_t i = 0; i < n; i++)
            set_element(field, f, i, extremes[e]);
        gp_ntt ntt = subgroup(field, log_n);
        if (e == 2) ntt.shift = minus_one;
        check_variants(make_example(ntt, f, n, 1), 1);
    }
}

static void check_other_lengths(gp_field field) {
    for (unsigned log_n = 0; log_n <= largest_log_n(); log_n += options.quick ? 4 : 1) {
        const size_t n = (size_t)1 << log_n;
        const size_t lengths[] = {n + 3, n / 4 + 2, n / 2,     0,         1,
                                  n - 1, 2 * n,     3 * n + 6, 4 * n + 37};
        for (size_t i = 0; i < (log_n > 14 ? 3 : GP_COUNT(lengths)); i++) {
            const gp_ntt ntt =
                random_below(3) ? random_coset(field, log_n) : subgroup(field, log_n);
            const example e = random_example(ntt, lengths[i], log_n > 10 ? 1 : 1 + random_below(3));
            check_variant(&e, 0, 1);
            check_variant(&e, REVERSED_OUT, 1);
            end_check();
        }
    }
}

static void check_many_columns(gp_field field) {
    static const struct {
        unsigned log_n;
        size_t columns;
    } shapes[] = {{5, 0},  {0, 70}, {1, 3},   {3, 33}, {6, 5},    {9, 3},
                  {11, 2}, {8, 65}, {12, 17}, {15, 3}, {1, 66000}};
    /* The last has more columns than a GPU's grid has rows. */
    const size_t count = options.quick ? 7 : GP_COUNT(shapes) - !backend->in_use;
    for (size_t i = 0; i < count; i++) {
        const unsigned log_n = shapes[i].log_n;
        check_variants(
            random_example(random_coset(field, log_n), (size_t)1 << log_n, shapes[i].columns), 1);
    }
}

static void check_repeated(gp_field field) {
    const unsigned log_n = options.quick ? 9 : 14;
    check_variants(random_example(random_coset(field, log_n), (size_t)1 << log_n, 1), REPEATS);
}

/* A case for each field, so that a filter can choose a check or a field. */
#define DEFINE_CASE(check, field)                                                                  \
    static void check##_##field(void) {                                                            \
        check_##check(field);                                                                      \
    }
#define DEFINE_CASES(check)                                                                        \
    DEFINE_CASE(check, GP_BN254) DEFINE_CASE(check, GP_GOLDILOCKS) DEFINE_CASE(check, GP_BABYBEAR)
#define CASE(check, name, field)                                                                   \
    { "ntt_" name "_" #check, check##_##field }
#define CASES(check)                                                                               \
    CASE(check, "bn254", GP_BN254), CASE(check, "goldilocks", GP_GOLDILOCKS),                      \
        CASE(check, "babybear", GP_BABYBEAR)

DEFINE_CASES(subgroups)
DEFINE_CASES(cosets)
DEFINE_CASES(extremes)
DEFINE_CASES(other_lengths)
DEFINE_CASES(many_columns)
DEFINE_CASES(repeated)

const test_case NTT_CASES[] = {
    CASES(subgroups), CASES(cosets), CASES(extremes), CASES(other_lengths), CASES(many_columns),
    CASES(repeated),  {0},
};
