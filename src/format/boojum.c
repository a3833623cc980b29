#include "format/boojum.h"

/* ZKsync stores a key or a proof in an enum that names its circuit, and that may lie in another. */
#define MAX_ENUMS 2
#define MAX_BYTES ((size_t)32 << 20) /* as its JSON takes fifteen times that in memory */

#define MEMBERS(...)                                                                               \
    .members = (const struct gp_serde_member[]) {                                                  \
        __VA_ARGS__, {                                                                             \
            NULL                                                                                   \
        }                                                                                          \
    }
#define STRUCT(...)                                                                                \
    { GP_SERDE_STRUCT, MEMBERS(__VA_ARGS__) }
#define ENUM(...)                                                                                  \
    { GP_SERDE_ENUM, MEMBERS(__VA_ARGS__) }
#define VECTOR(element) (&(const gp_serde_type){GP_SERDE_VECTOR, element})
#define ARRAY(element, length) (&(const gp_serde_type){GP_SERDE_ARRAY, element, length})

static const gp_serde_type UNIT = {GP_SERDE_UNIT}, BOOL = {GP_SERDE_BOOL}, U32 = {GP_SERDE_U32},
                           U64 = {GP_SERDE_U64};
static const gp_serde_type WORDS = {GP_SERDE_VECTOR, &U64};
static const gp_serde_type DIGESTS = {GP_SERDE_VECTOR, ARRAY(&U64, 4)};

static const gp_serde_type COLUMNS =
    STRUCT({"num_columns_under_copy_permutation", &U64}, {"num_witness_columns", &U64},
           {"num_constant_columns", &U64}, {"max_allowed_constraint_degree", &U64});

static const gp_serde_type GENERAL_LOOKUPS = STRUCT({"width", &U32}, {"share_table_id", &BOOL});
static const gp_serde_type SPECIALIZED_LOOKUPS =
    STRUCT({"width", &U32}, {"num_repetitions", &U64}, {"share_table_id", &BOOL});
static const gp_serde_type LOOKUPS =
    ENUM({"NoLookup", &UNIT}, {"TableIdAsVariable", &GENERAL_LOOKUPS},
         {"TableIdAsConstant", &GENERAL_LOOKUPS},
         {"UseSpecializedColumnsWithTableIdAsVariable", &SPECIALIZED_LOOKUPS},
         {"UseSpecializedColumnsWithTableIdAsConstant", &SPECIALIZED_LOOKUPS});

static const gp_serde_type SELECTORS;
static const gp_serde_type GATE =
    STRUCT({"gate_idx", &U64}, {"num_constants", &U64}, {"degree", &U64}, {"needs_selector", &BOOL},
           {"is_lookup", &BOOL});
static const gp_serde_type FORK = STRUCT({"left", &SELECTORS}, {"right", &SELECTORS});
static const gp_serde_type SELECTORS = ENUM({"Empty", &UNIT}, {"GateOnly", &GATE}, {"Fork", &FORK});

const gp_serde_type GP_BOOJUM_GEOMETRY =
    STRUCT({"parameters", &COLUMNS}, {"lookup_parameters", &LOOKUPS}, {"domain_size", &U64},
           {"total_tables_len", &U64}, {"public_inputs_locations", VECTOR(ARRAY(&U64, 2))},
           {"extra_constant_polys_for_selectors", &U64}, {"table_ids_column_idxes", &WORDS},
           {"quotient_degree", &U64}, {"selectors_placement", &SELECTORS}, {"fri_lde_factor", &U64},
           {"cap_size", &U64});

static const gp_serde_type KEY =
    STRUCT({"fixed_parameters", &GP_BOOJUM_GEOMETRY}, {"setup_merkle_tree_cap", &DIGESTS});

static const gp_serde_type SCHEDULE = {GP_SERDE_OPTION, &WORDS};
static const gp_serde_type CONFIG =
    STRUCT({"fri_lde_factor", &U64}, {"merkle_tree_cap_size", &U64},
           {"fri_folding_schedule", &SCHEDULE}, {"security_level", &U64}, {"pow_bits", &U32});
static const gp_serde_type EXTENSION = STRUCT({"coeffs", ARRAY(&U64, 2)}, {"_marker", &UNIT});
static const gp_serde_type OPENING = STRUCT({"leaf_elements", &WORDS}, {"proof", &DIGESTS});
static const gp_serde_type QUERY =
    STRUCT({"witness_query", &OPENING}, {"stage_2_query", &OPENING}, {"quotient_query", &OPENING},
           {"setup_query", &OPENING}, {"fri_queries", VECTOR(&OPENING)});

static const gp_serde_type PROOF = STRUCT(
    {"proof_config", &CONFIG}, {"public_inputs", &WORDS}, {"witness_oracle_cap", &DIGESTS},
    {"stage_2_oracle_cap", &DIGESTS}, {"quotient_oracle_cap", &DIGESTS},
    {"final_fri_monomials", ARRAY(&WORDS, 2)}, {"values_at_z", VECTOR(&EXTENSION)},
    {"values_at_z_omega", VECTOR(&EXTENSION)}, {"values_at_0", VECTOR(&EXTENSION)},
    {"fri_base_oracle_cap", &DIGESTS}, {"fri_intermediate_oracles_caps", VECTOR(&DIGESTS)},
    {"queries_per_fri_repetition", VECTOR(&QUERY)}, {"pow_challenge", &U64}, {"_marker", &UNIT});

