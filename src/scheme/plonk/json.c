/* Keys and proofs as snarkjs's JSON. */
#include "scheme/plonk/protocol.h"

#define PROTOCOL "plonk"
#define CURVE "bn128"

static const char *const POINTS[GP_PLONK_POLYS] = {"Qm", "Ql", "Qr", "Qo",  "Qc",  "S1",
                                                   "S2", "S3", "A",  "B",   "C",   "Z",
                                                   "T1", "T2", "T3", "Wxi", "Wxiw"};
static const char *const EVALS[GP_PLONK_EVALS] = {"eval_a",  "eval_b",  "eval_c",
                                                  "eval_s1", "eval_s2", "eval_zw"};

static void add_labels(cJSON **body) {
    gp_json_add(body, "protocol", cJSON_CreateString(PROTOCOL));
    gp_json_add(body, "curve", cJSON_CreateString(CURVE));
}

static gp_status check_labels(const gp_document *document) {
    gp_json_reader reader = {document->name, document->body, GP_BAD_FILE};
    gp_json_require(&reader, strcmp(gp_json_text(&reader, "protocol"), PROTOCOL) == 0, "protocol",
                    "is not " PROTOCOL);
    gp_json_require(&reader, strcmp(gp_json_text(&reader, "curve"), CURVE) == 0, "curve",
                    "is not " CURVE);
    return reader.status;
}

gp_status gp_plonk_write_key(gp_document *key, const gp_plonk *p) {
    *key = (gp_document){.kind = GP_KEY, .scheme = PROTOCOL, .body = cJSON_CreateObject()};
    add_labels(&key->body);
    gp_json_add(&key->body, "nPublic", cJSON_CreateNumber((double)p->public_count));
    gp_json_add(&key->body, "power", cJSON_CreateNumber(p->log_n));
    gp_json_add(&key->body, "k1", gp_json_from_fr(p->k[1]));
    gp_json_add(&key->body, "k2", gp_json_from_fr(p->k[2]));
    for (unsigned i = 0; i < GP_PLONK_FIXED; i++)
        gp_json_add(&key->body, POINTS[i], gp_json_from_g1(p->commitments[i]));
    gp_json_add(&key->body, "X_2", gp_json_from_g2(p->tau_g2));
    gp_json_add(&key->body, "w", gp_json_from_fr(gp_fr_root(p->log_n)));
    return key->body ? GP_OK : GP_NO_MEMORY();
}

/* Whether the three columns' labels lie in three different cosets of the domain. */
static bool labels_differ(const gp_plonk *p) {
    gp_fr cosets[GP_WIDTH];
    for (unsigned j = 0; j < GP_WIDTH; j++)
        cosets[j] = gp_fr_pow(p->k[j], UINT64_C(1) << p->log_n);
    for (unsigned j = 0; j < GP_WIDTH; j++)
        if (gp_fr_is_zero(cosets[j]) || gp_fr_equal(cosets[j], cosets[(j + 1) % GP_WIDTH]))
            return false;
    return true;
}

gp_status gp_plonk_read_key(gp_plonk *p, const gp_document *key) {
    GP_TRY(check_labels(key));
    gp_json_reader reader = {key->name, key->body, GP_BAD_FILE};
    *p = (gp_plonk){(unsigned)gp_json_count(&reader, "power", GP_FR_TWO_ADICITY)};
    p->public_count =
        gp_json_count(&reader, "nPublic", gp_min((size_t)1 << p->log_n, GP_MAX_PUBLICS));
    p->k[0] = gp_fr_one();
    p->k[1] = gp_json_fr(&reader, "k1");
    p->k[2] = gp_json_fr(&reader, "k2");
    gp_json_require(&reader, labels_differ(p), "k1 or k2", "repeats another column's labels");
    for (unsigned i = 0; i < GP_PLONK_FIXED; i++)
        p->commitments[i] = gp_json_g1(&reader, POINTS[i]);
    p->tau_g2 = gp_json_g2(&reader, "X_2");
    gp_json_require(&reader, gp_fr_equal(gp_json_fr(&reader, "w"), gp_fr_root(p->log_n)), "w",
                    "is not the root of unity for the key's power");
    return reader.status;
}

gp_status gp_plonk_write_proof(gp_document *proof, const gp_plonk *p) {
    *proof = (gp_document){.kind = GP_PROOF,
                           .scheme = PROTOCOL,
                           .body = cJSON_CreateObject(),
                           .publics = gp_json_from_frs(p->publics, p->public_count)};
    for (unsigned i = GP_PLONK_FIXED; i < GP_PLONK_POLYS; i++)
        gp_json_add(&proof->body, POINTS[i], gp_json_from_g1(p->commitments[i]));
    for (unsigned i = 0; i < GP_PLONK_EVALS; i++)
        gp_json_add(&proof->body, EVALS[i], gp_json_from_fr(p->evals[i]));
    add_labels(&proof->body);
    return proof->body && proof->publics ? GP_OK : GP_NO_MEMORY();
}

gp_status gp_plonk_read_proof(gp_plonk *p, const gp_document *proof) {
    GP_TRY(check_labels(proof));
    gp_json_reader reader = {proof->name, proof->body, GP_INVALID};
    for (unsigned i = GP_PLONK_FIXED; i < GP_PLONK_POLYS; i++) {
        p->commitments[i] = gp_json_g1(&reader, POINTS[i]);
        gp_json_require(&reader, !gp_g1_is_infinity(p->commitments[i]), POINTS[i],
                        "is the point at infinity, which the contract rejects");
    }
    for (unsigned i = 0; i < GP_PLONK_EVALS; i++)
        p->evals[i] = gp_json_fr(&reader, EVALS[i]);
    return reader.status;
}
