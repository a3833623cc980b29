/* The scheme's table, and a circuit's way from its files to a setup and back. */
#include "scheme/zksync/plonk/plonk.h"

#include <stdlib.h>

#include "scheme/zksync/plonk/prover.h"

static void close_circuit(gp_circuit *base) {
    gp_zk_circuit *circuit = (gp_zk_circuit *)base;
    gp_assembly_free(&circuit->assembly);
    free(circuit->key.inputs);
}

/* Fills in the rest of a circuit's figures, and gives those of its key. */
static gp_zk_plonk measure(gp_assembly *assembly) {
    gp_circuit *base = &assembly->base;
    base->srs_points = (size_t)1 << base->log_n;
    base->wants_lagrange = true;
    return (gp_zk_plonk){assembly->features, base->log_n, base->publics, assembly->lookups};
}

static gp_status import(gp_circuit *base, const gp_input *input) {
    gp_zk_circuit *circuit = (gp_zk_circuit *)base;
    GP_TRY(gp_assembly_import(&circuit->assembly, input, GP_ZK_WIDTH));
    circuit->key = measure(&circuit->assembly);
    return GP_OK;
}

static gp_status store(const gp_circuit *base, gp_container *container, gp_document *key) {
    const gp_zk_circuit *circuit = (const gp_zk_circuit *)base;
    gp_add_sections(container, &circuit->assembly.sections);
    return gp_zk_write_key(key, circuit->key);
}

static bool same_shape(const gp_zk_plonk *a, const gp_zk_plonk *b) {
    return a->features.main == b->features.main && a->features.rescue == b->features.rescue &&
           a->log_n == b->log_n && a->input_count == b->input_count && a->lookups == b->lookups;
}

static gp_status open_setup(gp_circuit *base, const gp_container *container,
                            const gp_document *key) {
    gp_zk_circuit *circuit = (gp_zk_circuit *)base;
    GP_TRY(gp_zk_read_key(&circuit->key, key));
    GP_TRY(gp_assembly_open(&circuit->assembly, container, GP_ZK_WIDTH));
    const gp_zk_plonk shape = measure(&circuit->assembly);
    if (!same_shape(&shape, &circuit->key))
        return GP_BAD_INPUT(container, "its key's sizes are not those of its gates");
    circuit->key.inputs = calloc(shape.input_count + 1, sizeof *circuit->key.inputs);
    return circuit->key.inputs ? GP_OK : GP_NO_MEMORY();
}

static gp_status check_key(gp_document *document) {
    gp_zk_plonk key;
    GP_TRY(gp_zk_read_key(&key, document));
    document->public_count = key.input_count;
    document->log_n = key.log_n;
    document->tau_g2 = key.tau_g2;
    return GP_OK;
}

const gp_scheme GP_ZKSYNC_PLONK = {
    .name = GP_ZK_NAME,
    .circuit_size = sizeof(gp_zk_circuit),
    .import = import,
    .import_hints = gp_assembly_import_hints,
    .preprocess = gp_zk_preprocess,
    .store = store,
    .open = open_setup,
    .load = gp_zk_load,
    .proofs_for_tables = 20,
    .cosets_before_tables = true,
    .read_witness = gp_assembly_read_witness,
    .prove = gp_zk_prove,
    .check_witness = gp_assembly_check_witness,
    .close = close_circuit,
    .check_key = check_key,
    .verify = gp_zk_verify,
    .calldata = gp_zk_calldata,
    .inputs_first = true,
};
