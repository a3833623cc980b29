/* The quotient t = (gate + pi + alpha * step + alpha^2 * L1 * (z - 1)) / (X^n - 1).
 *
 * Blinding gives t 3n + 6 coefficients, yet three cosets are enough: the six highest follow from
 * the highest few of the wires, sigmas and z. Terms that are known as coefficients (qc, pi and the
 * one with L1) never go to a coset. */
#include "proto/quotient.h"
#include "proto/gate.h"
#include "scheme/circom/plonk/prover.h"

#define COSETS GP_PLONK_COSETS
#define TOP GP_PLONK_EXTRA_POINTS

void gp_plonk_keep_cosets(gp_plonk_circuit *circuit) {
    gp_device_stage(circuit->bases->device, "build cosets");
    for (unsigned coset = 0; coset < COSETS; coset++)
        for (unsigned i = 0; i < GP_PLONK_FIXED; i++)
            if (i != GP_QC)
                circuit->cosets[coset][i] =
                    gp_on_coset(NULL, circuit->fixed[i], circuit->circom.base.log_n, coset);
}

static void bring_to_coset(gp_poly **values, const gp_plonk_prover *prover, unsigned coset,
                           unsigned first, unsigned last) {
    for (unsigned i = first; i <= last; i++) {
        gp_poly *kept = i < GP_PLONK_FIXED ? prover->circuit->cosets[coset][i] : NULL;
        values[i] = gp_on_coset(kept, prover->polys[i], prover->p.log_n, coset);
    }
}

/* Sets `out` to the values of gate - qc + alpha * step on its coset. The two parts are separate
 * passes so that the sigmas are gone before the selectors come. */
static void numerator(gp_poly *out, const gp_plonk_prover *prover, unsigned coset) {
    gp_poly *on[GP_PLONK_POLYS];
    const gp_scope all = gp_scope_open(prover->device);
    bring_to_coset(on, prover, coset, GP_A, GP_C);

    const gp_scope step = gp_scope_open(prover->device);
    bring_to_coset(on, prover, coset, GP_S1, GP_S3);
    bring_to_coset(on, prover, coset, GP_Z, GP_Z);
    gp_assign(out, gp_times(gp_permutation_step(&prover->circuit->permutation, &on[GP_A],
                                                &on[GP_S1], on[GP_Z], prover->p.copy),
                            prover->p.alpha));
    gp_scope_close(prover->device, step);

    bring_to_coset(on, prover, coset, GP_QM, GP_QO);
    const gp_term gate = gp_gate(on[GP_QM], on[GP_QL], on[GP_QR], on[GP_QO], &on[GP_A]);
    gp_assign(out, gp_add(gate, gp_row(out)));
    gp_scope_close(prover->device, all);
}

gp_poly *gp_plonk_quotient(const gp_plonk_prover *prover) {
    gp_poly *const *polys = prover->polys;
    gp_fr top[TOP];
    gp_permutation_step_top(top, TOP, &prover->circuit->permutation, &polys[GP_A], &polys[GP_S1],
                            polys[GP_Z], prover->p.copy);
    for (unsigned i = 0; i < TOP; i++)
        top[i] = gp_fr_mul(top[i], prover->p.alpha);

    gp_quotient quotient = {{polys[GP_QC], prover->inputs}, top, TOP};
    for (unsigned j = 0; j < COSETS; j++) {
        gp_poly *values =
            gp_poly_new(prover->device, "numerator", GP_TYPE_FR, gp_quotient_coset(j), prover->n);
        numerator(values, prover, j);
        gp_quotient_add(&quotient, values);
    }
    gp_poly *t = gp_quotient_finish("t", &quotient);
    gp_add_boundary(t, polys[GP_Z], gp_fr_one(), gp_fr_sqr(prover->p.alpha), prover->n);
    return t;
}
