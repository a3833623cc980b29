/* The later rounds of the constraints' sumcheck. All traces share a round's launches and its wait.
 * Each summand is found at as many points as its degree, and its own claim gives one more. */
#include "device/matrix/multilinear.h"
#include "proto/prism.h"
#include "proto/sumcheck.h"
#include "scheme/swirl/constraints.h"

static size_t folded_size(const gp_trace_sums *t, unsigned round) {
    return round < t->rounds ? GP_BB4_DEGREE * t->program->cell_count << (t->rounds - round) : 0;
}

size_t gp_folded_cells(const gp_batched_sums *batch, unsigned round) {
    size_t size = 0;
    for (const gp_trace_sums *t = batch->traces; t < batch->end; t++)
        size += folded_size(t, round);
    return size;
}

/* A trace's columns after some rounds, which take turns between two rooms until one row is left. */
static gp_matrix folded_after(const gp_batched_sums *batch, const gp_trace_sums *t, unsigned round,
                              size_t *used) {
    const size_t columns = GP_BB4_DEGREE * t->program->cell_count, first = *used;
    *used += folded_size(t, round);
    if (round == t->rounds)
        return gp_matrix_view(batch->last_rows, GP_BB4_DEGREE * t->first_cell, 1, columns);
    return gp_matrix_view(batch->rooms[round % 2], first, (size_t)1 << (t->rounds - round),
                          columns);
}

void gp_place_folded(gp_batched_sums *batch) {
    gp_device *device = batch->prover->device;
    batch->last_rows = gp_bb_matrix_new(device, 1, GP_BB4_DEGREE * batch->cell_count);
    for (unsigned round = 0; round < 2; round++)
        batch->rooms[round] = gp_bb_matrix_new(device, 1, gp_folded_cells(batch, round));
    size_t used = 0;
    for (gp_trace_sums *t = batch->traces; t < batch->end; t++)
        t->folded = folded_after(batch, t, 0, &used);
}

/* Those traces come first that still have a variable in this round. */
#define FOR_ACTIVE(t, batch, round)                                                                \
    for (gp_trace_sums *t = (batch)->traces; t < (batch)->end && t->rounds > (round); t++)
#define FOR_SUMMANDS(summand, t)                                                                   \
    for (gp_summand *summand = (t)->summands; summand < (t)->summands + GP_SUMMANDS; summand++)

/* Returns how many sums it has taken. */
static size_t sum_lines(gp_batched_sums *batch, gp_sums sums, unsigned round) {
    size_t count = 0, taken = 0;
    FOR_ACTIVE (t, batch, round)
        FOR_SUMMANDS (summand, t) {
            if (!summand->degree) continue;
            batch->passes[count++] = (gp_pass){
                summand->binding,     {t->folded},          t->folded.rows / 2,
                summand->degree,      .lines = true,        .sums = gp_sums_from(sums, taken),
                .weights = batch->eq, .log_step = round + 1};
            taken += summand->outputs * summand->degree;
        }
    gp_run_passes(batch->prover->device, batch->passes, count);
    return taken;
}

/* From its outputs' sums at 1 to its degree, and its claim. */
static void find_differences(gp_summand *summand, const gp_bb4 *sums, const gp_bb4 *factors,
                             gp_bb4 scale, gp_bb4 xi, gp_bb4 inverse) {
    gp_bb4 *at = summand->differences;
    const unsigned degree = summand->degree;
    for (unsigned x = 1; x <= degree; x++) {
        gp_bb4 sum = {0};
        for (size_t k = 0; k < summand->outputs; k++)
            sum = gp_bb4_mul_add(sums[k * degree + x - 1], factors[k], sum);
        at[x] = gp_bb4_mul(sum, scale);
    }
    at[0] = gp_bb4_mul(gp_bb4_sub(summand->claim, gp_bb4_mul(xi, at[1])), inverse);
    for (unsigned order = 1; order <= degree; order++)
        for (unsigned x = degree; x >= order; x--)
            at[x] = gp_bb4_sub(at[x], at[x - 1]);
}

