#include "shards.h"

#include <stdio.h>
#include <stdlib.h>

static const size_t SHARD_COUNTS[] = {1, 2, 3, 4, 8};

typedef struct {
    trial_job *job;
    trial inputs;
    gp_device_options options;
} attempt;

static attempt current;

#define FAIL(format, ...)                                                                          \
    fail_msg("length %zu on %zu shards, under a limit of %zu: " format, current.inputs.n,          \
             current.options.count, current.options.memory_limit, __VA_ARGS__)

size_t draw_below(trial *t, size_t bound) {
    t->state = t->state * 6364136223846793005 + 1442695040888963407;
    return (t->state >> 32) % bound;
}

ptrdiff_t draw_offset(trial *t, size_t bound) {
    return (ptrdiff_t)draw_below(t, 2 * bound + 1) - (ptrdiff_t)bound;
}

const void *contents(const gp_poly *poly, size_t length) {
    static gp_g1 elements[MAX_LENGTH];
    if (poly->length != length)
        FAIL("%s has %zu elements, not %zu", poly->name, poly->length, length);
    assert_true(length <= MAX_LENGTH);
    gp_poly_read(elements, poly, 0, length);
    return elements;
}

void compare(const char *what, size_t index, const void *found, const void *expected, size_t size) {
    if (!memcmp(found, expected, size)) return;
    FAIL("element %zu of %s is wrong", index, what);
}

static void run_job(gp_device *device, void *context) {
    (void)context;
    trial t = current.inputs;
    t.device = device;
    current.job(&t);
}

/* The bytes that the fullest shard took, or else those that the refusal names. */
static size_t run_under(size_t limit, gp_status expected) {
    gp_device *device;
    current.options.memory_limit = limit;
    current.options.overlaps = true;
    assert_int_equal(gp_device_open(&device, &current.options), GP_OK);
    const gp_status status = gp_device_run(device, run_job, NULL);
    if (status != expected) FAIL("%s", status == GP_OK ? "it was not refused" : gp_error());
    size_t bytes = 0;
    for (size_t s = 0; s < current.options.count; s++)
        bytes = gp_max(bytes, gp_device_usage(device, s).planned_bytes);
    if (status == GP_OK && limit && bytes > limit) FAIL("it took %zu bytes", bytes);
    const char *cause = strstr(gp_error(), "not enough memory: ");
    if (status != GP_OK && (!cause || sscanf(cause, "not enough memory: %zu", &bytes) != 1))
        FAIL("%s", gp_error());
    gp_device_close(device);
    return bytes;
}

static trial random_inputs(size_t n) {
    static gp_fr a[MAX_LENGTH], b[MAX_LENGTH];
    trial t = {NULL, n, a, b, random_fr(), random_below(SIZE_MAX)};
    gp_fr x = random_fr();
    for (size_t i = 0; i < MAX_LENGTH; i++) {
        a[i] = x = gp_fr_add(gp_fr_sqr(x), t.k);
        b[i] = draw_below(&t, 6) ? gp_fr_add(x, a[i / 2]) : gp_fr_zero();
    }
    return t;
}

void run_length(trial_job *job, size_t n) {
    const char *named = getenv("GPUPROVE_DEVICES");
    current = (attempt){job, random_inputs(n)};
    for (size_t s = 0; s < GP_MAX_SHARDS; s++)
        current.options.choices[s] = named && *named == '0' ? 0 : GP_DEVICE_CPU;
    for (size_t i = 0; i < GP_COUNT(SHARD_COUNTS); i++) {
        current.options.count = SHARD_COUNTS[i];
        current.inputs.state = random_below(SIZE_MAX);
        const size_t loose = run_under(0, GP_OK), least = run_under(1, GP_DEVICE);
        const size_t tight = run_under(least, GP_OK);
        if (tight < loose) run_under(least + random_below(loose - tight), GP_OK);
    }
}

void run_awkward(trial_job *job, size_t least) {
    const size_t lengths[] = {
        0, 1, 2, 3, 5 + random_below(3), 8, 9 + random_below(7), 64, 65 + random_below(500)};
    for (size_t i = 0; i < GP_COUNT(lengths); i++)
        if (lengths[i] >= least) run_length(job, lengths[i]);
}

void run_powers_of_two(trial_job *job, unsigned last_log_n) {
    for (unsigned log_n = 0; log_n <= last_log_n; log_n++)
        run_length(job, (size_t)1 << log_n);
}
