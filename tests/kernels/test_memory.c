/* Allocation, transfers and clearing. */
#include "harness.h"

static void test_transfers(void) {
    static const size_t sizes[] = {0, 4, 36, 4096, 65540, (3 << 20) + 4, (80 << 20) + 36};
    for (size_t i = 0; i < GP_COUNT(sizes) - (options.quick ? 1 : 0); i++) {
        const size_t bytes = sizes[i];
        begin_check("%zu bytes", bytes);
        uint32_t *words = host_buffer(bytes), *reused = host_buffer(bytes);
        for (size_t j = 0; j < bytes / 4; j++)
            words[j] = reused[j] = (uint32_t)random_bits();
        char *device = device_output(bytes);
        KERNEL(upload, device, reused, bytes);
        memset(reused, 0, bytes);
        KERNEL(download, reused, device, bytes);
        CHECK(!memcmp(reused, words, bytes), "the download differs from the upload");

        const size_t first = bytes / 96 * 32, cleared = bytes / 8 * 4;
        KERNEL(clear, device + first, cleared);
        memset((char *)words + first, 0, cleared);
        expect_elements(device, words, bytes / 4, 4);
        end_check();
    }
}

static void test_no_room(void) {
    if (options.no_guards) skip(); /* compute-sanitizer counts a failed allocation as an error */
    begin_check("an allocation of 2^60 bytes");
    const size_t available = backend->kernels->available(backend);
    CHECK(available > 0 && available < (size_t)1 << 60, "%zu bytes are available", available);
    CHECK(!KERNEL(allocate, (size_t)1 << 60), "it succeeded");
    const gp_fr *value = random_values(1);
    expect_elements(device_input(value, sizeof *value), value, 1, sizeof *value);
    end_check();
}

const test_case MEMORY_CASES[] = {
    {"memory_transfers", test_transfers},
    {"memory_no_room", test_no_room},
    {0},
};
