/* Reading the arrays of a front end's files, checked, and noting them for the setup. */
#ifndef GP_FORMAT_SECTIONS_H
#define GP_FORMAT_SECTIONS_H

#include "format/container.h"
#include "format/json.h"

#define GP_ANY_LENGTH SIZE_MAX

typedef struct {
    const gp_container *file;
    gp_container *kept; /* gets each section that is taken */
} gp_sections;

/* Finds an array of *count elements, or sets *count from GP_ANY_LENGTH. */
gp_status gp_take_array(const void **out, size_t *count, gp_sections from, const char *name,
                        size_t size);
/* Each is below `limit`, or else GP_EMPTY_HINT if it `may_be_none`. */
gp_status gp_take_indices(const uint32_t **out, size_t *count, gp_sections from, const char *name,
                          size_t limit, bool may_be_none);
/* Goldilocks values. */
gp_status gp_take_words(const uint64_t **out, size_t *count, gp_sections from, const char *name);
/* BabyBear values. */
gp_status gp_take_small(const uint32_t **out, size_t *count, gp_sections from, const char *name);
gp_status gp_take_json(cJSON **json, gp_sections from, const char *name, const char *kept_name);

/* Opens a hint file, which must have been written for the circuit with this name and checksum. */
gp_status gp_open_hints(gp_container *hints, const gp_input *input, const gp_container *circuit);
/* Adds all of `kept` to `out`. */
void gp_add_sections(gp_container *out, const gp_container *kept);

#endif
