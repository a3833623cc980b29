/* Witnesses on the host: reading them, sorting their lookups, and finding the row at fault. No
 * message shows a value. */
#include <stdlib.h>

#include "scheme/zksync/assembly.h"

#define NOT_FOUND SIZE_MAX

typedef enum { SOUND, MAIN_GATE, RESCUE_GATE, LOOKUP } fault;

static gp_u256 cell(const gp_assembly *a, const gp_witness *witness, unsigned column, size_t row) {
    if (!a->hints[column] || row >= a->base.gates || a->hints[column][row] == GP_EMPTY_HINT)
        return (gp_u256){{0}};
    return gp_witness_value(witness, a->hints[column][row]);
}

/* NULL if the row makes no lookup. */
static const gp_table *table_of(const gp_assembly *a, size_t row) {
    const uint32_t table = a->lookups ? a->patterns[GP_COLUMN_LOOKUP][a->rows[row]] : GP_EMPTY_HINT;
    return table == GP_EMPTY_HINT ? NULL : &a->tables[table];
}

/* The row, among those of all tables, that a lookup finds. */
static size_t search(const gp_assembly *a, const gp_witness *witness, size_t row) {
    const gp_table *table = table_of(a, row);
    gp_u256 cells[GP_TABLE_WIDTH];
    for (unsigned j = 0; j < GP_TABLE_WIDTH; j++)
        cells[j] = cell(a, witness, j, row);
    for (size_t low = table->first, high = low + table->rows; low < high;) {
        const size_t middle = (low + high) / 2;
        const int order = gp_table_compare(a, cells, middle);
        if (order == 0) return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NOT_FOUND;
}

/* Adds each table row's lookups to `counts`. False if one is not in its table. */
static bool count_lookups(uint32_t *counts, const gp_assembly *a, const gp_witness *witness) {
    bool all = true;
#pragma omp parallel for schedule(dynamic, 4096) reduction(& : all) if (a->lookups > 1 << 12)
    for (size_t row = 0; row < a->base.gates; row++) {
        if (!table_of(a, row)) continue;
        const size_t found = search(a, witness, row);
        if (found == NOT_FOUND)
            all = false;
        else
            __atomic_fetch_add(&counts[found], 1, __ATOMIC_RELAXED);
    }
    return all;
}

/* False unless the counts add up to the circuit's lookups. */
static bool spread(uint32_t *indices, const gp_assembly *a, const uint32_t *counts) {
    const uint32_t *end = indices + a->base.witness_indices;
    for (size_t row = 0; row < a->table_rows; row++) {
        const size_t times = (size_t)counts[row] + 1;
        if (times > (size_t)(end - indices)) return false;
        for (size_t i = 0; i < times; i++)
            *indices++ = (uint32_t)row;
    }
    return indices == end;
}

static bool main_gate_holds(const gp_assembly *a, const gp_witness *witness, size_t row,
                            const gp_fr *cells) {
    gp_fr factors[GP_GATE_COEFFICIENTS];
    gp_main_gate_factors(factors, cells, gp_fr_from_u256(cell(a, witness, 3, row + 1)));
    gp_fr sum =
        row < a->base.publics ? gp_fr_from_u256(gp_witness_value(witness, row)) : gp_fr_zero();
    for (unsigned c = 0; c < GP_GATE_COEFFICIENTS; c++) {
        if (!a->patterns[c]) continue;
        const gp_fr coefficient = gp_fr_from_u256(a->constants[a->patterns[c][a->rows[row]]]);
        sum = gp_fr_add(sum, gp_fr_mul(coefficient, factors[c]));
    }
    return gp_fr_is_zero(sum);
}

static bool rescue_gate_holds(const gp_fr *cells) {
    gp_fr terms[3];
    gp_rescue_gate_terms(terms, cells);
    return gp_fr_is_zero(terms[0]) && gp_fr_is_zero(terms[1]) && gp_fr_is_zero(terms[2]);
}

static fault fault_of(const gp_assembly *a, const gp_witness *witness, size_t row) {
    const uint32_t gates = a->features.rescue ? a->patterns[GP_COLUMN_MAIN][a->rows[row]] : 1;
    gp_fr cells[GP_MAX_WIDTH];
    for (unsigned j = 0; j < GP_MAX_WIDTH; j++)
        cells[j] = gp_fr_from_u256(cell(a, witness, j, row));
    if ((gates & 1) && !main_gate_holds(a, witness, row, cells)) return MAIN_GATE;
    if ((gates & 2) && !rescue_gate_holds(cells)) return RESCUE_GATE;
    return table_of(a, row) && search(a, witness, row) == NOT_FOUND ? LOOKUP : SOUND;
}

static gp_status check_rows(const gp_assembly *a, const gp_witness *witness) {
    size_t bad = a->base.gates;
#pragma omp parallel for reduction(min : bad)
    for (size_t row = 0; row < a->base.gates; row++)
        if (row < bad && fault_of(a, witness, row) != SOUND) bad = row;
    const fault found = bad < a->base.gates ? fault_of(a, witness, bad) : SOUND;
    if (found == SOUND) return GP_OK;
    if (found == LOOKUP)
        return GP_FAIL(GP_INVALID,
                       "%s: the lookup on row %zu, counting from 0, is not in table %.80s",
                       witness->name, bad, table_of(a, bad)->name);
    return GP_FAIL(GP_INVALID, "%s: does not satisfy the %s gate on row %zu, counting from 0",
                   witness->name, found == MAIN_GATE ? "main" : "Rescue", bad);
}

static gp_status wrong_multiplicities(const gp_witness *witness) {
    return GP_BAD_INPUT(witness, "its values are right, but its multiplicities do not count their "
                                 "lookups");
}

/* The indices must repeat each table row as often as the values look it up. */
static gp_status check_indices(const gp_assembly *a, const gp_witness *witness) {
    uint32_t *counts = calloc(a->table_rows, sizeof *counts);
    if (!counts) return GP_NO_MEMORY();
    bool right = count_lookups(counts, a, witness);
    for (size_t i = 0; i < a->base.witness_indices; i++)
        counts[witness->indices[i]]--;
    for (size_t row = 0; row < a->table_rows; row++)
        right &= counts[row] == UINT32_MAX;
    free(counts);
    return right ? GP_OK : wrong_multiplicities(witness);
}

gp_status gp_assembly_check_witness(const gp_circuit *assembly, const gp_witness *witness) {
    const gp_assembly *a = (const gp_assembly *)assembly;
    GP_TRY(check_rows(a, witness));
    return a->lookups ? check_indices(a, witness) : GP_OK;
}

/* Multiplicities are taken on trust here: wrong ones give a proof that fails its self-check. */
static gp_status sort_lookups(gp_witness *witness, const gp_assembly *a, const gp_container *file) {
    witness->indices = malloc(a->base.witness_indices * sizeof *witness->indices);
    if (!witness->indices) return GP_NO_MEMORY();
    bool sorted;
    if (gp_container_has(file, "multiplicities")) {
        gp_bytes counts;
        GP_TRY(gp_container_find(&counts, file, "multiplicities", sizeof(uint32_t)));
        if (counts.size != a->table_rows * sizeof(uint32_t))
            return GP_BAD_INPUT(file, "has %zu multiplicities, but the tables of %s have %zu rows",
                                counts.size / sizeof(uint32_t), a->base.name, a->table_rows);
        sorted = spread(witness->indices, a, (const uint32_t *)counts.data);
    } else {
        uint32_t *counts = calloc(a->table_rows, sizeof *counts);
        if (!counts) return GP_NO_MEMORY();
        sorted = count_lookups(counts, a, witness) && spread(witness->indices, a, counts);
        free(counts);
    }
    if (sorted) return GP_OK;
    GP_TRY(check_rows(a, witness));
    return wrong_multiplicities(witness);
}

static gp_status read_values(gp_witness *witness, gp_container *file, const gp_input *input) {
    gp_bytes values;
    GP_TRY(gp_container_open(file, input, "witness"));
    GP_TRY(gp_container_find(&values, file, "values", sizeof(gp_u256)));
    *witness = (gp_witness){input->name, values.data, values.size / sizeof(gp_u256)};
    return gp_witness_check_range(witness);
}

gp_status gp_assembly_read_witness(const gp_circuit *assembly, gp_witness *witness,
                                   const gp_input *input) {
    const gp_assembly *a = (const gp_assembly *)assembly;
    gp_container file;
    GP_TRY(read_values(witness, &file, input));
    if (strcmp(file.scheme, assembly->scheme->name) != 0)
        return GP_BAD_INPUT(input, "is for %s, but %s is for %s", file.scheme, a->base.name,
                            assembly->scheme->name);
    if (witness->count != assembly->wires)
        return GP_BAD_INPUT(input, "has %zu values, but the circuit of %s has %zu variables",
                            witness->count, a->base.name, assembly->wires);
    return a->lookups ? sort_lookups(witness, a, &file) : GP_OK;
}
