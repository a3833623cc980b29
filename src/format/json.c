#include "format/json.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "math/u256.h"

#define MAX_MEMBERS 256
#define MAX_DEPTH 256
#define MAX_VALUES ((size_t)1 << 22)

/* The index of the quote that closes the string opened at `at`, or the size. */
static size_t string_end(gp_bytes text, size_t at) {
    for (const uint8_t *quote; (quote = memchr(text.data + at + 1, '"', text.size - at - 1));) {
        size_t escapes = 0;
        at = (size_t)(quote - text.data);
        while (text.data[at - 1 - escapes] == '\\')
            escapes++;
        if (escapes % 2 == 0) return at;
    }
    return text.size;
}

/* Precedes parsing, as a value of two bytes takes a hundred in the tree. An empty list or object
 * counts twice. */
static gp_status check_extent(const char *file, gp_bytes text) {
    if (text.size > GP_MAX_JSON_BYTES)
        return GP_FAIL(GP_BAD_FILE, "%s: has more than %zu bytes of JSON", file, GP_MAX_JSON_BYTES);
    size_t values = 1, depth = 0;
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t c = text.data[i];
        if (c == '"') i = string_end(text, i);
        const bool opens = c == '[' || c == '{';
        depth -= depth && (c == ']' || c == '}');
        if (opens && ++depth > MAX_DEPTH)
            return GP_FAIL(GP_BAD_FILE, "%s: its JSON is nested more than %d deep", file,
                           MAX_DEPTH);
        if ((opens || c == ',') && ++values > MAX_VALUES)
            return GP_FAIL(GP_BAD_FILE, "%s: has more than %zu JSON values", file, MAX_VALUES);
    }
    return GP_OK;
}

static gp_status check_names(const char *file, const cJSON *json) {
    size_t members = 0;
    for (const cJSON *item = json->child; item; item = item->next) {
        if (item->string && ++members > MAX_MEMBERS)
            return GP_FAIL(GP_BAD_FILE, "%s: an object has more than %d members", file,
                           MAX_MEMBERS);
        if (item->string && cJSON_GetObjectItemCaseSensitive(json, item->string) != item)
            return GP_FAIL(GP_BAD_FILE, "%s: \"%.40s\" appears twice", file, item->string);
        GP_TRY(check_names(file, item));
    }
    return GP_OK;
}

/* The next number in valid JSON. Moves `text` past it. */
static gp_bytes next_number(gp_cursor *text) {
    for (bool quoted = false; text->rest.size;) {
        const uint8_t c = text->rest.data[0];
        if (!quoted && (c == '-' || isdigit(c))) break;
        quoted ^= c == '"';
        gp_take(text, c == '\\' ? 2 : 1);
    }
    size_t size = 0;
    while (size < text->rest.size && strchr("0123456789+-.eE", text->rest.data[size]))
        size++;
    return gp_take(text, size);
}

/* cJSON keeps only a double, so the tree and the text are walked side by side. */
static gp_status keep_digits(cJSON *json, gp_cursor *text) {
    for (cJSON *item = json->child; item; item = item->next)
        GP_TRY(keep_digits(item, text));
    if (!cJSON_IsNumber(json)) return GP_OK;
    const gp_bytes number = next_number(text);
    bool plain = number.size == 1 || (number.size && number.data[0] != '0');
    for (size_t i = 0; i < number.size; i++)
        plain &= isdigit(number.data[i]) != 0;
    if (!plain) return GP_OK;
    json->type = cJSON_Raw;
    json->valuestring = strndup((const char *)number.data, number.size);
    return json->valuestring ? GP_OK : GP_NO_MEMORY();
}

gp_status gp_json_parse(cJSON **out, const char *file, gp_bytes text) {
    *out = NULL;
    GP_TRY(check_extent(file, text));
    const char *start = (const char *)text.data, *end = start + text.size, *stop = start;
    if (memchr(start, 0, text.size) || memmem(start, text.size, "\\u0000", 6))
        return GP_FAIL(GP_BAD_FILE, "%s: is not valid JSON: it holds a NUL character", file);

    errno = 0;
    cJSON *json = cJSON_ParseWithLengthOpts(start, text.size, &stop, false);
    if (!json && errno == ENOMEM) return GP_NO_MEMORY();
    while (json && stop < end && isspace((unsigned char)*stop))
        stop++;
    gp_status status = GP_OK;
    if (json && stop == end) {
        status = check_names(file, json);
        if (status == GP_OK) status = keep_digits(json, &(gp_cursor){text});
    } else {
        size_t line = 1;
        for (const char *c = start; c < stop; c++)
            line += *c == '\n';
        status =
            GP_FAIL(GP_BAD_FILE, "%s: is not valid JSON, or is cut short, at line %zu", file, line);
    }
    if (status == GP_OK)
        *out = json;
    else
        cJSON_Delete(json);
    return status;
}

/* Frees `text`, which is NULL if memory ran out. */
static gp_status append(gp_buffer *out, char *text, const char *end) {
    if (!text) return GP_NO_MEMORY();
    gp_buffer_append(out, text, strlen(text));
    gp_buffer_append(out, end, strlen(end));
    cJSON_free(text);
    return out->failed ? GP_NO_MEMORY() : GP_OK;
}

gp_status gp_json_print(gp_buffer *out, const cJSON *json) {
    return append(out, cJSON_Print(json), "\n");
}

gp_status gp_json_print_compact(gp_buffer *out, const cJSON *json) {
    return append(out, cJSON_PrintUnformatted(json), "");
}

