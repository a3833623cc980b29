/* Keys and proofs as bellman's structs, and proofs as calldata. */
#include <assert.h>
#include <stdlib.h>

#include "format/record/record.h"
#include "proto/words.h"
#include "scheme/zksync/key.h"
#include "scheme/zksync/plonk/protocol.h"

/* The members that a gp_zk_plonk does not hold as they are. */
typedef struct {
    gp_zksync_key common;
    gp_g1 coefficients[GP_GATE_COEFFICIENTS]; /* without a gap for qac */
} key_extras;

typedef struct {
    gp_binding list[22];
    size_t count;
} bindings;

static bindings bindings_of(const gp_binding *list, size_t count) {
    bindings out = {.count = count};
    memcpy(out.list, list, count * sizeof *list);
    return out;
}

static bindings bind_key(gp_zk_plonk *p, key_extras *x) {
    const size_t lookups = p->features.lookups, rescue = p->features.rescue;
    gp_g1 *points = p->commitments;
    const gp_binding list[] = {
        {"n", &x->common.last_row, 1},
        {"num_inputs", &x->common.inputs, 1},
        {"state_width", &x->common.width, 1},
        {"num_witness_polys", &x->common.witness_polys, 1},
        {"gate_setup_commitments", x->coefficients,
         GP_GATE_COEFFICIENTS - (p->features.main == GP_MAIN4)},
        {"gate_selectors_commitments", &points[GP_COLUMN_MAIN], 2 * rescue},
        {"permutation_commitments", &points[GP_ZK_SIGMA], GP_ZK_WIDTH},
        {"total_lookup_entries_length", &x->common.lookups, 1},
        {"lookup_selector_commitment", &points[GP_COLUMN_LOOKUP], lookups},
        {"lookup_tables_commitments", &points[GP_ZK_TABLE], GP_ZK_TABLE_COLUMNS * lookups},
        {"lookup_table_type_commitment", &points[GP_COLUMN_TYPE], lookups},
        {"non_residues", &x->common.k[1], GP_ZK_WIDTH - 1},
        {"g2_elements", x->common.g2, 2},
    };
    return bindings_of(list, GP_COUNT(list));
}

static bindings bind_proof(gp_zk_plonk *p, uint64_t *last_row) {
    const size_t lookups = p->features.lookups;
    gp_g1 *points = p->commitments;
    gp_fr *at = p->values;
    const gp_binding list[] = {
        {"n", last_row, 1},
        {"inputs", p->inputs, p->input_count},
        {"state_polys_commitments", &points[GP_ZK_WIRE], GP_ZK_WIDTH},
        {"copy_permutation_grand_product_commitment", &points[GP_ZK_Z], 1},
        {"lookup_s_poly_commitment", &points[GP_ZK_S], lookups},
        {"lookup_grand_product_commitment", &points[GP_ZK_ZL], lookups},
        {"quotient_poly_parts_commitments", &points[GP_ZK_H], GP_ZK_PARTS},
        {"state_polys_openings_at_z", &at[GP_ZK_AT_WIRE], GP_ZK_WIDTH},
        {"state_polys_openings_at_dilations", &at[GP_ZK_NEXT_D], 1, {1, 3}}, /* 1 row on, wire 3 */
        {"gate_selectors_openings_at_z", &at[GP_ZK_AT_MAIN], p->features.rescue},
        {"copy_permutation_polys_openings_at_z", &at[GP_ZK_AT_SIGMA], GP_ZK_WIDTH - 1},
        {"copy_permutation_grand_product_opening_at_z_omega", &at[GP_ZK_NEXT_Z], 1},
        {"lookup_s_poly_opening_at_z_omega", &at[GP_ZK_NEXT_S], lookups},
        {"lookup_grand_product_opening_at_z_omega", &at[GP_ZK_NEXT_ZL], lookups},
        {"lookup_t_poly_opening_at_z", &at[GP_ZK_AT_T], lookups},
        {"lookup_t_poly_opening_at_z_omega", &at[GP_ZK_NEXT_T], lookups},
        {"lookup_selector_poly_opening_at_z", &at[GP_ZK_AT_LOOKUP], lookups},
        {"lookup_table_type_poly_opening_at_z", &at[GP_ZK_AT_TYPE], lookups},
        {"quotient_poly_opening_at_z", &at[GP_ZK_AT_H], 1},
        {"linearization_poly_opening_at_z", &at[GP_ZK_AT_R], 1},
        {"opening_proof_at_z", &points[GP_ZK_W], 1},
        {"opening_proof_at_z_omega", &points[GP_ZK_W + 1], 1},
    };
    static_assert(sizeof list == sizeof(bindings){0}.list, "a proof has the most bindings");
    return bindings_of(list, GP_COUNT(list));
}

