/* Checks whose cost on the host does not grow with their size, which also serve as the benchmark.
 * Inputs are geometric sequences made on the device, so results have closed forms. */
#include "harness.h"

enum { SAMPLES = 24, MAP_PRODUCTS = 16, SIGN_PERIOD = 4096 };

/* first * ratio^i. */
typedef struct {
    gp_fr first, ratio;
} sequence;

static sequence random_sequence(void) {
    const gp_fr first = random_fr();
    return (sequence){first, random_fr()};
}

static gp_fr term(sequence s, size_t i) {
    return gp_fr_mul(s.first, gp_fr_pow(s.ratio, i));
}

/* The sum of term i * x^i for i < n, where ratio * x is not 1. */
static gp_fr value_at(sequence s, size_t n, gp_fr x) {
    const gp_fr q = gp_fr_mul(s.ratio, x), one = gp_fr_one();
    const gp_fr sum = gp_fr_mul(gp_fr_sub(gp_fr_pow(q, n), one), gp_fr_inv(gp_fr_sub(q, one)));
    return gp_fr_mul(s.first, sum);
}

static gp_fr *device_sequence(sequence s, size_t n) {
    gp_fr *out = device_output(n * sizeof *out);
    KERNEL(powers, out, n, s.first, s.ratio);
    return out;
}

static size_t sample(size_t number, size_t n) {
    return number == 0 ? 0 : number == 1 ? n - 1 : random_below(n);
}

static void expect_evaluation(const gp_fr *device, size_t n, gp_fr x, gp_fr expected) {
    gp_fr *out = device_output(sizeof *out), value;
    KERNEL(evaluate, out, device, n, x, device_scratch(KERNEL(scan_size, n)));
    KERNEL(download, &value, out, sizeof value);
    expect_sync();
    CHECK(gp_fr_equal(value, expected), "the result's value at a random point is wrong");
}

/* Samples on the host; then all elements at once, by their value at a random point. */
static void expect_sequence(const gp_fr *device, size_t n, sequence s) {
    for (size_t number = 0; number < SAMPLES; number++) {
        const size_t i = sample(number, n);
        gp_fr value;
        KERNEL(download, &value, device + i, sizeof value);
        expect_sync();
        CHECK(gp_fr_equal(value, term(s, i)), "element %zu is wrong", i);
    }
    const gp_fr x = random_fr();
    expect_evaluation(device, n, x, value_at(s, n, x));
}

static gp_column plain_column(const gp_fr *data, size_t n) {
    return (gp_column){data, NULL, n, 0, UINT64_MAX};
}

static void check_map(unsigned log_n) {
    const size_t n = (size_t)1 << log_n;
    begin_check("powers and maps of 2^%u", log_n);
    const sequence s = random_sequence();
    gp_fr *in = device_output(n * sizeof *in), *out = device_output(n * sizeof *out);
    TIMED("powers", log_n, KERNEL(powers, in, n, s.first, s.ratio));
    expect_sequence(in, n, s);

    gp_program program = {.columns = {plain_column(in, n)}, .column_count = 1, .step_count = 2};
    program.steps[1].op = GP_STEP_ADD;
    TIMED("map, 1 sum", log_n, KERNEL(map, out, n, &program));
    expect_sequence(out, n, (sequence){gp_fr_add(s.first, s.first), s.ratio});

    for (program.step_count = 1; program.step_count <= MAP_PRODUCTS; program.step_count++)
        program.steps[program.step_count].op = GP_STEP_MUL;
    TIMED("map, 16 products", log_n, KERNEL(map, out, n, &program));
    expect_sequence(
        out, n,
        (sequence){gp_fr_pow(s.first, MAP_PRODUCTS + 1), gp_fr_pow(s.ratio, MAP_PRODUCTS + 1)});
    end_check();
}

static void check_scans(unsigned log_n) {
    const size_t n = (size_t)1 << log_n;
    begin_check("scans of 2^%u", log_n);
    const sequence s = random_sequence();
    const gp_fr x = random_fr(), z = random_fr(), at_x = value_at(s, n, x);
    gp_fr *in = device_sequence(s, n), *out = device_output(n * sizeof *out);
    void *scratch = device_scratch(KERNEL(scan_size, n));

    TIMED("invert", log_n, KERNEL(invert, out, in, n, scratch));
    expect_sequence(out, n, (sequence){gp_fr_inv(s.first), gp_fr_inv(s.ratio)});
    TIMED("evaluate", log_n, KERNEL(evaluate, out, in, n, x, scratch));
    expect_elements(out, &at_x, 1, sizeof at_x);
    TIMED("divide", log_n, KERNEL(divide, out, in, n, x, scratch));
    expect_evaluation(out, n - 1, z,
                      gp_fr_mul(gp_fr_sub(value_at(s, n, z), at_x), gp_fr_inv(gp_fr_sub(z, x))));
    KERNEL(powers, in, n, x, gp_fr_one());
    TIMED("grand product", log_n, KERNEL(grand_product, out, in, n, scratch));
    expect_sequence(out, n, (sequence){gp_fr_one(), x});
    end_check();
}

