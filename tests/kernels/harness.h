/* What the kernel tests share: the back end under test, guarded buffers, inputs and timing. */
#ifndef GPUPROVE_TESTS_KERNELS_HARNESS_H
#define GPUPROVE_TESTS_KERNELS_HARNESS_H

#include "gpuprove/backend.h"
#include "gpuprove/util.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    bool quick, large, bench, no_guards;
    unsigned first_log_n, last_log_n; /* the benchmark's sizes */
    uint64_t seed;
} test_options;

extern test_options options;
extern gp_backend *backend;

#define KERNEL(name, ...) (backend->kernels->name(backend, __VA_ARGS__))

static inline void run_msm(gp_xyzz *host, const gp_msm *msm, void *scratch) {
    KERNEL(msm_start, msm, scratch);
    KERNEL(msm_finish, host, msm, scratch);
}

/* Each file's cases; a null name ends a list. */
typedef struct {
    const char *name;
    void (*run)(void);
} test_case;

extern const test_case MEMORY_CASES[], EXCHANGE_CASES[], MAP_CASES[], NTT_CASES[], SCAN_CASES[],
    LINK_CASES[], MSM_CASES[], LAGRANGE_CASES[], SCALED_CASES[], LARGE_CASES[], BENCH_CASES[];
extern const test_case COLUMN_CASES[], TREE_CASES[], ROUTINE_CASES[], COLUMN_BENCH_CASES[],
    TREE_BENCH_CASES[], CODE_CASES[], CODE_BENCH_CASES[], ROUTINE_BENCH_CASES[];
extern const test_case MULTILINEAR_CASES[], FRACTION_CASES[], MULTILINEAR_BENCH_CASES[],
    FRACTION_BENCH_CASES[], PASS_CASES[], PASS_BENCH_CASES[], BLOCK_CASES[], BLOCK_BENCH_CASES[];

/* How often a call is repeated to see that its result never changes. */
#define REPEATS 10

/* buffers.c. Every buffer lasts until end_check, or until the test case ends. */

/* Names the inputs in any failure that follows. */
GP_PRINTF(1) void begin_check(const char *format, ...);
/* Fails if a kernel failed, or wrote to a guard zone or an input; then frees all buffers. */
void end_check(void);
void free_buffers(void);
#define CHECK(condition, ...) ((condition) ? (void)0 : fail_check(__VA_ARGS__))
GP_PRINTF(1) void fail_check(const char *format, ...);
void expect_sync(void);

/* Zeroed. */
void *host_buffer(size_t bytes);
/* Filled with junk, and aligned to 32 bytes only. */
void *device_output(size_t bytes);
/* Filled with junk, and aligned to GP_ALIGNMENT. */
void *device_scratch(size_t bytes);
/* A copy that must not change. `host` must last until end_check. */
const void *device_input(const void *host, size_t bytes);
/* A copy that may change. */
void *device_copy(const void *host, size_t bytes);
/* Compares `count` elements on the device with the host's. */
void expect_elements(const void *device, const void *expected, size_t count, size_t size);

/* random.c */

void seed_random(uint64_t seed);
uint64_t random_bits(void);
size_t random_below(size_t bound);
gp_fr random_fr(void);
/* 0, 1, -1, limbs of all ones, and the like. */
gp_fr edge_fr(void);
/* Uniform values with a share of edge values, which differs from call to call. */
gp_fr *random_values(size_t n);
/* Uniform, and not zero. */
gp_element random_unit(gp_field field);
/* As random_values, in any field's form in memory. */
void *random_elements(gp_field field, size_t n);
/* Lengths on both sides of likely block sizes, in rising order; false after the last. */
bool awkward_size(size_t *n, size_t index);
#define FOR_SIZES(n) for (size_t n, index_ = 0; awkward_size(&n, index_); index_++)

/* Element i of a host array in the field's form in memory. */
static inline gp_element element_at(gp_field field, const void *array, size_t i) {
    const size_t size = gp_facts(field).size;
    gp_element out = {gp_fr_zero()};
    memcpy(&out, (const char *)array + i * size, size);
    return out;
}

static inline void set_element(gp_field field, void *array, size_t i, gp_element value) {
    const size_t size = gp_facts(field).size;
    memcpy((char *)array + i * size, &value, size);
}

/* references.c */

gp_g1 times_generator(gp_fr scalar);
/* The sum of in[i] * x^i. */
gp_fr horner(const gp_fr *in, size_t n, gp_fr x);
void reference_link(uint32_t *out, const uint32_t *hints, size_t rows, size_t columns,
                    size_t wires);

/* test_exchange.c */

void time_exchange(unsigned log_n);

/* timing.c */

typedef struct {
    const char *label;
    unsigned log_n;
    size_t items;
    unsigned runs;
    double started, total, seconds[9];
} stopwatch;

bool keep_timing(stopwatch *watch);
/* Makes a call: once in a test, and often enough for a median in a benchmark. */
#define TIMED(label, log_n, call) TIMED_EACH(label, log_n, 1, call)
/* The same, for the time of each of the call's `items`. */
#define TIMED_EACH(label, log_n, items, call)                                                      \
    for (stopwatch watch_ = {label, log_n, items}; keep_timing(&watch_);)                          \
    call
/* Prints and forgets the medians so far. */
void print_timings(void);

#endif
