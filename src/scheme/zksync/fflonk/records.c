/* Keys and proofs as the structs of ZKsync's fflonk crate. */
#include "format/record/record.h"
#include "scheme/zksync/fflonk/dialect.h"
#include "scheme/zksync/fflonk/fflonk.h"
#include "scheme/zksync/key.h"

typedef struct {
    gp_binding list[8];
} key_bindings;

static key_bindings bind_key(gp_zksync_key *r, gp_g1 *c0) {
    return (key_bindings){{
        {"n", &r->last_row, 1},
        {"c0", c0, 1},
        {"num_inputs", &r->inputs, 1},
        {"num_state_polys", &r->width, 1},
        {"num_witness_polys", &r->witness_polys, 1},
        {"total_lookup_entries_length", &r->lookups, 1},
        {"non_residues", &r->k[1], GP_FF_WIDTH - 1},
        {"g2_elements", r->g2, GP_COUNT(r->g2)},
    }};
}

gp_status gp_zksync_fflonk_write_key(gp_document *document, gp_fflonk key) {
    gp_zksync_key r = gp_zksync_key_make(GP_FF_WIDTH, key.log_n, key.public_count, 0, key.tau_g2);
    const key_bindings b = bind_key(&r, &key.commitments[GP_FF_C0]);
    return gp_record_write(document, GP_ZKSYNC_FFLONK.name, GP_KEY, b.list, GP_COUNT(b.list));
}

gp_status gp_zksync_fflonk_read_key(gp_fflonk *key, const gp_document *document) {
    static const gp_zksync_key_rules rules = {GP_FF_WIDTH, GP_ZKSYNC_FFLONK_MAX_LOG_N,
                                              "num_state_polys"};
    gp_zksync_key r = {0};
    gp_g1 c0 = {0};
    const key_bindings b = bind_key(&r, &c0);
    GP_TRY(gp_record_read(document, b.list, GP_COUNT(b.list)));
    gp_json_reader check = {document->name, .if_wrong = GP_BAD_FILE};
    gp_zksync_key_check(&check, &r, rules);
    gp_json_require(&check, r.inputs > 0, "num_inputs", "is 0");
    gp_json_require(&check, r.lookups == 0, "total_lookup_entries_length", "is not 0");
    GP_TRY(check.status);

    *key = gp_zksync_fflonk_start(gp_log2_up(r.last_row), r.inputs);
    key->commitments[GP_FF_C0] = c0;
    key->tau_g2 = r.g2[1];
    return GP_OK;
}

typedef struct {
    gp_binding list[5];
} proof_bindings;

static proof_bindings bind_proof(gp_fflonk *p, gp_fr *sent, gp_zksync_fflonk_extras *extras) {
    return (proof_bindings){{
        {"n", &extras->last_row, 1},
        {"inputs", extras->inputs, p->public_count},
        {"commitments", &p->commitments[GP_FF_C1], GP_FF_POINTS - GP_FF_C1},
        {"evaluations", sent, GP_FF_SENT},
        {"lagrange_basis_inverses", extras->inverses, GP_FF_DENOMINATORS},
    }};
}

gp_status gp_zksync_fflonk_write_proof(gp_document *document, gp_fflonk p,
                                       gp_zksync_fflonk_extras extras) {
    gp_fr sent[GP_FF_SENT];
    gp_fflonk_get_sent(sent, &p);
    const proof_bindings b = bind_proof(&p, sent, &extras);
    return gp_record_write(document, GP_ZKSYNC_FFLONK.name, GP_PROOF, b.list, GP_COUNT(b.list));
}

gp_status gp_zksync_fflonk_read_proof(gp_fflonk *p, gp_zksync_fflonk_extras *extras,
                                      const gp_document *document) {
    gp_fr sent[GP_FF_SENT];
    const proof_bindings b = bind_proof(p, sent, extras);
    GP_TRY(gp_record_read(document, b.list, GP_COUNT(b.list)));
    for (unsigned i = GP_FF_C1; i < GP_FF_POINTS; i++)
        if (gp_g1_is_infinity(p->commitments[i]))
            return GP_FAIL(GP_INVALID,
                           "%s: commitments has the point at infinity, which the contract rejects",
                           document->name);
    gp_fflonk_set_sent(p, sent);
    p->publics = extras->inputs;
    return GP_OK;
}
