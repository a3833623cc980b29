#include <stdlib.h>

#include "proto/kzg.h"
#include "proto/words.h"
#include "scheme/circom/plonk/protocol.h"

static bool openings_hold(gp_plonk *p) {
    gp_plonk_draw_beta_gamma(p);
    gp_plonk_draw_alpha(p);
    gp_plonk_draw_xi(p);
    gp_plonk_draw_v(p);
    gp_plonk_draw_u(p);

    gp_plonk_combination sum = gp_plonk_linearise(p);
    gp_plonk_add_openings(&sum, p);
    const gp_g1 *points = p->commitments;
    const gp_kzg_claim claims[] = {{gp_g1_combine(points, sum.weights, GP_WXI), p->xi,
                                    gp_fr_neg(sum.constant), points[GP_WXI]},
                                   {points[GP_Z], gp_fr_mul(p->xi, gp_fr_root(p->log_n)),
                                    p->evals[GP_EVAL_ZW], points[GP_WXIW]}};
    return gp_kzg_holds(claims, GP_COUNT(claims), p->u, p->tau_g2);
}

gp_status gp_plonk_verify(const gp_document *key, const gp_document *proof) {
    gp_circom_key known;
    GP_TRY(gp_circom_read_key(&known, key, &GP_PLONK_SYSTEM));
    gp_plonk p = gp_plonk_start(&known);
    GP_TRY(gp_plonk_read_proof(&p, proof));
    gp_fr *publics;
    gp_status status = gp_expect_publics(&publics, key, proof, p.public_count);
    p.publics = publics;
    if (status == GP_OK) status = gp_verdict(openings_hold(&p), key, proof);
    free(publics);
    return status;
}

gp_status gp_plonk_calldata(gp_buffer *words, const gp_document *proof) {
    gp_plonk p;
    GP_TRY(gp_plonk_read_proof(&p, proof));
    gp_words_add_points(words, &p.commitments[GP_PLONK_FIXED], GP_PLONK_POLYS - GP_PLONK_FIXED);
    gp_words_add_scalars(words, p.evals, GP_PLONK_EVALS);
    return words->failed ? GP_NO_MEMORY() : GP_OK;
}
