/* Reads a witness, and finds the constraint that it fails. That search runs only after a proof has
 * failed its self-check, and uses no device, so that it tells a wrong witness from a faulty one. */
#include <stdlib.h>

#include "format/wtns.h"
#include "scheme/circom/circuit.h"

gp_status gp_circom_read_witness(const gp_circuit *base, gp_witness *witness,
                                 const gp_input *input) {
    GP_TRY(gp_wtns_open(witness, input));
    if (witness->count != base->wires)
        return GP_BAD_INPUT(input, "has %zu values, but the circuit of %s has %zu wires",
                            witness->count, base->name, base->wires);
    const gp_u256 first = gp_witness_value(witness, 0), one = {{1}};
    if (memcmp(&first, &one, sizeof one) != 0)
        return GP_FAIL(GP_INVALID, "%s: value 0, the constant, is not 1", input->name);
    return GP_OK;
}

static gp_fr constant_at(const gp_gates *gates, unsigned part, size_t i) {
    return ((const gp_fr *)gates->parts[GP_PART_CONSTANTS].data)[gp_gates_part(gates, part)[i]];
}

static void extend(gp_fr *wires, const gp_gates *gates, const gp_witness *witness) {
#pragma omp parallel for
    for (size_t i = 1; i < witness->count; i++)
        wires[i] = gp_fr_from_u256(gp_witness_value(witness, i));
    gp_fr *sums = wires + witness->count;
    for (size_t i = 0; i < gp_gates_length(gates, GP_PART_SUM_WIRES); i++)
        for (unsigned j = 0; j < 2; j++)
            sums[i] = gp_fr_add(sums[i],
                                gp_fr_mul(constant_at(gates, GP_PART_SUM_WEIGHTS + j, i),
                                          wires[gp_gates_part(gates, GP_PART_SUM_WIRES + j)[i]]));
}

static bool holds(const gp_gates *gates, const gp_fr *wires, size_t row) {
    gp_fr factors[GP_SELECTORS] = {[GP_QC] = gp_fr_one()}, total = gp_fr_zero();
    for (unsigned j = 0; j < GP_WIDTH; j++)
        factors[GP_QL + j] = wires[gp_gates_part(gates, GP_PART_HINTS + j)[row]];
    factors[GP_QM] = gp_fr_mul(factors[GP_QL], factors[GP_QR]);
    for (unsigned j = 0; j < GP_SELECTORS; j++)
        total =
            gp_fr_add(total, gp_fr_mul(constant_at(gates, GP_PART_SELECTORS + j, row), factors[j]));
    return gp_fr_is_zero(total);
}

/* Each constraint ends with one gate that defines no sum wire, and a sum wire is defined where it
 * first stands in column c. Uses `wires` to mark those seen. */
static size_t constraint_of(const gp_gates *gates, gp_fr *wires, size_t row) {
    memset(wires, 0, gp_gates_all_wires(gates) * sizeof *wires);
    size_t constraint = 0;
    for (size_t i = gates->shape.publics; i < row; i++) {
        const uint32_t wire = gp_gates_part(gates, GP_PART_HINTS + 2)[i];
        constraint += wire < gates->shape.wires || !gp_fr_is_zero(wires[wire]);
        wires[wire] = gp_fr_one();
    }
    return constraint;
}

gp_status gp_circom_check_witness(const gp_circuit *base, const gp_witness *witness) {
    const gp_gates *gates = &((const gp_circom_circuit *)base)->gates;
    gp_fr *wires = calloc(gp_gates_all_wires(gates), sizeof *wires);
    if (!wires) return GP_NO_MEMORY();
    extend(wires, gates, witness);

    const size_t rows = gp_gates_rows(gates);
    size_t bad = rows;
#pragma omp parallel for reduction(min : bad)
    for (size_t row = gates->shape.publics; row < rows; row++)
        if (row < bad && !holds(gates, wires, row)) bad = row;
    const gp_status status =
        bad == rows
            ? GP_OK
            : GP_FAIL(GP_INVALID, "%s: does not satisfy constraint %zu (row %zu), counting from 0",
                      witness->name, constraint_of(gates, wires, bad), bad);
    free(wires);
    return status;
}
