/* Memory from mmap, and copies within it. */
#include "base/host.h"
#include "cpu/kernels.h"
#include "gpuprove/util.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)

static size_t available(gp_backend *b) {
    (void)b;
    return gp_host_free_bytes();
}

static size_t mapped_size(size_t bytes) {
    return gp_round_up(gp_max(bytes, 1), (size_t)getpagesize());
}

/* Huge pages back only aligned ranges, so this maps one page too many and trims both ends. */
static void *allocate(gp_backend *b, size_t bytes) {
    (void)b;
    if (bytes > SIZE_MAX / 2) return NULL;
    const size_t size = mapped_size(bytes);
    char *mapping =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return NULL;
    const size_t head = -(uintptr_t)mapping % HUGE_PAGE;
    if (head) munmap(mapping, head);
    munmap(mapping + head + size, HUGE_PAGE - head);
    madvise(mapping + head, size, MADV_HUGEPAGE); /* only advice, so it may fail */
    return mapping + head;
}

static void release(gp_backend *b, void *memory, size_t bytes) {
    (void)b;
    if (memory) munmap(memory, mapped_size(bytes));
}

static void copy(gp_backend *b, const gp_copy *copies, size_t count, size_t size) {
    (void)b;
    for (const gp_copy *c = copies; c < copies + count; c++)
        gp_strided_copy(c->out, c->out_stride, c->in, c->in_stride, c->n, size);
}

static void upload(gp_backend *b, void *out, const void *host, size_t bytes, gp_spacing spacing) {
    copy(b, &(gp_copy){out, 1, host, spacing.stride, bytes / spacing.size}, 1, spacing.size);
}

static void download(gp_backend *b, void *host, const void *in, size_t bytes, gp_spacing spacing) {
    copy(b, &(gp_copy){host, spacing.stride, in, 1, bytes / spacing.size}, 1, spacing.size);
}

static void follow(gp_backend *b, gp_backend *other) {
    (void)b, (void)other;
}

static void fetch(gp_backend *b, void *out, gp_backend *other, const void *in, size_t bytes) {
    (void)other;
    upload(b, out, in, bytes, GP_DENSE);
}

static void clear(gp_backend *b, void *out, size_t bytes) {
    (void)b;
#pragma omp parallel for if (bytes > HUGE_PAGE)
    for (size_t at = 0; at < bytes; at += HUGE_PAGE)
        memset((char *)out + at, 0, gp_min(HUGE_PAGE, bytes - at));
}

void gp_cpu_set_memory(gp_kernels *kernels) {
    kernels->available = available;
    kernels->allocate = allocate;
    kernels->release = release;
    kernels->upload = kernels->upload_ahead = upload;
    kernels->download = kernels->download_behind = download;
    kernels->clear = clear;
    kernels->follow = follow;
    kernels->fetch = fetch;
    kernels->copy = copy;
}
