/* The scheme `zksync-fflonk`: bellman assemblies of width 3, in ZKsync's dialect. */
#include "scheme/zksync/fflonk/fflonk.h"

#include <stdlib.h>

#include "format/record/record.h"
#include "proto/fflonk/prover.h"
#include "scheme/zksync/fflonk/dialect.h"

/* C2 interleaves three parts, of which the longest has 3n coefficients. */
#define POINTS_PER_ROW 9

typedef struct {
    gp_assembly assembly;
    gp_fflonk key;
    gp_fr *inputs; /* room for one proof's */
    gp_loaded_assembly loaded;
    gp_fflonk_fixed fixed;
} circuit;

static const gp_fflonk_dialect DIALECT = {
    .names = {"qa", "qb", "qc", "qab", "qconst", "s1", "s2", "s3", "a", "b", "c", "t0", "z", "t1",
              "t2"},
    .sent = {GP_FF_QL, GP_FF_QR, GP_FF_QO, GP_FF_QM, GP_FF_QC, GP_FF_S1, GP_FF_S2, GP_FF_S3,
             GP_FF_A, GP_FF_B, GP_FF_C, GP_FF_Z, GP_FF_ZW, GP_FF_T1W, GP_FF_T2W},
    .generator = GP_ZKSYNC_GENERATOR,
    .rolling = true,
    .step = GP_FF_T1,
    .boundary = GP_FF_T2,
};

gp_fflonk gp_zksync_fflonk_start(unsigned log_n, size_t public_count) {
    gp_fr k[GP_MAX_WIDTH];
    gp_assembly_label_factors(k);
    return (gp_fflonk){&DIALECT, log_n, public_count, {k[0], k[1], k[2]}};
}

static void close_circuit(gp_circuit *base) {
    circuit *c = (circuit *)base;
    gp_assembly_free(&c->assembly);
    free(c->inputs);
}

static gp_status import(gp_circuit *base, const gp_input *input) {
    GP_TRY(gp_assembly_import((gp_assembly *)base, input, GP_FF_WIDTH));
    if (base->log_n > GP_ZKSYNC_FFLONK_MAX_LOG_N)
        return GP_BAD_INPUT(input, "has 2^%u rows, but ZKsync's fflonk verifier takes at most 2^%d",
                            base->log_n, GP_ZKSYNC_FFLONK_MAX_LOG_N);
    if (!base->publics)
        return GP_BAD_INPUT(input, "has no public input, but ZKsync's fflonk needs one");
    base->srs_points = (size_t)POINTS_PER_ROW << base->log_n;
    return GP_OK;
}

static void load(gp_circuit *base, gp_device *device, gp_strategy strategy) {
    static const gp_pattern_column columns[GP_FF_SELECTORS] = {
        GP_COLUMN_QA, GP_COLUMN_QB, GP_COLUMN_QC, GP_COLUMN_QAB, GP_COLUMN_QCONST};
    circuit *c = (circuit *)base;
    gp_fflonk_load_srs(&c->fixed, device, &base->srs, strategy);
    gp_assembly_load(&c->loaded, device, &c->assembly);
    gp_permutation permutation;
    gp_assembly_permutation(&permutation, &DIALECT.names[GP_FF_S1], &c->loaded);
    gp_poly *selectors[GP_FF_SELECTORS];
    for (unsigned i = 0; i < GP_FF_SELECTORS; i++)
        selectors[i] =
            gp_pattern_values("selector", &c->loaded, gp_pattern_term(&c->loaded, columns[i]));
    gp_fflonk_load_columns(&c->fixed, &DIALECT, selectors, permutation, strategy);
}

static void preprocess(gp_circuit *base, gp_device *device) {
    circuit *c = (circuit *)base;
    load(base, device, (gp_strategy){0});
    c->key = gp_zksync_fflonk_start(base->log_n, base->publics);
    c->key.commitments[GP_FF_C0] = gp_fflonk_commit_to_fixed(&c->fixed);
    c->key.tau_g2 = base->srs.tau_g2;
}

static gp_status store(const gp_circuit *base, gp_container *container, gp_document *key) {
    const circuit *c = (const circuit *)base;
    gp_add_sections(container, &c->assembly.sections);
    return gp_zksync_fflonk_write_key(key, c->key);
}

