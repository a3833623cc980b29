#include "format/vector.h"

#include <ctype.h>
#include <stdlib.h>

#include "format/identify.h"
#include "format/suffix.h"
#include "gpuprove/util.h"

#define MIN_THREADED_ITEMS 4096
#define SNIFFED_BYTES 4096
#define SHORT_FILE_BYTES 16

gp_item_kind gp_values_of(gp_field field) {
    return (gp_item_kind){"value", 1, gp_facts(field).size, gp_facts(field).modulus};
}

gp_item_kind gp_points(void) {
    return (gp_item_kind){"point", 2, sizeof(gp_u256), GP_FQ.p};
}

const char *gp_item_store(const gp_item_kind *kind, uint8_t *out, const gp_u256 *numbers) {
    if (kind->numbers == 1) {
        memcpy(out, numbers, kind->number_size);
        return gp_u256_less(numbers[0], kind->modulus) ? NULL : "is not below the modulus";
    }
    if (!gp_u256_less(numbers[0], kind->modulus) || !gp_u256_less(numbers[1], kind->modulus))
        return "has a coordinate that is not below the modulus";
    const gp_g1 point = {gp_fq_from_u256(numbers[0]), gp_fq_from_u256(numbers[1])};
    memcpy(out, &point, sizeof point);
    return gp_g1_is_valid(point) ? NULL : "is not on the curve";
}

gp_status gp_vector_allocate(gp_vector *vector, const gp_item_kind *kind, size_t count) {
    vector->items = vector->owned = malloc(gp_max(count, 1) * gp_item_size(kind));
    vector->count = count;
    return vector->owned ? GP_OK : GP_NO_MEMORY();
}

static const char *store_raw(const gp_item_kind *kind, uint8_t *out, const uint8_t *raw, size_t i) {
    gp_u256 numbers[2] = {0};
    memcpy(numbers, raw + i * gp_item_size(kind), gp_item_size(kind));
    return gp_item_store(kind, out, numbers);
}

static gp_status read_raw(gp_vector *vector, const gp_item_kind kind) {
    const gp_bytes raw = vector->input.content;
    const size_t size = gp_item_size(&kind), count = raw.size / size;
    if (raw.size % size)
        return GP_BAD_INPUT(&vector->input,
                            "ends inside %s %zu (byte %zu): a raw %s has %zu bytes, and a text "
                            "file's name ends in .txt",
                            kind.noun, count, raw.size, kind.noun, size);
    size_t bad = count;
    if (kind.numbers == 1) {
        vector->items = raw.data;
        vector->count = count;
#pragma omp parallel for reduction(min : bad) firstprivate(kind) if (count > MIN_THREADED_ITEMS)
        for (size_t i = 0; i < count; i++)
            if (!gp_u256_less(gp_item_number(&kind, raw.data, i), kind.modulus))
                bad = gp_min(bad, i);
    } else {
        GP_TRY(gp_vector_allocate(vector, &kind, count));
#pragma omp parallel for reduction(min : bad) if (count > MIN_THREADED_ITEMS)
        for (size_t i = 0; i < count; i++)
            if (store_raw(&kind, (uint8_t *)vector->owned + i * size, raw.data, i))
                bad = gp_min(bad, i);
    }
    if (bad == count) return GP_OK;
    uint8_t item[sizeof(gp_g1)];
    return GP_BAD_INPUT(&vector->input, "%s %zu (byte %zu) %s", kind.noun, bad, bad * size,
                        store_raw(&kind, item, raw.data, bad));
}

/* Almost any text would pass for raw values of a small field. A few raw bytes may well be
 * printable, so a short file must also look like numbers. */
static bool looks_like_text(gp_bytes content) {
    const size_t first = gp_starts_with(content, GP_BYTE_ORDER_MARK) ? 3 : 0;
    const size_t size = gp_min(content.size, SNIFFED_BYTES);
    for (size_t i = first; i < size; i++) {
        const int c = content.data[i];
        const bool numeric = isdigit(c) || (i > first && (isxdigit(c) || tolower(c) == 'x'));
        if (!isspace(c) && !(size < SHORT_FILE_BYTES ? numeric : isprint(c))) return false;
    }
    return size > 0;
}

/* Raw values may start with any byte, so only a long signature tells against them. In text, one
 * byte tells UTF-16, gzip, markup and JSON. */
static bool is_foreign(const gp_input *input, bool text) {
    static const char starts[] = "\xff\xfe\x1f<{[";
    const gp_file_kind kind = gp_identify(input);
    if (kind != GP_FILE_OTHER && kind != GP_FILE_JSON && kind != GP_FILE_WITNESS_VEC) return true;
    return text && input->content.size && memchr(starts, input->content.data[0], sizeof starts - 1);
}

gp_status gp_vector_read(gp_vector *vector, gp_item_kind kind, gp_vector_format format) {
    const gp_input *input = &vector->input;
    if (format == GP_VECTOR_RAW) return read_raw(vector, kind);
    const bool text = format == GP_VECTOR_TEXT || gp_names_text(input->name);
    const bool printable = looks_like_text(input->content);
    if (is_foreign(input, text || printable))
        return gp_wrong_kind(input, kind.numbers == 1 ? "a list of values" : "a list of points");
    if (!text && !printable) return read_raw(vector, kind);
    /* A pipe has no name to go by. */
    if (text || !input->mapping.data) return gp_vector_read_text(vector, &kind);
    return GP_BAD_INPUT(input, "looks like text, but its name does not end in .txt; rename it, or "
                               "give --input-format text or raw");
}

gp_status gp_vector_borrow_points(gp_vector *vector, const uint8_t *points, size_t count) {
    vector->items = points;
    vector->count = count;
    const size_t bad = gp_g1_first_invalid(points, count);
    return bad < count ? GP_BAD_INPUT(&vector->input, "SRS point %zu is not on the curve", bad)
                       : GP_OK;
}

void gp_vector_close(gp_vector *vector) {
    gp_input_close(&vector->input);
    free(vector->owned);
    *vector = (gp_vector){0};
}
