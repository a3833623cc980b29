#include "format/witness.h"

#include <stdlib.h>

#include "gpuprove/element.h"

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

size_t gp_first_unreduced(const void *values, size_t count) {
    const gp_witness list = {.values = values};
    size_t bad = count;
#pragma omp parallel for reduction(min : bad) if (count > 1 << 16)
    for (size_t i = 0; i < count; i++)
        if (i < bad && !gp_u256_less(gp_witness_value(&list, i), GP_FR.p)) bad = i;
    return bad;
}

size_t gp_first_unreduced_word(const void *values, size_t count) {
    size_t bad = count;
#pragma omp parallel for reduction(min : bad) if (count > 1 << 18)
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, (const char *)values + i * sizeof word, sizeof word);
        if (word >= GP_GOLDILOCKS_P && i < bad) bad = i;
    }
    return bad;
}

/* All are first tested by sign bits alone, which vectorises. */
size_t gp_first_unreduced_small(const uint32_t *values, size_t count) {
    uint32_t beyond = 0;
    for (size_t i = 0; i < count; i++)
        beyond |= values[i] | (GP_BABYBEAR_P - 1 - values[i]);
    size_t bad = beyond >> 31 ? 0 : count;
    while (bad < count && values[bad] < GP_BABYBEAR_P)
        bad++;
    return bad;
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
