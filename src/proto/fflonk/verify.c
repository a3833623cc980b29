#include "proto/fflonk/protocol.h"
#include "proto/inputs.h"
#include "proto/kzg.h"
#include "proto/words.h"

#define add gp_fr_add
#define sub gp_fr_sub
#define mul gp_fr_mul

/* The values at xi that the quotients must have if the three identities hold. */
static void derive_quotients(gp_fflonk *p) {
    gp_fr *v = p->values;
    const gp_fr one = gp_fr_one(), w = gp_fflonk_root(p->dialect, p->log_n);
    const gp_fr inputs = gp_inputs_at(p->xi, p->publics, p->public_count, w, p->log_n);
    gp_fr gate = add(v[GP_FF_QC], mul(gp_fflonk_input_sign(p->dialect), inputs));
    gate = add(gate, mul(v[GP_FF_QM], mul(v[GP_FF_A], v[GP_FF_B])));
    for (unsigned j = 0; j < GP_FF_WIDTH; j++)
        gate = add(gate, mul(v[GP_FF_QL + j], v[GP_FF_A + j]));

    const gp_copy_values at = {GP_FF_WIDTH, p->xi, v[GP_FF_ZW], p->k, &v[GP_FF_A], &v[GP_FF_S1]};
    const gp_copy_weights by = gp_permutation_linearise(one, at, p->copy);
    const gp_fr step = add(add(mul(by.z, v[GP_FF_Z]), mul(by.sigma, v[GP_FF_S3])), by.constant);
    const gp_fr boundary = mul(gp_inputs_at(p->xi, &one, 1, w, p->log_n), sub(v[GP_FF_Z], one));

    const gp_fr scale = gp_fr_inv(sub(gp_fr_pow(p->xi, UINT64_C(1) << p->log_n), one));
    v[GP_FF_T0] = mul(gate, scale);
    v[p->dialect->step] = mul(step, scale);
    v[p->dialect->boundary] = mul(boundary, scale);
}

static gp_fr horner(const gp_fr *coefficients, size_t count, gp_fr x) {
    gp_fr value = gp_fr_zero();
    while (count-- > 0)
        value = add(mul(value, x), coefficients[count]);
    return value;
}

/* The value at y of a group's remainder by its vanishing polynomial. Modulo X^m - xi, the parts'
 * values are its coefficients. The last group's two residues are joined by a line in X^3. */
static gp_fr remainder_at_y(const gp_fflonk *p, unsigned group) {
    const gp_fflonk_group g = GP_FF_GROUP[group];
    const gp_fr near = horner(&p->values[g.first], g.count, p->y);
    if (group != GP_FF_C2) return near;
    const gp_fr far = horner(&p->values[GP_FF_ZW], g.count, p->y);
    const gp_fr slope = mul(sub(far, near), gp_fr_inv(sub(p->xi_w, p->xi)));
    return add(near, mul(slope, sub(gp_fr_pow(p->y, g.count), p->xi)));
}

bool gp_fflonk_holds(gp_fflonk *p) {
    gp_fflonk_draw_beta_gamma(p);
    gp_fflonk_draw_xi(p);
    gp_fflonk_draw_alpha(p);
    gp_fflonk_draw_y(p);
    derive_quotients(p);

    gp_fr weights[GP_FF_W2];
    gp_fflonk_weights(weights, p);
    gp_kzg_claim claim = {gp_g1_combine(p->commitments, weights, GP_FF_W2), p->y, gp_fr_zero(),
                          p->commitments[GP_FF_W2]};
    for (unsigned group = 0; group < GP_FF_GROUPS; group++)
        claim.value = add(claim.value, mul(weights[group], remainder_at_y(p, group)));
    return gp_kzg_holds(&claim, 1, gp_fr_one(), p->tau_g2);
}

gp_status gp_fflonk_calldata(gp_buffer *words, const gp_fflonk *p, gp_fr inverse) {
    gp_fr sent[GP_FF_SENT];
    gp_fflonk_get_sent(sent, p);
    gp_words_add_points(words, &p->commitments[GP_FF_C1], GP_FF_POINTS - GP_FF_C1);
    gp_words_add_scalars(words, sent, GP_FF_SENT);
    gp_words_add_scalars(words, &inverse, 1);
    return words->failed ? GP_NO_MEMORY() : GP_OK;
}
