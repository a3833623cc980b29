#include "format/vector_writer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/disk.h"
#include "format/suffix.h"
#include "gpuprove/util.h"
#include "math/u256.h"

#define BUFFER_BYTES ((size_t)4 << 20)
/* A thread prints this many raw bytes at a time. A raw byte takes at most 2.75 characters. */
#define BLOCK_BYTES ((size_t)16 << 10)
#define BLOCK_CHARACTERS (3 * BLOCK_BYTES)
/* More might be written to the disk, as zeros, before its turn comes. */
#define MAX_TOUCHED_BYTES ((size_t)1 << 30)
#define SMALLEST_PAGE 4096

/* The disk's room is claimed first, as a mapping could report its lack only by a signal. Making the
 * pages is most of the cost of writing, so it is done now, while a GPU is still starting. */
static uint8_t *map_file(int fd, size_t size) {
    uint8_t *mapping = fallocate(fd, 0, 0, (off_t)size)
                           ? MAP_FAILED
                           : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED) return NULL;
#pragma omp parallel for
    for (size_t at = 0; at < gp_min(size, MAX_TOUCHED_BYTES); at += SMALLEST_PAGE)
        mapping[at] = 0;
    return mapping;
}

gp_status gp_vector_writer_open(gp_vector_writer *writer, gp_output *output, const char *path,
                                gp_item_kind kind, size_t count) {
    GP_TRY(gp_output_open(output, path ? path : "-"));
    *writer = (gp_vector_writer){output->stream, kind, count * gp_item_size(&kind)};
    if (!path || gp_names_text(path)) {
        writer->text = malloc(BUFFER_BYTES / BLOCK_BYTES * BLOCK_CHARACTERS);
        if (!writer->text) return GP_NO_MEMORY();
    } else {
        GP_TRY(gp_disk_check_room(output, writer->size));
        if (output->temporary[0] && writer->size > BUFFER_BYTES)
            writer->mapping = map_file(fileno(output->stream), writer->size);
        if (writer->mapping) return GP_OK;
    }
    writer->buffer = malloc(BUFFER_BYTES);
    return writer->buffer ? GP_OK : GP_NO_MEMORY();
}

void *gp_vector_writer_room(gp_vector_writer *writer, size_t *bytes) {
    if (writer->mapping) return writer->mapping + writer->written;
    *bytes = gp_min(*bytes, BUFFER_BYTES);
    return writer->buffer;
}

/* Returns the number of characters. */
static size_t print_block(char *out, const gp_item_kind *kind, const uint8_t *raw, size_t bytes) {
    char *end = out;
    for (size_t i = 0, column = 0, count = bytes / kind->number_size; i < count; i++) {
        end = gp_u256_print(end, gp_item_number(kind, raw, i));
        *end++ = ++column < kind->numbers ? ' ' : '\n';
        if (column == kind->numbers) column = 0;
    }
    return (size_t)(end - out);
}

static void write_text(const gp_vector_writer *writer, size_t bytes) {
    const size_t blocks = gp_div_up(bytes, BLOCK_BYTES);
    size_t lengths[BUFFER_BYTES / BLOCK_BYTES];
#pragma omp parallel for schedule(dynamic) if (blocks > 1)
    for (size_t i = 0; i < blocks; i++)
        lengths[i] = print_block(writer->text + i * BLOCK_CHARACTERS, &writer->kind,
                                 writer->buffer + i * BLOCK_BYTES,
                                 gp_min(BLOCK_BYTES, bytes - i * BLOCK_BYTES));
    for (size_t i = 0; i < blocks; i++)
        fwrite(writer->text + i * BLOCK_CHARACTERS, 1, lengths[i], writer->stream);
}

void gp_vector_writer_advance(gp_vector_writer *writer, size_t bytes) {
    writer->written += bytes;
    if (writer->mapping || ferror(writer->stream)) return;
    if (writer->text)
        write_text(writer, bytes);
    else
        fwrite(writer->buffer, 1, bytes, writer->stream);
    if (bytes == BUFFER_BYTES) gp_disk_hasten(writer->stream);
}

void gp_vector_writer_close(gp_vector_writer *writer) {
    if (writer->mapping) munmap(writer->mapping, writer->size);
    free(writer->buffer);
    free(writer->text);
    *writer = (gp_vector_writer){0};
}
