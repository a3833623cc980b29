/* MSMs, their tables and fixed-base multiples. Bases come from a dictionary of known multiples of
 * the generator, so any sum takes one product a term and one scalar multiplication. */
#include "harness.h"

enum { MAX_WORDS = 509, BITS = 254 };

/* Word 0 is infinity. */
static struct {
    size_t size;
    gp_fr logs[MAX_WORDS];
    gp_g1 doubled[BITS][MAX_WORDS]; /* 2^bit * each word */
} dictionary;

/* It draws no random numbers, as only the first case to need it builds it. */
static void build_dictionary(void) {
    if (dictionary.size) return;
    dictionary.size = options.quick ? 101 : MAX_WORDS;
    gp_xyzz points[MAX_WORDS];
    for (size_t i = 0; i < dictionary.size; i++) {
        dictionary.logs[i] = gp_fr_pow(gp_fr_from_u64(i), options.seed | 0x1000);
        points[i] = gp_xyzz_from_g1(times_generator(dictionary.logs[i]));
    }
    for (size_t bit = 0; bit < BITS; bit++) {
        gp_xyzz_normalize(dictionary.doubled[bit], points, dictionary.size);
        for (size_t i = 0; i < dictionary.size; i++)
            points[i] = gp_xyzz_double(points[i]);
    }
}

typedef enum { VARIED, ONE_POINT, OPPOSITE, FEW_POINTS, ALL_INFINITE, BASE_KINDS } base_kind;

typedef struct {
    gp_bases host;
    gp_fr *logs;
    base_kind kind;
} known_bases;

static known_bases make_bases(size_t count, unsigned window_bits, base_kind kind) {
    build_dictionary();
    const size_t rows = window_bits ? gp_msm_windows(window_bits) : 1;
    gp_g1 *points = host_buffer(rows * count * sizeof *points);
    gp_fr *logs = host_buffer(count * sizeof *logs);
    for (size_t i = 0; i < count; i++) {
        const size_t word = kind == VARIED       ? random_below(dictionary.size)
                            : kind == FEW_POINTS ? random_below(3)
                                                 : kind != ALL_INFINITE;
        const bool negate = kind == OPPOSITE ? i % 2 : kind != ONE_POINT && random_below(2);
        logs[i] = negate ? gp_fr_neg(dictionary.logs[word]) : dictionary.logs[word];
        for (size_t row = 0; row < rows; row++) {
            const gp_g1 point = dictionary.doubled[row * window_bits][word];
            points[row * count + i] = negate ? gp_g1_neg(point) : point;
        }
    }
    return (known_bases){{points, count, window_bits}, logs, kind};
}

static size_t table_length(const gp_bases *bases) {
    return bases->count * (bases->window_bits ? gp_msm_windows(bases->window_bits) : 1);
}

typedef enum {
    UNIFORM,
    ALL_ZERO,
    ALL_EQUAL,
    SIGNS,        /* 0, 1 and r - 1 */
    SMALL,        /* within 2^64 of zero, on both sides */
    NEAR_HALF,    /* around (r - 1) / 2, where the sign flips */
    WINDOW_EDGES, /* 2^k and its neighbours, and digits that all carry */
    MIXED,
    SCALAR_KINDS,
} scalar_kind;

static gp_fr small_offset(void) {
    return gp_fr_sub(gp_fr_from_u64(random_below(5)), gp_fr_from_u64(2));
}

static gp_fr window_edge(unsigned window_bits) {
    const unsigned width = window_bits ? window_bits : 2 + (unsigned)random_below(21);
    const bool single = random_below(2);
    gp_u256 a = {{0}};
    for (size_t bit = single ? random_below(BITS) : width - 1; bit < BITS; bit += width) {
        a.limb[bit / 64] |= UINT64_C(1) << bit % 64;
        if (single || !random_below(30)) break;
    }
    return gp_fr_add(gp_fr_from_u256(a), small_offset());
}

static gp_fr *make_scalars(size_t n, scalar_kind kind, unsigned window_bits) {
    const gp_fr common = random_fr(), half = gp_fr_inv(gp_fr_from_u64(2));
    gp_fr *out = host_buffer(n * sizeof *out);
    for (size_t i = 0; i < n; i++) {
        const scalar_kind k = kind == MIXED ? (scalar_kind)random_below(SCALAR_KINDS) : kind;
        if (k == UNIFORM) out[i] = random_fr();
        if (k == ALL_EQUAL) out[i] = common;
        if (k == SIGNS) out[i] = gp_fr_from_u64(random_below(3) > 0);
        if (k == SMALL) out[i] = gp_fr_from_u64(random_bits() >> (i % 64));
        if (k == NEAR_HALF) out[i] = gp_fr_add(half, small_offset());
        if (k == WINDOW_EDGES) out[i] = window_edge(window_bits);
        if (k == MIXED) out[i] = edge_fr();
        if (k >= SIGNS && random_below(2)) out[i] = gp_fr_neg(out[i]);
    }
    return out;
}

