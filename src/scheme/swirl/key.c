/* Reads and checks a circuit's description. */
#include "scheme/swirl/key.h"

#include <stdlib.h>

#include "format/description.h"
#include "gpuprove/util.h"
#include "math/u256.h"

#define MAX_LOG_BLOWUP 10 /* as even a plan goes through every coset */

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

static size_t number(gp_json_reader *r, const cJSON *item, const char *name, size_t least,
                     size_t most) {
    return gp_json_within(r, gp_json_u64(r, item, name), name, least, most);
}

static void read_whir(gp_swirl_parameters *p, gp_json_reader *r) {
    p->log_fold = gp_member_number(r, "k_whir", 1, GP_SWIRL_MAX_LOG_FOLD);
    size_t rounds, i = 0;
    for (const cJSON *item =
             gp_member_list(r, &rounds, "queries", 1, p->log_height / gp_max(p->log_fold, 1));
         item; item = item->next)
        p->total_queries += p->queries[i++] =
            number(r, item, "a member of queries", 1, GP_SWIRL_MAX_QUERIES);
    p->rounds = (unsigned)rounds;
    p->log_final = p->log_height - p->rounds * p->log_fold;
    p->mu_bits = gp_member_number(r, "mu_pow_bits", 0, GP_SWIRL_MAX_POW_BITS);
    p->fold_bits = gp_member_number(r, "folding_pow_bits", 0, GP_SWIRL_MAX_POW_BITS);
    p->query_bits = gp_member_number(r, "query_pow_bits", 0, GP_SWIRL_MAX_POW_BITS);
}

static void read_parameters(gp_swirl_parameters *p, gp_json_reader *r) {
    p->hash = gp_member_hash(r, GP_POSEIDON2_BABYBEAR, GP_POSEIDON2_BABYBEAR_BN254);
    p->log_skip = gp_member_number(r, "l_skip", 0, GP_SWIRL_MAX_LOG_SKIP);
    p->log_height =
        p->log_skip + gp_member_number(r, "n_stack", 0, GP_SWIRL_MAX_LOG_DOMAIN - 1 - p->log_skip);
    p->log_blowup = gp_member_number(
        r, "log_blowup", 1, gp_min(MAX_LOG_BLOWUP, GP_SWIRL_MAX_LOG_DOMAIN - p->log_height));
    p->max_width = gp_member_number(r, "w_stack", 1, GP_SWIRL_MAX_COLUMNS);
    p->degree = gp_member_number(r, "max_constraint_degree", 1, GP_SWIRL_MAX_DEGREE);
    p->logup_bits = gp_member_number(r, "logup_pow_bits", 0, GP_SWIRL_MAX_POW_BITS);
    read_whir(p, r);
}

static void read_air(gp_air *air, gp_json_reader *r, const gp_swirl_parameters *p) {
    air->name = gp_json_text(r, "name");
    air->required = gp_member_flag(r, "required");
    air->rotates = gp_member_flag(r, "rotates");
    air->widths[0] = gp_member_number(r, "common", 0, GP_SWIRL_MAX_COLUMNS);
    air->widths[1] = gp_member_number(r, "preprocessed", 0, GP_SWIRL_MAX_COLUMNS);
    air->preprocessed = air->widths[1];
    if (air->preprocessed) air->log_height = gp_member_number(r, "log_height", 0, p->log_height);
    air->part_count = gp_first_cached(air);
    for (const cJSON *item =
             gp_member_list(r, &(size_t){0}, "cached", 0, GP_SWIRL_MAX_PARTS - air->part_count);
         item; item = item->next)
        air->widths[air->part_count++] =
            number(r, item, "a member of cached", 1, GP_SWIRL_MAX_COLUMNS);
    air->public_count = gp_member_number(r, "public_values", 0, GP_SWIRL_MAX_TERMS);
    air->degree = gp_member_number(r, "degree", 0, p->degree);
    air->node_count = gp_member_number(r, "nodes", 0, GP_SWIRL_MAX_NODES);
    air->constraint_count = gp_member_number(r, "terms", 0, GP_SWIRL_MAX_TERMS);
    air->interaction_count = gp_member_number(r, "interactions", 0, GP_SWIRL_MAX_TERMS);
}

static gp_status read_airs(gp_swirl_key *key, gp_json_reader r) {
    const cJSON *item = gp_member_list(&r, &key->air_count, "airs", 1, GP_SWIRL_MAX_AIRS);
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
    const cJSON *limit = gp_member_list(&r, &key->limit_count, "limits", 0, GP_SWIRL_MAX_LIMITS);
    uint32_t *out = key->limits = calloc(key->limit_count * (airs + 1) + 1, sizeof *out);
    if (!out) return GP_NO_MEMORY();
    for (; limit; limit = limit->next) {
        r.object = limit;
        for (const cJSON *item = gp_member_list(&r, &(size_t){0}, "coefficients", airs, airs); item;
             item = item->next)
            *out++ = (uint32_t)number(&r, item, "a member of coefficients", 0, UINT32_MAX);
        *out++ = gp_member_number(&r, "threshold", 0, UINT32_MAX);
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
    document->security.hash = gp_hash_name(key.parameters.hash);
    document->security.queries = key.parameters.queries[0];
    document->security.pow_bits = key.parameters.query_bits;
    gp_swirl_key_free(&key);
    return status;
}
