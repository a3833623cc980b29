#include "scheme/zksync/plonk/protocol.h"

#include "proto/inputs.h"

#define add gp_fr_add
#define sub gp_fr_sub
#define mul gp_fr_mul

const gp_zk_query GP_ZK_QUERY[GP_ZK_QUERIES] = {
    {GP_ZK_AT_WIRE, GP_ZK_WIRE},
    {GP_ZK_AT_WIRE + 1, GP_ZK_WIRE + 1},
    {GP_ZK_AT_WIRE + 2, GP_ZK_WIRE + 2},
    {GP_ZK_AT_WIRE + 3, GP_ZK_WIRE + 3},
    {GP_ZK_AT_MAIN, GP_COLUMN_MAIN},
    {GP_ZK_AT_SIGMA, GP_ZK_SIGMA},
    {GP_ZK_AT_SIGMA + 1, GP_ZK_SIGMA + 1},
    {GP_ZK_AT_SIGMA + 2, GP_ZK_SIGMA + 2},
    {GP_ZK_AT_T, GP_ZK_T},
    {GP_ZK_AT_LOOKUP, GP_COLUMN_LOOKUP},
    {GP_ZK_AT_TYPE, GP_COLUMN_TYPE},
    {GP_ZK_NEXT_Z, GP_ZK_Z, true},
    {GP_ZK_NEXT_D, GP_ZK_WIRE + 3, true},
    {GP_ZK_NEXT_S, GP_ZK_S, true},
    {GP_ZK_NEXT_ZL, GP_ZK_ZL, true},
    {GP_ZK_NEXT_T, GP_ZK_T, true},
};

bool gp_zk_has(gp_features features, unsigned poly) {
    if (poly < GP_PATTERN_COLUMNS) return gp_features_have(features, poly);
    const bool is_table = poly >= GP_ZK_TABLE && poly < GP_ZK_FIXED;
    return features.lookups ||
           !(is_table || poly == GP_ZK_S || poly == GP_ZK_ZL || poly == GP_ZK_T);
}

gp_fr gp_zk_root(const gp_zk_plonk *p) {
    return gp_fr_root_from(GP_ZKSYNC_GENERATOR, p->log_n);
}

static void absorb(gp_zk_plonk *p, unsigned first, unsigned count) {
    gp_absorb_points(&p->transcript, &p->commitments[first], count);
}

void gp_zk_draw_eta(gp_zk_plonk *p) {
    p->transcript = (gp_transcript){.rolling = true};
    gp_absorb_scalars(&p->transcript, p->inputs, p->input_count);
    absorb(p, GP_ZK_WIRE, GP_ZK_WIDTH);
    if (p->features.lookups) p->eta = gp_challenge(&p->transcript);
}

void gp_zk_draw_copy(gp_zk_plonk *p) {
    absorb(p, GP_ZK_S, p->features.lookups);
    p->copy.beta = gp_challenge(&p->transcript);
    p->copy.gamma = gp_challenge(&p->transcript);
}

void gp_zk_draw_lookup(gp_zk_plonk *p) {
    absorb(p, GP_ZK_Z, 1);
    if (!p->features.lookups) return;
    p->lookup.beta = gp_challenge(&p->transcript);
    p->lookup.gamma = gp_challenge(&p->transcript);
}

/* Without the Rescue gate the later powers close up. */
void gp_zk_draw_alpha(gp_zk_plonk *p) {
    absorb(p, GP_ZK_ZL, p->features.lookups);
    gp_zk_alphas *a = &p->alpha;
    gp_fr *const in_order[] = {&a->rescue[0],  &a->rescue[1],   &a->rescue[2],    &a->copy_step,
                               &a->copy_first, &a->lookup_step, &a->lookup_first, &a->lookup_last};
    const gp_fr alpha = gp_challenge(&p->transcript);
    gp_fr power = gp_fr_one();
    for (size_t i = p->features.rescue ? 0 : GP_COUNT(a->rescue); i < GP_COUNT(in_order); i++)
        *in_order[i] = power = mul(power, alpha);
}

void gp_zk_draw_z(gp_zk_plonk *p) {
    absorb(p, GP_ZK_H, GP_ZK_PARTS);
    p->z = gp_challenge(&p->transcript);
}

static bool is_sent(gp_features features, unsigned value) {
    for (size_t i = 0; i < GP_ZK_QUERIES; i++)
        if (GP_ZK_QUERY[i].value == value) return gp_zk_has(features, GP_ZK_QUERY[i].poly);
    return true;
}

void gp_zk_draw_v(gp_zk_plonk *p) {
    for (unsigned i = 0; i < GP_ZK_VALUES; i++)
        gp_absorb_scalars(&p->transcript, &p->values[i], is_sent(p->features, i));
    p->v = gp_challenge(&p->transcript);
}

void gp_zk_draw_u(gp_zk_plonk *p) {
    absorb(p, GP_ZK_W, 2);
    p->u = gp_challenge(&p->transcript);
}

static gp_fr z_to_the_n(const gp_zk_plonk *p) {
    return gp_fr_pow(p->z, UINT64_C(1) << p->log_n);
}

static gp_fr first_lagrange_at(const gp_zk_plonk *p, gp_fr x) {
    const gp_fr one = gp_fr_one();
    return gp_inputs_at(x, &one, 1, gp_zk_root(p), p->log_n);
}

