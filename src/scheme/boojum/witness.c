/* Reads and checks a witness, from the project's container or from upstream's WitnessVec. */
#include <stdlib.h>

#include "format/identify.h"
#include "scheme/boojum/circuit.h"

static gp_status find_in_container(gp_witness_vec *out, const gp_boojum *b, const gp_input *input) {
    gp_container file;
    GP_TRY(gp_container_open(&file, input, "witness"));
    if (strcmp(file.scheme, GP_BOOJUM_NAME) != 0)
        return GP_BAD_INPUT(input, "is a witness for %s, not for %s", file.scheme, GP_BOOJUM_NAME);
    GP_TRY(gp_container_find(&out->values, &file, "values", sizeof(gp_gl)));
    if (!b->lookups) return GP_OK;
    return gp_container_find(&out->multiplicities, &file, "multiplicities", sizeof(uint32_t));
}

static gp_status find_in_bincode(gp_witness_vec *out, const gp_boojum *b, const gp_input *input) {
    if (!gp_witness_vec_open(out, input->content))
        return gp_wrong_kind(input, "a gpuprove witness or a whole WitnessVec in bincode");
    const gp_bytes cells = out->public_cells;
    if (cells.size != b->public_count * sizeof *b->publics ||
        (cells.size && memcmp(cells.data, b->publics, cells.size) != 0))
        return GP_BAD_INPUT(input, "has its public inputs in other cells than this circuit");
    return GP_OK;
}

/* Upstream reads any 64 bits as a value, though it writes only reduced ones. */
static gp_status reduce(gp_witness *witness) {
    gp_gl *reduced = witness->reduced = malloc(witness->count * sizeof *reduced);
    if (!reduced) return GP_NO_MEMORY();
    for (size_t i = 0; i < witness->count; i++)
        reduced[i] = gp_gl_from_u64(gp_boojum_value(witness, i));
    witness->values = witness->reduced;
    return GP_OK;
}

gp_status gp_boojum_read_witness(const gp_circuit *circuit, gp_witness *witness,
                                 const gp_input *input) {
    const gp_boojum *b = &((const gp_boojum_circuit *)circuit)->b;
    const bool own = gp_starts_with(input->content, "gpuprove");
    gp_witness_vec found = {0};
    GP_TRY(own ? find_in_container(&found, b, input) : find_in_bincode(&found, b, input));
    *witness = (gp_witness){input->name, found.values.data, found.values.size / sizeof(gp_gl)};
    if (witness->count != circuit->wires)
        return GP_BAD_INPUT(input, "has %zu values, but the circuit of %s has %zu", witness->count,
                            circuit->name, circuit->wires);
    const gp_bytes counts = found.multiplicities;
    if (counts.size != b->table_rows * sizeof(uint32_t))
        return GP_BAD_INPUT(input, "has %zu multiplicities, but the tables of %s have %zu rows",
                            counts.size / sizeof(uint32_t), circuit->name, b->table_rows);
    if (counts.size) {
        witness->indices = malloc(counts.size);
        if (!witness->indices) return GP_NO_MEMORY();
        memcpy(witness->indices, counts.data, counts.size);
    }
    const size_t bad = gp_first_unreduced_word(witness->values, witness->count);
    if (bad == witness->count) return GP_OK;
    return own ? GP_BAD_INPUT(input, "value %zu is not below the modulus", bad) : reduce(witness);
}
