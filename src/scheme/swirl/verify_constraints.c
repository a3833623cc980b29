/* The batched sumcheck, which ties GKR's leaves and the constraints to the columns' openings. */
#include "proto/prism.h"
#include "scheme/swirl/verifier.h"

#define ONE gp_bb4_of(1)

/* The first and last row's selectors at r. A short trace repeats, so it is opened at a power. */
static void selectors(gp_bb4 out[2], const gp_swirl_verifier *v, const gp_swirl_trace *t) {
    const unsigned l = (unsigned)gp_min(t->log_height, v->parameters->log_skip);
    const gp_bb4 z = gp_square_times(v->r[0], t->log_lifted - t->log_height);
    const unsigned n = t->log_height - l;
    out[0] = gp_bb4_mul(gp_eq_skip(l, z, ONE), gp_eq_corner(v->r + 1, 0, n));
    out[1] = gp_bb4_mul(gp_eq_skip(l, gp_bb4_scale(z, gp_bb_root(l)), ONE),
                        gp_eq_corner(v->r + 1, SIZE_MAX, n));
}

static gp_bb4 evaluate(gp_air_node node, const gp_bb4 *values, const gp_bb4 ends[2],
                       const gp_swirl_proof *proof, const gp_swirl_trace *t) {
    switch (node.operation) {
    case GP_AIR_CONSTANT:
        return gp_bb4_of(node.a);
    case GP_AIR_PUBLIC:
        return gp_bb4_of(proof->publics[t->first_public + node.a]);
    case GP_AIR_CELL:
    case GP_AIR_NEXT:
        return proof->constraints.openings[2 * (t->parts[node.a]->first_column + node.b) +
                                           (node.operation == GP_AIR_NEXT)];
    case GP_AIR_FIRST:
        return ends[0];
    case GP_AIR_LAST:
        return ends[1];
    case GP_AIR_TRANSITION:
        return gp_bb4_sub(ONE, ends[1]);
    case GP_AIR_NEGATE:
        return gp_bb4_neg(values[node.a]);
    case GP_AIR_ADD:
        return gp_bb4_add(values[node.a], values[node.b]);
    case GP_AIR_SUB:
        return gp_bb4_sub(values[node.a], values[node.b]);
    default:
        return gp_bb4_mul(values[node.a], values[node.b]);
    }
}

/* A trace's numerators and denominators, each weighed by the place of its block of leaves. */
static void sum_interactions(gp_bb4 out[2], const gp_swirl_verifier *v, const gp_swirl_trace *t,
                             const gp_bb4 *values) {
    out[0] = out[1] = gp_bb4_of(0);
    for (size_t i = 0; i < t->air->interaction_count; i++) {
        const gp_interaction *in = &t->air->interactions[i];
        const gp_bb4 weight =
            gp_eq_corner(v->xi + t->log_lifted, (t->first_leaf >> t->log_lifted) + i,
                         v->shape->layers - t->log_lifted);
        gp_bb4 denominator = gp_bb4_of(in->bus + 1);
        for (size_t j = in->length; j--;)
            denominator = gp_bb4_mul_add(denominator, v->beta, values[in->message[j]]);
        out[0] = gp_bb4_mul_add(weight, values[in->count], out[0]);
        out[1] = gp_bb4_mul_add(weight, denominator, out[1]);
    }
    out[0] = gp_bb4_scale(out[0], gp_bb_inv(1u << (t->log_lifted - t->log_height)));
}

/* eq on a trace's own variables after the skip, times each challenge that came after those. */
static gp_bb4 cube_factor(const gp_swirl_verifier *v, const gp_swirl_trace *t) {
    const unsigned l = v->parameters->log_skip, n = t->log_lifted - l;
    return gp_bb4_mul(gp_eq_cube(v->xi + l, v->r + 1, n),
                      gp_eq_corner(v->r + 1 + n, SIZE_MAX, v->shape->rounds - n));
}

/* The batched polynomial at r: every trace's two sums, then every trace's constraints. */
static gp_bb4 batch_at_r(const gp_swirl_verifier *v, gp_bb4 *values, gp_bb4 lambda, gp_bb4 mu) {
    const gp_swirl_shape *s = v->shape;
    gp_bb4 sums = {{0}}, constraints = {{0}};
    for (size_t trace = s->trace_count; trace--;) {
        const gp_swirl_trace *t = &s->traces[trace];
        const gp_bb4 factor = cube_factor(v, t);
        gp_bb4 ends[2], fraction[2], own = {{0}};
        selectors(ends, v, t);
        for (size_t i = 0; i < t->air->node_count; i++)
            values[i] = evaluate(t->air->nodes[i], values, ends, v->proof, t);
        for (size_t i = t->air->constraint_count; i--;)
            own = gp_bb4_mul_add(own, lambda, values[t->air->constraints[i]]);
        constraints = gp_bb4_mul_add(constraints, mu, gp_bb4_mul(own, factor));
        sum_interactions(fraction, v, t, values);
        for (size_t i = 2; i--;)
            sums = gp_bb4_mul_add(sums, mu, gp_bb4_mul(fraction[i], factor));
    }
    const unsigned l = v->parameters->log_skip;
    constraints = gp_bb4_mul(constraints, gp_bb4_pow(mu, 2 * s->trace_count));
    return gp_bb4_mul_add(sums, gp_eq_sharp(l, v->xi, v->r[0]),
                          gp_bb4_mul(constraints, gp_eq_skip(l, v->xi[0], v->r[0])));
}

gp_status gp_swirl_examine_constraints(gp_swirl_verifier *v, gp_fraction leaves) {
    const gp_swirl_shape *s = v->shape;
    const gp_swirl_constraint_proof *proof = &v->proof->constraints;
    const unsigned degree = v->parameters->degree + 1;
    size_t most_nodes = 0;
    for (size_t t = 0; t < s->trace_count; t++) {
        leaves.p = gp_bb4_sub(leaves.p, proof->sums[2 * t]);
        leaves.q = gp_bb4_sub(leaves.q, proof->sums[2 * t + 1]);
        most_nodes = gp_max(most_nodes, s->traces[t].air->node_count);
    }
    gp_swirl_expect(v, gp_bb4_equal(leaves.p, gp_bb4_of(0)),
                    "constraints: the traces' numerators do not add up to GKR's");
    gp_swirl_expect(v, gp_bb4_equal(leaves.q, v->alpha),
                    "constraints: the traces' denominators do not add up to GKR's");

    const gp_bb4 lambda = gp_duplex_challenge(&v->transcript);
    gp_duplex_absorb_ext(&v->transcript, proof->sums, 2 * s->trace_count);
    const gp_bb4 mu = gp_duplex_challenge(&v->transcript);
    v->claim = gp_horner(proof->sums, 2 * s->trace_count, mu);
    v->r[0] = gp_swirl_take_skip(v, "constraints", proof->skip, degree);
    gp_swirl_take_rounds(v, v->r + 1, "constraints", 1, s->rounds, proof->rounds, degree);
    gp_duplex_absorb_ext(&v->transcript, proof->openings, 2 * s->column_count);

    gp_bb4 *values = GP_ARRAY(&v->arrays, gp_bb4, most_nodes);
    GP_TRY(gp_arrays_status(&v->arrays));
    gp_swirl_expect(v, gp_bb4_equal(batch_at_r(v, values, lambda, mu), v->claim),
                    "constraints: the last round does not match the openings");
    return GP_OK;
}