typedef struct {
    size_t length;
    scalar_kind kind;
} scalar_spec;

static void check_batch(known_bases bases, const scalar_spec *specs, size_t count, unsigned calls) {
    begin_check("%zu bases of kind %d, window_bits %u", bases.host.count, bases.kind,
                bases.host.window_bits);
    gp_msm msm = {bases.host, .count = count};
    gp_g1 expected[GP_MAX_MSM_BATCH];
    for (size_t k = 0; k < count; k++)
        msm.lengths[k] = specs[k].length;
    /* Sizes are asked for before any memory exists. */
    msm.bases.points = NULL;
    void *scratch = device_scratch(KERNEL(msm_size, &msm));
    msm.bases.points =
        (gp_g1 *)device_input(bases.host.points, table_length(&bases.host) * sizeof(gp_g1));
    for (size_t k = 0; k < count; k++) {
        const gp_fr *scalars = make_scalars(specs[k].length, specs[k].kind, msm.bases.window_bits);
        gp_fr sum = gp_fr_zero();
        for (size_t i = 0; i < specs[k].length; i++)
            sum = gp_fr_add(sum, gp_fr_mul(scalars[i], bases.logs[i]));
        expected[k] = times_generator(sum);
        msm.scalars[k] = device_input(scalars, specs[k].length * sizeof *scalars);
    }
    while (calls--) {
        gp_xyzz sums[GP_MAX_MSM_BATCH];
        memset(sums, 0x15, sizeof sums);
        run_msm(sums, &msm, scratch);
        expect_sync();
        for (size_t k = 0; k < count; k++)
            CHECK(gp_g1_equal(gp_xyzz_to_g1(sums[k]), expected[k]),
                  "sum %zu of %zu, over %zu scalars of kind %d, is wrong", k, count,
                  specs[k].length, specs[k].kind);
    }
    end_check();
}

static void check_one(size_t n, unsigned window_bits, base_kind bases, scalar_kind scalars) {
    check_batch(make_bases(n, window_bits, bases), &(scalar_spec){n, scalars}, 1, 1);
}

/* The back end's own choice, if it has one. */
static unsigned usual_table_bits(size_t count) {
    const unsigned bits = KERNEL(table_bits, count);
    return bits ? bits : 10;
}

static bool is_too_slow(size_t n) {
    return n > 5000 && n % 4096 != 1;
}

static void test_sizes(void) {
    FOR_SIZES(n) {
        if (!is_too_slow(n)) check_one(n, 0, VARIED, n % 3 ? UNIFORM : MIXED);
    }
}

static void test_table_sizes(void) {
    FOR_SIZES(n) {
        if (!is_too_slow(n) && n < 100000)
            check_one(n, usual_table_bits(n), VARIED, n % 3 ? MIXED : UNIFORM);
    }
}

static void test_table_widths(void) {
    static const unsigned widths[] = {4, 13, 7, 5, 8, 11, 16, 17, 19, 22};
    for (size_t i = 0; i < (options.quick ? 3 : GP_COUNT(widths)); i++) {
        const size_t n = options.quick ? 150 : 700;
        const scalar_spec specs[] = {{n - 3, MIXED}, {n, WINDOW_EDGES}};
        check_batch(make_bases(n, widths[i], VARIED), specs, GP_COUNT(specs), 1);
    }
}

/* Every kind of scalar meets every kind of base, with and without a table. */
static void test_special_inputs(void) {
    const size_t n = options.quick ? 70 : 600;
    for (base_kind bases = 0; bases < BASE_KINDS; bases++)
        for (int table = 0; table < 2; table++) {
            scalar_spec specs[SCALAR_KINDS];
            for (scalar_kind kind = 0; kind < SCALAR_KINDS; kind++)
                specs[kind] = (scalar_spec){n, kind};
            check_batch(make_bases(n, table ? usual_table_bits(n) : 0, bases), specs, SCALAR_KINDS,
                        1);
        }
}

