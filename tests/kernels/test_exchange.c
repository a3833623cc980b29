/* What shards need: copies, bit reversal, the NTT's step across shards, and a second back end. */
#include "harness.h"

static const size_t ELEMENT_SIZES[] = {4, 8, 32, 64};

static char *random_bytes(size_t bytes) {
    char *out = host_buffer(bytes);
    for (size_t at = 0; at < bytes; at += 4)
        memcpy(out + at, &(uint32_t){(uint32_t)random_bits()}, 4);
    return out;
}

static size_t spanned(size_t n, size_t stride) {
    return n ? (n - 1) * stride + 1 : 0;
}

static void naive_copy(char *out, size_t out_stride, const char *in, size_t in_stride, size_t n,
                       size_t size) {
    for (size_t i = 0; i < n; i++)
        memcpy(out + i * out_stride * size, in + i * in_stride * size, size);
}

/* Both sides start one element in, so that they are aligned only to their size. */
static void check_copy(size_t n, size_t size, size_t out_stride, size_t in_stride) {
    begin_check("a copy of %zu elements of %zu bytes, from stride %zu to %zu", n, size, in_stride,
                out_stride);
    const size_t in_count = 1 + spanned(n, in_stride), out_count = 1 + spanned(n, out_stride);
    const char *in = random_bytes(in_count * size), *source = device_input(in, in_count * size);
    char *expected = random_bytes(out_count * size), *out = device_copy(expected, out_count * size);
    KERNEL(copy, &(gp_copy){out + size, out_stride, source + size, in_stride, n}, 1, size);
    naive_copy(expected + size, out_stride, in + size, in_stride, n, size);
    expect_elements(out, expected, out_count, size);
    end_check();
}

/* Of up to n elements each. */
static void check_interleaving(size_t n, size_t size, size_t count) {
    begin_check("%zu interleaved copies of up to %zu elements of %zu bytes", count, n, size);
    char *expected = random_bytes(n * count * size), *out = device_copy(expected, n * count * size);
    gp_copy copies[GP_MAX_COPIES];
    for (size_t j = 0; j < count; j++) {
        const size_t length = random_below(2) ? n : random_below(n + 1);
        const char *in = random_bytes(length * size);
        copies[j] = (gp_copy){out + j * size, count, device_input(in, length * size), 1, length};
        naive_copy(expected + j * size, count, in, 1, length, size);
    }
    KERNEL(copy, copies, count, size);
    expect_elements(out, expected, n * count, size);
    end_check();
}

static void test_copy(void) {
    FOR_SIZES(n) {
        for (size_t i = 0; i < GP_COUNT(ELEMENT_SIZES); i++) {
            const size_t size = ELEMENT_SIZES[i], most = n < 5000 ? 9 : 2;
            if (n > 0 && n < 5000) check_interleaving(n, size, 2 + random_below(GP_MAX_COPIES - 1));
            check_copy(n, size, 1, 1);
            check_copy(n, size, 1, 2 + random_below(most));
            check_copy(n, size, 2 + random_below(most), 1 + random_below(most));
        }
    }
}

static void check_transfers(size_t n, gp_spacing spacing, bool beside) {
    begin_check("%zu runs of %zu bytes, %zu apart%s", n, spacing.size, spacing.stride,
                beside ? ", beside the kernels" : "");
    const size_t bytes = n * spacing.size, host_bytes = spanned(n, spacing.stride) * spacing.size;
    const char *in = random_bytes(host_bytes);
    char *dense = host_buffer(bytes), *device = device_output(bytes);
    char *returned = random_bytes(host_bytes),
         *expected = memcpy(host_buffer(host_bytes), returned, host_bytes);
    naive_copy(dense, 1, in, spacing.stride, n, spacing.size);
    naive_copy(expected, spacing.stride, dense, 1, n, spacing.size);
    expect_sync();

    const gp_kernels *k = backend->kernels;
    (beside ? k->upload_ahead : k->upload)(backend, device, in, bytes, spacing);
    (beside ? k->download_behind : k->download)(backend, returned, device, bytes, spacing);
    expect_elements(device, dense, n, spacing.size);
    CHECK(!memcmp(returned, expected, host_bytes),
          "the download is wrong, or wrote between its runs");
    end_check();
}

/* The longest goes round a GPU's ring of pinned memory. */
static void test_strided_transfers(void) {
    for (int beside = 0; beside < 2; beside++) {
        for (size_t i = 0; i < GP_COUNT(ELEMENT_SIZES); i++)
            for (size_t n = 0; n < 30000; n = 12 * n + 1)
                check_transfers(n, (gp_spacing){ELEMENT_SIZES[i], 1 + random_below(8)}, beside);
        check_transfers((17 << 20) / 64 + 1, (gp_spacing){64, 2}, beside);
    }
}

static void check_reverse(gp_field field, unsigned log_n, size_t columns) {
    begin_check("the reversal of %zu columns of 2^%u in %s", columns, log_n, gp_facts(field).name);
    const size_t n = (size_t)1 << log_n, size = gp_facts(field).size;
    const void *in = random_elements(field, columns * n);
    void *expected = host_buffer(columns * n * size), *data = device_copy(in, columns * n * size);
    for (size_t i = 0; i < columns * n; i++)
        set_element(field, expected, i - i % n + gp_reverse_bits(i, log_n),
                    element_at(field, in, i));
    KERNEL(reverse, data, field, log_n, columns);
    expect_elements(data, expected, columns * n, size);
    end_check();
}

