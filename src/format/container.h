/* The project's own container: named sections with checksums. gpuprove-files(5) has the layout. */
#ifndef GP_FORMAT_CONTAINER_H
#define GP_FORMAT_CONTAINER_H

#include <stdio.h>

#include "base/input.h"

#define GP_CONTAINER_KIND_OFFSET 16
#define GP_MAX_SECTIONS 64
#define GP_SECTION_NAME_SIZE 40
#define GP_SCHEME_NAME_SIZE 24

typedef struct {
    const char *name;
    gp_bytes bytes; /* aligned to 16 in a container that was read */
} gp_section;

/* A view: the sections' bytes belong to the input, or to whoever added them. */
typedef struct {
    const char *name; /* of its file */
    const char *kind; /* "setup", "circuit", "hints" or "witness" */
    const char *scheme;
    gp_section sections[GP_MAX_SECTIONS];
    size_t count;
    uint32_t version;  /* of the file that was read */
    uint64_t checksum; /* of the table, and so of the whole file that was read */
} gp_container;

/* Checks every byte of the file. */
gp_status gp_container_open(gp_container *container, const gp_input *input, const char *kind);
/* The same, and in that pass over memory puts one section to a test, a piece at a time. Pieces are
 * aligned as sections are. */
typedef struct {
    const char *section;
    bool (*passes)(gp_bytes piece);
    _Atomic bool failed;
} gp_section_test;
gp_status gp_container_open_testing(gp_container *container, const gp_input *input,
                                    const char *kind, gp_section_test *test);
/* Reads, checks and keeps only the sections whose names start with `prefix`. */
gp_status gp_container_open_part(gp_container *container, const gp_input *input, const char *kind,
                                 const char *prefix);
/* The scheme in the header, with only the header and the table checked. */
gp_status gp_container_scheme(const char **scheme, const gp_input *input, const char *kind);
bool gp_container_has(const gp_container *container, const char *name);
/* A section that holds whole elements of `element_size` bytes. */
gp_status gp_container_find(gp_bytes *out, const gp_container *container, const char *name,
                            size_t element_size);

void gp_container_add(gp_container *container, const char *name, gp_bytes bytes);
void gp_container_write(FILE *stream, const gp_container *container);

#endif
