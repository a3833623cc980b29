/* Keys and proofs, between their values and bincode. A key's attachment is a circuit file cut down
 * to its description and gates. */
#include <inttypes.h>
#include <stdlib.h>

#include "scheme/boojum/protocol.h"

/* One walk serves both ways: it reads if there is no `out`, and then keeps its first fault. */
typedef struct {
    gp_hash hash;
    gp_buffer *out;
    gp_cursor in;
    gp_json_reader faults;
    const char *name; /* of the member in hand */
} codec;

static void move(codec *c, void *value, size_t size) {
    if (c->out)
        gp_buffer_append(c->out, value, size);
    else
        gp_take_into(&c->in, value, size);
}

/* A number that the key fixes. */
static void move_fixed(codec *c, const char *name, uint64_t expected, size_t size,
                       const char *verb) {
    uint64_t value = expected;
    move(c, &value, size);
    c->name = name;
    if (value == expected) return;
    char complaint[128];
    snprintf(complaint, sizeof complaint, "%s %" PRIu64 ", but the key requires %" PRIu64, verb,
             value, expected);
    gp_json_require(&c->faults, false, name, complaint);
}

static void move_length(codec *c, const char *name, size_t length) {
    move_fixed(c, name, length, 8, "has length");
}

static void require_canonical(codec *c, bool canonical) {
    gp_json_require(&c->faults, canonical, c->name, "has a value that is not below the modulus");
}

static void move_words(codec *c, gp_gl *words, size_t count) {
    move(c, words, count * sizeof *words);
    for (size_t i = 0; !c->out && i < count; i++)
        require_canonical(c, words[i] < GP_GOLDILOCKS_P);
}

static void move_digests(codec *c, const char *name, gp_digest *digests, size_t count) {
    move_length(c, name, count);
    for (size_t i = 0; i < count; i++) {
        gp_u256 words = gp_digest_words(c->hash, digests[i]);
        move(c, &words, sizeof words);
        if (!c->out) require_canonical(c, gp_digest_read(&digests[i], c->hash, words));
    }
}

static void move_cap(codec *c, const char *name, gp_merkle *tree) {
    move_digests(c, name, tree->cap, gp_cap_size(tree->shape));
}

static void move_opening(codec *c, const char *name, gp_merkle *tree, size_t query) {
    move_length(c, name, tree->width);
    move_words(c, tree->values + query * tree->width, tree->width);
    move_digests(c, "a query's path", tree->paths + query * gp_merkle_depth(tree),
                 gp_merkle_depth(tree));
}

static void move_settings(codec *c, const gp_boojum *b) {
    move_fixed(c, "fri_lde_factor", UINT64_C(1) << b->fri.log_blowup, 8, "is");
    move_fixed(c, "merkle_tree_cap_size", gp_cap_size(b->fri.shape), 8, "is");
    move_fixed(c, "fri_folding_schedule", 0, 1, "has the flag");
    move_fixed(c, "security_level", b->security_level, 8, "is");
    move_fixed(c, "pow_bits", b->fri.pow_bits, 4, "is");
}

static void move_queries(codec *c, gp_boojum_proof *proof) {
    gp_fri *fri = &proof->fri;
    move_length(c, "queries_per_fri_repetition", fri->parameters.queries);
    for (size_t q = 0; q < fri->parameters.queries; q++) {
        move_opening(c, "witness_query", &proof->trees[GP_WITNESS], q);
        move_opening(c, "stage_2_query", &proof->trees[GP_STAGE_2], q);
        move_opening(c, "quotient_query", &proof->trees[GP_QUOTIENT], q);
        move_opening(c, "setup_query", &proof->trees[GP_SETUP], q);
        move_length(c, "fri_queries", fri->layer_count);
        for (size_t i = 0; i < fri->layer_count; i++)
            move_opening(c, "a leaf of fri_queries", &fri->layers[i], q);
    }
}

static void move_proof(codec *c, gp_boojum_proof *proof, const gp_boojum *b) {
    static const char *const openings[] = {"values_at_z", "values_at_z_omega", "values_at_0"};
    gp_fri *fri = &proof->fri;
    move_settings(c, b);
    move_length(c, "public_inputs", b->public_count);
    for (size_t i = 0; i < b->public_count; i++)
        move_words(c, proof->parameters[gp_boojum_first_public(b) + i].c, 1);
    move_cap(c, "witness_oracle_cap", &proof->trees[GP_WITNESS]);
    move_cap(c, "stage_2_oracle_cap", &proof->trees[GP_STAGE_2]);
    move_cap(c, "quotient_oracle_cap", &proof->trees[GP_QUOTIENT]);
    for (size_t part = 0; part < GP_EXT_DEGREE; part++) {
        move_length(c, "final_fri_monomials", fri->last_length);
        move_words(c, fri->last + part * fri->last_length, fri->last_length);
    }
    for (size_t p = 0; p < GP_OPENING_POINTS; p++) {
        move_length(c, openings[p], b->first_opening[p + 1] - b->first_opening[p]);
        for (size_t i = b->first_opening[p]; i < b->first_opening[p + 1]; i++)
            move_words(c, proof->parameters[GP_CHALLENGES + i].c, GP_EXT_DEGREE);
    }
    move_cap(c, "fri_base_oracle_cap", &fri->layers[0]);
    move_length(c, "fri_intermediate_oracles_caps", fri->layer_count - 1);
    for (size_t i = 1; i < fri->layer_count; i++)
        move_cap(c, "a cap of fri_intermediate_oracles_caps", &fri->layers[i]);
    move_queries(c, proof);
    move(c, &fri->nonce, sizeof fri->nonce);
}

