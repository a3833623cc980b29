/* Reads and checks a circuit's description. */
#include "scheme/swirl/key.h"

#include <stdlib.h>

#include "math/u256.h"
#include "proto/merkle.h"

#define MAX_LOG_BLOWUP 10 /* as even a plan goes through every coset */

static const char *const HASH_NAMES[] = {"poseidon2", "poseidon2-bn254"};

bool gp_swirl_digest_read(gp_digest *digest, gp_hash hash, const uint8_t *bytes) {
    gp_u256 words;
    memcpy(&words, bytes, sizeof words);
    return gp_digest_read(digest, hash, gp_is_bn254(hash) ? gp_u256_from_big_endian(bytes) : words);
}

void gp_swirl_digest_write(uint8_t *bytes, gp_hash hash, gp_digest digest) {
    if (gp_is_bn254(hash))
        gp_u256_to_big_endian(bytes, gp_digest_words(hash, digest));
    else
        memcpy(bytes, &digest, sizeof digest);
}

static unsigned member(gp_json_reader *r, const char *name, size_t least, size_t most) {
    return (unsigned)gp_json_within(r, gp_json_count(r, name, SIZE_MAX), name, least, most);
}

static bool flag(gp_json_reader *r, const char *name) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(r->object, name);
    gp_json_expect(r, cJSON_IsBool(item), name, "is neither true nor false");
    return cJSON_IsTrue(item);
}

/* The first item of a list; NULL if there is none, or after a fault. */
static const cJSON *list(gp_json_reader *r, size_t *length, const char *name, size_t least,
                         size_t most) {
    const cJSON *items = cJSON_GetObjectItemCaseSensitive(r->object, name);
    char subject[48];
    snprintf(subject, sizeof subject, "the length of %s", name);
    gp_json_expect(r, cJSON_IsArray(items), name, "is not a list");
    *length = gp_json_within(r, (size_t)cJSON_GetArraySize(items), subject, least, most);
    return *length ? items->child : NULL;
}

static size_t number(gp_json_reader *r, const cJSON *item, const char *name, size_t least,
                     size_t most) {
    return gp_json_within(r, gp_json_u64(r, item, name), name, least, most);
}

static void read_whir(gp_swirl_parameters *p, gp_json_reader *r) {
    p->log_fold = member(r, "k_whir", 1, GP_SWIRL_MAX_LOG_FOLD);
    size_t rounds, i = 0;
    for (const cJSON *item = list(r, &rounds, "queries", 1, p->log_height / gp_max(p->log_fold, 1));
         item; item = item->next)
        p->queries[i++] = number(r, item, "a member of queries", 1, GP_SWIRL_MAX_QUERIES);
    p->rounds = (unsigned)rounds;
    p->log_final = p->log_height - p->rounds * p->log_fold;
    p->mu_bits = member(r, "mu_pow_bits", 0, GP_SWIRL_MAX_POW_BITS);
    p->fold_bits = member(r, "folding_pow_bits", 0, GP_SWIRL_MAX_POW_BITS);
    p->query_bits = member(r, "query_pow_bits", 0, GP_SWIRL_MAX_POW_BITS);
}

static void read_parameters(gp_swirl_parameters *p, gp_json_reader *r) {
    const char *hash = gp_json_text(r, "hash");
    const bool wide = strcmp(hash, HASH_NAMES[1]) == 0;
    gp_json_require(r, strcmp(hash, HASH_NAMES[wide]) == 0, "hash",
                    "is neither poseidon2 nor poseidon2-bn254");
    p->hash = wide ? GP_POSEIDON2_BABYBEAR_BN254 : GP_POSEIDON2_BABYBEAR;
    p->log_skip = member(r, "l_skip", 0, GP_SWIRL_MAX_LOG_SKIP);
    p->log_height =
        p->log_skip + member(r, "n_stack", 0, GP_SWIRL_MAX_LOG_DOMAIN - 1 - p->log_skip);
    p->log_blowup =
        member(r, "log_blowup", 1, gp_min(MAX_LOG_BLOWUP, GP_SWIRL_MAX_LOG_DOMAIN - p->log_height));
    p->max_width = member(r, "w_stack", 1, GP_SWIRL_MAX_COLUMNS);
    p->degree = member(r, "max_constraint_degree", 1, GP_SWIRL_MAX_DEGREE);
    p->logup_bits = member(r, "logup_pow_bits", 0, GP_SWIRL_MAX_POW_BITS);
    read_whir(p, r);
}

static void read_air(gp_air *air, gp_json_reader *r, const gp_swirl_parameters *p) {
    air->name = gp_json_text(r, "name");
    air->required = flag(r, "required");
    air->rotates = flag(r, "rotates");
    air->widths[0] = member(r, "common", 0, GP_SWIRL_MAX_COLUMNS);
    air->widths[1] = member(r, "preprocessed", 0, GP_SWIRL_MAX_COLUMNS);
    air->preprocessed = air->widths[1];
    if (air->preprocessed) air->log_height = member(r, "log_height", 0, p->log_height);
    air->part_count = gp_first_cached(air);
    for (const cJSON *item =
             list(r, &(size_t){0}, "cached", 0, GP_SWIRL_MAX_PARTS - air->part_count);
         item; item = item->next)
        air->widths[air->part_count++] =
            number(r, item, "a member of cached", 1, GP_SWIRL_MAX_COLUMNS);
    air->public_count = member(r, "public_values", 0, GP_SWIRL_MAX_TERMS);
    air->degree = member(r, "degree", 0, p->degree);
    air->node_count = member(r, "nodes", 0, GP_SWIRL_MAX_NODES);
    air->constraint_count = member(r, "terms", 0, GP_SWIRL_MAX_TERMS);
    air->interaction_count = member(r, "interactions", 0, GP_SWIRL_MAX_TERMS);
}