static gp_status open_setup(gp_circuit *base, const gp_container *setup, const gp_document *key) {
    circuit *c = (circuit *)base;
    GP_TRY(gp_zksync_fflonk_read_key(&c->key, key));
    GP_TRY(gp_assembly_open(&c->assembly, setup, GP_FF_WIDTH));
    if (c->key.log_n != base->log_n || c->key.public_count != base->publics)
        return GP_BAD_INPUT(setup, "its key's sizes are not those of its gates");
    base->srs_points = (size_t)POINTS_PER_ROW << base->log_n;
    c->inputs = calloc(base->publics, sizeof *c->inputs);
    return c->inputs ? GP_OK : GP_NO_MEMORY();
}

static gp_status prove(gp_circuit *base, gp_loaded_witness witness, gp_rng *rng,
                       gp_document *proof) {
    const circuit *c = (circuit *)base;
    gp_device_stage(witness.values->device, "wires");
    gp_assembly_inputs(c->inputs, &c->loaded, witness.values);
    gp_poly *wires[GP_FF_WIDTH];
    for (unsigned j = 0; j < GP_FF_WIDTH; j++)
        wires[j] = gp_assembly_wire(DIALECT.names[GP_FF_A + j], &c->loaded, witness.values, j);
    gp_fflonk p = c->key;
    p.publics = c->inputs;
    gp_fflonk_prove(&p, &c->fixed, wires, rng);

    gp_zksync_fflonk_extras extras = {c->loaded.n - 1, c->inputs};
    gp_fflonk_denominators(extras.inverses, &p);
    for (unsigned i = 0; i < GP_FF_DENOMINATORS; i++)
        extras.inverses[i] = gp_fr_inv(extras.inverses[i]);
    return gp_zksync_fflonk_write_proof(proof, p, extras);
}

static gp_status check_key(gp_document *document) {
    gp_fflonk key;
    GP_TRY(gp_zksync_fflonk_read_key(&key, document));
    document->public_count = key.public_count;
    document->log_n = key.log_n;
    document->tau_g2 = key.tau_g2;
    return GP_OK;
}

static gp_status judge(gp_fflonk *p, const gp_zksync_fflonk_extras *extras, const gp_document *key,
                       const gp_document *proof) {
    if (extras->last_row && extras->last_row + 1 != UINT64_C(1) << p->log_n)
        return GP_FAIL(GP_INVALID, "%s: its n is not that of %s", proof->name, key->name);
    GP_TRY(gp_verdict(gp_fflonk_holds(p), key, proof));
    gp_fr denominators[GP_FF_DENOMINATORS];
    gp_fflonk_denominators(denominators, p);
    for (unsigned i = 0; i < GP_FF_DENOMINATORS; i++)
        if (!gp_fr_equal(gp_fr_mul(denominators[i], extras->inverses[i]), gp_fr_one()))
            return GP_FAIL(GP_INVALID, "%s: value %u of lagrange_basis_inverses is wrong",
                           proof->name, i);
    return GP_OK;
}

static gp_status verify(const gp_document *key, const gp_document *proof) {
    gp_fflonk p;
    GP_TRY(gp_zksync_fflonk_read_key(&p, key));
    gp_zksync_fflonk_extras extras = {0};
    gp_status status = gp_record_inputs(&extras.inputs, proof, key);
    if (status == GP_OK) status = gp_zksync_fflonk_read_proof(&p, &extras, proof);
    if (status == GP_OK) status = judge(&p, &extras, key, proof);
    free(extras.inputs);
    return status;
}

/* The contract takes the inverses as their product. */
static gp_status calldata(gp_buffer *words, const gp_document *proof) {
    gp_fflonk p = gp_zksync_fflonk_start(0, gp_record_length(proof, "inputs"));
    gp_zksync_fflonk_extras extras = {0};
    gp_status status = gp_record_inputs(&extras.inputs, proof, NULL);
    if (status == GP_OK) status = gp_zksync_fflonk_read_proof(&p, &extras, proof);
    free(extras.inputs);
    GP_TRY(status);
    gp_fr product = gp_fr_one();
    for (unsigned i = 0; i < GP_FF_DENOMINATORS; i++)
        product = gp_fr_mul(product, extras.inverses[i]);
    return gp_fflonk_calldata(words, &p, product);
}

const gp_scheme GP_ZKSYNC_FFLONK = {
    .name = "zksync-fflonk",
    .circuit_size = sizeof(circuit),
    .proofs_for_tables = GP_FF_PROOFS_FOR_TABLES,
    .import = import,
    .import_hints = gp_assembly_import_hints,
    .preprocess = preprocess,
    .store = store,
    .open = open_setup,
    .load = load,
    .read_witness = gp_assembly_read_witness,
    .prove = prove,
    .check_witness = gp_assembly_check_witness,
    .close = close_circuit,
    .check_key = check_key,
    .verify = verify,
    .calldata = calldata,
    .inputs_first = true,
};
