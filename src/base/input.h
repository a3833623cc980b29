/* An input file as bytes in memory, decompressed if it is a zstd file. */
#ifndef GP_BASE_INPUT_H
#define GP_BASE_INPUT_H

#include <sys/stat.h>

#include "base/text.h"
#include "gpuprove/status.h"

/* The magic number of the zstd skippable frame that holds the project's header. */
#define GP_HEADER_FRAME 0x184D2A57u

typedef struct {
    const char *name; /* for messages; borrowed from the path */
    gp_bytes content;
    gp_bytes header; /* the payload of a leading GP_HEADER_FRAME, if any */
    bool compressed;

    gp_bytes mapping;
    struct stat opened; /* of a mapped file */
    gp_buffer streamed, expanded;
} gp_input;

/* "-" is standard input. A plain file is mapped, so only the parts that are used are read. A pipe
 * or a compressed file may put at most `most` bytes in memory. */
gp_status gp_input_open_within(gp_input *input, const char *path, size_t most);

static inline gp_status gp_input_open(gp_input *input, const char *path) {
    return gp_input_open_within(input, path, SIZE_MAX);
}

/* Whether a mapped file has been written to since it was opened, which shows in `content`. */
bool gp_input_changed(const gp_input *input);
/* Also takes an input that is zeroed or failed to open. */
void gp_input_close(gp_input *input);

/* GP_FAIL for a fault in an input's content. */
#define GP_BAD_INPUT(input, ...)                                                                   \
    (gp_set_error(__VA_ARGS__), GP_FAIL(GP_BAD_FILE, "%s: %s", (input)->name, gp_error()))

#endif
