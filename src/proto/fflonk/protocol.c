#include "proto/fflonk/protocol.h"

#define sub gp_fr_sub
#define mul gp_fr_mul

/* The least common multiple of the groups' sizes. */
#define SEED_EXPONENT 24

const gp_fflonk_group GP_FF_GROUP[GP_FF_GROUPS] = {{GP_FF_QL, 8}, {GP_FF_A, 4}, {GP_FF_Z, 3}};

gp_fr gp_fflonk_root(const gp_fflonk_dialect *dialect, unsigned log_n) {
    return gp_fr_root_from(dialect->generator, log_n);
}

/* 3 * 0xaaaaaaab = 1 modulo 2^32. */
gp_fr gp_fflonk_cube_root(const gp_fflonk_dialect *dialect, unsigned log_n) {
    return gp_fr_pow(gp_fflonk_root(dialect, log_n), 0xaaaaaaab);
}

gp_fr gp_fflonk_third_root(void) {
    return gp_fr_from_u256((gp_u256){{0x8b17ea66b99c90dd, 0x5bfc41088d8daaa7, 0xb3c4d79d41a91758}});
}

gp_fr gp_fflonk_input_sign(const gp_fflonk_dialect *dialect) {
    return dialect->negates_inputs ? gp_fr_neg(gp_fr_one()) : gp_fr_one();
}

void gp_fflonk_get_sent(gp_fr sent[GP_FF_SENT], const gp_fflonk *p) {
    for (unsigned i = 0; i < GP_FF_SENT; i++)
        sent[i] = p->values[p->dialect->sent[i]];
}

void gp_fflonk_set_sent(gp_fflonk *p, const gp_fr sent[GP_FF_SENT]) {
    for (unsigned i = 0; i < GP_FF_SENT; i++)
        p->values[p->dialect->sent[i]] = sent[i];
}

/* A transcript that does not roll forgets all but the challenge. */
static gp_fr draw(gp_fflonk *p) {
    const gp_fr challenge = gp_challenge(&p->transcript);
    if (!p->dialect->rolling) gp_absorb_scalars(&p->transcript, &challenge, 1);
    return challenge;
}

static void absorb(gp_fflonk *p, unsigned commitment) {
    gp_absorb_points(&p->transcript, &p->commitments[commitment], 1);
}

void gp_fflonk_draw_beta_gamma(gp_fflonk *p) {
    p->transcript = (gp_transcript){.rolling = p->dialect->rolling};
    if (p->dialect->key_first) absorb(p, GP_FF_C0);
    gp_absorb_scalars(&p->transcript, p->publics, p->public_count);
    if (!p->dialect->key_first) absorb(p, GP_FF_C0);
    absorb(p, GP_FF_C1);
    p->copy.beta = draw(p);
    p->copy.gamma = draw(p);
}

void gp_fflonk_draw_xi(gp_fflonk *p) {
    absorb(p, GP_FF_C2);
    p->seed = draw(p);
    p->xi = gp_fr_pow(p->seed, SEED_EXPONENT);
    p->xi_w = mul(p->xi, gp_fflonk_root(p->dialect, p->log_n));
}

void gp_fflonk_draw_alpha(gp_fflonk *p) {
    gp_fr sent[GP_FF_SENT];
    gp_fflonk_get_sent(sent, p);
    gp_absorb_scalars(&p->transcript, sent, GP_FF_SENT);
    p->alpha = draw(p);
}

void gp_fflonk_draw_y(gp_fflonk *p) {
    absorb(p, GP_FF_W1);
    p->y = draw(p);
}

gp_fr gp_fflonk_vanishing(const gp_fflonk *p, unsigned group) {
    const gp_fr power = gp_fr_pow(p->y, GP_FF_GROUP[group].count), value = sub(power, p->xi);
    return group == GP_FF_C2 ? mul(value, sub(power, p->xi_w)) : value;
}

void gp_fflonk_weights(gp_fr weights[GP_FF_W2], const gp_fflonk *p) {
    gp_fr numerator = gp_fflonk_vanishing(p, GP_FF_C0);
    weights[GP_FF_W1] = gp_fr_neg(numerator);
    weights[GP_FF_C0] = gp_fr_one();
    for (unsigned group = GP_FF_C1; group < GP_FF_GROUPS; group++) {
        numerator = mul(numerator, p->alpha);
        weights[group] = mul(numerator, gp_fr_inv(gp_fflonk_vanishing(p, group)));
    }
}

/* For the m points h * rho^i, where rho has order m: factor * m * h^(m - 1) * (y - point). */
static void denominators_of(gp_fr *out, unsigned m, gp_fr h, gp_fr factor, const gp_fflonk *p) {
    const gp_fr rho = m == 3 ? gp_fflonk_third_root() : gp_fflonk_root(p->dialect, gp_log2_up(m));
    factor = mul(mul(factor, gp_fr_from_u64(m)), gp_fr_pow(h, m - 1));
    for (unsigned i = 0; i < m; i++, h = mul(h, rho))
        out[i] = mul(factor, sub(p->y, h));
}

void gp_fflonk_denominators(gp_fr out[GP_FF_DENOMINATORS], const gp_fflonk *p) {
    const gp_fr gap = sub(p->xi, p->xi_w);
    for (unsigned group = 0; group < GP_FF_GROUPS; group++) {
        const gp_fflonk_group g = GP_FF_GROUP[group];
        const gp_fr h = gp_fr_pow(p->seed, SEED_EXPONENT / g.count);
        denominators_of(&out[g.first], g.count, h, group == GP_FF_C2 ? gap : gp_fr_one(), p);
        if (group == GP_FF_C2)
            denominators_of(&out[GP_FF_ZW], g.count,
                            mul(h, gp_fflonk_cube_root(p->dialect, p->log_n)), gp_fr_neg(gap), p);
    }
}
