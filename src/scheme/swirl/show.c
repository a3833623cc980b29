/* Names the traces, the stacked columns and the rounds' polynomials, for `dump`. */
#include "scheme/swirl/circuit.h"
#include "scheme/swirl/verifier.h"

static void show_values(const char *name, gp_matrix stacked, size_t first, unsigned log_rows,
                        size_t stride) {
    const gp_scope scope = gp_scope_open(stacked.device);
    const gp_matrix column = gp_bb_matrix_new(stacked.device, (size_t)1 << log_rows, 1);
    gp_matrix_collect(column, stacked, first, stride);
    gp_show(gp_matrix_column(name, GP_VALUES, column, 0), log_rows);
    gp_scope_close(stacked.device, scope);
}

void gp_swirl_show_part(const gp_swirl_key *key, size_t id, size_t j, unsigned log_height,
                        gp_matrix stacked, size_t first_cell) {
    const gp_air *air = &key->airs[id];
    const unsigned log_lifted = (unsigned)gp_max(log_height, key->parameters.log_skip);
    for (size_t i = 0; i < air->widths[j] && gp_is_observed(stacked.device); i++) {
        char name[80];
        if (j < gp_first_cached(air))
            snprintf(name, sizeof name, "air%zu.%s%zu", id, j ? "preprocessed" : "common", i);
        else
            snprintf(name, sizeof name, "air%zu.cached%zu.%zu", id, j - gp_first_cached(air), i);
        show_values(name, stacked, first_cell + (i << log_lifted), log_height,
                    (size_t)1 << (log_lifted - log_height));
    }
}

/* From values at 0, 1, 2 and so on: Newton's divided differences, multiplied out. */
static void to_coefficients(gp_bb *a, size_t length) {
    for (size_t order = 1; order < length; order++)
        for (size_t i = length; i-- > order;)
            a[i] = gp_bb_mul(gp_bb_sub(a[i], a[i - 1]), gp_bb_inv((gp_bb)order));
    for (size_t node = length - 1; node--;)
        for (size_t i = node; i + 1 < length; i++)
            a[i] = gp_bb_sub(a[i], gp_bb_mul((gp_bb)node, a[i + 1]));
}

/* As one polynomial for each part of the extension. */
static void show_round(void *device, const char *name, const gp_bb4 *polynomial, size_t length,
                       bool coefficients) {
    for (size_t part = 0; part < GP_BB4_DEGREE; part++) {
        char full[64];
        snprintf(full, sizeof full, "%s.%zu", name, part);
        gp_poly *poly = gp_poly_new(device, full, GP_TYPE_BABYBEAR, GP_COEFFICIENTS, length);
        gp_bb batch[256];
        for (size_t first = 0; first < length; first += GP_COUNT(batch)) {
            const size_t count = gp_min(length - first, GP_COUNT(batch));
            for (size_t i = 0; i < count; i++)
                batch[i] = polynomial[first + i].c[part];
            if (!coefficients) to_coefficients(batch, count);
            gp_poly_write(poly, first, batch, count);
        }
        gp_show(poly, gp_log2_up(length));
        gp_poly_free(poly);
    }
}

/* A round's value at 0 is not sent, so the verifier supplies the rounds. */
gp_status gp_swirl_show_proof(const gp_swirl_prover *prover) {
    const gp_swirl_shape *s = prover->shape;
    const unsigned m = prover->parameters->log_height;
    if (!gp_is_observed(prover->device)) return GP_OK;
    GP_FOR_TRACES (t, s)
        for (size_t j = 0; j < t->air->part_count; j = j ? j + 1 : gp_first_cached(t->air))
            gp_swirl_show_part(s->key, t->id, j, t->log_height,
                               prover->commitments[t->parts[j]->commitment]->stacked,
                               t->parts[j]->first_cell);
    for (size_t i = 0; i < s->commitment_count; i++)
        for (size_t column = 0; column < s->widths[i]; column++) {
            char name[64];
            snprintf(name, sizeof name, "stacked%zu.%zu", i, column);
            show_values(name, prover->commitments[i]->stacked, column << m, m, 1);
        }
    return gp_swirl_examine(&(gp_swirl_verifier){s, prover->proof, show_round, prover->device});
}