gp_status gp_boojum_proof_new(gp_boojum_proof *proof, const gp_boojum *b) {
    for (size_t i = 0; i < GP_ORACLES; i++)
        GP_TRY(gp_merkle_new(&proof->trees[i], b->fri.shape, b->fri.log_n + b->fri.log_blowup,
                             b->widths[i], b->fri.queries));
    proof->parameters = calloc(gp_boojum_first_point(b) + b->public_count, sizeof(gp_ext));
    if (!proof->parameters) return GP_NO_MEMORY();
    const gp_gl root = gp_gl_root(b->fri.log_n);
    for (size_t i = 0; i < b->public_count; i++)
        proof->parameters[gp_boojum_first_point(b) + i].c[0] = gp_gl_pow(root, b->publics[i].row);
    return gp_fri_new(&proof->fri, b->fri);
}

void gp_boojum_proof_free(gp_boojum_proof *proof) {
    free(proof->parameters);
    for (size_t i = 0; i < GP_ORACLES; i++)
        gp_merkle_free(&proof->trees[i]);
    gp_fri_free(&proof->fri);
}

gp_status gp_boojum_proof_write(gp_document *document, gp_boojum_proof *proof, const gp_boojum *b) {
    move_proof(&(codec){b->fri.shape.hash, &document->binary}, proof, b);
    return gp_boojum_adopt(document, GP_PROOF);
}

gp_status gp_boojum_proof_read(gp_boojum_proof *proof, const gp_boojum *b,
                               const gp_document *document) {
    codec c = {b->fri.shape.hash, .in = {gp_buffer_bytes(&document->binary)},
               .faults = {document->name, .if_wrong = GP_INVALID}};
    move_proof(&c, proof, b);
    return c.faults.status;
}

gp_status gp_boojum_key_write(gp_document *key, const gp_boojum *b, gp_digest *cap) {
    gp_buffer_append(&key->binary, b->geometry.data, b->geometry.size);
    move_digests(&(codec){b->fri.shape.hash, &key->binary}, "", cap, gp_cap_size(b->fri.shape));
    GP_TRY(gp_document_attach(key, &b->sections));
    return gp_boojum_adopt(key, GP_KEY);
}

gp_status gp_boojum_key_read(gp_boojum *b, gp_digest **cap, const gp_document *key) {
    *cap = NULL;
    if (!key->attachment.size)
        return GP_BAD_INPUT(key, "is Boojum's own form of a key, which lacks the gates and the "
                                 "security level; give the .vk or the .setup from gpuprove setup");
    gp_container file;
    const gp_input attachment = {key->name, gp_buffer_bytes(&key->attachment)};
    GP_TRY(gp_container_open(&file, &attachment, "circuit"));
    GP_TRY(gp_boojum_read(b, &file));
    codec c = {b->fri.shape.hash, .in = {gp_buffer_bytes(&key->binary)},
               .faults = {key->name, .if_wrong = GP_BAD_FILE}};
    const gp_bytes geometry = gp_take(&c.in, b->geometry.size);
    if (c.in.overrun || memcmp(geometry.data, b->geometry.data, geometry.size) != 0)
        return GP_BAD_INPUT(key, "its fixed_parameters are not those of the gates that it carries");
    *cap = calloc(gp_cap_size(b->fri.shape), sizeof **cap);
    if (!*cap) return GP_NO_MEMORY();
    move_digests(&c, "setup_merkle_tree_cap", *cap, gp_cap_size(b->fri.shape));
    return c.faults.status;
}

/* A bare key can be described and converted, though not used. */
gp_status gp_boojum_check_key(gp_document *key) {
    cJSON *json = gp_boojum_json(key);
    if (!json) return GP_NO_MEMORY();
    const cJSON *rows = cJSON_GetObjectItem(json->child, "domain_size");
    key->log_n = gp_log2_up(gp_min(strtoull(rows->valuestring, NULL, 10), INT64_MAX));
    key->public_count =
        (size_t)cJSON_GetArraySize(cJSON_GetObjectItem(json->child, "public_inputs_locations"));
    cJSON_Delete(json);
    if (!key->attachment.size) return GP_OK;

    gp_boojum b = {0};
    gp_digest *cap;
    const gp_status status = gp_boojum_key_read(&b, &cap, key);
    key->security.hash = gp_hash_name(b.fri.shape.hash);
    key->security.level = b.security_level;
    key->security.queries = b.fri.queries;
    key->security.pow_bits = b.fri.pow_bits;
    free(cap);
    gp_boojum_free(&b);
    return status;
}
