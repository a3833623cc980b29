#include "base/input.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/failure.h"
#include "base/host.h"
#include "gpuprove/util.h"

#define READ_STEP ((size_t)1 << 20)

/* The most that a pipe or a compressed file may put in memory. */
static size_t memory_cap(void) {
    return gp_host_total_bytes() / 2;
}

static gp_status read_stream(gp_input *input, int fd, size_t most) {
    gp_buffer *buffer = &input->streamed;
    for (;;) {
        if (buffer->size > most)
            return most == memory_cap()
                       ? GP_BAD_INPUT(input, "is larger than half of this machine's memory")
                       : GP_BAD_INPUT(input, "has more than %zu bytes", most);
        if (!gp_buffer_reserve(buffer, READ_STEP)) return GP_NO_MEMORY();
        const ssize_t got = read(fd, (char *)buffer->data + buffer->size, READ_STEP);
        if (got < 0) return gp_fail_errno(input->name, "");
        if (got == 0) break;
        buffer->size += (size_t)got;
    }
    input->content = gp_buffer_bytes(buffer);
    return GP_OK;
}

static gp_status read_file(gp_input *input, int fd, size_t most) {
    struct stat info;
    if (fstat(fd, &info)) return gp_fail_errno(input->name, "");
    if (!S_ISREG(info.st_mode) || info.st_size == 0) return read_stream(input, fd, most);
    const void *data = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (data == MAP_FAILED) return gp_fail_errno(input->name, "");
    input->opened = info;
    input->content = input->mapping = (gp_bytes){data, (size_t)info.st_size};
    return GP_OK;
}

static size_t most_expanded(size_t compressed) {
    return ((size_t)256 << 20) + 1000 * compressed;
}

static gp_status expand(gp_input *input, size_t most, bool keeps);

/* Unless it `keeps` the content, this only measures it. Content that grows too fast is measured
 * before more is kept, so that a bomb takes little memory. */
static gp_status expand_with(gp_input *input, ZSTD_DCtx *context, size_t most, bool keeps) {
    const size_t cap = gp_min(most, most_expanded(input->content.size));
    ZSTD_inBuffer in = {input->content.data, input->content.size, 0};
    gp_buffer *buffer = &input->expanded;
    bool measured = !keeps;
    size_t awaited = 0, size = 0;
    do {
        if (!gp_buffer_reserve(buffer, READ_STEP)) return GP_NO_MEMORY();
        ZSTD_outBuffer out = {(char *)buffer->data + buffer->size, READ_STEP, 0};
        awaited = ZSTD_decompressStream(context, &out, &in);
        if (ZSTD_getErrorCode(awaited) == ZSTD_error_memory_allocation) return GP_NO_MEMORY();
        if (ZSTD_isError(awaited))
            return GP_BAD_INPUT(input, "the zstd data is damaged: %s", ZSTD_getErrorName(awaited));
        if (awaited && in.pos == in.size && out.pos < out.size)
            return GP_BAD_INPUT(input, "the file is cut short inside its zstd data");
        size += out.pos;
        if (size > cap)
            return GP_BAD_INPUT(input, "expands to more than %zu bytes%s", cap,
                                cap < most || most == memory_cap() ? "; decompress it first" : "");
        if (keeps) buffer->size = size;
        if (measured || size <= most_expanded(in.pos)) continue;
        GP_TRY(expand(input, most, false));
        measured = true;
    } while (awaited || in.pos < in.size);
    if (keeps) input->content = gp_buffer_bytes(buffer);
    return GP_OK;
}

static gp_status expand(gp_input *input, size_t most, bool keeps) {
    ZSTD_DCtx *context = ZSTD_createDCtx();
    const gp_status status = context ? expand_with(input, context, most, keeps) : GP_NO_MEMORY();
    ZSTD_freeDCtx(context);
    return status;
}

static gp_status decompress(gp_input *input, size_t most) {
    gp_cursor cursor = {input->content};
    const uint32_t magic = gp_take_u32(&cursor);
    input->compressed = magic == ZSTD_MAGICNUMBER ||
                        (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
    if (!input->compressed) return GP_OK;
    if (magic == GP_HEADER_FRAME) input->header = gp_take(&cursor, gp_take_u32(&cursor));
    return expand(input, most, true);
}

gp_status gp_input_open_within(gp_input *input, const char *path, size_t most) {
    most = gp_min(most, memory_cap());
    if (strcmp(path, "-") == 0) {
        *input = (gp_input){.name = "standard input"};
        GP_TRY(read_stream(input, STDIN_FILENO, most));
    } else {
        *input = (gp_input){.name = path};
        const int fd = open(path, O_RDONLY | O_CLOEXEC);
        if (fd < 0) return gp_fail_errno(input->name, "");
        const gp_status status = read_file(input, fd, most);
        close(fd);
        GP_TRY(status);
    }
    return decompress(input, most);
}

bool gp_input_changed(const gp_input *input) {
    const struct stat *then = &input->opened;
    struct stat now;
    return input->mapping.data && stat(input->name, &now) == 0 && now.st_ino == then->st_ino &&
           (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

void gp_input_close(gp_input *input) {
    if (input->mapping.data) munmap((void *)input->mapping.data, input->mapping.size);
    free(input->streamed.data);
    free(input->expanded.data);
    *input = (gp_input){0};
}
