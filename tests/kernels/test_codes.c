/* The linear kernels over BabyBear, against their definitions. */
#include "quartics.h"

static gp_bb encoded(const gp_bb *block, size_t index, unsigned log_block) {
    const gp_bb root = gp_bb_inv(gp_bb_root(log_block));
    gp_bb sum = 0;
    for (size_t k = 0; k <= index; k++)
        for (size_t j = 0; (k & index) == k && j < (size_t)1 << log_block; j++)
            sum = gp_bb_add(sum, gp_bb_mul(block[j], gp_bb_pow(root, j * k)));
    return gp_bb_mul(sum, gp_bb_inv(1u << log_block));
}

static void test_blocks(void) {
    static const size_t CELLS[] = {0, 64, 64 * 19, 64 * 260};
    for (unsigned log_block = 0; log_block <= GP_MAX_LOG_BLOCK; log_block++)
        for (const size_t *n = CELLS; n < CELLS + GP_COUNT(CELLS) - (log_block > 2); n++) {
            begin_check("%zu cells in blocks of 2^%u", *n, log_block);
            const gp_bb *in = random_elements(GP_BABYBEAR, *n);
            gp_bb *expected = host_buffer(*n * sizeof *in), *out = device_output(*n * sizeof *in);
            for (size_t i = 0; i < *n; i++)
                expected[i] =
                    encoded(in + (i >> log_block << log_block), i % (1u << log_block), log_block);
            MATRIX(encode_blocks, out, device_input(in, *n * sizeof *in), *n, log_block);
            expect_elements(out, expected, *n, sizeof *in);
            KERNEL(upload, out, in, *n * sizeof *in, GP_DENSE);
            MATRIX(encode_blocks, out, out, *n, log_block);
            expect_elements(out, expected, *n, sizeof *in);
            end_check();
        }
}

/* Against encode_blocks and the NTT, which have references of their own. */
static void check_encoding(gp_encoding e) {
    begin_check("%zu columns of 2^%u in blocks of 2^%u, %zu cosets from %zu of 2^%u rows",
                e.columns, e.log_n, e.log_block, e.count, e.first, e.log_rows);
    const size_t n = (size_t)1 << e.log_n, cells = e.columns * n, bytes = cells * sizeof(gp_bb);
    const unsigned log_split = gp_log_split(e.log_n, e.log_block);
    const gp_bb *in = device_input(random_elements(GP_BABYBEAR, cells), bytes);
    e.pitch = cells + 12;
    gp_bb *out = device_output(e.count * e.pitch * sizeof *out),
          *coefficients = device_output(bytes), *values = device_output(bytes);
    gp_bb *natural = host_buffer(bytes), *expected = host_buffer(bytes);
    MATRIX(encode, out, in, &e, device_scratch(MATRIX(encode_size, &e)));
    MATRIX(encode_blocks, coefficients, in, cells, e.log_block);
    for (size_t coset = 0; coset < e.count; coset++) {
        const gp_ntt ntt = {GP_BABYBEAR,
                            {.word = gp_bb_root(e.log_n)},
                            {.word = gp_bb_pow(gp_bb_root(e.log_rows), e.first + coset)},
                            e.log_n};
        void *twiddles = device_scratch(KERNEL(twiddles_size, &ntt));
        KERNEL(twiddles, twiddles, &ntt);
        KERNEL(ntt, values, coefficients, n, e.columns, &ntt, twiddles);
        KERNEL(download, natural, values, bytes, GP_DENSE);
        for (size_t i = 0; i < cells; i++) {
            const size_t r = i & (n - 1);
            expected[i - r + ((r >> log_split | r << (e.log_n - log_split)) & (n - 1))] =
                natural[i];
        }
        expect_elements(out + coset * e.pitch, expected, cells, sizeof *out);
    }
    end_check();
}

/* Each size is a kernel of its own only on a GPU. */
static void test_encoding(void) {
    check_encoding((gp_encoding){2, 5, 2, .log_n = 19, 4, 22});
    const unsigned last = options.quick ? 19 : backend->in_use ? 24 : 20;
    for (unsigned log_n = 20; log_n <= last; log_n++)
        check_encoding(
            (gp_encoding){1, 1 + random_below(7), 1, .log_n = log_n, (log_n + 3) % 5, log_n + 3});
}

static gp_rows on_device(const gp_bb *host, size_t rows, size_t parts) {
    return (gp_rows){(gp_bb *)device_input(host, rows * parts * sizeof *host),
                     parts > 1 ? rows : 0};
}

