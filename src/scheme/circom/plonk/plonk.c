/* The scheme's table. */
#include "scheme/circom/plonk/plonk.h"

#include "scheme/circom/plonk/prover.h"

const gp_circom_system GP_PLONK_SYSTEM = {
    .scheme = &GP_PLONK,
    .zkey = &GP_ZKEY_PLONK,
    .max_log_n = GP_MAX_LOG_GATES,
    .add_members = gp_plonk_add_key_members,
    .read_members = gp_plonk_read_key_members,
};

static bool is_short(gp_fr value) {
    return !gp_fr_to_u256(value).limb[3] || !gp_fr_to_u256(gp_fr_neg(value)).limb[3];
}

/* Whether the wires are likely to hold small values: circuits over bits and limbs have short
 * constants, and algebraic hashes long ones. The stride is prime so that the sample does not fall
 * in step with a circuit's own period. */
static bool looks_sparse(const gp_gates *gates) {
    const gp_fr *constants = (const gp_fr *)gates->parts[GP_PART_CONSTANTS].data;
    const size_t rows = gp_gates_rows(gates), stride = rows > 1 << 16 ? 251 : 1;
    size_t long_gates = 0;
    for (size_t row = 0; row < rows; row += stride) {
        bool all_short = true;
        for (unsigned j = 0; j < GP_SELECTORS; j++)
            all_short &= is_short(constants[gp_gates_part(gates, GP_PART_SELECTORS + j)[row]]);
        long_gates += !all_short;
    }
    return 3 * long_gates * stride < rows;
}

static gp_status import(gp_circuit *base, const gp_input *input) {
    GP_TRY(gp_circom_import(base, input, &GP_PLONK_SYSTEM));
    base->wants_lagrange = looks_sparse(&((gp_circom_circuit *)base)->gates);
    return GP_OK;
}

static void preprocess(gp_circuit *base, gp_device *device) {
    gp_plonk_circuit *circuit = (gp_plonk_circuit *)base;
    gp_plonk_load_fixed(circuit, device, false);
    gp_device_stage(device, "commit");
    gp_msm_batch(circuit->circom.key.commitments, circuit->bases, circuit->fixed, GP_PLONK_FIXED);
}

static gp_status import_key(gp_document *key, const gp_input *input) {
    return gp_circom_import_key(key, input, &GP_PLONK_SYSTEM);
}

static gp_status open_setup(gp_circuit *base, const gp_container *setup, const gp_document *key) {
    return gp_circom_open(base, setup, key, &GP_PLONK_SYSTEM);
}

static gp_status check_key(gp_document *key) {
    return gp_circom_check_key(key, &GP_PLONK_SYSTEM);
}

const gp_scheme GP_PLONK = {
    .name = "plonk",
    .circuit_size = sizeof(gp_plonk_circuit),
    .circom = true,
    .proofs_for_tables = 10,
    .cosets_before_tables = true,
    .import = import,
    .preprocess = preprocess,
    .store = gp_circom_store,
    .import_key = import_key,
    .export_zkey = gp_circom_export_zkey,
    .open = open_setup,
    .load = gp_plonk_load,
    .read_witness = gp_circom_read_witness,
    .prove = gp_plonk_prove,
    .check_witness = gp_circom_check_witness,
    .close = gp_circom_close,
    .check_key = check_key,
    .verify = gp_plonk_verify,
    .calldata = gp_plonk_calldata,
};
