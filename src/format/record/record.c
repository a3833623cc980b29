/* Between a record's JSON and a scheme's own values. */
#include "format/record/layout.h"

static const gp_member INPUTS = {"inputs", GP_SCALAR, GP_LIST};

static gp_binding find(const gp_member *member, const gp_binding *bindings, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(bindings[i].name, member->name) == 0) return bindings[i];
    return (gp_binding){member->name};
}

static gp_stored store_point(const gp_fq *coordinates, unsigned count, bool infinity) {
    gp_stored value = {.infinity = infinity};
    for (unsigned i = 0; i < count; i++)
        value.words[i] = gp_fq_to_u256(coordinates[i]);
    return value;
}

static gp_stored store(gp_value_type type, const void *values, size_t i) {
    if (type == GP_U64) return (gp_stored){.words = {{{((const uint64_t *)values)[i]}}}};
    if (type == GP_SCALAR) return (gp_stored){.words = {gp_fr_to_u256(((const gp_fr *)values)[i])}};
    if (type == GP_POINT) {
        const gp_g1 p = ((const gp_g1 *)values)[i];
        return store_point((gp_fq[]){p.x, p.y}, 2, gp_g1_is_infinity(p));
    }
    const gp_g2 p = ((const gp_g2 *)values)[i];
    return store_point((gp_fq[]){p.x.c0, p.x.c1, p.y.c0, p.y.c1}, 4, false);
}

gp_status gp_record_write(gp_document *document, const char *scheme, gp_document_kind kind,
                          const gp_binding *bindings, size_t count) {
    document->kind = kind;
    snprintf(document->scheme, sizeof document->scheme, "%s", scheme);
    document->body = cJSON_CreateObject();
    for (const gp_member *member = gp_layout_of(document)->members; member->name; member++) {
        const gp_binding binding = find(member, bindings, count);
        cJSON *json = gp_member_empty(member);
        for (size_t i = 0; i < binding.count; i++) {
            gp_stored value = store(member->type, binding.values, i);
            memcpy(value.tags, binding.tags, sizeof value.tags);
            gp_member_append(&json, member, &value);
        }
        gp_json_add(&document->body, member->name, json);
    }
    if (!document->body) return GP_NO_MEMORY();
    return kind == GP_PROOF ? gp_record_take_publics(document) : GP_OK;
}

static gp_json_reader reader_of(const gp_document *document) {
    return (gp_json_reader){document->name, document->body,
                            document->kind == GP_PROOF ? GP_INVALID : GP_BAD_FILE};
}

/* Whether a point's large limbs are what a double prints as: its 17 digits, or its exact value. */
static bool looks_rounded(const gp_stored *value) {
    unsigned large = 0;
    for (unsigned i = 0; i < 8; i++) {
        const uint64_t limb = value->words[i / 4].limb[i % 4];
        if (limb < UINT64_C(1000000000000000000)) continue;
        if (limb % 100 && limb % 128) return false;
        large++;
    }
    return large > 2;
}

static gp_g1 to_g1(gp_json_reader *reader, const char *name, const gp_stored *value) {
    const gp_g1 p = {gp_fq_from_u256(value->words[0]), gp_fq_from_u256(value->words[1])};
    if (!value->infinity) {
        const bool on_curve = gp_g1_is_valid(p) && !gp_g1_is_infinity(p);
        gp_json_expect(reader, on_curve || !looks_rounded(value), name,
                       "has rounded numbers: the file has passed through a tool that reads 64-bit "
                       "integers as doubles, such as JavaScript or jq");
        gp_json_require(reader, on_curve, name, "has a point that is not on the curve");
        return p;
    }
    gp_json_require(reader, gp_g1_is_infinity(p), name,
                    "has a point that is marked as infinity, but is not");
    return (gp_g1){0};
}

static gp_g2 to_g2(gp_json_reader *reader, const char *name, const gp_stored *value) {
    const gp_u256 *w = value->words;
    const gp_g2 p = {{gp_fq_from_u256(w[0]), gp_fq_from_u256(w[1])},
                     {gp_fq_from_u256(w[2]), gp_fq_from_u256(w[3])}};
    gp_json_require(reader, !value->infinity && gp_g2_is_valid(p), name,
                    "has a point that is not on the curve, or not of its order");
    return p;
}

typedef union {
    uint64_t count;
    gp_fr scalar;
    gp_g1 point;
    gp_g2 g2_point;
} any_value;

