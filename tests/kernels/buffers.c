/* Host and device buffers for one check. A device buffer is an allocation of its own, with a guard
 * zone on each side. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

enum { MAX_BUFFERS = 512, GUARD_BYTES = 4096, JUNK = 0xa5 };
/* Filling more would only slow the largest checks down. */
#define MAX_JUNK_BYTES ((size_t)64 << 20)

typedef struct {
    char *memory;
    bool on_device;
    size_t before, bytes, after;
    const void *original;
} buffer;

static buffer buffers[MAX_BUFFERS];
static size_t buffer_count;
static char description[256];

void begin_check(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

void fail_check(const char *format, ...) {
    char text[GP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fail_msg("%s: %s", description, text);
}

void expect_sync(void) {
    CHECK(backend->kernels->sync(backend) == GP_OK, "%s", gp_error());
}

static buffer *add_buffer(buffer new) {
    CHECK(new.memory, "no room for %zu bytes", new.bytes);
    assert_true(buffer_count < MAX_BUFFERS);
    buffers[buffer_count] = new;
    return &buffers[buffer_count++];
}

void *host_buffer(size_t bytes) {
    return add_buffer((buffer){calloc(gp_max(bytes, 1), 1), .bytes = bytes})->memory;
}

static char junk[1 << 20];

static void fill_with_junk(char *device, size_t bytes) {
    if (!junk[0]) memset(junk, JUNK, sizeof junk);
    for (size_t at = 0; at < bytes; at += sizeof junk)
        KERNEL(upload, device + at, junk, gp_min(sizeof junk, bytes - at), GP_DENSE);
}

/* Lets AddressSanitizer see reads of the CPU back end's guard zones too. */
static void poison_guards(const buffer *b, bool poison) {
#ifdef __SANITIZE_ADDRESS__
    if (strncmp(backend->name, "CPU", 3)) return;
    void (*mark)(const volatile void *, size_t) =
        poison ? __asan_poison_memory_region : __asan_unpoison_memory_region;
    mark(b->memory, b->before);
    mark(b->memory + b->before + b->bytes, b->after);
#else
    (void)b, (void)poison;
#endif
}

static char *device_buffer(size_t bytes, size_t alignment, const void *original) {
    const size_t before = options.no_guards ? 0 : alignment;
    const size_t after = options.no_guards ? !bytes : GUARD_BYTES;
    char *memory = KERNEL(allocate, before + bytes + after);
    const buffer *b = add_buffer((buffer){memory, true, before, bytes, after, original});
    CHECK((uintptr_t)memory % GP_ALIGNMENT == 0, "an allocation is not aligned");
    fill_with_junk(memory, before + (original ? 0 : gp_min(bytes, MAX_JUNK_BYTES)));
    fill_with_junk(memory + before + bytes, after);
    if (original) KERNEL(upload, memory + before, original, bytes, GP_DENSE);
    poison_guards(b, true);
    return memory + before;
}

void *device_output(size_t bytes) {
    return device_buffer(bytes, 32, NULL);
}

void *device_scratch(size_t bytes) {
    return device_buffer(bytes, GP_ALIGNMENT, NULL);
}

const void *device_input(const void *host, size_t bytes) {
    return device_buffer(bytes, 32, host);
}

void *device_copy(const void *host, size_t bytes) {
    void *device = device_output(bytes);
    KERNEL(upload, device, host, bytes, GP_DENSE);
    return device;
}

static bool are_equal(const char *a, const char *b, size_t bytes) {
    enum { STEP = 1 << 20 };
    bool equal = true;
#pragma omp parallel for reduction(& : equal) if (bytes > STEP)
    for (size_t at = 0; at < bytes; at += STEP)
        equal &= !memcmp(a + at, b + at, gp_min(STEP, bytes - at));
    return equal;
}

/* The first byte that differs, or `bytes`. */
static size_t first_difference(const char *device, const char *expected, size_t bytes) {
    static char piece[32 << 20];
    for (size_t at = 0; at < bytes; at += sizeof piece) {
        const size_t size = gp_min(sizeof piece, bytes - at);
        KERNEL(download, piece, device + at, size, GP_DENSE);
        expect_sync();
        if (are_equal(piece, expected + at, size)) continue;
        for (size_t i = 0;; i++)
            if (piece[i] != expected[at + i]) return at + i;
    }
    return bytes;
}

void expect_elements(const void *device, const void *expected, size_t count, size_t size) {
    const size_t at = first_difference(device, expected, count * size);
    CHECK(at == count * size, "element %zu of %zu is wrong, from its byte %zu", at / size, count,
          at % size);
}

static void check_buffer(const buffer *b) {
    const char *data = b->memory + b->before;
    poison_guards(b, false);
    CHECK(first_difference(b->memory, junk, b->before) == b->before,
          "a write before a buffer of %zu bytes", b->bytes);
    CHECK(first_difference(data + b->bytes, junk, b->after) == b->after,
          "a write past a buffer of %zu bytes", b->bytes);
    CHECK(!b->original || first_difference(data, b->original, b->bytes) == b->bytes,
          "an input of %zu bytes changed", b->bytes);
}

void end_check(void) {
    expect_sync();
    for (size_t i = 0; i < buffer_count; i++)
        if (buffers[i].on_device) check_buffer(&buffers[i]);
    free_buffers();
}

void free_buffers(void) {
    while (buffer_count) {
        const buffer *b = &buffers[--buffer_count];
        if (!b->on_device) {
            free(b->memory);
            continue;
        }
        poison_guards(b, false);
        KERNEL(release, b->memory, b->before + b->bytes + b->after);
    }
}