/* Buckets far longer than any share of one thread or block. */
static void test_skewed(void) {
    const size_t n = options.quick ? 2100 : 20011;
    check_one(n, 0, VARIED, ALL_EQUAL);
    check_one(n, usual_table_bits(n), ONE_POINT, ALL_EQUAL);
    check_one(n, 0, VARIED, SMALL);
    check_one(n, usual_table_bits(n), VARIED, SIGNS);
    check_one(options.quick ? n : 131073, 0, VARIED, SIGNS);
}

static void test_batches(void) {
    for (size_t count = 0; count <= GP_MAX_MSM_BATCH; count += options.quick ? 4 : 1) {
        const size_t n = 1 + random_below(options.quick ? 300 : 3000);
        scalar_spec specs[GP_MAX_MSM_BATCH];
        for (size_t k = 0; k < count; k++)
            specs[k] = (scalar_spec){random_below(n + 1), random_below(2) ? UNIFORM : MIXED};
        if (count > 2) specs[random_below(count)].length = 0;
        if (count > 3) specs[random_below(count)].length = n;
        check_batch(make_bases(n, 0, VARIED), specs, count, 1);
        check_batch(make_bases(n, usual_table_bits(n), VARIED), specs, count, 1);
    }
}

static void test_repeated(void) {
    const size_t n = options.quick ? 100 : 2500;
    const scalar_spec specs[] = {{n, MIXED}, {n / 2, SIGNS}};
    check_batch(make_bases(n, 0, VARIED), specs, GP_COUNT(specs), REPEATS);
    check_batch(make_bases(n, usual_table_bits(n), VARIED), specs, GP_COUNT(specs), REPEATS);
}

static void test_fill_table(void) {
    static const struct {
        size_t count;
        unsigned window_bits;
    } tables[] = {{0, 9}, {1, 4}, {33, 22}, {130, 13}, {7, 5}, {256, 16}, {513, 17}, {2051, 20}};
    for (size_t i = 0; i < (options.quick ? 4 : GP_COUNT(tables)); i++) {
        begin_check("a table of %zu bases, window_bits %u", tables[i].count, tables[i].window_bits);
        const gp_bases host = make_bases(tables[i].count, tables[i].window_bits, VARIED).host;
        gp_bases table = host;
        table.points = device_output(table_length(&host) * sizeof(gp_g1));
        KERNEL(upload, table.points, host.points, host.count * sizeof(gp_g1), GP_DENSE);
        KERNEL(fill_table, &table);
        expect_elements(table.points, host.points, table_length(&host), sizeof(gp_g1));
        end_check();
    }
}

static void check_multiples(size_t n, gp_g1 base) {
    begin_check("%zu multiples", n);
    const size_t distinct = gp_min(n, 67);
    const gp_fr *choices = make_scalars(distinct, MIXED, 8);
    gp_fr *scalars = host_buffer(n * sizeof *scalars);
    gp_g1 *products = host_buffer(distinct * sizeof base), *expected = host_buffer(n * sizeof base);
    for (size_t i = 0; i < distinct; i++)
        products[i] = gp_g1_combine(&base, &choices[i], 1);
    for (size_t i = 0; i < n; i++) {
        const size_t choice = random_below(distinct);
        scalars[i] = choices[choice];
        expected[i] = products[choice];
    }
    gp_g1 *comb = host_buffer(GP_COMB_SIZE * sizeof base), *out = device_output(n * sizeof base);
    gp_g1_comb(comb, base);
    KERNEL(multiples, out, device_input(scalars, n * sizeof *scalars), n,
           device_input(comb, GP_COMB_SIZE * sizeof base));
    expect_elements(out, expected, n, sizeof base);
    end_check();
}

static void test_multiples(void) {
    static const size_t sizes[] = {0, 1, 33, 513, 7, 256, 1023, 8193};
    for (size_t i = 0; i < (options.quick ? 4 : GP_COUNT(sizes)); i++)
        check_multiples(sizes[i], times_generator(random_fr()));
    check_multiples(9, (gp_g1){0});
}

const test_case MSM_CASES[] = {
    {"msm_sizes", test_sizes},
    {"msm_table_sizes", test_table_sizes},
    {"msm_table_widths", test_table_widths},
    {"msm_special_inputs", test_special_inputs},
    {"msm_skewed", test_skewed},
    {"msm_batches", test_batches},
    {"msm_repeated", test_repeated},
    {"fill_table", test_fill_table},
    {"multiples", test_multiples},
    {0},
};
