/* Finds what a witness fails to satisfy, on the host alone. No message shows a value. Cells that
 * are tied share one value, so no witness can break a copy constraint. */
#include <stdlib.h>
#include <xxhash.h>

#include "scheme/boojum/circuit.h"

typedef struct {
    const gp_boojum_circuit *c;
    const gp_witness *witness;
    size_t row;
} place;

static gp_gl constant_at(const place *at, size_t column) {
    return at->c->patterns[column * at->c->pattern_count + at->c->rows[at->row]];
}

static gp_ext read_cell(void *context, gp_cell cell) {
    const place *at = context;
    const gp_boojum *b = &at->c->b;
    if (cell.input == GP_SETUP) return gp_ext_of(constant_at(at, cell.column - b->variables), 0);
    const uint32_t hint = at->c->hints[cell.column * gp_boojum_rows(b) + at->row];
    return gp_ext_of(hint == GP_EMPTY_HINT ? 0 : gp_boojum_value(at->witness, hint), 0);
}

static bool is_selected(const place *at, gp_selector selector) {
    for (unsigned d = 0; d < selector.depth; d++)
        if (constant_at(at, d) == !(selector.path >> d & 1)) return false;
    return true;
}

/* The least row * GP_MAX_TERMS + term that fails, below `first`; or else `first`. */
static gp_status scan_gate(size_t *first, place at, const gp_boojum_gate *gate,
                           const gp_graph *graph) {
    const size_t count = gate->repetitions * gate->terms, end = *first / GP_MAX_TERMS;
    size_t least = *first;
    bool failed = false;
#pragma omp parallel firstprivate(at) reduction(min                                                \
                                                : least) reduction(|                               \
                                                                   : failed) if (end > 1 << 10)
    {
        gp_ext *terms = calloc(count, sizeof *terms);
        const gp_graph_place here = {.read = read_cell, .context = &at};
#pragma omp for schedule(dynamic, 256)
        for (size_t row = 0; row < end; row++) {
            at.row = row;
            if (row * GP_MAX_TERMS > least || !is_selected(&at, gate->selector)) continue;
            failed |= !terms || gp_graph_evaluate(terms, graph, &here) != GP_OK;
            for (size_t i = 0; !failed && i < count; i++)
                if (terms[i].c[0]) least = gp_min(least, row * GP_MAX_TERMS + i);
        }
        free(terms);
    }
    *first = least;
    return failed ? GP_NO_MEMORY() : GP_OK;
}

static gp_status check_gate(size_t *first, place at, const gp_boojum_gate *gate) {
    const size_t count = gate->repetitions * gate->terms;
    if (!count) return GP_OK;
    gp_graph *graph;
    gp_node *terms;
    GP_TRY(gp_graph_new(&graph));
    gp_status status =
        gp_constraints_build(&terms, graph, &at.c->b.constraints, gate->first_term, count);
    for (size_t i = 0; i < count && status == GP_OK; i++)
        gp_graph_output(graph, terms[i]);
    if (status == GP_OK) status = scan_gate(first, at, gate, graph);
    free(terms);
    gp_graph_free(graph);
    return status;
}

static gp_status check_gates(place at) {
    const gp_boojum *b = &at.c->b;
    const gp_boojum_gate *culprit = NULL;
    size_t first = gp_boojum_rows(b) * GP_MAX_TERMS;
    for (const gp_boojum_gate *gate = b->gates; gate < b->gates + b->gate_count; gate++) {
        const size_t before = first;
        GP_TRY(check_gate(&first, at, gate));
        if (first < before) culprit = gate;
    }
    if (!culprit) return GP_OK;
    const size_t term = first % GP_MAX_TERMS;
    return GP_FAIL(
        GP_INVALID,
        "%s: does not satisfy gate %.200s, repetition %zu, term %zu, on row %zu, counting from 0",
        at.witness->name, culprit->name, term / culprit->terms, term % culprit->terms,
        first / GP_MAX_TERMS);
}

/* The tables' rows, by hash. Equal rows share a slot. */
typedef struct {
    size_t row; /* plus 1; 0 if the slot is free */
    int64_t uncounted;
} slot;

static slot *find_slot(slot *slots, size_t size, const gp_boojum_circuit *c, const gp_gl *values) {
    const gp_boojum *b = &c->b;
    for (size_t i = XXH3_64bits(values, b->table_columns * sizeof *values);; i++) {
        slot *s = &slots[i % size];
        size_t same = 0;
        while (s->row && same < b->table_columns &&
               c->tables[same * b->table_rows + s->row - 1] == values[same])
            same++;
        if (!s->row || same == b->table_columns) return s;
    }
}

static gp_status count_lookups(slot *slots, size_t size, place at) {
    const gp_boojum *b = &at.c->b;
    gp_gl values[GP_BOOJUM_MAX_COLUMNS + 1];
    for (size_t row = 0; row < b->table_rows; row++) {
        for (size_t j = 0; j < b->table_columns; j++)
            values[j] = at.c->tables[j * b->table_rows + row];
        slot *s = find_slot(slots, size, at.c, values);
        *s = (slot){s->row ? s->row : row + 1, s->uncounted - at.witness->indices[row]};
    }
    for (at.row = 0; at.row < gp_boojum_rows(b); at.row++)
        for (size_t i = 0; i < b->lookups; i++) {
            for (size_t j = 0; j < b->table_columns; j++)
                values[j] = read_cell(&at, gp_boojum_lookup_cell(b, i, j)).c[0];
            slot *s = find_slot(slots, size, at.c, values);
            if (!s->row)
                return GP_FAIL(GP_INVALID,
                               "%s: lookup %zu on row %zu, counting from 0, is not in its table",
                               at.witness->name, i, at.row);
            s->uncounted++;
        }
    for (size_t i = 0; i < size; i++)
        if (slots[i].uncounted)
            return GP_FAIL(GP_INVALID,
                           "%s: its values are right, but its multiplicities do not "
                           "count their lookups",
                           at.witness->name);
    return GP_OK;
}

gp_status gp_boojum_check_witness(const gp_circuit *circuit, const gp_witness *witness) {
    const place at = {(const gp_boojum_circuit *)circuit, witness};
    GP_TRY(check_gates(at));
    if (!at.c->b.lookups) return GP_OK;
    const size_t size = 2 * at.c->b.table_rows + 1;
    slot *slots = calloc(size, sizeof *slots);
    const gp_status status = slots ? count_lookups(slots, size, at) : GP_NO_MEMORY();
    free(slots);
    return status;
}
