/* All that a file's name tells, in either case. Otherwise inputs are known by their content. */
#ifndef GP_FORMAT_SUFFIX_H
#define GP_FORMAT_SUFFIX_H

#include <stdbool.h>
#include <stddef.h>

/* A key or a proof that is written to such a name is upstream's JSON alone. */
bool gp_names_json(const char *path);
/* Whether a vector is text. The name may go on with .zst. */
bool gp_names_text(const char *path);
bool gp_names_zstd(const char *path);
/* The length of the path without any .zst. */
size_t gp_length_before_zstd(const char *path);

#endif
