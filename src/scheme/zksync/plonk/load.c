/* Puts a circuit on the device, for its key or for proofs. */
#include "proto/quotient.h"
#include "scheme/zksync/plonk/prover.h"

const char *const GP_ZK_NAMES[GP_ZK_COLUMNS] = {
    "qa",      "qb",      "qc",    "qd", "qab", "qac", "qconst", "qdnext", "qmain",
    "qrescue", "qlookup", "qtype", "s1", "s2",  "s3",  "s4",     "ta",     "tb",
    "tc",      "ttype",   "a",     "b",  "c",   "d",   "z",      "s",      "zl",
    "h0",      "h1",      "h2",    "h3", "wz",  "wzw", "t",      "pi"};

static void load_table(gp_zk_circuit *circuit, gp_device *device) {
    const gp_assembly *a = &circuit->assembly;
    for (unsigned j = 0; j < GP_TABLE_WIDTH; j++)
        circuit->table[j] = gp_upload_plain(device, "table", a->table_columns[j], a->table_rows);
    gp_poly *ids = gp_poly_new(device, "table", GP_TYPE_FR, GP_VALUES, a->table_rows);
    for (const gp_table *table = a->tables; table < a->tables + a->table_count; table++)
        gp_assign_rows(ids, table->first, table->rows, gp_constant(device, table->id));
    circuit->table[GP_TABLE_WIDTH] = ids;
}

static void load_columns(gp_zk_circuit *circuit, gp_device *device) {
    gp_device_stage(device, "load circuit");
    gp_assembly_load(&circuit->loaded, device, &circuit->assembly);
    if (circuit->key.features.lookups) load_table(circuit, device);
    gp_assembly_permutation(&circuit->permutation, &GP_ZK_NAMES[GP_ZK_SIGMA], &circuit->loaded);
}

/* The coefficients of one of the key's polynomials. */
static gp_poly *make_fixed(const gp_zk_circuit *circuit, unsigned poly) {
    const gp_loaded_assembly *loaded = &circuit->loaded;
    const char *name = GP_ZK_NAMES[poly];
    if (poly >= GP_ZK_SIGMA && poly < GP_ZK_TABLE)
        return gp_interpolate(name, circuit->permutation.sigma[poly - GP_ZK_SIGMA], loaded->n);
    gp_poly *values =
        poly < GP_ZK_SIGMA
            ? gp_pattern_values(name, loaded, gp_pattern_term(loaded, poly))
            : gp_lookup_column(name, circuit->table[poly - GP_ZK_TABLE], NULL, loaded->n);
    gp_poly *coefficients = gp_interpolate(name, values, loaded->n);
    gp_poly_free(values);
    return coefficients;
}

static gp_poly *load_points(gp_device *device, const char *name, gp_bytes points, bool table) {
    return gp_upload_bases(device, name, points.data, points.size / sizeof(gp_g1), table);
}

void gp_zk_preprocess(gp_circuit *base, gp_device *device) {
    gp_zk_circuit *circuit = (gp_zk_circuit *)base;
    load_columns(circuit, device);
    gp_device_stage(device, "commit");
    const gp_poly *bases = load_points(device, "srs", base->srs.points, false);
    for (unsigned i = 0; i < GP_ZK_FIXED; i++) {
        if (!gp_zk_has(circuit->key.features, i)) continue;
        gp_poly *poly = make_fixed(circuit, i);
        gp_msm_batch(&circuit->key.commitments[i], bases, &poly, 1);
        gp_poly_free(poly);
    }
    circuit->key.tau_g2 = base->srs.tau_g2;
}

/* The other pattern columns enter a proof only on cosets, as values, or summed. */
static bool is_needed_alone(unsigned poly) {
    return poly == GP_COLUMN_MAIN || (poly >= GP_COLUMN_LOOKUP && poly < GP_ZK_TABLE);
}

/* With `all`, each of those others is interpolated once, and not for every coset. */
static void keep_coefficients(gp_zk_circuit *circuit, gp_device *device, bool all) {
    for (unsigned i = 0; i < GP_ZK_FIXED; i++) {
        const bool kept = is_needed_alone(i) || (all && i < GP_ZK_TABLE);
        if (!gp_zk_has(circuit->key.features, i) || !(kept || gp_is_observed(device))) continue;
        gp_poly *poly = make_fixed(circuit, i);
        gp_show(poly, circuit->key.log_n);
        if (kept)
            circuit->fixed[i] = poly;
        else
            gp_poly_free(poly);
    }
}

/* Every coefficient of L_0 is 1 / n. */
static gp_poly *make_first_lagrange(const gp_loaded_assembly *loaded) {
    return gp_map(GP_ZK_NAMES[GP_ZK_INPUTS], GP_COEFFICIENTS, loaded->n,
                  gp_constant(loaded->rows->device, gp_fr_inv(gp_fr_from_u64(loaded->n))));
}

gp_poly *gp_zk_on_coset(const gp_zk_circuit *circuit, gp_poly *const *polys, unsigned poly,
                        unsigned coset) {
    if (circuit->cosets[coset][poly]) return circuit->cosets[coset][poly];
    gp_poly *made = polys[poly]            ? NULL
                    : poly == GP_ZK_INPUTS ? make_first_lagrange(&circuit->loaded)
                                           : make_fixed(circuit, poly);
    gp_poly *values = gp_on_coset(NULL, made ? made : polys[poly], circuit->key.log_n, coset);
    gp_poly_free(made);
    return values;
}

static void keep_on_cosets(gp_zk_circuit *circuit, unsigned poly, unsigned cosets) {
    for (unsigned coset = 0; coset < cosets; coset++)
        circuit->cosets[coset][poly] = gp_zk_on_coset(circuit, circuit->fixed, poly, coset);
    if (is_needed_alone(poly)) return;
    gp_poly_free(circuit->fixed[poly]);
    circuit->fixed[poly] = NULL;
}

static void keep_cosets(gp_zk_circuit *circuit, gp_device *device) {
    gp_device_stage(device, "build cosets");
    for (unsigned i = 0; i < GP_ZK_TABLE; i++)
        if (gp_zk_has(circuit->key.features, i))
            keep_on_cosets(circuit, i, i < GP_ZK_SIGMA ? GP_ZK_GATE_COSETS : GP_ZK_COPY_COSETS);
    if (circuit->key.input_count == 1) keep_on_cosets(circuit, GP_ZK_INPUTS, GP_ZK_GATE_COSETS);
}

void gp_zk_load(gp_circuit *base, gp_device *device, gp_strategy strategy) {
    gp_zk_circuit *circuit = (gp_zk_circuit *)base;
    memset(circuit->fixed, 0, sizeof circuit->fixed);
    memset(circuit->cosets, 0, sizeof circuit->cosets);
    circuit->keeps_cosets = strategy.cosets;
    load_columns(circuit, device);
    keep_coefficients(circuit, device, strategy.sigmas);
    if (!strategy.sigmas)
        gp_permutation_forget(&circuit->permutation, &circuit->fixed[GP_ZK_SIGMA]);
    gp_device_stage(device, "load SRS");
    circuit->bases = load_points(device, "srs", base->srs.points, strategy.tables);
    circuit->lagrange = load_points(device, "srs.lagrange", base->srs.lagrange, strategy.tables);
    if (strategy.cosets) keep_cosets(circuit, device);
}