/* The active traces' polynomial at 1 to `degree`, without eq. */
static void add_summands(gp_bb4 *out, gp_batched_sums *batch, unsigned round, gp_bb4 scale) {
    const gp_swirl_parameters *parameters = batch->prover->parameters;
    const gp_bb4 *sums = batch->values, xi = batch->prover->xi[parameters->log_skip + round];
    gp_bb4 differences[GP_SWIRL_MAX_DEGREE + 1] = {0};
    FOR_ACTIVE (t, batch, round)
        FOR_SUMMANDS (summand, t) {
            if (!summand->degree) continue;
            find_differences(summand, sums, t->factors, scale, xi, batch->inverses[round]);
            sums += summand->outputs * summand->degree;
            for (unsigned k = 0; k <= summand->degree; k++)
                differences[k] = gp_bb4_add(differences[k], summand->differences[k]);
        }
    for (unsigned x = 0; x < parameters->degree; x++) {
        for (unsigned k = 0; k < parameters->degree; k++)
            differences[k] = gp_bb4_add(differences[k], differences[k + 1]);
        out[x] = differences[0];
    }
}

static void halve(gp_batched_sums *batch, unsigned round, gp_bb4 r) {
    size_t count = 0, used = 0;
    FOR_ACTIVE (t, batch, round) {
        batch->wholes[count] = t->folded;
        batch->halves[count++] = t->folded = folded_after(batch, t, round + 1, &used);
    }
    gp_matrix_halve(batch->halves, batch->wholes, count, r);
}

/* By Newton's formula. */
static void advance_claims(gp_batched_sums *batch, unsigned round, gp_bb4 r) {
    gp_bb4 binomials[GP_SWIRL_MAX_DEGREE + 1] = {gp_bb4_of(1)};
    for (unsigned k = 0; k < batch->prover->parameters->degree; k++)
        binomials[k + 1] =
            gp_bb4_scale(gp_bb4_mul(binomials[k], gp_bb4_sub(r, gp_bb4_of(k))), gp_bb_inv(k + 1));
    FOR_ACTIVE (t, batch, round)
        FOR_SUMMANDS (summand, t) {
            summand->claim = summand->differences[0];
            for (unsigned k = 1; k <= summand->degree; k++)
                summand->claim =
                    gp_bb4_mul_add(summand->differences[k], binomials[k], summand->claim);
        }
}

/* The claims of the traces that have no variable left from this round on. */
static gp_bb4 retire(const gp_batched_sums *batch, unsigned round) {
    gp_bb4 sum = {0};
    for (gp_trace_sums *t = batch->traces; t < batch->end; t++)
        FOR_SUMMANDS (summand, t)
            if (t->rounds == round) sum = gp_bb4_add(sum, summand->claim);
    return sum;
}

/* A trace that has run out of variables is multiplied by each later one. */
void gp_prove_lines(gp_batched_sums *batch) {
    gp_swirl_prover *prover = batch->prover;
    const unsigned degree = prover->parameters->degree;
    gp_sumcheck sumcheck = {&prover->transcript, degree + 1, batch->claim,
                            prover->proof->constraints.rounds, prover->r + 1};
    size_t room = 0;
    FOR_ACTIVE (t, batch, 0)
        FOR_SUMMANDS (summand, t)
            room += t->rounds * summand->outputs * summand->degree;
    gp_sums sums = gp_sums_new(prover->device, room);
    gp_bb4 eq = gp_bb4_of(1), scale = eq, slope = {0};
    for (unsigned round = 0; round < prover->shape->rounds; round++) {
        const gp_bb4 xi = prover->xi[prover->parameters->log_skip + round];
        const size_t taken = sum_lines(batch, sums, round);
        if (round) advance_claims(batch, round - 1, prover->r[round]);
        slope = gp_bb4_mul_add(retire(batch, round), eq, slope);
        scale = gp_bb4_mul(scale, batch->inverses[round]);
        gp_sums_read(batch->values, sums, taken);
        sums.first += taken;

        gp_bb4 values[GP_SWIRL_MAX_DEGREE];
        add_summands(values, batch, round, scale);
        for (unsigned x = 0; x < degree; x++)
            values[x] = gp_bb4_mul(values[x], eq);
        const gp_bb4 r = gp_sumcheck_eq_round(&sumcheck, values, xi, slope);
        halve(batch, round, r);
        eq = gp_bb4_mul(eq, gp_eq_cube(&xi, &r, 1));
        slope = gp_bb4_mul(slope, r);
    }
}
