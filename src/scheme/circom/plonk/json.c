/* Keys and proofs as snarkjs's JSON. */
#include "scheme/circom/plonk/plonk.h"
#include "scheme/circom/plonk/protocol.h"

static const char *const POINTS[GP_PLONK_POLYS] = {"Qm", "Ql", "Qr", "Qo",  "Qc",  "S1",
                                                   "S2", "S3", "A",  "B",   "C",   "Z",
                                                   "T1", "T2", "T3", "Wxi", "Wxiw"};
static const char *const EVALS[GP_PLONK_EVALS] = {"eval_a",  "eval_b",  "eval_c",
                                                  "eval_s1", "eval_s2", "eval_zw"};

void gp_plonk_add_key_members(cJSON **body, const gp_circom_key *key) {
    for (unsigned i = 0; i < GP_PLONK_FIXED; i++)
        gp_json_add(body, POINTS[i], gp_json_from_g1(key->commitments[i]));
    gp_json_add(body, "X_2", gp_json_from_g2(key->tau_g2));
    gp_json_add(body, "w", gp_json_from_fr(gp_fr_root(key->log_n)));
}

void gp_plonk_read_key_members(gp_circom_key *key, gp_json_reader *reader) {
    for (unsigned i = 0; i < GP_PLONK_FIXED; i++)
        key->commitments[i] = gp_json_g1(reader, POINTS[i]);
    key->tau_g2 = gp_json_g2(reader, "X_2");
    gp_circom_require_root(reader, "w", gp_fr_root(key->log_n));
}

gp_status gp_plonk_write_proof(gp_document *proof, const gp_plonk *p) {
    cJSON *body = cJSON_CreateObject();
    for (unsigned i = GP_PLONK_FIXED; i < GP_PLONK_POLYS; i++)
        gp_json_add(&body, POINTS[i], gp_json_from_g1(p->commitments[i]));
    for (unsigned i = 0; i < GP_PLONK_EVALS; i++)
        gp_json_add(&body, EVALS[i], gp_json_from_fr(p->evals[i]));
    return gp_circom_write_proof(proof, body, p->publics, p->public_count, &GP_PLONK);
}

gp_status gp_plonk_read_proof(gp_plonk *p, const gp_document *proof) {
    GP_TRY(gp_circom_check_labels(proof, &GP_PLONK));
    gp_json_reader reader = {proof->name, proof->body, GP_INVALID};
    for (unsigned i = GP_PLONK_FIXED; i < GP_PLONK_POLYS; i++)
        p->commitments[i] = gp_circom_proof_point(&reader, POINTS[i]);
    for (unsigned i = 0; i < GP_PLONK_EVALS; i++)
        p->evals[i] = gp_json_fr(&reader, EVALS[i]);
    return reader.status;
}