/* Fills in the rest at random, and returns what `out` must become. Its last row is to stay. */
static const gp_bb *prepare(gp_contraction *c) {
    const size_t parts = random_below(2) ? GP_BB4_DEGREE : 1, cells = c->outputs * c->terms + 3,
                 rows = c->outputs + 1;
    const gp_bb *in = random_elements(GP_BABYBEAR, parts * cells);
    const gp_bb *weights = random_elements(GP_BABYBEAR, GP_BB4_DEGREE * (c->terms + 2));
    gp_bb *expected = random_elements(GP_BABYBEAR, GP_BB4_DEGREE * rows);
    c->delayed = !(c->terms & (c->terms - 1)) && random_below(2);
    c->adds = random_below(2);
    c->in = on_device(in, cells, parts);
    c->weights = on_device(weights, c->terms + 2, GP_BB4_DEGREE);
    c->out = (gp_rows){device_copy(expected, rows * sizeof(gp_bb4)), rows};
    for (size_t i = 0; i < c->outputs; i++) {
        gp_bb4 sum = {{0}};
        for (size_t j = 0; j < c->terms; j++) {
            const size_t at = c->along ? c->terms * i + j : i + c->outputs * j;
            sum = gp_bb4_mul_add(
                quartic_at(weights, c->terms + 2, (j + c->terms - c->delayed) % c->terms),
                parts > 1 ? quartic_at(in, cells, at) : gp_bb4_of(in[at]), sum);
        }
        sum = gp_bb4_scale(sum, gp_bb_inv(GP_BB_RADIX));
        set_quartic(expected, rows, i,
                    c->adds ? gp_bb4_add(sum, quartic_at(expected, rows, i)) : sum);
    }
    return expected;
}

static void check_contractions(gp_contraction *list, size_t count) {
    begin_check("%zu contractions, the first of %zu x %zu", count, list->outputs, list->terms);
    const gp_bb *expected[GP_MAX_CONTRACTIONS];
    for (size_t i = 0; i < count; i++)
        expected[i] = prepare(&list[i]);
    MATRIX(contract, list, count, device_scratch(MATRIX(contract_size, list, count)));
    for (size_t i = 0; i < count; i++)
        expect_elements(list[i].out.cells, expected[i], GP_BB4_DEGREE * list[i].out.stride,
                        sizeof(gp_bb));
    end_check();
}

static size_t random_count(void) {
    return random_below(2) ? (size_t)1 << random_below(7) : random_below(70);
}

static void test_contractions(void) {
    static const size_t SHAPES[][2] = {{1, 1 << 18}, {16, 1 << 13}, {3, 9001},
                                       {600, 300},   {5000, 16},    {300, 512}};
    gp_contraction list[GP_MAX_CONTRACTIONS] = {0};
    for (size_t k = 0; k < GP_COUNT(SHAPES); k++) {
        for (size_t i = 0; i < 2; i++)
            list[i] = (gp_contraction){.outputs = SHAPES[k][0], SHAPES[k][1], .along = i};
        check_contractions(list, 2);
    }
    for (size_t count = 0; count <= GP_MAX_CONTRACTIONS;
         count = count < 4 ? count + 1 : count + 14) {
        for (size_t i = 0; i < count; i++) {
            list[i].outputs = random_count();
            list[i].terms = random_count();
            list[i].along = random_below(2);
        }
        check_contractions(list, count);
    }
}

const test_case CODE_CASES[] = {{"matrix_blocks", test_blocks},
                                {"matrix_encode", test_encoding},
                                {"matrix_contract", test_contractions},
                                {0}};

/* Each reads 64 times 2^log_n cells. */
static void bench_codes(void) {
    static const struct {
        const char *label;
        size_t outputs, terms; /* one of the two */
        bool extension, along;
    } SHAPES[] = {
        {"batch 32 columns", 0, 32},
        {"batch 2048 columns", 0, 2048},
        {"evaluate 512 rows", 0, 512, false, true},
        {"bind 4 variables", 0, 16, true, true},
        {"sum all but 4 variables", 16, 0, true},
    };
    FOR_BENCH_SIZES(log_n, 22) {
        const size_t cells = (size_t)64 << log_n;
        begin_check("%zu cells", cells);
        gp_bb *in = device_cells(cells), *out = device_output(cells * sizeof *out),
              *weights = device_cells(cells / 16);
        TIMED("encode blocks of 16", log_n, MATRIX(encode_blocks, out, in, cells, 4));
        for (size_t k = 0; k < GP_COUNT(SHAPES); k++) {
            const size_t rows = SHAPES[k].extension ? cells / GP_BB4_DEGREE : cells;
            const size_t terms = SHAPES[k].terms ? SHAPES[k].terms : rows / SHAPES[k].outputs;
            const gp_contraction c = {{out, rows / terms},
                                      {in, SHAPES[k].extension ? rows : 0},
                                      {weights, terms},
                                      rows / terms,
                                      terms,
                                      SHAPES[k].along};
            void *scratch = device_scratch(MATRIX(contract_size, &c, 1));
            TIMED(SHAPES[k].label, log_n, MATRIX(contract, &c, 1, scratch));
        }
        end_check();
    }
}

static void bench_encoding(void) {
    for (unsigned log_n = (unsigned)gp_max(options.first_log_n, 19);
         log_n <= gp_min(options.last_log_n, 24); log_n++) {
        const size_t cells = (size_t)1 << 27;
        const gp_encoding e = {cells >> log_n, 0, 2, cells, log_n, 4, log_n + 1};
        begin_check("columns of 2^%u", log_n);
        gp_bb *in = device_cells(cells), *out = device_output(2 * cells * sizeof *out);
        void *scratch = device_scratch(MATRIX(encode_size, &e));
        TIMED_EACH("encode, per column and coset", log_n, 2 * e.columns,
                   MATRIX(encode, out, in, &e, scratch));
        end_check();
    }
}

const test_case CODE_BENCH_CASES[] = {
    {"matrix_encode", bench_encoding}, {"matrix_codes", bench_codes}, {0}};
