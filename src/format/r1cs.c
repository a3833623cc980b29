#include "format/r1cs.h"

#include <stdlib.h>

enum { HEADER = 1, CONSTRAINTS = 2, LABELS = 3, CUSTOM_GATES = 4, CUSTOM_GATE_USES = 5 };
#define TERM_BYTES ((size_t)36)
#define EMPTY_CONSTRAINT_BYTES 12

gp_status gp_r1cs_open(gp_r1cs *r1cs, const gp_input *input) {
    gp_iden3 file;
    gp_cursor header;
    GP_TRY(gp_iden3_open(&file, input, GP_FILE_R1CS, "an .r1cs circuit", 1));
    GP_TRY(gp_iden3_section(&header, &file, HEADER));
    GP_TRY(gp_iden3_prime(&file, &header, &GP_FR));
    const uint32_t wires = gp_take_u32(&header), outputs = gp_take_u32(&header);
    const uint64_t publics = (uint64_t)outputs + gp_take_u32(&header);
    gp_take(&header, 4 + 8); /* private inputs, labels */
    *r1cs = (gp_r1cs){input->name, wires, (uint32_t)publics, gp_take_u32(&header)};
    GP_TRY(gp_iden3_header_end(&file, &header));

    for (unsigned id = CUSTOM_GATES; id <= CUSTOM_GATE_USES; id++)
        if (gp_take_u32(&(gp_cursor){file.sections[id]}))
            return GP_BAD_INPUT(input, "uses custom gates, which PLONK as snarkjs verifies it "
                                       "cannot enforce");
    if (publics >= wires)
        return GP_BAD_INPUT(input, "has %zu public signals but only %u wires", (size_t)publics,
                            wires);
    if (wires > input->content.size)
        return GP_BAD_INPUT(input, "the file is too short for its %u wires", wires);
    gp_bytes labels;
    if (file.sections[LABELS].data)
        GP_TRY(gp_iden3_sized_section(&labels, &file, LABELS, (size_t)8 * wires));
    GP_TRY(gp_iden3_section(&r1cs->unread, &file, CONSTRAINTS));
    if (r1cs->constraints > r1cs->unread.rest.size / EMPTY_CONSTRAINT_BYTES)
        return GP_BAD_INPUT(input, "the file is too short for its %u constraints",
                            r1cs->constraints);
    return GP_OK;
}

static int by_wire(const void *a, const void *b) {
    const uint32_t x = ((const gp_r1cs_term *)a)->wire, y = ((const gp_r1cs_term *)b)->wire;
    return (x > y) - (x < y);
}

static gp_status read_sum(gp_r1cs *r1cs, uint32_t index, gp_buffer *sum) {
    const size_t count = gp_take_u32(&r1cs->unread);
    gp_cursor cursor = {gp_take(&r1cs->unread, count * TERM_BYTES)};
    if (r1cs->unread.overrun) return GP_BAD_INPUT(r1cs, "constraint %u is cut short", index);
    sum->size = 0;
    if (!gp_buffer_reserve(sum, count * sizeof(gp_r1cs_term))) return GP_NO_MEMORY();
    sum->size = count * sizeof(gp_r1cs_term);

    gp_r1cs_term *terms = sum->data;
    bool ascending = true;
    for (size_t i = 0; i < count; i++) {
        gp_u256 weight;
        terms[i].wire = gp_take_u32(&cursor);
        gp_take_into(&cursor, &weight, sizeof weight);
        if (terms[i].wire >= r1cs->wires)
            return GP_BAD_INPUT(r1cs, "constraint %u uses wire %u, but there are %u wires", index,
                                terms[i].wire, r1cs->wires);
        if (!gp_u256_less(weight, GP_FR.p))
            return GP_BAD_INPUT(r1cs, "constraint %u has a weight that is not below the modulus",
                                index);
        terms[i].weight = gp_fr_from_u256(weight);
        ascending &= i == 0 || terms[i - 1].wire < terms[i].wire;
    }
    if (ascending) return GP_OK;
    qsort(terms, count, sizeof *terms, by_wire);
    for (size_t i = 1; i < count; i++)
        if (terms[i - 1].wire == terms[i].wire)
            return GP_BAD_INPUT(r1cs, "constraint %u has wire %u twice in one sum", index,
                                terms[i].wire);
    return GP_OK;
}

gp_status gp_r1cs_read(gp_r1cs *r1cs, uint32_t index, gp_buffer sums[3]) {
    for (int side = 0; side < 3; side++)
        GP_TRY(read_sum(r1cs, index, &sums[side]));
    return GP_OK;
}

void gp_r1cs_skip(gp_r1cs *r1cs) {
    for (int side = 0; side < 3; side++)
        gp_take(&r1cs->unread, gp_take_u32(&r1cs->unread) * TERM_BYTES);
}

gp_status gp_r1cs_end(const gp_r1cs *r1cs) {
    if (r1cs->unread.rest.size)
        return GP_BAD_INPUT(r1cs, "holds more than the %u constraints that its header counts",
                            r1cs->constraints);
    return GP_OK;
}
