/* Finds what a witness fails to satisfy, on the host alone. No message shows a value. */
#include <omp.h>
#include <stdlib.h>

#include "math/quartics.h"
#include "scheme/swirl/circuit.h"

enum { BLOCK = 16 }; /* the rows that are evaluated together */

typedef gp_bb block[BLOCK];

/* A bus's fractions are summed at a fixed point, which no honest mistake depends on. */
static const gp_bb4 ALPHA = {{0x243f6a88, 0x05a308d3, 0x13198a2e, 0x03707344}},
                    BETA = {{0x24093822, 0x299f31d0, 0x082efa98, 0x6c4e6c89}};

typedef struct {
    const gp_swirl_witness *witness;
    size_t trace;
    gp_fraction *buses;
    gp_bb4 *powers; /* of BETA, for the longest message */
} check;

/* On row first + r, where `values` has the earlier nodes'. */
static gp_bb value_of(const check *c, gp_air_node node, block *values, size_t first, size_t r) {
    const gp_swirl_trace *t = &c->witness->shape.traces[c->trace];
    const size_t last = ((size_t)1 << t->log_height) - 1;
    size_t row = first + r;
    switch (node.operation) {
    case GP_AIR_MUL:
        return gp_bb_mul(values[node.a][r], values[node.b][r]);
    case GP_AIR_ADD:
        return gp_bb_add(values[node.a][r], values[node.b][r]);
    case GP_AIR_SUB:
        return gp_bb_sub(values[node.a][r], values[node.b][r]);
    case GP_AIR_NEGATE:
        return gp_bb_neg(values[node.a][r]);
    case GP_AIR_CONSTANT:
        return node.a;
    case GP_AIR_PUBLIC:
        return c->witness->publics[t->first_public + node.a];
    case GP_AIR_FIRST:
        return row == 0;
    case GP_AIR_LAST:
        return row == last;
    case GP_AIR_TRANSITION:
        return row != last;
    default:
        row = (row + (node.operation == GP_AIR_NEXT)) & last;
        return c->witness->cells[c->trace][node.a][((size_t)node.b << t->log_height) + row];
    }
}

static void evaluate(block *values, const check *c, const gp_air *air, size_t first_row) {
    for (size_t i = 0; i < air->node_count; i++) {
        const gp_air_node node = air->nodes[i];
        for (size_t r = 0; r < BLOCK; r++)
            values[i][r] = value_of(c, node, values, first_row, r);
    }
}

/* Adds a row's fractions to each interaction's sum. Returns its first failing constraint, or their
 * number. */
static size_t check_row(gp_fraction *sums, const check *c, const gp_air *air, block *values,
                        size_t r) {
    for (size_t i = 0; i < air->interaction_count; i++) {
        const gp_interaction *in = &air->interactions[i];
        if (!values[in->count][r]) continue;
        gp_bb4 denominator = gp_bb4_add(ALPHA, c->powers[in->length]);
        for (size_t j = 0; j < in->length; j++)
            denominator =
                gp_bb4_add(denominator, gp_bb4_scale(c->powers[j], values[in->message[j]][r]));
        sums[i] =
            gp_fraction_sum(sums[i], (gp_fraction){gp_bb4_of(values[in->count][r]), denominator});
    }
    size_t i = 0;
    while (i < air->constraint_count && !values[air->constraints[i]][r])
        i++;
    return i;
}

/* One thread's rows. Returns row * GP_SWIRL_MAX_TERMS + constraint for the first that fails, or
 * SIZE_MAX. */
static size_t check_rows(const check *c, block *values, gp_fraction *sums, size_t first,
                         size_t end) {
    const gp_air *air = c->witness->shape.traces[c->trace].air;
    for (size_t i = 0; i < air->interaction_count; i++)
        sums[i] = (gp_fraction){.q = gp_bb4_of(1)};
    for (size_t row = first; row < end; row++) {
        if ((row - first) % BLOCK == 0) evaluate(values, c, air, row);
        const size_t failing = check_row(sums, c, air, values, (row - first) % BLOCK);
        if (failing < air->constraint_count) return row * GP_SWIRL_MAX_TERMS + failing;
    }
#pragma omp critical
    for (size_t i = 0; i < air->interaction_count; i++) {
        gp_fraction *bus = &c->buses[air->interactions[i].bus];
        *bus = gp_fraction_sum(*bus, sums[i]);
    }
    return SIZE_MAX;
}

static gp_status check_trace(const check *c) {
    const gp_swirl_trace *t = &c->witness->shape.traces[c->trace];
    const size_t rows = (size_t)1 << t->log_height;
    const size_t shares = gp_min(gp_div_up(rows, BLOCK), (size_t)omp_get_max_threads());
    const size_t nodes = t->air->node_count, interactions = t->air->interaction_count;
    block *values = calloc(shares * nodes + 1, sizeof *values);
    gp_fraction *sums = calloc(shares * interactions + 1, sizeof *sums);
    const bool ready = values && sums;
    size_t bad = SIZE_MAX;
#pragma omp parallel for reduction(min : bad)
    for (size_t i = 0; i < (ready ? shares : 0); i++)
        bad = gp_min(bad, check_rows(c, values + i * nodes, sums + i * interactions,
                                     i * rows / shares, (i + 1) * rows / shares));
    free(values);
    free(sums);
    if (!ready) return GP_NO_MEMORY();
    if (bad == SIZE_MAX) return GP_OK;
    return GP_FAIL(GP_INVALID, "%s: AIR %zu (%s), row %zu: constraint %zu is not satisfied",
                   c->witness->name, t->id, t->air->name, bad / GP_SWIRL_MAX_TERMS,
                   bad % GP_SWIRL_MAX_TERMS);
}

static gp_status check_all(check *c) {
    for (size_t bus = 0; bus < GP_SWIRL_BUSES; bus++)
        c->buses[bus].q = gp_bb4_of(1);
    gp_list_powers(c->powers, GP_SWIRL_MAX_TERMS + 1, BETA);
    const gp_swirl_shape *s = &c->witness->shape;
    for (size_t id = 0; id < s->key->air_count; id++) {
        c->trace = s->trace_of[id];
        if (c->trace != SIZE_MAX) GP_TRY(check_trace(c));
    }
    for (size_t bus = 0; bus < GP_SWIRL_BUSES; bus++)
        if (!gp_bb4_equal(c->buses[bus].p, gp_bb4_of(0)))
            return GP_FAIL(GP_INVALID,
                           "%s: bus %zu is not balanced: some message's counts do not add up to 0",
                           c->witness->name, bus);
    return GP_OK;
}

gp_status gp_swirl_check_witness(const gp_circuit *circuit, const gp_witness *witness) {
    (void)circuit;
    check c = {witness->details, .buses = calloc(GP_SWIRL_BUSES, sizeof *c.buses),
               calloc(GP_SWIRL_MAX_TERMS + 1, sizeof *c.powers)};
    const gp_status status = c.buses && c.powers ? check_all(&c) : GP_NO_MEMORY();
    free(c.buses);
    free(c.powers);
    return status;
}