gp_status gp_json_write(FILE *stream, const cJSON *json) {
    gp_buffer text = {0};
    const gp_status status = gp_json_print(&text, json);
    if (status == GP_OK) fwrite(text.data, 1, text.size, stream);
    free(text.data);
    return status;
}

static void give_up(cJSON **parent, cJSON *value) {
    cJSON_Delete(value);
    cJSON_Delete(*parent);
    *parent = NULL;
}

void gp_json_add(cJSON **object, const char *name, cJSON *value) {
    if (!cJSON_AddItemToObject(*object, name, value)) give_up(object, value);
}

void gp_json_push(cJSON **array, cJSON *value) {
    if (!cJSON_AddItemToArray(*array, value)) give_up(array, value);
}

cJSON *gp_json_from_u64(uint64_t value) {
    return cJSON_CreateRaw(gp_u256_decimal((gp_u256){{value}}).text);
}

cJSON *gp_json_from_u256(gp_u256 value) {
    return cJSON_CreateString(gp_u256_decimal(value).text);
}

cJSON *gp_json_from_fr(gp_fr value) {
    return gp_json_from_u256(gp_fr_to_u256(value));
}

cJSON *gp_json_from_frs(const gp_fr *values, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        gp_json_push(&array, gp_json_from_fr(values[i]));
    return array;
}

static void fault(gp_json_reader *reader, gp_status status, const char *name,
                  const char *complaint) {
    if (reader->status == GP_OK)
        reader->status = GP_FAIL(status, "%s: %s %s", reader->file, name, complaint);
}

void gp_json_require(gp_json_reader *reader, bool holds, const char *name, const char *complaint) {
    if (!holds) fault(reader, reader->if_wrong, name, complaint);
}

void gp_json_expect(gp_json_reader *reader, bool holds, const char *name, const char *complaint) {
    if (!holds) fault(reader, GP_BAD_FILE, name, complaint);
}

size_t gp_json_within(gp_json_reader *reader, uint64_t value, const char *name, size_t least,
                      size_t most) {
    char complaint[96];
    snprintf(complaint, sizeof complaint, "is %zu, but must be from %zu to %zu", (size_t)value,
             least, most);
    gp_json_require(reader, least <= value && value <= most, name, complaint);
    return reader->status == GP_OK ? value : 0;
}

uint64_t gp_json_u64(gp_json_reader *reader, const cJSON *item, const char *name) {
    gp_u256 value = {{0}};
    const bool whole = cJSON_IsRaw(item) && gp_u256_parse(&value, item->valuestring);
    gp_json_expect(reader, whole && gp_u256_less(value, (gp_u256){{0, 1}}), name,
                   "has something other than a 64-bit integer in plain digits (was the file saved "
                   "by a tool that rounds numbers?)");
    return value.limb[0];
}

const cJSON *gp_json_member(gp_json_reader *reader, const char *name) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(reader->object, name);
    if (!item) fault(reader, GP_BAD_FILE, name, "is missing");
    return item;
}

const char *gp_json_text(gp_json_reader *reader, const char *name) {
    const char *text = cJSON_GetStringValue(gp_json_member(reader, name));
    if (!text) fault(reader, GP_BAD_FILE, name, "is not a string");
    return text ? text : "";
}

/* A bare number is read only while a double holds it exactly. */
static gp_u256 integer(gp_json_reader *reader, const cJSON *item, const char *name) {
    gp_u256 value = {{0}};
    const bool bare = cJSON_IsNumber(item) || cJSON_IsRaw(item);
    if (bare && item->valuedouble >= 0x1p53) {
        fault(reader, GP_BAD_FILE, name, "is too large for a bare JSON number; put it in quotes");
    } else if (bare && item->valuedouble >= 0 &&
               item->valuedouble == (double)(uint64_t)item->valuedouble) {
        value.limb[0] = (uint64_t)item->valuedouble;
    } else if (!cJSON_IsString(item) || !gp_u256_parse(&value, item->valuestring)) {
        fault(reader, GP_BAD_FILE, name, "is not a whole number without a sign");
    }
    return value;
}

size_t gp_json_count(gp_json_reader *reader, const char *name, size_t limit) {
    const gp_u256 value = integer(reader, gp_json_member(reader, name), name);
    const bool fits = !gp_u256_less((gp_u256){{limit}}, value);
    gp_json_require(reader, fits, name, "is too large");
    return fits ? value.limb[0] : 0;
}

gp_u256 gp_json_below(gp_json_reader *reader, const cJSON *item, const char *name,
                      const gp_modulus *modulus) {
    const gp_u256 value = integer(reader, item, name);
    gp_json_require(reader, gp_u256_less(value, modulus->p), name, "is not below the modulus");
    return value;
}

gp_fr gp_json_fr(gp_json_reader *reader, const char *name) {
    return gp_fr_from_u256(gp_json_below(reader, gp_json_member(reader, name), name, &GP_FR));
}

void gp_json_frs(gp_json_reader *reader, gp_fr *out, const char *element_name) {
    size_t i = 0;
    for (const cJSON *item = reader->object->child; item; item = item->next, i++) {
        gp_json_reader trial = *reader;
        out[i] = gp_fr_from_u256(gp_json_below(&trial, item, element_name, &GP_FR));
        if (trial.status == reader->status) continue;
        /* Only a fault needs the name, which takes longer to print than a value to read. */
        char name[64];
        snprintf(name, sizeof name, "%s %zu", element_name, i);
        gp_json_below(reader, item, name, &GP_FR);
    }
}
