#include <stdlib.h>

#include "scheme/plonk/protocol.h"

/* With F the combination that is zero at xi, both openings hold if
 *     e(Wxi + u * Wxiw, tau) = e(F + xi * Wxi + u * (Z - zw + xi * w * Wxiw), 1). */
static bool openings_hold(gp_plonk *p) {
    gp_plonk_draw_beta_gamma(p);
    gp_plonk_draw_alpha(p);
    gp_plonk_draw_xi(p);
    gp_plonk_draw_v(p);
    gp_plonk_draw_u(p);

    gp_plonk_combination sum = gp_plonk_linearise(p);
    gp_plonk_add_openings(&sum, p);
    sum.weights[GP_Z] = gp_fr_add(sum.weights[GP_Z], p->u);
    sum.constant = gp_fr_sub(sum.constant, gp_fr_mul(p->u, p->evals[GP_EVAL_ZW]));
    sum.weights[GP_WXI] = p->xi;
    sum.weights[GP_WXIW] = gp_fr_mul(p->u, gp_fr_mul(p->xi, gp_fr_root(p->log_n)));

    const gp_g1 left = gp_g1_combine(&p->commitments[GP_WXI], (gp_fr[]){gp_fr_one(), p->u}, 2);
    const gp_g1 right = gp_g1_combine(
        (gp_g1[]){gp_g1_combine(p->commitments, sum.weights, GP_PLONK_POLYS), gp_g1_generator()},
        (gp_fr[]){gp_fr_one(), sum.constant}, 2);
    return gp_pairings_equal(left, p->tau_g2, right, gp_g2_generator());
}

gp_status gp_plonk_verify(const gp_document *key, const gp_document *proof) {
    gp_plonk p;
    GP_TRY(gp_plonk_read_key(&p, key));
    GP_TRY(gp_plonk_read_proof(&p, proof));
    const size_t given = (size_t)cJSON_GetArraySize(proof->publics);
    if (given != p.public_count)
        return GP_FAIL(GP_INVALID, "%s: has %zu public inputs, but %s takes %zu",
                       proof->publics_name, given, key->name, p.public_count);

    gp_fr *publics;
    gp_status status = gp_document_publics(&publics, proof);
    p.publics = publics;
    if (status == GP_OK && !openings_hold(&p))
        status = GP_FAIL(GP_INVALID, "%s: the proof is invalid for %s and these public inputs",
                         proof->name, key->name);
    free(publics);
    return status;
}

gp_status gp_plonk_calldata(gp_buffer *words, const gp_document *proof) {
    gp_plonk p;
    GP_TRY(gp_plonk_read_proof(&p, proof));
    for (unsigned i = GP_PLONK_FIXED; i < GP_PLONK_POLYS; i++) {
        const gp_u256 point[] = {gp_fq_to_u256(p.commitments[i].x),
                                 gp_fq_to_u256(p.commitments[i].y)};
        gp_buffer_append(words, point, sizeof point);
    }
    for (unsigned i = 0; i < GP_PLONK_EVALS; i++) {
        const gp_u256 value = gp_fr_to_u256(p.evals[i]);
        gp_buffer_append(words, &value, sizeof value);
    }
    return words->failed ? GP_NO_MEMORY() : GP_OK;
}
