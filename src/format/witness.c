#include "format/witness.h"

#include <stdlib.h>

static gp_bytes take_vector(gp_cursor *in, size_t size) {
    const uint64_t count = gp_take_u64(in);
    return gp_take(in, count > SIZE_MAX / size ? SIZE_MAX : count * size);
}

bool gp_witness_vec_open(gp_witness_vec *out, gp_bytes bytes) {
    gp_cursor in = {bytes};
    out->public_cells = take_vector(&in, 2 * sizeof(uint64_t));
    out->values = take_vector(&in, sizeof(uint64_t));
    out->multiplicities = take_vector(&in, sizeof(uint32_t));
    return !in.overrun && !in.rest.size && out->values.size;
}

gp_status gp_witness_check_range(const gp_witness *witness) {
    const size_t bad = gp_first_unreduced(witness->values, witness->count);
    if (bad == witness->count) return GP_OK;
    return GP_BAD_INPUT(witness, "value %zu is not below the modulus", bad);
}

void gp_witness_free(gp_witness *witness) {
    free(witness->indices);
    free(witness->reduced);
    if (witness->details) witness->free_details(witness->details);
    *witness = (gp_witness){0};
}
