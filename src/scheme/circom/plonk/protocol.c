#include "scheme/circom/plonk/protocol.h"

#include "proto/inputs.h"
#include "proto/transcript.h"

#define add gp_fr_add
#define sub gp_fr_sub
#define mul gp_fr_mul

const unsigned GP_PLONK_OPENED[GP_PLONK_EVALS] = {GP_A, GP_B, GP_C, GP_S1, GP_S2, GP_Z};

gp_plonk gp_plonk_start(const gp_circom_key *key) {
    gp_plonk p = {key->log_n, key->public_count, .tau_g2 = key->tau_g2};
    memcpy(p.k, key->k, sizeof p.k);
    memcpy(p.commitments, key->commitments, GP_PLONK_FIXED * sizeof(gp_g1));
    return p;
}

void gp_plonk_draw_beta_gamma(gp_plonk *p) {
    gp_transcript transcript = {0};
    gp_absorb_points(&transcript, p->commitments, GP_PLONK_FIXED);
    gp_absorb_scalars(&transcript, p->publics, p->public_count);
    gp_absorb_points(&transcript, &p->commitments[GP_A], GP_WIDTH);
    p->copy.beta = gp_challenge(&transcript);
    gp_absorb_scalars(&transcript, &p->copy.beta, 1);
    p->copy.gamma = gp_challenge(&transcript);
}

void gp_plonk_draw_alpha(gp_plonk *p) {
    gp_transcript transcript = {0};
    gp_absorb_scalars(&transcript, (gp_fr[]){p->copy.beta, p->copy.gamma}, 2);
    gp_absorb_points(&transcript, &p->commitments[GP_Z], 1);
    p->alpha = gp_challenge(&transcript);
}

void gp_plonk_draw_xi(gp_plonk *p) {
    gp_transcript transcript = {0};
    gp_absorb_scalars(&transcript, &p->alpha, 1);
    gp_absorb_points(&transcript, &p->commitments[GP_T1], 3);
    p->xi = gp_challenge(&transcript);
}

void gp_plonk_draw_v(gp_plonk *p) {
    gp_transcript transcript = {0};
    gp_absorb_scalars(&transcript, &p->xi, 1);
    gp_absorb_scalars(&transcript, p->evals, GP_PLONK_EVALS);
    p->v = gp_challenge(&transcript);
}

void gp_plonk_draw_u(gp_plonk *p) {
    gp_transcript transcript = {0};
    gp_absorb_points(&transcript, &p->commitments[GP_WXI], 2);
    p->u = gp_challenge(&transcript);
}

gp_plonk_combination gp_plonk_linearise(const gp_plonk *p) {
    const gp_fr *e = p->evals, one = gp_fr_one();
    gp_plonk_combination r = {{[GP_QM] = mul(e[GP_EVAL_A], e[GP_EVAL_B]),
                               [GP_QL] = e[GP_EVAL_A],
                               [GP_QR] = e[GP_EVAL_B],
                               [GP_QO] = e[GP_EVAL_C],
                               [GP_QC] = one}};
    const gp_fr w = gp_fr_root(p->log_n);
    const gp_fr inputs = gp_inputs_at(p->xi, p->publics, p->public_count, w, p->log_n);

    const gp_copy_values at = {GP_WIDTH, p->xi, e[GP_EVAL_ZW], p->k, &e[GP_EVAL_A], &e[GP_EVAL_S1]};
    const gp_copy_weights step = gp_permutation_linearise(p->alpha, at, p->copy);
    const gp_fr boundary = mul(gp_fr_sqr(p->alpha), gp_inputs_at(p->xi, &one, 1, w, p->log_n));
    r.weights[GP_Z] = add(step.z, boundary);
    r.weights[GP_S3] = step.sigma;
    r.constant = sub(step.constant, add(inputs, boundary));

    const gp_fr xi_n = gp_fr_pow(p->xi, UINT64_C(1) << p->log_n);
    r.weights[GP_T1] = sub(one, xi_n);
    r.weights[GP_T2] = mul(r.weights[GP_T1], xi_n);
    r.weights[GP_T3] = mul(r.weights[GP_T2], xi_n);
    return r;
}

void gp_plonk_add_openings(gp_plonk_combination *sum, const gp_plonk *p) {
    gp_fr power = p->v;
    for (unsigned i = 0; i < GP_EVAL_ZW; i++, power = mul(power, p->v)) {
        sum->weights[GP_PLONK_OPENED[i]] = add(sum->weights[GP_PLONK_OPENED[i]], power);
        sum->constant = sub(sum->constant, mul(power, p->evals[i]));
    }
}
