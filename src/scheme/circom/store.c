/* Gates as sections of a setup. */
#include <stdlib.h>

#include "scheme/circom/gates.h"

static const char *const SECTIONS[GP_PARTS] = {
    "hints.a",          "hints.b",           "hints.c",      "selectors.qm", "selectors.ql",
    "selectors.qr",     "selectors.qo",      "selectors.qc", "sums.left",    "sums.right",
    "sums.left_weight", "sums.right_weight", "sums.levels",  "constants"};

void gp_gates_store(gp_container *setup, const gp_gates *gates) {
    gp_container_add(setup, "shape",
                     (gp_bytes){(const uint8_t *)&gates->shape, sizeof gates->shape});
    for (unsigned part = 0; part < GP_PARTS; part++)
        gp_container_add(setup, SECTIONS[part], gates->parts[part]);
}

void gp_gates_free(gp_gates *gates) {
    for (unsigned part = 0; part < GP_PARTS; part++)
        free(gates->owned[part].data);
}

static bool all_below(const uint32_t *values, size_t count, size_t limit) {
    uint32_t largest = 0;
#pragma omp parallel for reduction(max : largest) if (count > 1 << 18)
    for (size_t i = 0; i < count; i++)
        largest = values[i] > largest ? values[i] : largest;
    return largest < limit;
}

static bool levels_are_sound(const gp_gates *gates) {
    const size_t sums = gp_gates_length(gates, GP_PART_SUM_WIRES);
    size_t start = 0;
    for (size_t level = 0; level < gp_gates_length(gates, GP_PART_LEVELS); level++) {
        const size_t end = gp_gates_part(gates, GP_PART_LEVELS)[level];
        if (end <= start || end > sums) return false;
        for (unsigned j = 0; j < 2; j++)
            if (!all_below(gp_gates_part(gates, GP_PART_SUM_WIRES + j) + start, end - start,
                           gates->shape.wires + start))
                return false;
        start = end;
    }
    return start == sums;
}

static bool constants_are_sound(const gp_gates *gates) {
    const gp_fr *constants = (const gp_fr *)gates->parts[GP_PART_CONSTANTS].data;
    const size_t count = gp_gates_length(gates, GP_PART_CONSTANTS);
    for (size_t i = 0; i < count; i++)
        if (!gp_fr_is_reduced(constants[i])) return false;
    return count > 0 && gp_fr_is_zero(constants[0]);
}

/* Relies on the parts before `part` being sound. */
static bool is_sound(const gp_gates *gates, unsigned part) {
    if (part == GP_PART_LEVELS) return levels_are_sound(gates);
    if (part == GP_PART_CONSTANTS) return constants_are_sound(gates);
    const size_t length =
        gp_gates_length(gates, part < GP_PART_SUM_WIRES ? GP_PART_HINTS : GP_PART_SUM_WIRES);
    const bool holds_wires =
        part < GP_PART_SELECTORS || (part >= GP_PART_SUM_WIRES && part < GP_PART_SUM_WEIGHTS);
    return gp_gates_length(gates, part) == length && length <= (size_t)1 << GP_MAX_LOG_GATES &&
           all_below(gp_gates_part(gates, part), length,
                     holds_wires ? gp_gates_all_wires(gates)
                                 : gp_gates_length(gates, GP_PART_CONSTANTS));
}

gp_status gp_gates_open(gp_gates *gates, const gp_container *setup) {
    gp_cursor shape = {0};
    GP_TRY(gp_container_find(&shape.rest, setup, "shape", sizeof gates->shape));
    gp_take_into(&shape, &gates->shape, sizeof gates->shape);
    for (unsigned part = 0; part < GP_PARTS; part++)
        GP_TRY(gp_container_find(&gates->parts[part], setup, SECTIONS[part],
                                 part == GP_PART_CONSTANTS ? sizeof(gp_fr) : sizeof(uint32_t)));

    if (gates->shape.wires > GP_MAX_WIRES || gates->shape.publics >= gates->shape.wires ||
        gates->shape.publics > gp_gates_rows(gates))
        return GP_BAD_INPUT(setup, "section shape has a count out of range");
    for (unsigned part = 0; part < GP_PARTS; part++)
        if (!is_sound(gates, part))
            return GP_BAD_INPUT(setup, "section %s has a wrong length or a value out of range",
                                SECTIONS[part]);
    return GP_OK;
}
