/* The scheme `fflonk`: circom's circuits, in snarkjs's dialect. */
#include "scheme/circom/fflonk/fflonk.h"

#include <stdlib.h>

#include "proto/fflonk/prover.h"
#include "scheme/circom/fflonk/dialect.h"

#define BLINDED_ROWS 2

typedef struct {
    gp_circom_circuit circom;
    gp_fflonk_fixed fixed;
} circuit;

const gp_fflonk_dialect GP_SNARKJS_DIALECT = {
    .names = {"ql", "qr", "qo", "qm", "qc", "s1", "s2", "s3", "a", "b", "c", "t0", "z", "t1", "t2"},
    .sent = {GP_FF_QL, GP_FF_QR, GP_FF_QM, GP_FF_QO, GP_FF_QC, GP_FF_S1, GP_FF_S2, GP_FF_S3,
             GP_FF_A, GP_FF_B, GP_FF_C, GP_FF_Z, GP_FF_ZW, GP_FF_T1W, GP_FF_T2W},
    .generator = GP_FR_GENERATOR,
    .key_first = true,
    .negates_inputs = true,
    .boundary = GP_FF_T1,
    .step = GP_FF_T2,
    .blinded_rows = BLINDED_ROWS,
    /* A proof shows z(xi), z(xi * w), t2(xi * w) and C2. snarkjs draws only three. */
    .product_blinders = 4,
};

static const gp_circom_system SYSTEM = {
    .scheme = &GP_FFLONK,
    .zkey = &GP_ZKEY_FFLONK,
    .max_log_n = 25, /* the largest .ptau has 2^29 - 1 points */
    .blinded_rows = BLINDED_ROWS,
    .drops_zero_terms = true,
    .add_members = gp_snarkjs_fflonk_add_key_members,
    .read_members = gp_snarkjs_fflonk_read_key_members,
};

static gp_fflonk start(const gp_circom_key *key) {
    return (gp_fflonk){&GP_SNARKJS_DIALECT, key->log_n,
                       key->public_count,   {key->k[0], key->k[1], key->k[2]},
                       key->tau_g2,         {key->commitments[0]}};
}

/* A proof's `inv` is the inverse of this product of all that the contract divides by. */
static gp_fr divisors(const gp_fflonk *p) {
    const uint64_t n = UINT64_C(1) << p->log_n;
    gp_fr denominators[GP_FF_DENOMINATORS];
    gp_fflonk_denominators(denominators, p);
    gp_fr product = gp_fr_sub(gp_fr_pow(p->xi, n), gp_fr_one());
    for (unsigned group = GP_FF_C1; group < GP_FF_GROUPS; group++)
        product = gp_fr_mul(product, gp_fflonk_vanishing(p, group));
    for (unsigned i = 0; i < GP_FF_DENOMINATORS; i++)
        product = gp_fr_mul(product, denominators[i]);

    const size_t rows = gp_max(p->public_count, 1);
    const gp_fr w = gp_fr_root(p->log_n);
    gp_fr point = gp_fr_one();
    for (size_t i = 0; i < rows; i++, point = gp_fr_mul(point, w))
        product = gp_fr_mul(product, gp_fr_sub(p->xi, point));
    return gp_fr_mul(product, gp_fr_pow(gp_fr_from_u64(n), rows));
}

static void load(gp_circuit *base, gp_device *device, gp_strategy strategy) {
    circuit *c = (circuit *)base;
    gp_loaded_gates *loaded = &c->circom.loaded;
    gp_fflonk_load_srs(&c->fixed, device, &base->srs, strategy);
    gp_circom_load(loaded, device, &c->circom);
    const gp_permutation permutation = gp_circom_permutation(&c->circom, loaded);
    gp_poly *selectors[GP_FF_SELECTORS];
    for (unsigned i = 0; i < GP_FF_SELECTORS; i++)
        selectors[i] = gp_gates_selector("selector", loaded, GP_ZKEY_C0_SELECTORS[i]);
    gp_fflonk_load_columns(&c->fixed, &GP_SNARKJS_DIALECT, selectors, permutation, strategy);
}

static void preprocess(gp_circuit *base, gp_device *device) {
    circuit *c = (circuit *)base;
    load(base, device, (gp_strategy){0});
    c->circom.key.commitments[0] = gp_fflonk_commit_to_fixed(&c->fixed);
    gp_snarkjs_fflonk_roots(c->circom.key.roots, base->log_n);
}

static gp_status prove(gp_circuit *base, gp_loaded_witness witness, gp_rng *rng,
                       gp_document *proof) {
    const circuit *c = (circuit *)base;
    gp_poly *wires[GP_FF_WIDTH];
    gp_device_stage(witness.values->device, "wires");
    gp_circom_wires(wires, &c->circom, witness.values);
    gp_fflonk p = start(&c->circom.key);
    p.publics = c->circom.publics;
    gp_fflonk_prove(&p, &c->fixed, wires, rng);
    return gp_snarkjs_fflonk_write_proof(proof, &p, gp_fr_inv(divisors(&p)));
}

static gp_status judge(gp_fflonk *p, gp_fr inv, const gp_document *key, const gp_document *proof) {
    GP_TRY(gp_verdict(gp_fflonk_holds(p), key, proof));
    if (gp_fr_equal(gp_fr_mul(inv, divisors(p)), gp_fr_one())) return GP_OK;
    return GP_FAIL(GP_INVALID, "%s: inv is wrong, so the contract rejects the proof", proof->name);
}

static gp_status verify(const gp_document *key, const gp_document *proof) {
    gp_circom_key known;
    GP_TRY(gp_circom_read_key(&known, key, &SYSTEM));
    gp_fflonk p = start(&known);
    gp_fr inv, *publics;
    GP_TRY(gp_snarkjs_fflonk_read_proof(&p, &inv, proof));
    gp_status status = gp_expect_publics(&publics, key, proof, p.public_count);
    p.publics = publics;
    if (status == GP_OK) status = judge(&p, inv, key, proof);
    free(publics);
    return status;
}

static gp_status calldata(gp_buffer *words, const gp_document *proof) {
    gp_fflonk p = {&GP_SNARKJS_DIALECT};
    gp_fr inv;
    GP_TRY(gp_snarkjs_fflonk_read_proof(&p, &inv, proof));
    return gp_fflonk_calldata(words, &p, inv);
}

static gp_status import(gp_circuit *base, const gp_input *input) {
    return gp_circom_import(base, input, &SYSTEM);
}

static gp_status import_key(gp_document *key, const gp_input *input) {
    return gp_circom_import_key(key, input, &SYSTEM);
}

static gp_status open_setup(gp_circuit *base, const gp_container *setup, const gp_document *key) {
    return gp_circom_open(base, setup, key, &SYSTEM);
}

static gp_status check_key(gp_document *key) {
    return gp_circom_check_key(key, &SYSTEM);
}

const gp_scheme GP_FFLONK = {
    .name = "fflonk",
    .circuit_size = sizeof(circuit),
    .circom = true,
    .proofs_for_tables = GP_FF_PROOFS_FOR_TABLES,
    .import = import,
    .preprocess = preprocess,
    .store = gp_circom_store,
    .import_key = import_key,
    .export_zkey = gp_circom_export_zkey,
    .open = open_setup,
    .load = load,
    .read_witness = gp_circom_read_witness,
    .prove = prove,
    .check_witness = gp_circom_check_witness,
    .close = gp_circom_close,
    .check_key = check_key,
    .verify = verify,
    .calldata = calldata,
    .pads_inputs = true,
};