static void run_ntt(gp_fr *out, const gp_fr *in, const gp_ntt *ntt) {
    static const char *const labels[2][2] = {{"NTT", "inverse NTT"},
                                             {"coset NTT", "inverse coset NTT"}};
    const bool coset = !gp_fr_equal(ntt->shift.fr, gp_fr_one());
    void *twiddles = device_scratch(KERNEL(twiddles_size, ntt));
    TIMED("twiddles", ntt->log_n, KERNEL(twiddles, twiddles, ntt));
    TIMED(labels[coset][ntt->inverse], ntt->log_n,
          KERNEL(ntt, out, in, (size_t)1 << ntt->log_n, 1, ntt, twiddles));
}

/* For f = the sequence, f(x) (ratio x - 1) = first ((ratio x)^n - 1) is constant on the coset. */
static void check_ntt_on(unsigned log_n, gp_fr shift) {
    const size_t n = (size_t)1 << log_n;
    begin_check("forward NTT of 2^%u", log_n);
    const sequence s = random_sequence();
    gp_ntt ntt = {GP_BN254, {gp_fr_root(log_n)}, {shift}, log_n};
    gp_fr *work = device_sequence(s, n), *values = device_output(n * sizeof *values);
    run_ntt(values, work, &ntt);

    const gp_fr start = gp_fr_mul(s.ratio, shift), one = gp_fr_one();
    const gp_program program = {
        .constants = {one},
        .columns = {plain_column(work, n), plain_column(values, n)},
        .steps = {{GP_STEP_LOAD, GP_OPERAND_COLUMN, 0},
                  {GP_STEP_SUB, GP_OPERAND_CONSTANT, 0},
                  {GP_STEP_MUL, GP_OPERAND_COLUMN, 1}},
        .constant_count = 1,
        .column_count = 2,
        .step_count = 3,
    };
    KERNEL(powers, work, n, start, ntt.root.fr);
    KERNEL(map, work, n, &program);
    expect_sequence(work, n,
                    (sequence){gp_fr_mul(s.first, gp_fr_sub(gp_fr_pow(start, n), one)), one});

    begin_check("inverse NTT of 2^%u", log_n);
    ntt.inverse = true;
    run_ntt(work, values, &ntt);
    expect_sequence(work, n, s);
    end_check();
}

static void check_ntt(unsigned log_n) {
    check_ntt_on(log_n, gp_fr_one());
    check_ntt_on(log_n, random_fr());
}

static void check_link(unsigned log_n) {
    const size_t rows = (size_t)1 << log_n, bytes = 3 * rows * sizeof(uint32_t);
    begin_check("links of 2^%u rows", log_n);
    uint32_t *hints = host_buffer(bytes), *expected = host_buffer(bytes);
    for (size_t cell = 0; cell < 3 * rows; cell++) /* circuits mostly use recent wires */
        hints[cell] = (uint32_t)((cell - random_below(1000)) & (rows - 1));
    reference_link(expected, hints, rows, 3, rows);
    uint32_t *out = device_output(bytes);
    const uint32_t *in = device_input(hints, bytes);
    void *scratch = device_scratch(KERNEL(link_size, rows, 3, rows));
    TIMED("link, 3 columns", log_n, KERNEL(link, out, in, rows, 3, rows, scratch));
    expect_elements(out, expected, 3 * rows, sizeof *out);
    end_check();
}

/* Fills `out` with a period of 0, 1 and -1, and returns the sum of its products with `logs`. */
static gp_fr fill_signs(gp_fr *out, size_t n, sequence logs) {
    const size_t period = gp_min(n, SIGN_PERIOD);
    gp_fr *signs = host_buffer(period * sizeof *signs);
    for (size_t i = 0; i < period; i++)
        signs[i] = gp_fr_sub(gp_fr_from_u64(random_below(3)), gp_fr_one());
    const gp_column column = {device_input(signs, period * sizeof *signs), NULL, period, 0,
                              period - 1};
    KERNEL(map, out, n, &(gp_program){.columns = {column}, .column_count = 1, .step_count = 1});
    const sequence periods = {logs.first, gp_fr_pow(logs.ratio, period)};
    return gp_fr_mul(horner(signs, period, logs.ratio), value_at(periods, n / period, gp_fr_one()));
}

