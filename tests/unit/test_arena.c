#include "unit.h"

#include "device/internal.h"

/* Elements in a block of the least size. */
#define UNIT (GP_ALIGNMENT / sizeof(gp_fr))

static gp_device *open_cpu(void) {
    gp_device *device;
    assert_int_equal(gp_device_open(&device, &(gp_device_options){{GP_DEVICE_CPU}, 1}), GP_OK);
    assert_int_equal(gp_device_ready(device), GP_OK);
    return device;
}

static size_t planned_bytes(gp_job *job, size_t argument) {
    gp_device *device = open_cpu();
    const size_t bytes = gp_device_plan(device, job, &argument);
    assert_int_equal(gp_device_run(device, job, &argument), GP_OK);
    gp_device_close(device);
    return bytes;
}

static gp_poly *filled(gp_device *device, size_t length, uint64_t value) {
    return gp_powers(device, "filled", gp_fr_from_u64(value), gp_fr_one(), length);
}

static void expect_filled(const gp_poly *poly, uint64_t value) {
    const gp_fr expected =
        gp_device_is_planning(poly->device) ? gp_fr_zero() : gp_fr_from_u64(value);
    for (size_t i = 0; i < poly->length; i++) {
        gp_fr element;
        gp_poly_read(&element, poly, i, 1);
        assert_same(element, expected);
    }
}

enum { PLACES = 24, MOVES = 400 };

/* Each move checks and frees what a place holds, and puts a new polynomial there. */
static struct { size_t place, length; } moves[MOVES];

static void make_moves(gp_device *device, void *context) {
    (void)context;
    gp_poly *polys[PLACES] = {0};
    uint64_t values[PLACES] = {0};
    for (size_t i = 0; i < MOVES; i++) {
        const size_t place = moves[i].place;
        if (polys[place]) expect_filled(polys[place], values[place]);
        gp_poly_free(polys[place]);
        values[place] = i + 1;
        polys[place] = filled(device, moves[i].length, values[place]);
        if (gp_device_is_planning(device)) continue;
        const gp_block *block = gp_piece(polys[place], 0);
        assert_int_equal(block->place % GP_ALIGNMENT, 0);
        assert_true(block->place + moves[i].length * sizeof(gp_fr) <= block->shard->reserved);
    }
}

static void random_lifetimes(void) {
    size_t all = 0;
    for (size_t i = 0; i < MOVES; i++) {
        moves[i].place = random_below(PLACES);
        moves[i].length = random_below(random_below(4) ? 40 * UNIT : 2);
        all += moves[i].length * sizeof(gp_fr);
    }
    assert_true(planned_bytes(make_moves, 0) < all / 4);
}

static void nest_scopes(gp_device *device, void *context) {
    (void)context;
    const gp_poly *kept = filled(device, UNIT, 1);
    const gp_scope outer = gp_scope_open(device);
    const gp_poly *middle = filled(device, UNIT, 2);
    const gp_scope inner = gp_scope_open(device);
    gp_poly *freed_early = filled(device, UNIT, 3);
    filled(device, UNIT, 4);
    gp_poly_free(freed_early);
    gp_scope_close(device, inner);
    filled(device, 2 * UNIT, 5);
    expect_filled(middle, 2);
    gp_scope_close(device, outer);
    filled(device, 3 * UNIT, 6);
    expect_filled(kept, 1);
}

static void scopes(void) {
    assert_int_equal(planned_bytes(nest_scopes, 0), 4 * GP_ALIGNMENT);
}

/* Like a proof, each round leaves nothing behind but the first one's twiddles. */
static void repeat_rounds(gp_device *device, void *rounds) {
    for (size_t round = 0; round < *(size_t *)rounds; round++) {
        const gp_scope scope = gp_scope_open(device);
        const gp_poly *coefficients = gp_interpolate("constant", filled(device, 8, 7), 12);
        expect_filled(gp_evaluate_on(coefficients, 4, GP_COSET(gp_fr_from_u64(5))), 7);
        gp_scope_close(device, scope);
    }
}

static void repeated_rounds(void) {
    assert_int_equal(planned_bytes(repeat_rounds, GP_MAX_BLOCKS), planned_bytes(repeat_rounds, 2));
}

static void expect_internal_error(gp_job *job) {
    gp_device *device = open_cpu();
    assert_int_equal(gp_device_run(device, job, NULL), GP_DEVICE);
    assert_non_null(strstr(gp_error(), "internal error"));
    gp_device_close(device);
}

static void outgrow_the_plan(gp_device *device, void *context) {
    (void)context;
    filled(device, gp_device_is_planning(device) ? UNIT : UNIT + 1, 1);
}

static void run_out_of_blocks(gp_device *device, void *context) {
    (void)context;
    for (size_t i = 0; i <= GP_MAX_BLOCKS; i++)
        filled(device, 1, 1);
}

static void read_past_the_end(gp_device *device, void *context) {
    (void)context;
    gp_fr two[2];
    gp_poly_read(two, filled(device, UNIT, 1), UNIT - 1, 2);
}

static void mistakes(void) {
    expect_internal_error(outgrow_the_plan);
    expect_internal_error(run_out_of_blocks);
    expect_internal_error(read_past_the_end);
}

const test_case ARENA_CASES[] = {
    {"arena: blocks keep apart and within the plan", random_lifetimes},
    {"arena: a scope frees its own blocks only", scopes},
    {"arena: repeated rounds do not grow", repeated_rounds},
    {"arena: a job's mistakes fail the device", mistakes},
    {0},
};
