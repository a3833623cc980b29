/* Output files that appear whole or not at all. */
#ifndef GP_BASE_OUTPUT_H
#define GP_BASE_OUTPUT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#include "gpuprove/status.h"

/* Write errors need no check as they happen: gp_outputs_close finds them. */
typedef struct {
    const char *path;
    FILE *stream;
    char target[PATH_MAX], temporary[PATH_MAX]; /* empty for a pipe or a device */
    bool named;                                 /* whether `temporary` exists yet */
    bool secret;
} gp_output;

/* Whether `path` looks writable, so that long work is not started in vain. */
gp_status gp_output_check(const char *path);
/* The file that writing to `path` would replace or create; false for a pipe, a device or a bad
 * path. */
bool gp_output_target(char target[PATH_MAX], const char *path);

/* "-" is standard output. A symbolic link is followed, and a replaced file keeps its mode. */
gp_status gp_output_open(gp_output *output, const char *path);
/* Likewise for a file that only its owner may read, and that yields to one that is there. */
gp_status gp_output_open_secret(gp_output *output, const char *path);
/* If `status` is GP_OK and every output was written, puts them all in place; otherwise discards
 * them all. Returns the first failure. Outputs that are zeroed or failed to open are passed over.
 */
gp_status gp_outputs_close(gp_output *outputs, size_t count, gp_status status);
/* Deletes the temporary files of all open outputs. Safe in a signal handler. */
void gp_outputs_abandon(void);

#endif
