#include "scheme/circom/circuit.h"

#include <stdlib.h>

#define MIN_LOG_N 3

void gp_circom_close(gp_circuit *base) {
    gp_circom_circuit *circuit = (gp_circom_circuit *)base;
    gp_gates_free(&circuit->gates);
    free(circuit->publics);
}

static unsigned log_domain(const gp_circom_circuit *circuit) {
    const size_t rows = gp_gates_rows(&circuit->gates) + circuit->system->blinded_rows;
    return (unsigned)gp_max(gp_log2_up(rows), MIN_LOG_N);
}

/* Fills in the circuit's figures once it has gates and a key's sizes. */
static gp_status measure(gp_circom_circuit *circuit) {
    const gp_circom_system *system = circuit->system;
    gp_circuit *base = &circuit->base;
    base->wires = circuit->gates.shape.wires;
    base->publics = circuit->gates.shape.publics;
    base->gates = gp_gates_rows(&circuit->gates);
    base->log_n = log_domain(circuit);
    base->srs_points = gp_zkey_srs_count(system->zkey, base->log_n);
    if (base->log_n > system->max_log_n)
        return GP_BAD_INPUT(base, "has %zu gates; the limit of %s is %zu", base->gates,
                            base->scheme->name,
                            ((size_t)1 << system->max_log_n) - system->blinded_rows);
    if (circuit->key.log_n != base->log_n || circuit->key.public_count != base->publics)
        return GP_BAD_INPUT(base, "its key's sizes are not those of its gates");
    return GP_OK;
}

static gp_status open_zkey(gp_zkey *zkey, gp_circom_key *key, const gp_input *input,
                           const gp_circom_system *system) {
    GP_TRY(gp_zkey_open(zkey, input, system->zkey));
    *key = (gp_circom_key){
        zkey->log_n, zkey->publics, {gp_fr_one(), zkey->k1, zkey->k2}, zkey->srs.tau_g2};
    memcpy(key->commitments, zkey->commitments, sizeof key->commitments);
    memcpy(key->roots, zkey->roots, sizeof key->roots);
    bool sound = zkey->log_n <= GP_MAX_LOG_GATES && gp_fr_is_reduced(zkey->k1) &&
                 gp_fr_is_reduced(zkey->k2) && gp_g2_is_valid(key->tau_g2);
    for (size_t i = 0; i < GP_COUNT(key->commitments); i++)
        sound &= gp_g1_is_valid(key->commitments[i]);
    for (size_t i = 0; i < GP_COUNT(key->roots); i++)
        sound &= gp_fr_is_reduced(key->roots[i]);
    return sound ? GP_OK
                 : GP_BAD_INPUT(zkey, "its header has a value out of range or off the curve");
}

gp_status gp_circom_import_key(gp_document *document, const gp_input *input,
                               const gp_circom_system *system) {
    gp_zkey zkey;
    gp_circom_key key;
    GP_TRY(open_zkey(&zkey, &key, input, system));
    return gp_circom_write_key(document, &key, system);
}

gp_status gp_circom_import(gp_circuit *base, const gp_input *input,
                           const gp_circom_system *system) {
    gp_circom_circuit *circuit = (gp_circom_circuit *)base;
    circuit->system = system;
    if (gp_identify(input) == GP_FILE_ZKEY) {
        gp_zkey zkey;
        GP_TRY(open_zkey(&zkey, &circuit->key, input, system));
        GP_TRY(gp_gates_from_zkey(&circuit->gates, &zkey));
        base->srs = zkey.srs;
        circuit->from_zkey = true;
        circuit->zkey_key = circuit->key;
    } else {
        GP_TRY(gp_gates_from_r1cs(&circuit->gates, input, system->drops_zero_terms));
        circuit->key = (gp_circom_key){log_domain(circuit),
                                       circuit->gates.shape.publics,
                                       {gp_fr_one(), gp_fr_from_u64(2), gp_fr_from_u64(3)}};
    }
    return measure(circuit);
}

static bool same_key(const gp_circom_key *a, const gp_circom_key *b) {
    return memcmp(a->commitments, b->commitments, sizeof a->commitments) == 0 &&
           memcmp(a->roots, b->roots, sizeof a->roots) == 0;
}

gp_status gp_circom_store(const gp_circuit *base, gp_container *container, gp_document *key) {
    const gp_circom_circuit *circuit = (const gp_circom_circuit *)base;
    if (circuit->from_zkey && !same_key(&circuit->zkey_key, &circuit->key))
        return GP_BAD_INPUT(base, "the file is damaged: its gates do not give its key");
    gp_gates_store(container, &circuit->gates);
    gp_circom_key whole = circuit->key;
    whole.tau_g2 = base->srs.tau_g2;
    return gp_circom_write_key(key, &whole, circuit->system);
}

gp_status gp_circom_open(gp_circuit *base, const gp_container *container, const gp_document *key,
                         const gp_circom_system *system) {
    gp_circom_circuit *circuit = (gp_circom_circuit *)base;
    circuit->system = system;
    GP_TRY(gp_circom_read_key(&circuit->key, key, system));
    GP_TRY(gp_gates_open(&circuit->gates, container));
    GP_TRY(measure(circuit));
    circuit->publics = calloc(base->publics + 1, sizeof *circuit->publics);
    return circuit->publics ? GP_OK : GP_NO_MEMORY();
}

void gp_circom_load(gp_loaded_gates *loaded, gp_device *device, const gp_circom_circuit *circuit) {
    const size_t n = (size_t)1 << circuit->base.log_n;
    const uint32_t empty = GP_EMPTY_HINT;
    gp_gates_load(loaded, device, &circuit->gates, n);
    for (size_t row = n - circuit->system->blinded_rows; row < n; row++)
        for (size_t j = 0; j < GP_WIDTH; j++)
            gp_poly_write(loaded->hints, j * n + row, &empty, 1);
}

gp_permutation gp_circom_permutation(const gp_circom_circuit *circuit,
                                     const gp_loaded_gates *loaded) {
    static const char *const names[GP_WIDTH] = {"s1", "s2", "s3"};
    gp_permutation permutation = {GP_WIDTH};
    memcpy(permutation.k, circuit->key.k, sizeof circuit->key.k);
    gp_permutation_build(&permutation, names, loaded->hints, gp_gates_all_wires(&circuit->gates));
    return permutation;
}

void gp_circom_wires(gp_poly *wires[GP_WIDTH], const gp_circom_circuit *circuit,
                     const gp_poly *witness) {
    static const char *const names[GP_WIDTH] = {"a", "b", "c"};
    gp_poly *all = gp_gates_extend_witness(&circuit->loaded, witness);
    gp_poly_read(circuit->publics, all, 1, circuit->base.publics);
    for (unsigned j = 0; j < GP_WIDTH; j++)
        wires[j] = gp_gates_column(names[j], &circuit->loaded, all, j);
    gp_poly_free(all);
}
