/* Reads and checks circuits, from their own files or from a setup. */
#include "scheme/swirl/swirl.h"

#include <stdlib.h>

#include "math/u256.h"
#include "scheme/swirl/circuit.h"
#include "scheme/swirl/programs.h"
#include "scheme/swirl/verifier.h"

static size_t preprocessed_cells(const gp_air *air) {
    return air->preprocessed ? air->widths[1] << air->log_height : 0;
}

static size_t expected_nonces(const gp_swirl_parameters *p) {
    const size_t round = ((size_t)p->log_fold << p->fold_bits) + ((size_t)1 << p->query_bits);
    return ((size_t)1 << p->logup_bits) + ((size_t)1 << p->mu_bits) + p->rounds * round;
}

/* Follows the key. */
static gp_status read_preprocessed(gp_swirl_circuit *c, const gp_container *file) {
    const gp_swirl_key *key = &c->key;
    c->base.log_n = key->parameters.log_height;
    c->base.airs = key->air_count;
    c->base.trees.hash = key->parameters.hash;
    c->base.trees.nonces = expected_nonces(&key->parameters);
    size_t count = 0;
    for (size_t id = 0; id < key->air_count; id++) {
        c->base.publics += key->airs[id].public_count;
        const size_t own = preprocessed_cells(&key->airs[id]);
        count += own;
        c->base.trees.setup += gp_swirl_width(&key->parameters, own)
                               << (c->base.log_n + key->parameters.log_blowup);
    }
    const gp_bb *cells;
    GP_TRY(gp_take_small(&cells, &count, (gp_sections){file, &c->sections}, "preprocessed"));
    c->preprocessed = GP_ARRAY(&c->arrays, const gp_bb *, key->air_count);
    c->fixed = GP_ARRAY(&c->arrays, gp_swirl_commitment, key->air_count);
    c->programs = GP_ARRAY(&c->arrays, gp_air_program, key->air_count);
    GP_TRY(gp_arrays_status(&c->arrays));
    for (size_t id = 0; id < key->air_count; cells += preprocessed_cells(&key->airs[id++]))
        c->preprocessed[id] = key->airs[id].preprocessed ? cells : NULL;
    return GP_OK;
}

static gp_status import(gp_circuit *circuit, const gp_input *input) {
    gp_container file;
    gp_swirl_circuit *c = (gp_swirl_circuit *)circuit;
    GP_TRY(gp_container_open(&file, input, "circuit"));
    GP_TRY(gp_swirl_key_read(&c->key, &file));
    GP_TRY(gp_container_find(&c->upstream_key, &file, "key", 1));
    if (!c->upstream_key.size) return GP_BAD_INPUT(input, "section key is empty");
    return read_preprocessed(c, &file);
}

static gp_status store(const gp_circuit *circuit, gp_container *setup, gp_document *key) {
    const gp_swirl_circuit *c = (const gp_swirl_circuit *)circuit;
    for (size_t id = 0; id < c->key.air_count; id++) {
        const gp_air *air = &c->key.airs[id];
        if (air->preprocessed && !gp_digest_equal(c->fixed[id].root, air->root))
            return GP_BAD_INPUT(
                &c->key.sections,
                "the preprocessed part of AIR %zu (%s) does not have the key's root", id,
                air->name);
    }
    gp_add_sections(setup, &c->sections);
    return gp_swirl_key_write(key, &c->key, c->upstream_key);
}

static gp_status open_setup(gp_circuit *circuit, const gp_container *setup,
                            const gp_document *key) {
    gp_swirl_circuit *c = (gp_swirl_circuit *)circuit;
    GP_TRY(gp_swirl_key_open(&c->key, key));
    return read_preprocessed(c, setup);
}

static void close_circuit(gp_circuit *circuit) {
    gp_swirl_circuit *c = (gp_swirl_circuit *)circuit;
    for (size_t id = 0; c->programs && id < c->key.air_count; id++)
        gp_air_program_close(&c->programs[id]);
    gp_swirl_key_free(&c->key);
    gp_arrays_free(&c->arrays);
    free(c->cached.commitments);
}

static gp_status foresee(gp_circuit *circuit, const gp_witness *witness) {
    const gp_swirl_witness *w = witness->details;
    return gp_swirl_prepare(((gp_swirl_circuit *)circuit)->programs, NULL, &w->shape);
}

static void describe_air(void *stream, const gp_swirl_presence *air) {
    fprintf(stream, "AIR %zu: 2^%u rows, %zu public\n", air->id, air->log_height,
            air->publics.size / sizeof(uint32_t));
    for (size_t i = 0; i < air->roots.size / GP_SWIRL_DIGEST_SIZE; i++) {
        const gp_u256 bytes = gp_u256_from_big_endian(air->roots.data + i * GP_SWIRL_DIGEST_SIZE);
        fprintf(stream, "AIR %zu, cached root %zu: %s\n", air->id, i, gp_u256_hex(bytes).text + 2);
    }
}

static void describe_proof(FILE *stream, const gp_document *proof) {
    gp_swirl_visit(gp_buffer_bytes(&proof->binary), describe_air, stream);
}

const gp_scheme GP_SWIRL = {
    GP_SWIRL_NAME,
    .circuit_size = sizeof(gp_swirl_circuit),
    .field = GP_BABYBEAR,
    .transparent = true,
    .shaped = true,
    .import = import,
    .preprocess = gp_swirl_preprocess,
    .store = store,
    .open = open_setup,
    .load = gp_swirl_load,
    .read_witness = gp_swirl_read_witness,
    .foresee = foresee,
    .admit = gp_swirl_admit,
    .prove = gp_swirl_prove,
    .check_witness = gp_swirl_check_witness,
    .close = close_circuit,
    .check_key = gp_swirl_check_key,
    .verify = gp_swirl_verify,
    .describe_proof = describe_proof,
};