static uint64_t last_row_of(const gp_zk_plonk *p) {
    return (UINT64_C(1) << p->log_n) - 1;
}

gp_status gp_zk_write_key(gp_document *document, gp_zk_plonk key) {
    key_extras x = {
        gp_zksync_key_make(GP_ZK_WIDTH, key.log_n, key.input_count, key.lookups, key.tau_g2)};
    for (unsigned c = 0, i = 0; c < GP_GATE_COEFFICIENTS; c++)
        if (gp_zk_has(key.features, c)) x.coefficients[i++] = key.commitments[c];
    const bindings b = bind_key(&key, &x);
    return gp_record_write(document, GP_ZK_NAME, GP_KEY, b.list, b.count);
}

static gp_status check_common(const gp_zksync_key *key, bool has_tables, const char *file) {
    gp_json_reader r = {file, .if_wrong = GP_BAD_FILE};
    gp_zksync_key_check(&r, key,
                        (gp_zksync_key_rules){GP_ZK_WIDTH, GP_ASSEMBLY_MAX_LOG_N, "state_width"});
    gp_json_require(&r, (key->lookups > 0) == has_tables && key->lookups < key->last_row,
                    "total_lookup_entries_length", "does not fit n and the tables");
    return r.status;
}

/* A key does not name its gates, but the lengths of its lists tell them. */
gp_status gp_zk_read_key(gp_zk_plonk *key, const gp_document *document) {
    const size_t coefficients = gp_record_length(document, "gate_setup_commitments");
    *key = (gp_zk_plonk){{coefficients < GP_GATE_COEFFICIENTS ? GP_MAIN4 : GP_MAIN4_AC,
                          gp_record_length(document, "gate_selectors_commitments") > 0,
                          gp_record_length(document, "lookup_tables_commitments") > 0}};
    key_extras x = {0};
    const bindings b = bind_key(key, &x);
    GP_TRY(gp_record_read(document, b.list, b.count));
    GP_TRY(check_common(&x.common, key->features.lookups, document->name));
    key->log_n = gp_log2_up(x.common.last_row);
    key->input_count = x.common.inputs;
    key->lookups = x.common.lookups;
    key->tau_g2 = x.common.g2[1];
    for (unsigned c = 0, i = 0; c < GP_GATE_COEFFICIENTS; c++)
        if (gp_zk_has(key->features, c)) key->commitments[c] = x.coefficients[i++];
    return GP_OK;
}

gp_status gp_zk_write_proof(gp_document *document, gp_zk_plonk p) {
    uint64_t last_row = last_row_of(&p);
    const bindings b = bind_proof(&p, &last_row);
    return gp_record_write(document, GP_ZK_NAME, GP_PROOF, b.list, b.count);
}

gp_status gp_zk_read_proof(gp_zk_plonk *p, const gp_document *document) {
    uint64_t last_row;
    const bindings b = bind_proof(p, &last_row);
    GP_TRY(gp_record_read(document, b.list, b.count));
    if (!p->log_n || last_row == last_row_of(p)) return GP_OK;
    return GP_FAIL(GP_INVALID, "%s: its n is not that of the key", document->name);
}

gp_status gp_zk_calldata(gp_buffer *words, const gp_document *proof) {
    static const unsigned last_values[] = {GP_ZK_NEXT_S,    GP_ZK_NEXT_ZL, GP_ZK_AT_T, GP_ZK_NEXT_T,
                                           GP_ZK_AT_LOOKUP, GP_ZK_AT_TYPE, GP_ZK_AT_H, GP_ZK_AT_R};
    if (!gp_record_length(proof, "gate_selectors_openings_at_z") ||
        !gp_record_length(proof, "lookup_s_poly_commitment"))
        return GP_FAIL(GP_USAGE,
                       "%s: ZKsync's contracts take only proofs of circuits with both lookups and "
                       "the Rescue gate",
                       proof->name);
    gp_zk_plonk p = {{GP_MAIN4_AC, true, true}, .input_count = gp_record_length(proof, "inputs")};
    gp_status status = gp_record_inputs(&p.inputs, proof, NULL);
    if (status == GP_OK) status = gp_zk_read_proof(&p, proof);
    free(p.inputs);
    GP_TRY(status);

    gp_words_add_points(words, &p.commitments[GP_ZK_WIRE], GP_ZK_W - GP_ZK_WIRE);
    gp_words_add_scalars(words, &p.values[GP_ZK_AT_WIRE], GP_ZK_AT_T - GP_ZK_AT_WIRE);
    for (size_t i = 0; i < GP_COUNT(last_values); i++)
        gp_words_add_scalars(words, &p.values[last_values[i]], 1);
    gp_words_add_points(words, &p.commitments[GP_ZK_W], 2);
    return words->failed ? GP_NO_MEMORY() : GP_OK;
}
