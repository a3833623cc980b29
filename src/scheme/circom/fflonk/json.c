/* Keys and proofs as snarkjs's JSON. */
#include "scheme/circom/fflonk/dialect.h"
#include "scheme/circom/fflonk/fflonk.h"

static const char *const ROOTS[GP_ZKEY_ROOTS] = {"w3", "w4", "w8", "wr"};
static const char *const POINTS[GP_FF_POINTS] = {"C0", "C1", "C2", "W1", "W2"};
static const char *const SENT[GP_FF_SENT] = {"ql", "qr", "qm", "qo", "qc", "s1",  "s2", "s3",
                                             "a",  "b",  "c",  "z",  "zw", "t1w", "t2w"};

void gp_snarkjs_fflonk_roots(gp_fr roots[GP_ZKEY_ROOTS], unsigned log_n) {
    roots[0] = gp_fr_sqr(gp_fflonk_third_root());
    roots[1] = gp_fr_root(2);
    roots[2] = gp_fr_root(3);
    roots[3] = gp_fflonk_cube_root(&GP_SNARKJS_DIALECT, log_n);
}

void gp_snarkjs_fflonk_add_key_members(cJSON **body, const gp_circom_key *key) {
    gp_json_add(body, "w", gp_json_from_fr(gp_fr_root(key->log_n)));
    for (unsigned i = 0; i < GP_ZKEY_ROOTS; i++)
        gp_json_add(body, ROOTS[i], gp_json_from_fr(key->roots[i]));
    gp_json_add(body, "X_2", gp_json_from_g2(key->tau_g2));
    gp_json_add(body, POINTS[GP_FF_C0], gp_json_from_g1(key->commitments[0]));
}

void gp_snarkjs_fflonk_read_key_members(gp_circom_key *key, gp_json_reader *reader) {
    gp_circom_require_root(reader, "w", gp_fr_root(key->log_n));
    gp_snarkjs_fflonk_roots(key->roots, key->log_n);
    for (unsigned i = 0; i < GP_ZKEY_ROOTS; i++)
        gp_circom_require_root(reader, ROOTS[i], key->roots[i]);
    key->tau_g2 = gp_json_g2(reader, "X_2");
    key->commitments[0] = gp_json_g1(reader, POINTS[GP_FF_C0]);
}

gp_status gp_snarkjs_fflonk_write_proof(gp_document *proof, const gp_fflonk *p, gp_fr inv) {
    cJSON *body = cJSON_CreateObject(), *points = cJSON_CreateObject(),
          *values = cJSON_CreateObject();
    for (unsigned i = GP_FF_C1; i < GP_FF_POINTS; i++)
        gp_json_add(&points, POINTS[i], gp_json_from_g1(p->commitments[i]));
    for (unsigned i = 0; i < GP_FF_SENT; i++)
        gp_json_add(&values, SENT[i], gp_json_from_fr(p->values[p->dialect->sent[i]]));
    gp_json_add(&values, "inv", gp_json_from_fr(inv));
    gp_json_add(&body, "polynomials", points);
    gp_json_add(&body, "evaluations", values);
    return gp_circom_write_proof(proof, body, p->publics, p->public_count, &GP_FFLONK);
}

static gp_status enter(gp_json_reader *reader, const gp_document *proof, const char *name) {
    *reader = (gp_json_reader){proof->name, cJSON_GetObjectItemCaseSensitive(proof->body, name),
                               GP_INVALID};
    if (cJSON_IsObject(reader->object)) return GP_OK;
    return GP_BAD_INPUT(proof, "%s is %s", name, reader->object ? "not an object" : "missing");
}

gp_status gp_snarkjs_fflonk_read_proof(gp_fflonk *p, gp_fr *inv, const gp_document *proof) {
    gp_json_reader points, values;
    GP_TRY(gp_circom_check_labels(proof, &GP_FFLONK));
    GP_TRY(enter(&points, proof, "polynomials"));
    GP_TRY(enter(&values, proof, "evaluations"));
    for (unsigned i = GP_FF_C1; i < GP_FF_POINTS; i++)
        p->commitments[i] = gp_circom_proof_point(&points, POINTS[i]);
    GP_TRY(points.status);
    for (unsigned i = 0; i < GP_FF_SENT; i++)
        p->values[p->dialect->sent[i]] = gp_json_fr(&values, SENT[i]);
    *inv = gp_json_fr(&values, "inv");
    return values.status;
}