static void load(void *values, size_t i, gp_json_reader *reader, const gp_member *member,
                 const gp_stored *value) {
    const gp_u256 modulus = member->type == GP_SCALAR ? GP_FR.p : GP_FQ.p;
    for (unsigned j = 0; j < gp_stored_words(member->type); j++)
        gp_json_require(reader, gp_u256_less(value->words[j], modulus), member->name,
                        "has a value that is not below the modulus");
    if (reader->status != GP_OK) return;
    if (member->type == GP_U64) ((uint64_t *)values)[i] = value->words[0].limb[0];
    if (member->type == GP_SCALAR) ((gp_fr *)values)[i] = gp_fr_from_u256(value->words[0]);
    if (member->type == GP_POINT) ((gp_g1 *)values)[i] = to_g1(reader, member->name, value);
    if (member->type == GP_G2_POINT) ((gp_g2 *)values)[i] = to_g2(reader, member->name, value);
}

static void read_member(gp_json_reader *reader, const gp_member *member, gp_binding binding) {
    size_t count;
    const cJSON *item = gp_member_values(reader, &count, member);
    char complaint[64];
    snprintf(complaint, sizeof complaint, "has %zu values, not %zu", count, binding.count);
    gp_json_require(reader, count == binding.count, member->name, complaint);
    for (size_t i = 0; i < binding.count && reader->status == GP_OK; i++, item = item->next) {
        const gp_stored value = gp_member_value(reader, member, item);
        gp_json_require(reader, memcmp(value.tags, binding.tags, sizeof value.tags) == 0,
                        member->name, "has a wrong index");
        load(binding.values, i, reader, member, &value);
    }
}

gp_status gp_record_read(const gp_document *document, const gp_binding *bindings, size_t count) {
    gp_json_reader reader = reader_of(document);
    for (const gp_member *member = gp_layout_of(document)->members; member->name; member++)
        read_member(&reader, member, find(member, bindings, count));
    return reader.status;
}

gp_status gp_record_check(const gp_document *document) {
    gp_json_reader reader = reader_of(document);
    for (const gp_member *member = gp_layout_of(document)->members; member->name; member++) {
        size_t count;
        const cJSON *item = gp_member_values(&reader, &count, member);
        for (size_t i = 0; i < count && reader.status == GP_OK; i++, item = item->next) {
            const gp_stored value = gp_member_value(&reader, member, item);
            load(&(any_value){0}, 0, &reader, member, &value);
        }
    }
    return reader.status;
}

size_t gp_record_length(const gp_document *document, const char *name) {
    gp_json_reader reader = reader_of(document);
    size_t count = 0;
    for (const gp_member *member = gp_layout_of(document)->members; member->name; member++)
        if (strcmp(member->name, name) == 0) gp_member_values(&reader, &count, member);
    return count;
}

static gp_status compare_inputs(const gp_fr *inputs, size_t count, const gp_document *proof) {
    gp_json_reader reader = reader_of(proof);
    size_t own;
    const cJSON *item = gp_member_values(&reader, &own, &INPUTS);
    bool same = own == count;
    for (size_t i = 0; same && i < count; i++, item = item->next) {
        const gp_u256 word = gp_fr_to_u256(inputs[i]);
        const gp_stored value = gp_member_value(&reader, &INPUTS, item);
        same = memcmp(&word, value.words, sizeof word) == 0;
    }
    GP_TRY(reader.status);
    return same ? GP_OK
                : GP_FAIL(GP_INVALID, "%s: the proof is for other public inputs than those in %s",
                          proof->name, proof->publics_name);
}

gp_status gp_record_inputs(gp_fr **inputs, const gp_document *proof, const gp_document *key) {
    const size_t count = (size_t)cJSON_GetArraySize(proof->publics);
    GP_TRY(key ? gp_expect_publics(inputs, key, proof, key->public_count)
               : gp_document_publics(inputs, proof));
    return compare_inputs(*inputs, count, proof);
}

bool gp_is_record(const gp_document *document) {
    return gp_layout_of(document) != NULL;
}

bool gp_record_recognise(gp_document *document) {
    for (const gp_layout *layout = GP_LAYOUT; layout < GP_LAYOUT + GP_LAYOUTS; layout++) {
        if (!cJSON_GetObjectItemCaseSensitive(document->body, layout->mark)) continue;
        document->kind = layout->kind;
        snprintf(document->scheme, sizeof document->scheme, "%s", layout->scheme);
        return true;
    }
    return false;
}

gp_status gp_record_take_publics(gp_document *proof) {
    gp_json_reader reader = reader_of(proof);
    size_t count;
    const cJSON *item = gp_member_values(&reader, &count, &INPUTS);
    proof->publics = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++, item = item->next) {
        const gp_stored value = gp_member_value(&reader, &INPUTS, item);
        gp_json_push(&proof->publics, gp_json_from_u256(value.words[0]));
    }
    return proof->publics ? reader.status : GP_NO_MEMORY();
}
