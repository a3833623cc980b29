/* JSON: parsing within limits, building, and reading with messages. Scalars are decimal strings. */
#ifndef GP_FORMAT_JSON_H
#define GP_FORMAT_JSON_H

#include <cJSON.h>
#include <stdio.h>

#include "base/bytes.h"
#include "gpuprove/field.h"
#include "gpuprove/status.h"

#define GP_MAX_JSON_BYTES ((size_t)128 << 20)

/* Also refuses what other parsers would read differently: a repeated name or a NUL in a string.
 * A number of digits alone becomes a cJSON_Raw item, which keeps and prints them exactly. */
gp_status gp_json_parse(cJSON **out, const char *file, gp_bytes text);
/* Appends indented text and a newline. */
gp_status gp_json_print(gp_buffer *out, const cJSON *json);
/* Appends text without any white space, as serde_json writes it. */
gp_status gp_json_print_compact(gp_buffer *out, const cJSON *json);
gp_status gp_json_write(FILE *stream, const cJSON *json);

/* Building. Running out of memory makes a value NULL, and adding NULL deletes the parent and makes
 * it NULL too, so one check at the end is enough. */
void gp_json_add(cJSON **object, const char *name, cJSON *value);
void gp_json_push(cJSON **array, cJSON *value);
cJSON *gp_json_from_u64(uint64_t value);
cJSON *gp_json_from_u256(gp_u256 value);
cJSON *gp_json_from_fr(gp_fr value);
cJSON *gp_json_from_frs(const gp_fr *values, size_t count);

/* Reading. The first fault is kept in `status`, with a message that names the file and the member;
 * values read after it are meaningless. */
typedef struct {
    const char *file;
    const cJSON *object;
    gp_status if_wrong; /* the status for a well-formed value out of range or off its curve */
    gp_status status;
} gp_json_reader;

/* Keeps "FILE: NAME complaint" as a fault of a well-formed value unless `holds`. */
void gp_json_require(gp_json_reader *reader, bool holds, const char *name, const char *complaint);
/* The same for a malformed value, which is always GP_BAD_FILE. */
void gp_json_expect(gp_json_reader *reader, bool holds, const char *name, const char *complaint);
/* The value, if it is in the range and there has been no fault; else 0. */
size_t gp_json_within(gp_json_reader *reader, uint64_t value, const char *name, size_t least,
                      size_t most);
/* A bare number of up to 64 bits; `item` may be NULL. */
uint64_t gp_json_u64(gp_json_reader *reader, const cJSON *item, const char *name);
/* A decimal string or a small bare number; `item` may be NULL. */
gp_u256 gp_json_below(gp_json_reader *reader, const cJSON *item, const char *name,
                      const gp_modulus *modulus);

/* These read a member of reader->object, which must be there. */
const cJSON *gp_json_member(gp_json_reader *reader, const char *name);
const char *gp_json_text(gp_json_reader *reader, const char *name);
size_t gp_json_count(gp_json_reader *reader, const char *name, size_t limit);
gp_fr gp_json_fr(gp_json_reader *reader, const char *name);

/* Reads every element of reader->object, a list. */
void gp_json_frs(gp_json_reader *reader, gp_fr *out, const char *element_name);

#endif
