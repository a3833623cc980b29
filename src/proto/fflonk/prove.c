/* The prover's rounds. A combined polynomial is nine times the circuit and takes one pass to
 * build, so none is kept from one round to the next. */
#include "proto/blinding.h"
#include "proto/fflonk/prover.h"
#include "proto/kzg.h"

gp_poly *gp_fflonk_combine(gp_poly *const *parts, unsigned group) {
    static const char *const names[GP_FF_GROUPS] = {"c0", "c1", "c2"};
    return gp_interleave(names[group], &parts[GP_FF_GROUP[group].first], GP_FF_GROUP[group].count);
}

gp_g1 gp_fflonk_commit(const gp_fflonk_fixed *fixed, gp_poly *poly) {
    gp_g1 commitment;
    gp_kzg_commit(&commitment, fixed->bases, &poly, 1,
                  gp_log2_up(fixed->permutation.domain->length));
    return commitment;
}

static void commit_to_group(gp_fflonk_prover *prover, unsigned group) {
    const gp_fflonk_group g = GP_FF_GROUP[group];
    for (unsigned i = g.first; i < g.first + g.count; i++)
        gp_show(prover->parts[i], prover->p->log_n);
    gp_poly *combined = gp_fflonk_combine(prover->parts, group);
    prover->p->commitments[group] = gp_fflonk_commit(prover->fixed, combined);
    gp_poly_free(combined);
}

/* Round 1. */
static void commit_to_wires(gp_fflonk_prover *prover, gp_poly *const *wires, gp_rng *rng) {
    const gp_fflonk_dialect *dialect = prover->p->dialect;
    for (unsigned j = 0; j < GP_FF_WIDTH; j++) {
        for (size_t row = prover->n - dialect->blinded_rows; row < prover->n; row++) {
            const gp_fr blinder = gp_rng_fr(rng);
            gp_poly_write(wires[j], row, &blinder, 1);
        }
        prover->parts[GP_FF_A + j] =
            gp_interpolate(dialect->names[GP_FF_A + j], wires[j], prover->n);
    }
    gp_device_stage(prover->device, "gate quotient");
    gp_fflonk_gate_quotient(prover);
    gp_device_stage(prover->device, "commit to C1");
    commit_to_group(prover, GP_FF_C1);
}

/* Round 2. */
static void commit_to_copies(gp_fflonk_prover *prover, gp_poly *const *wires, gp_rng *rng) {
    gp_fflonk *p = prover->p;
    gp_device_stage(prover->device, "grand product");
    gp_fflonk_draw_beta_gamma(p);
    gp_poly *z = gp_permutation_product(p->dialect->names[GP_FF_Z], &prover->fixed->permutation,
                                        wires, p->copy);
    for (unsigned j = 0; j < GP_FF_WIDTH; j++)
        gp_poly_free(wires[j]);
    prover->parts[GP_FF_Z] = gp_interpolate_blinded(z, p->dialect->product_blinders, rng);
    gp_poly_free(z);
    gp_device_stage(prover->device, "copy quotients");
    gp_fflonk_copy_quotients(prover);
    gp_device_stage(prover->device, "commit to C2");
    commit_to_group(prover, GP_FF_C2);
}

/* Round 3. */
static void evaluate(gp_fflonk_prover *prover) {
    gp_fflonk *p = prover->p;
    gp_device_stage(prover->device, "evaluations");
    gp_fflonk_draw_xi(p);
    gp_poly *polys[GP_FF_SENT];
    gp_fr points[GP_FF_SENT], sent[GP_FF_SENT];
    for (unsigned i = 0; i < GP_FF_SENT; i++) {
        const unsigned value = p->dialect->sent[i];
        const bool shifted = value >= GP_FF_ZW;
        polys[i] = prover->parts[shifted ? value - GP_FF_ZW + GP_FF_Z : value];
        points[i] = shifted ? p->xi_w : p->xi;
    }
    gp_evaluate_at(sent, polys, points, GP_FF_SENT);
    gp_fflonk_set_sent(p, sent);
}

void gp_fflonk_prove(gp_fflonk *p, const gp_fflonk_fixed *fixed, gp_poly *const wires[GP_FF_WIDTH],
                     gp_rng *rng) {
    gp_fflonk_prover prover = {fixed, fixed->bases->device, (size_t)1 << p->log_n, p};
    memcpy(prover.parts, fixed->parts, sizeof fixed->parts);
    commit_to_wires(&prover, wires, rng);
    commit_to_copies(&prover, wires, rng);
    evaluate(&prover);
    gp_fflonk_open(&prover);
}