static void check_sums(gp_bases bases, gp_fr *scalars, sequence logs, unsigned log_n) {
    enum { UNIFORM, ALL_EQUAL, SIGNS, KINDS };
    static const char *const labels[2][KINDS] = {
        {"MSM, uniform", "MSM, all equal", "MSM, 0/1/-1"},
        {"table MSM, uniform", "table MSM, all equal", "table MSM, 0/1/-1"}};
    const size_t n = bases.count;
    const gp_msm msm = {bases, {scalars}, {n}, 1};
    void *scratch = device_scratch(KERNEL(msm_size, &msm));
    for (int kind = 0; kind < KINDS; kind++) {
        const char *label = labels[bases.window_bits != 0][kind];
        begin_check("%s, of 2^%u", label, log_n);
        gp_fr expected;
        if (kind == SIGNS) {
            expected = fill_signs(scalars, n, logs);
        } else {
            const gp_fr first = random_fr(), ratio = kind == UNIFORM ? random_fr() : gp_fr_one();
            KERNEL(powers, scalars, n, first, ratio);
            expected = gp_fr_mul(first, value_at(logs, n, ratio));
        }
        gp_xyzz sum = {0};
        TIMED(label, log_n, KERNEL(msm, &sum, &msm, scratch));
        expect_sync();
        CHECK(gp_g1_equal(gp_xyzz_to_g1(sum), times_generator(expected)), "the sum is wrong");
    }
}

/* The back end's choice of table, or 0 if that leaves no room for the rest. */
static unsigned affordable_table_bits(size_t n) {
    const unsigned bits = KERNEL(table_bits, n);
    if (!bits) return 0;
    const gp_msm plain = {{NULL, n, 0}, .lengths = {n}, .count = 1};
    const gp_msm table = {{NULL, n, bits}, .lengths = {n}, .count = 1};
    const size_t needed = n * (gp_msm_windows(bits) * sizeof(gp_g1) + sizeof(gp_fr)) +
                          KERNEL(msm_size, &plain) + KERNEL(msm_size, &table);
    return needed < backend->kernels->available(backend) / 10 * 9 ? bits : 0;
}

static void check_msm(unsigned log_n) {
    const size_t n = (size_t)1 << log_n;
    begin_check("2^%u multiples", log_n);
    const unsigned bits = affordable_table_bits(n);
    const sequence logs = random_sequence();
    gp_fr *scalars = device_sequence(logs, n);
    gp_g1 *points = device_output(n * (bits ? gp_msm_windows(bits) : 1) * sizeof *points);
    gp_g1 *host_comb = host_buffer(GP_COMB_SIZE * sizeof *host_comb);
    gp_g1_comb(host_comb, gp_g1_generator());
    const gp_g1 *comb = device_input(host_comb, GP_COMB_SIZE * sizeof *comb);
    TIMED("multiples", log_n, KERNEL(multiples, points, scalars, n, comb));
    for (size_t number = 0; number < SAMPLES; number++) {
        const size_t i = sample(number, n);
        const gp_g1 expected = times_generator(term(logs, i));
        expect_elements(points + i, &expected, 1, sizeof expected);
    }

    check_sums((gp_bases){points, n, 0}, scalars, logs, log_n);
    if (bits) {
        const gp_bases table = {points, n, bits};
        TIMED("table build", log_n, KERNEL(fill_table, &table));
        check_sums(table, scalars, logs, log_n);
    }
    end_check();
}

static void test_ntt(void) {
    if (options.quick)
        check_ntt(8);
    else
        check_ntt_on(21, random_fr());
}

static void test_rows(void) {
    check_map(options.quick ? 8 : 18);
    check_scans(options.quick ? 8 : 20);
}

static void test_msm(void) {
    check_msm(options.quick ? 6 : 12);
}

const test_case SCALED_CASES[] = {
    {"scaled_ntt", test_ntt},
    {"scaled_rows", test_rows},
    {"scaled_msm", test_msm},
    {0},
};

static void skip_without_room(size_t gib) {
    if (backend->kernels->available(backend) >= gib << 30) return;
    print_message("This case needs %zu GiB.\n", gib);
    skip();
}

static void test_large_ntt(void) {
    skip_without_room(17);
    check_ntt(28);
}

static void test_large_msm(void) {
    skip_without_room(9);
    check_msm(26);
}

const test_case LARGE_CASES[] = {
    {"large_ntt", test_large_ntt},
    {"large_msm", test_large_msm},
    {0},
};

static void bench(void (*check)(unsigned log_n)) {
    for (unsigned log_n = options.first_log_n; log_n <= options.last_log_n; log_n += 2)
        check(log_n);
}

static void bench_map(void) {
    bench(check_map);
}

static void bench_scans(void) {
    bench(check_scans);
}

static void bench_link(void) {
    bench(check_link);
}

static void bench_ntt(void) {
    bench(check_ntt);
}

static void bench_msm(void) {
    bench(check_msm);
}

const test_case BENCH_CASES[] = {
    {"map", bench_map}, {"scan", bench_scans}, {"link", bench_link},
    {"ntt", bench_ntt}, {"msm", bench_msm},    {0},
};
