/* The quotients by X^n - 1 of the gates, of the copy argument's step and of its boundary. They have
 * 2n, 3n and n coefficients, and a few more for z's blinders. */
#include "proto/fflonk/prover.h"
#include "proto/gate.h"
#include "proto/inputs.h"
#include "proto/quotient.h"

/* The step quotient has 3n - 3 coefficients, and one more for each of z's blinders. */
#define FREE_BLINDERS 3

void gp_fflonk_keep_cosets(gp_fflonk_fixed *fixed) {
    gp_device_stage(fixed->bases->device, "build cosets");
    for (unsigned coset = 0; coset < GP_FF_STEP_COSETS; coset++)
        for (unsigned i = coset < GP_FF_GATE_COSETS ? 0 : GP_FF_S1; i < GP_FF_FIXED; i++)
            if (i != GP_FF_QC)
                fixed->cosets[coset][i] =
                    gp_on_coset(NULL, fixed->parts[i], gp_log2_up(fixed->parts[i]->length), coset);
}

static void bring_fixed(gp_poly **on, const gp_fflonk_prover *prover, unsigned coset,
                        unsigned first, unsigned last) {
    for (unsigned i = first; i <= last; i++)
        on[i] =
            gp_on_coset(prover->fixed->cosets[coset][i], prover->parts[i], prover->p->log_n, coset);
}

/* Also makes room for a numerator's values there. */
static gp_poly *bring_wires(gp_fflonk_prover *prover, unsigned coset) {
    for (unsigned j = 0; j < GP_FF_WIDTH; j++)
        prover->wires[coset][j] = gp_on_coset(prover->wires[coset][j], prover->parts[GP_FF_A + j],
                                              prover->p->log_n, coset);
    return gp_poly_new(prover->device, "numerator", GP_TYPE_FR, gp_quotient_coset(coset),
                       prover->n);
}

void gp_fflonk_gate_quotient(gp_fflonk_prover *prover) {
    const gp_fflonk *p = prover->p;
    gp_poly *inputs = gp_inputs_polynomial(prover->device, gp_fflonk_input_sign(p->dialect),
                                           p->publics, p->public_count, prover->n);
    gp_quotient quotient = {{prover->parts[GP_FF_QC], inputs}};
    for (unsigned coset = 0; coset < GP_FF_GATE_COSETS; coset++) {
        gp_poly *values = bring_wires(prover, coset), *on[GP_FF_FIXED];
        const gp_scope scope = gp_scope_open(prover->device);
        bring_fixed(on, prover, coset, GP_FF_QL, GP_FF_QM);
        gp_assign(values, gp_gate(on[GP_FF_QM], on[GP_FF_QL], on[GP_FF_QR], on[GP_FF_QO],
                                  prover->wires[coset]));
        gp_scope_close(prover->device, scope);
        gp_quotient_add(&quotient, values);
    }
    prover->parts[GP_FF_T0] = gp_quotient_finish(p->dialect->names[GP_FF_T0], &quotient);
    gp_poly_free(inputs);
}

static gp_poly *step_quotient(const char *name, gp_fflonk_prover *prover) {
    const gp_permutation *permutation = &prover->fixed->permutation;
    gp_poly *const *parts = prover->parts;
    const size_t blinders = parts[GP_FF_Z]->length - prover->n;
    gp_fr top[GP_MAX_STEP_TOP];
    gp_quotient quotient = {.top = top, gp_max(blinders, FREE_BLINDERS) - FREE_BLINDERS};
    if (quotient.top_count)
        gp_permutation_step_top(top, quotient.top_count, permutation, &parts[GP_FF_A],
                                &parts[GP_FF_S1], parts[GP_FF_Z], prover->p->copy);

    for (unsigned coset = 0; coset < GP_FF_STEP_COSETS; coset++) {
        gp_poly *values = bring_wires(prover, coset), *on[GP_FF_FIXED];
        const gp_scope scope = gp_scope_open(prover->device);
        bring_fixed(on, prover, coset, GP_FF_S1, GP_FF_S3);
        const gp_poly *z = gp_on_coset(NULL, parts[GP_FF_Z], prover->p->log_n, coset);
        gp_assign(values, gp_permutation_step(permutation, prover->wires[coset], &on[GP_FF_S1], z,
                                              prover->p->copy));
        gp_scope_close(prover->device, scope);
        for (unsigned j = 0; j < GP_FF_WIDTH; j++)
            gp_poly_free(prover->wires[coset][j]);
        gp_quotient_add(&quotient, values);
    }
    return gp_quotient_finish(name, &quotient);
}

static gp_poly *boundary_quotient(const char *name, const gp_fflonk_prover *prover) {
    const gp_poly *z = prover->parts[GP_FF_Z];
    gp_poly *quotient =
        gp_map(name, GP_COEFFICIENTS, z->length - 1, gp_constant(prover->device, gp_fr_zero()));
    gp_add_boundary(quotient, z, gp_fr_one(), gp_fr_one(), prover->n);
    return quotient;
}

void gp_fflonk_copy_quotients(gp_fflonk_prover *prover) {
    const gp_fflonk_dialect *d = prover->p->dialect;
    prover->parts[d->step] = step_quotient(d->names[d->step], prover);
    prover->parts[d->boundary] = boundary_quotient(d->names[d->boundary], prover);
}
