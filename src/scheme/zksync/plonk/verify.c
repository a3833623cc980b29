#include <stdlib.h>

#include "format/record/record.h"
#include "proto/kzg.h"
#include "scheme/zksync/plonk/protocol.h"

static bool holds(gp_zk_plonk *p) {
    gp_zk_draw_eta(p);
    gp_zk_draw_copy(p);
    gp_zk_draw_lookup(p);
    gp_zk_draw_alpha(p);
    gp_zk_draw_z(p);
    gp_zk_draw_v(p);
    gp_zk_draw_u(p);
    const gp_zk_sum r = gp_zk_linearise(p);
    if (!gp_fr_equal(r.value, p->values[GP_ZK_AT_R])) return false;

    gp_fr etas[GP_ZK_TABLE_COLUMNS];
    for (unsigned j = 0; j < GP_ZK_TABLE_COLUMNS; j++)
        etas[j] = gp_fr_pow(p->eta, j);
    p->commitments[GP_ZK_T] = gp_g1_combine(&p->commitments[GP_ZK_TABLE], etas, GP_COUNT(etas));

    gp_zk_sum sums[2];
    gp_kzg_claim claims[2];
    gp_zk_openings(sums, p, &r);
    for (unsigned i = 0; i < 2; i++)
        claims[i] = (gp_kzg_claim){gp_g1_combine(p->commitments, sums[i].weights, GP_ZK_POLYS),
                                   sums[i].point, sums[i].value, p->commitments[GP_ZK_W + i]};
    return gp_kzg_holds(claims, 2, p->u, p->tau_g2);
}

gp_status gp_zk_verify(const gp_document *key, const gp_document *proof) {
    gp_zk_plonk p;
    GP_TRY(gp_zk_read_key(&p, key));
    gp_status status = gp_record_inputs(&p.inputs, proof, key);
    if (status == GP_OK) status = gp_zk_read_proof(&p, proof);
    if (status == GP_OK) status = gp_verdict(holds(&p), key, proof);
    free(p.inputs);
    return status;
}