static gp_status read_airs(gp_swirl_key *key, gp_json_reader r) {
    const cJSON *item = list(&r, &key->air_count, "airs", 1, GP_SWIRL_MAX_AIRS);
    GP_TRY(r.status);
    key->airs = calloc(key->air_count + 1, sizeof *key->airs);
    if (!key->airs) return GP_NO_MEMORY();
    size_t publics = 0;
    for (size_t id = 0; item; item = item->next, id++) {
        r.object = item;
        read_air(&key->airs[id], &r, &key->parameters);
        if (r.status != GP_OK) return GP_FAIL(r.status, "%s, in AIR %zu", gp_error(), id);
        publics += key->airs[id].public_count;
    }
    gp_json_within(&r, publics, "the number of all public values", 0, GP_SWIRL_MAX_PUBLICS);
    return r.status;
}

static gp_status read_limits(gp_swirl_key *key, gp_json_reader r) {
    const size_t airs = key->air_count;
    const cJSON *limit = list(&r, &key->limit_count, "limits", 0, GP_SWIRL_MAX_LIMITS);
    uint32_t *out = key->limits = calloc(key->limit_count * (airs + 1) + 1, sizeof *out);
    if (!out) return GP_NO_MEMORY();
    for (; limit; limit = limit->next) {
        r.object = limit;
        for (const cJSON *item = list(&r, &(size_t){0}, "coefficients", airs, airs); item;
             item = item->next)
            *out++ = (uint32_t)number(&r, item, "a member of coefficients", 0, UINT32_MAX);
        *out++ = member(&r, "threshold", 0, UINT32_MAX);
    }
    return r.status;
}

static gp_status read_digests(gp_swirl_key *key, gp_sections from) {
    const gp_hash hash = key->parameters.hash;
    size_t count = 1;
    for (size_t id = 0; id < key->air_count; id++)
        count += key->airs[id].preprocessed;
    const void *data;
    GP_TRY(gp_take_array(&data, &count, from, "digests", GP_SWIRL_DIGEST_SIZE));
    const uint8_t *next = data;
    bool canonical = gp_swirl_digest_read(&key->pre_hash, hash, next);
    for (gp_air *air = key->airs; air < key->airs + key->air_count; air++)
        if (air->preprocessed)
            canonical &= gp_swirl_digest_read(&air->root, hash, next += GP_SWIRL_DIGEST_SIZE);
    return canonical ? GP_OK
                     : GP_BAD_INPUT(from.file, "section digests: a value is not below the modulus");
}

gp_status gp_swirl_key_read(gp_swirl_key *key, const gp_container *file) {
    key->sections = (gp_container){file->name, "circuit", GP_SWIRL_NAME};
    const gp_sections from = {file, &key->sections};
    GP_TRY(gp_take_json(&key->description, from, "description", "description"));
    gp_json_reader r = {file->name, key->description, GP_BAD_FILE};
    read_parameters(&key->parameters, &r);
    GP_TRY(r.status);
    GP_TRY(read_airs(key, r));
    GP_TRY(read_limits(key, r));
    GP_TRY(read_digests(key, from));
    return gp_swirl_read_expressions(key, from);
}

void gp_swirl_key_free(gp_swirl_key *key) {
    cJSON_Delete(key->description);
    free(key->airs);
    free(key->limits);
    free(key->nodes);
    free(key->interactions);
}

gp_status gp_swirl_key_write(gp_document *document, const gp_swirl_key *key, gp_bytes upstream) {
    gp_buffer_append(&document->binary, upstream.data, upstream.size);
    GP_TRY(gp_document_attach(document, &key->sections));
    return gp_swirl_adopt(document, GP_KEY);
}

gp_status gp_swirl_key_open(gp_swirl_key *key, const gp_document *document) {
    gp_container file;
    const gp_input attachment = {document->name, gp_buffer_bytes(&document->attachment)};
    if (!attachment.content.size) return GP_BAD_INPUT(document, "the key lacks its AIRs");
    GP_TRY(gp_container_open(&file, &attachment, "circuit"));
    return gp_swirl_key_read(key, &file);
}

gp_status gp_swirl_check_key(gp_document *document) {
    gp_swirl_key key = {0};
    const gp_status status = gp_swirl_key_open(&key, document);
    document->log_n = key.parameters.log_height;
    document->public_count = 0;
    for (size_t id = 0; id < key.air_count && status == GP_OK; id++)
        document->public_count += key.airs[id].public_count;
    document->security.hash = HASH_NAMES[gp_is_bn254(key.parameters.hash)];
    document->security.queries = key.parameters.queries[0];
    document->security.pow_bits = key.parameters.query_bits;
    gp_swirl_key_free(&key);
    return status;
}