static void test_reverse(void) {
    for (gp_field field = 0; field < GP_FIELDS; field++) {
        check_reverse(field, 3, 0);
        for (unsigned log_n = 0; log_n <= (options.quick ? 12 : 17); log_n++) {
            check_reverse(field, log_n, 1);
            check_reverse(field, log_n, 2 + random_below(log_n < 10 ? 20 : 2));
        }
    }
}

/* Ones are special to the kernels. */
static gp_across random_across(gp_field field, size_t count, bool scaled) {
    gp_across across = {field, count};
    const void *values = random_elements(field, 2 * count);
    for (size_t t = 0; t < count; t++) {
        across.points[t] = random_below(4) ? element_at(field, values, t) : gp_element_one(field);
        across.factors[t] = scaled && random_below(4) ? element_at(field, values, count + t)
                                                      : gp_element_one(field);
    }
    return across;
}

static gp_element column_at(const gp_across *across, size_t t, const void *in, size_t first,
                            size_t length, size_t width) {
    const gp_field field = across->field;
    gp_element sum = gp_element_from_u64(field, 0), power = across->factors[t];
    for (size_t i = first; i < length; i += width) {
        sum = gp_element_add(field, sum, gp_element_mul(field, power, element_at(field, in, i)));
        power = gp_element_mul(field, power, across->points[t]);
    }
    return sum;
}

static void check_across(gp_field field, size_t length, size_t width, size_t count) {
    begin_check("%zu elements of %s in rows of %zu, at %zu points", length, gp_facts(field).name,
                width, count);
    const size_t size = gp_facts(field).size;
    const gp_across across = random_across(field, count, random_below(2));
    const void *in = random_elements(field, length);
    void *expected = host_buffer(count * width * size), *out = device_output(count * width * size);
    for (size_t i = 0; i < count * width; i++)
        set_element(field, expected, i,
                    column_at(&across, i / width, in, i % width, length, width));
    KERNEL(across, out, device_input(in, length * size), length, width, &across);
    expect_elements(out, expected, count * width, size);
    end_check();
}

static void test_across(void) {
    for (gp_field field = 0; field < GP_FIELDS; field++) {
        FOR_SIZES(width) {
            if (width > 5000) break;
            for (size_t count = 1; count <= GP_MAX_ACROSS; count *= 2)
                check_across(field, count * width, width, count);
            check_across(field, 0, width, 2);
            check_across(field, width / 2, width, 3);
            check_across(field, random_below(12 * width + 1), width,
                         1 + random_below(GP_MAX_ACROSS));
        }
    }
}

#define OTHER(name, ...) (other->kernels->name(other, __VA_ARGS__))

/* The other back end writes its buffer anew in each round, and the host waits only at the end. */
static void check_fetches(gp_backend *other, size_t n) {
    enum { ROUNDS = 4 };
    begin_check("fetches of %zu elements from %s", n, other->name);
    const size_t bytes = n * sizeof(gp_fr);
    gp_fr *out = device_output(ROUNDS * bytes), *expected = host_buffer(ROUNDS * bytes);
    gp_fr *source = OTHER(allocate, bytes);
    CHECK(source, "no room");
    for (size_t round = 0; round < ROUNDS; round++) {
        const gp_fr first = random_fr(), ratio = random_fr();
        for (size_t i = round * n; i < (round + 1) * n; i++)
            expected[i] = i % n ? gp_fr_mul(expected[i - 1], ratio) : first;
        OTHER(powers, source, n, first, ratio);
        KERNEL(follow, other);
        KERNEL(fetch, out + round * n, other, source, bytes);
        OTHER(follow, backend);
    }
    OTHER(clear, source, bytes);
    CHECK(other->kernels->sync(other) == GP_OK, "%s", gp_error());
    OTHER(release, source, bytes);
    expect_elements(out, expected, ROUNDS * n, sizeof *out);
    end_check();
}

/* From the first card, and from the last if there are several. */
static void test_fetch(void) {
    int cards = 0;
    if (backend->in_use) assert_int_equal(gp_cuda_count(&cards), GP_OK);
    for (int last = 0; last <= (cards > 1); last++) {
        gp_backend *other;
        assert_int_equal(cards ? gp_cuda_open(&other, last * (cards - 1)) : gp_cpu_open(&other),
                         GP_OK);
        for (size_t n = 0; n < (options.quick ? 5000 : 1 << 19); n = 8 * n + 1)
            check_fetches(other, n);
        other->kernels->close(other);
    }
}

/* The inputs' values do not matter to these times. */
void time_exchange(unsigned log_n) {
    begin_check("copies and steps across shards, of 2^%u", log_n);
    const size_t n = (size_t)1 << log_n;
    gp_fr *in = device_output(n * sizeof *in), *out = device_output(n * sizeof *out);
    KERNEL(powers, in, n, random_fr(), random_fr());
    TIMED("copy", log_n, KERNEL(copy, &(gp_copy){out, 1, in, 1, n}, 1, sizeof *in));
    TIMED("copy of every second", log_n,
          KERNEL(copy, &(gp_copy){out, 1, in, 2, n / 2}, 1, sizeof *in));
    gp_across across = {GP_BN254};
    for (size_t t = 0; t < GP_MAX_ACROSS; t++)
        across.points[t] = across.factors[t] = random_unit(GP_BN254);
    across.count = 2;
    TIMED("across 2 shards", log_n, KERNEL(across, out, in, n, n / 2, &across));
    across.count = 8;
    TIMED("across 8 shards", log_n, KERNEL(across, out, in, n, n / 8, &across));
    end_check();
}

const test_case EXCHANGE_CASES[] = {
    {"exchange_copy", test_copy},       {"exchange_strided_transfers", test_strided_transfers},
    {"exchange_reverse", test_reverse}, {"exchange_across", test_across},
    {"exchange_fetch", test_fetch},     {0},
};
