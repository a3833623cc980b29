/* The copy permutation. */
#include "harness.h"

static void check_link(size_t rows, size_t columns, size_t wires, size_t empty_percent,
                       unsigned calls) {
    begin_check("%zu rows, %zu columns, %zu wires, %zu%% empty", rows, columns, wires,
                empty_percent);
    const size_t cells = rows * columns, bytes = cells * sizeof(uint32_t);
    uint32_t *hints = host_buffer(bytes), *expected = host_buffer(bytes);
    for (size_t i = 0; i < cells; i++) {
        if (random_below(100) < empty_percent)
            hints[i] = GP_EMPTY_HINT;
        else
            hints[i] = (uint32_t)(random_below(16) ? random_below(wires) : wires - 1);
    }
    reference_link(expected, hints, rows, columns, wires);
    uint32_t *out = device_output(bytes);
    const uint32_t *device = device_input(hints, bytes);
    void *scratch = device_scratch(KERNEL(link_size, rows, columns, wires));
    while (calls--) {
        KERNEL(link, out, device, rows, columns, wires, false, scratch);
        expect_elements(out, expected, cells, sizeof *out);
    }
    uint32_t *inverse = host_buffer(bytes);
    for (size_t i = 0; i < cells; i++)
        inverse[expected[i]] = (uint32_t)i;
    KERNEL(link, out, device, rows, columns, wires, true, scratch);
    expect_elements(out, inverse, cells, sizeof *out);
    end_check();
}

static void test_sizes(void) {
    FOR_SIZES(rows) {
        check_link(rows, 3, rows + 1, 20, 1);
        check_link(rows, 1 + random_below(5), (size_t)1 << random_below(18), random_below(2), 1);
    }
}

static void test_extremes(void) {
    const size_t rows = options.quick ? 300 : 5000;
    check_link(rows, 3, 1, 0, 1);
    check_link(rows, 3, 0, 100, 1);
    check_link(rows, 3, 256, 100, 1);
    check_link(rows, 4, 1000 * rows, 0, 1);
    check_link(rows, 0, 5, 0, 1);
}

static void test_repeated(void) {
    check_link(options.quick ? 300 : 20011, 3, 256, 10, REPEATS);
}

const test_case LINK_CASES[] = {
    {"link_sizes", test_sizes},
    {"link_extremes", test_extremes},
    {"link_repeated", test_repeated},
    {0},
};
