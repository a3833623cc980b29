/* What snarkjs's keys and proofs have in common, as JSON. */
#include "scheme/circom/circuit.h"

#define CURVE "bn128"

static gp_document new_document(gp_document_kind kind, cJSON *body, const gp_scheme *scheme) {
    gp_document document = {.kind = kind, .body = body};
    snprintf(document.scheme, sizeof document.scheme, "%s", scheme->name);
    gp_json_add(&document.body, "protocol", cJSON_CreateString(scheme->name));
    gp_json_add(&document.body, "curve", cJSON_CreateString(CURVE));
    return document;
}

static void require_text(gp_json_reader *reader, const char *name, const char *wanted) {
    char complaint[48];
    snprintf(complaint, sizeof complaint, "is not %s", wanted);
    gp_json_require(reader, strcmp(gp_json_text(reader, name), wanted) == 0, name, complaint);
}

gp_status gp_circom_check_labels(const gp_document *document, const gp_scheme *scheme) {
    gp_json_reader reader = {document->name, document->body, GP_BAD_FILE};
    require_text(&reader, "protocol", scheme->name);
    require_text(&reader, "curve", CURVE);
    return reader.status;
}

gp_status gp_circom_write_key(gp_document *document, const gp_circom_key *key,
                              const gp_circom_system *system) {
    *document = new_document(GP_KEY, cJSON_CreateObject(), system->scheme);
    gp_json_add(&document->body, "nPublic", cJSON_CreateNumber((double)key->public_count));
    gp_json_add(&document->body, "power", cJSON_CreateNumber(key->log_n));
    gp_json_add(&document->body, "k1", gp_json_from_fr(key->k[1]));
    gp_json_add(&document->body, "k2", gp_json_from_fr(key->k[2]));
    system->add_members(&document->body, key);
    return document->body ? GP_OK : GP_NO_MEMORY();
}

/* Whether the three columns' labels lie in three different cosets of the domain. */
static bool labels_differ(const gp_circom_key *key) {
    gp_fr cosets[GP_WIDTH];
    for (unsigned j = 0; j < GP_WIDTH; j++)
        cosets[j] = gp_fr_pow(key->k[j], UINT64_C(1) << key->log_n);
    for (unsigned j = 0; j < GP_WIDTH; j++)
        if (gp_fr_is_zero(cosets[j]) || gp_fr_equal(cosets[j], cosets[(j + 1) % GP_WIDTH]))
            return false;
    return true;
}

gp_status gp_circom_read_key(gp_circom_key *key, const gp_document *document,
                             const gp_circom_system *system) {
    GP_TRY(gp_circom_check_labels(document, system->scheme));
    gp_json_reader reader = {document->name, document->body, GP_BAD_FILE};
    *key = (gp_circom_key){(unsigned)gp_json_count(&reader, "power", GP_FR_TWO_ADICITY)};
    key->public_count =
        gp_json_count(&reader, "nPublic", gp_min((size_t)1 << key->log_n, GP_MAX_PUBLICS));
    key->k[0] = gp_fr_one();
    key->k[1] = gp_json_fr(&reader, "k1");
    key->k[2] = gp_json_fr(&reader, "k2");
    gp_json_require(&reader, labels_differ(key), "k1 or k2", "repeats another column's labels");
    system->read_members(key, &reader);
    return reader.status;
}

gp_status gp_circom_check_key(gp_document *document, const gp_circom_system *system) {
    gp_circom_key key;
    GP_TRY(gp_circom_read_key(&key, document, system));
    document->public_count = key.public_count;
    document->log_n = key.log_n;
    document->tau_g2 = key.tau_g2;
    return GP_OK;
}

gp_status gp_circom_write_proof(gp_document *proof, cJSON *body, const gp_fr *publics, size_t count,
                                const gp_scheme *scheme) {
    *proof = new_document(GP_PROOF, body, scheme);
    proof->publics = gp_json_from_frs(publics, count);
    return proof->body && proof->publics ? GP_OK : GP_NO_MEMORY();
}

gp_g1 gp_circom_proof_point(gp_json_reader *reader, const char *name) {
    const gp_g1 point = gp_json_g1(reader, name);
    gp_json_require(reader, !gp_g1_is_infinity(point), name,
                    "is the point at infinity, which the contract rejects");
    return point;
}

void gp_circom_require_root(gp_json_reader *reader, const char *name, gp_fr root) {
    gp_json_require(reader, gp_fr_equal(gp_json_fr(reader, name), root), name,
                    "is not the root of unity for the key's power");
}
