#include "format/sections.h"

#include "gpuprove/backend.h"
#include "math/reduced.h"

gp_status gp_take_array(const void **out, size_t *count, gp_sections from, const char *name,
                        size_t size) {
    gp_bytes bytes;
    GP_TRY(gp_container_find(&bytes, from.file, name, size));
    if (*count == GP_ANY_LENGTH) *count = bytes.size / size;
    if (bytes.size / size != *count)
        return GP_BAD_INPUT(from.file, "section %s has %zu elements, not %zu", name,
                            bytes.size / size, *count);
    gp_container_add(from.kept, name, bytes);
    *out = bytes.data;
    return GP_OK;
}

gp_status gp_take_indices(const uint32_t **out, size_t *count, gp_sections from, const char *name,
                          size_t limit, bool may_be_none) {
    const void *data;
    GP_TRY(gp_take_array(&data, count, from, name, sizeof **out));
    const uint32_t *indices = *out = data;
    const size_t length = *count;
    size_t bad = length;
#pragma omp parallel for reduction(min : bad) if (length > 1 << 16)
    for (size_t i = 0; i < length; i++)
        if (indices[i] >= limit && !(may_be_none && indices[i] == GP_EMPTY_HINT) && i < bad)
            bad = i;
    if (bad == length) return GP_OK;
    return GP_BAD_INPUT(from.file, "section %s: element %zu is %u, which is not below %zu", name,
                        bad, indices[bad], limit);
}

static gp_status require_reduced(size_t bad, size_t count, gp_sections from, const char *name) {
    if (bad == count) return GP_OK;
    return GP_BAD_INPUT(from.file, "section %s: element %zu is not below the modulus", name, bad);
}

gp_status gp_take_words(const uint64_t **out, size_t *count, gp_sections from, const char *name) {
    const void *data;
    GP_TRY(gp_take_array(&data, count, from, name, sizeof **out));
    *out = data;
    return require_reduced(gp_first_unreduced_word(data, *count), *count, from, name);
}

gp_status gp_take_small(const uint32_t **out, size_t *count, gp_sections from, const char *name) {
    const void *data;
    GP_TRY(gp_take_array(&data, count, from, name, sizeof **out));
    *out = data;
    return require_reduced(gp_first_unreduced_small(data, *count), *count, from, name);
}

gp_status gp_take_json(cJSON **json, gp_sections from, const char *name, const char *kept_name) {
    gp_bytes text;
    GP_TRY(gp_container_find(&text, from.file, name, 1));
    gp_container_add(from.kept, kept_name, text);
    return gp_json_parse(json, from.file->name, text);
}

gp_status gp_open_hints(gp_container *hints, const gp_input *input, const gp_container *circuit) {
    gp_bytes tie;
    GP_TRY(gp_container_open(hints, input, "hints"));
    GP_TRY(gp_container_find(&tie, hints, "circuit", 1));
    if (tie.size != sizeof circuit->checksum || memcmp(tie.data, &circuit->checksum, tie.size) != 0)
        return GP_BAD_INPUT(input, "was written for another circuit than %s", circuit->name);
    return GP_OK;
}

void gp_add_sections(gp_container *out, const gp_container *kept) {
    for (size_t i = 0; i < kept->count; i++)
        gp_container_add(out, kept->sections[i].name, kept->sections[i].bytes);
}