bool gp_is_boojum(const gp_document *document) {
    return strcmp(document->scheme, GP_BOOJUM_NAME) == 0;
}

static bool is_small_power(uint64_t a) {
    return a && a <= UINT32_MAX && !(a & (a - 1));
}

/* KEY or PROOF, with `bincode` moved past the enums' variants; or NULL. */
static const gp_serde_type *match(gp_bytes *bincode) {
    gp_cursor in = {*bincode};
    for (size_t enums = 0; enums <= MAX_ENUMS && in.rest.size <= MAX_BYTES; enums++) {
        *bincode = in.rest;
        if (gp_serde_matches(&PROOF, in.rest)) return &PROOF;
        if (gp_serde_matches(&KEY, in.rest)) return &KEY;
        if (gp_take_u32(&in) > UINT8_MAX) break;
    }
    return NULL;
}

const char *gp_boojum_description(const gp_input *input) {
    gp_bytes bincode = input->content;
    const gp_serde_type *type = match(&bincode);
    if (!type) return NULL;
    return type == &KEY ? "a Boojum verification key" : "a Boojum proof";
}

/* A proof starts with its LDE factor and its cap size. */
bool gp_boojum_is_binary(const gp_input *input) {
    gp_cursor in = {input->content};
    const uint64_t lde = gp_take_u64(&in), cap = gp_take_u64(&in);
    return gp_boojum_description(input) || (lde > 1 && is_small_power(lde) && is_small_power(cap));
}

static gp_status take_publics(gp_document *proof) {
    gp_cursor in = {gp_buffer_bytes(&proof->binary)};
    gp_take(&in, 16);
    const gp_bytes has_schedule = gp_take(&in, 1);
    if (has_schedule.size && *has_schedule.data) gp_take(&in, 8 * gp_take_u64(&in));
    gp_take(&in, 12);
    const uint64_t count = gp_take_u64(&in);
    if (count > GP_BOOJUM_MAX_PUBLICS)
        return GP_BAD_INPUT(proof, "has more than %d public inputs", GP_BOOJUM_MAX_PUBLICS);
    proof->publics = cJSON_CreateArray();
    for (uint64_t left = count; left; left--)
        gp_json_push(&proof->publics, gp_json_from_u256((gp_u256){{gp_take_u64(&in)}}));
    return proof->publics ? GP_OK : GP_NO_MEMORY();
}

gp_status gp_boojum_adopt(gp_document *document, gp_document_kind kind) {
    if (document->binary.failed) return GP_NO_MEMORY();
    if (*document->scheme && (!gp_is_boojum(document) || document->kind != kind))
        return GP_BAD_INPUT(document, "holds a Boojum %s, which its header does not say",
                            gp_document_kind_name(kind));
    document->kind = kind;
    snprintf(document->scheme, sizeof document->scheme, GP_BOOJUM_NAME);
    return kind == GP_PROOF && !document->publics ? take_publics(document) : GP_OK;
}

gp_status gp_boojum_take_bincode(gp_document *document, gp_bytes bincode) {
    if (bincode.size > MAX_BYTES)
        return GP_BAD_INPUT(document,
                            "starts as a Boojum proof in bincode does, but has more than %zu bytes",
                            MAX_BYTES);
    const gp_serde_type *type = match(&bincode);
    if (!type)
        return GP_BAD_INPUT(document, "starts as a Boojum proof in bincode does, but is cut short, "
                                      "damaged or something else");
    gp_buffer_append(&document->binary, bincode.data, bincode.size);
    return gp_boojum_adopt(document, type == &PROOF ? GP_PROOF : GP_KEY);
}

/* The key or the proof, or NULL. An enum is an object of one member. */
static const cJSON *find_in_enums(const cJSON *json) {
    for (size_t enums = 0; enums <= MAX_ENUMS && cJSON_IsObject(json);
         enums++, json = json->child) {
        if (cJSON_GetObjectItemCaseSensitive(json, "proof_config") ||
            cJSON_GetObjectItemCaseSensitive(json, "fixed_parameters"))
            return json;
        if (cJSON_GetArraySize(json) != 1) break;
    }
    return NULL;
}

gp_status gp_boojum_take_json(gp_document *document) {
    const cJSON *found = find_in_enums(document->body);
    if (!found && !gp_is_boojum(document)) return GP_OK;
    const bool is_proof = cJSON_GetObjectItemCaseSensitive(found, "proof_config");
    GP_TRY(gp_serde_encode(&document->binary, is_proof ? &PROOF : &KEY,
                           found ? found : document->body, document->name, "the body"));
    cJSON_Delete(document->body);
    document->body = NULL;
    return gp_boojum_adopt(document, is_proof ? GP_PROOF : GP_KEY);
}

cJSON *gp_boojum_json(const gp_document *document) {
    return gp_serde_decode(document->kind == GP_PROOF ? &PROOF : &KEY,
                           gp_buffer_bytes(&document->binary));
}
