/* Writes a vector of known length, piece by piece. A raw file is mapped, so that its bytes can be
 * put straight in place; text and pipes go through a buffer. */
#ifndef GP_FORMAT_VECTOR_WRITER_H
#define GP_FORMAT_VECTOR_WRITER_H

#include "base/output.h"
#include "format/vector.h"

/* Starts zeroed, and is closed whether or not a call failed. */
typedef struct {
    FILE *stream;
    gp_item_kind kind;
    size_t size, written; /* in raw bytes */
    uint8_t *mapping, *buffer;
    char *text; /* NULL for raw output */
} gp_vector_writer;

/* Opens `output` for `count` items: as text if the path ends in .txt, and as text on standard
 * output if it is NULL. */
gp_status gp_vector_writer_open(gp_vector_writer *writer, gp_output *output, const char *path,
                                gp_item_kind kind, size_t count);
/* Where the next raw bytes go. Lowers `*bytes` to those that fit there, which are whole items. */
void *gp_vector_writer_room(gp_vector_writer *writer, size_t *bytes);
/* Takes the bytes that were put there. The output's stream keeps any failure. */
void gp_vector_writer_advance(gp_vector_writer *writer, size_t bytes);
void gp_vector_writer_close(gp_vector_writer *writer);

#endif
