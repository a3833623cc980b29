/* Reads and checks circuits and hints, from their own files or from a setup. */
#include "scheme/boojum/boojum.h"

#include <stdlib.h>

#include "scheme/boojum/circuit.h"

/* A setup's name for the description of its hints. */
static const char HINT_DESCRIPTION[] = "hints.description";

static gp_status read_columns(gp_boojum_circuit *c, const gp_container *file) {
    const gp_sections from = {file, &c->sections};
    const gp_boojum *b = &c->b;
    c->base.log_n = b->fri.log_n;
    c->base.gates = gp_boojum_rows(b);
    c->base.publics = b->public_count;
    c->base.witness_indices = b->table_rows;
    const size_t leaves = gp_boojum_rows(b) << b->fri.log_blowup, *widths = b->widths;
    c->base.trees.hash = b->fri.shape.hash;
    c->base.trees.setup = leaves * widths[GP_SETUP];
    c->base.trees.proof = leaves * (widths[GP_WITNESS] + widths[GP_STAGE_2] + widths[GP_QUOTIENT]);
    c->base.trees.nonces = gp_is_bn254(b->fri.shape.hash) ? (size_t)1 << b->fri.pow_bits : 0;

    size_t count = GP_ANY_LENGTH;
    GP_TRY(gp_take_words(&c->patterns, &count, from, "patterns"));
    c->pattern_count = b->constants ? count / b->constants : 1;
    if (c->pattern_count * b->constants != count || c->pattern_count > gp_boojum_rows(b))
        return GP_BAD_INPUT(file, "section patterns is not %zu columns of at most %zu rows",
                            b->constants, gp_boojum_rows(b));
    GP_TRY(gp_take_indices(&c->rows, &c->base.gates, from, "rows", c->pattern_count, false));
    count = b->table_columns * b->table_rows;
    return b->lookups ? gp_take_words(&c->tables, &count, from, "tables") : GP_OK;
}

static gp_status read_hints(gp_boojum_circuit *c, const gp_container *file, const char *name) {
    const gp_sections from = {file, &c->sections};
    cJSON *description;
    GP_TRY(gp_take_json(&description, from, name, HINT_DESCRIPTION));
    gp_json_reader reader = {file->name, description, GP_BAD_FILE};
    c->base.wires = gp_json_count(&reader, "values", INT32_MAX);
    gp_json_require(&reader, c->base.wires, "values", "is 0");
    cJSON_Delete(description);
    GP_TRY(reader.status);
    size_t count = (c->b.variables + c->b.witnesses) * gp_boojum_rows(&c->b);
    return gp_take_indices(&c->hints, &count, from, "hints", c->base.wires, true);
}

static gp_status import(gp_circuit *circuit, const gp_input *input) {
    gp_container file;
    gp_boojum_circuit *c = (gp_boojum_circuit *)circuit;
    GP_TRY(gp_container_open(&file, input, "circuit"));
    GP_TRY(gp_boojum_read(&c->b, &file));
    c->cap = calloc(gp_cap_size(c->b.fri.shape), sizeof *c->cap);
    return c->cap ? read_columns(c, &file) : GP_NO_MEMORY();
}

static gp_status import_hints(gp_circuit *circuit, const gp_input *input) {
    gp_boojum_circuit *c = (gp_boojum_circuit *)circuit;
    gp_container file;
    GP_TRY(gp_open_hints(&file, input, &c->b.sections));
    return read_hints(c, &file, "description");
}

static gp_status store(const gp_circuit *circuit, gp_container *setup, gp_document *key) {
    const gp_boojum_circuit *c = (const gp_boojum_circuit *)circuit;
    gp_add_sections(setup, &c->sections);
    return gp_boojum_key_write(key, &c->b, c->cap);
}

static gp_status open_setup(gp_circuit *circuit, const gp_container *setup,
                            const gp_document *key) {
    gp_boojum_circuit *c = (gp_boojum_circuit *)circuit;
    GP_TRY(gp_boojum_key_read(&c->b, &c->cap, key));
    GP_TRY(read_columns(c, setup));
    GP_TRY(read_hints(c, setup, HINT_DESCRIPTION));
    return gp_boojum_build(&c->graphs, &c->b, true);
}

static void close_circuit(gp_circuit *circuit) {
    gp_boojum_circuit *c = (gp_boojum_circuit *)circuit;
    gp_boojum_graphs_free(&c->graphs);
    gp_boojum_free(&c->b);
    free(c->cap);
}

const gp_scheme GP_BOOJUM = {
    GP_BOOJUM_NAME,
    .circuit_size = sizeof(gp_boojum_circuit),
    .field = GP_GOLDILOCKS,
    .transparent = true,
    .import = import,
    .import_hints = import_hints,
    .preprocess = gp_boojum_preprocess,
    .store = store,
    .open = open_setup,
    .load = gp_boojum_load,
    .read_witness = gp_boojum_read_witness,
    .prove = gp_boojum_prove,
    .check_witness = gp_boojum_check_witness,
    .close = close_circuit,
    .check_key = gp_boojum_check_key,
    .verify = gp_boojum_verify,
};