/* Each of the next three sets its weights in r, and returns its terms that have no polynomial. */

static gp_fr linearise_gates(gp_fr *weights, const gp_zk_plonk *p) {
    const gp_fr *wires = &p->values[GP_ZK_AT_WIRE];
    const gp_fr selector = p->features.rescue ? p->values[GP_ZK_AT_MAIN] : gp_fr_one();
    gp_fr factors[GP_GATE_COEFFICIENTS], terms[GP_COUNT(p->alpha.rescue)];
    gp_main_gate_factors(factors, wires, p->values[GP_ZK_NEXT_D]);
    for (unsigned c = 0; c < GP_GATE_COEFFICIENTS; c++)
        if (gp_zk_has(p->features, c)) weights[c] = mul(selector, factors[c]);
    gp_rescue_gate_terms(terms, wires);
    for (size_t i = 0; p->features.rescue && i < GP_COUNT(terms); i++)
        weights[GP_COLUMN_RESCUE] =
            add(weights[GP_COLUMN_RESCUE], mul(p->alpha.rescue[i], terms[i]));
    return mul(selector, gp_inputs_at(p->z, p->inputs, p->input_count, gp_zk_root(p), p->log_n));
}

static gp_fr linearise_copies(gp_fr *weights, const gp_zk_plonk *p) {
    gp_fr k[GP_MAX_WIDTH];
    gp_assembly_label_factors(k);
    const gp_fr *v = p->values;
    const gp_copy_values at = {GP_ZK_WIDTH,       p->z, v[GP_ZK_NEXT_Z], k, &v[GP_ZK_AT_WIRE],
                               &v[GP_ZK_AT_SIGMA]};
    const gp_copy_weights step = gp_permutation_linearise(p->alpha.copy_step, at, p->copy);
    const gp_fr first = mul(p->alpha.copy_first, first_lagrange_at(p, p->z));
    weights[GP_ZK_Z] = add(step.z, first);
    weights[GP_ZK_SIGMA + GP_ZK_WIDTH - 1] = step.sigma;
    return sub(step.constant, first);
}

/* The step holds on every row but the last, which lies at 1 / w. */
static gp_fr linearise_lookups(gp_fr *weights, const gp_zk_plonk *p) {
    const gp_fr *at = p->values, w = gp_zk_root(p), beta = p->lookup.beta,
                g = gp_lookup_g(p->lookup);
    gp_fr f = at[GP_ZK_AT_TYPE];
    for (unsigned j = GP_TABLE_WIDTH; j-- > 0;)
        f = add(mul(f, p->eta), at[GP_ZK_AT_WIRE + j]);
    f = add(mul(f, at[GP_ZK_AT_LOOKUP]), p->lookup.gamma);
    const gp_fr t = add(add(g, at[GP_ZK_AT_T]), mul(beta, at[GP_ZK_NEXT_T]));
    const gp_fr step = mul(p->alpha.lookup_step, sub(p->z, gp_fr_inv(w)));
    const gp_fr first = mul(p->alpha.lookup_first, first_lagrange_at(p, p->z));
    const gp_fr last = mul(p->alpha.lookup_last, first_lagrange_at(p, mul(p->z, w)));

    weights[GP_ZK_S] = mul(step, at[GP_ZK_NEXT_ZL]);
    weights[GP_ZK_ZL] = sub(add(first, last), mul(mul(step, add(gp_fr_one(), beta)), mul(f, t)));
    const gp_fr ends = add(first, mul(last, gp_fr_pow(g, (UINT64_C(1) << p->log_n) - 1)));
    return sub(mul(weights[GP_ZK_S], add(g, mul(beta, at[GP_ZK_NEXT_S]))), ends);
}

gp_zk_sum gp_zk_linearise(const gp_zk_plonk *p) {
    gp_zk_sum r = {.point = p->z};
    gp_fr rest = add(linearise_gates(r.weights, p), linearise_copies(r.weights, p));
    if (p->features.lookups) rest = add(rest, linearise_lookups(r.weights, p));
    r.value = sub(mul(p->values[GP_ZK_AT_H], sub(z_to_the_n(p), gp_fr_one())), rest);
    return r;
}

void gp_zk_openings(gp_zk_sum sums[2], const gp_zk_plonk *p, const gp_zk_sum *r) {
    sums[0] = (gp_zk_sum){.point = p->z, .value = add(p->values[GP_ZK_AT_H], mul(p->v, r->value))};
    sums[1] = (gp_zk_sum){.point = mul(p->z, gp_zk_root(p))};
    for (unsigned i = 0; i < GP_ZK_POLYS; i++)
        sums[0].weights[i] = mul(p->v, r->weights[i]);
    for (unsigned i = 0; i < GP_ZK_PARTS; i++)
        sums[0].weights[GP_ZK_H + i] = gp_fr_pow(z_to_the_n(p), i);

    gp_fr power = p->v;
    for (const gp_zk_query *q = GP_ZK_QUERY; q < GP_ZK_QUERY + GP_ZK_QUERIES; q++) {
        if (!gp_zk_has(p->features, q->poly)) continue;
        gp_zk_sum *sum = &sums[q->next];
        power = mul(power, p->v);
        sum->weights[q->poly] = add(sum->weights[q->poly], power);
        sum->value = add(sum->value, mul(power, p->values[q->value]));
    }
}
