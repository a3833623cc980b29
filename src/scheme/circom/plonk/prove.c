/* The prover's five rounds (the PLONK paper, section 8.3). */
#include "proto/blinding.h"
#include "proto/inputs.h"
#include "proto/kzg.h"
#include "scheme/circom/plonk/prover.h"

static void commit(gp_plonk_prover *prover, unsigned first, unsigned count) {
    gp_kzg_commit(&prover->p.commitments[first], prover->circuit->bases, &prover->polys[first],
                  count, prover->p.log_n);
}

/* From values, which may be small where coefficients never are. The blinders stand above them, as
 * they do in the coefficients. */
static void commit_to_values(gp_plonk_prover *prover) {
    const gp_scope scope = gp_scope_open(prover->device);
    gp_poly *scalars[GP_WIDTH];
    for (unsigned j = 0; j < GP_WIDTH; j++) {
        const gp_poly *blinded = prover->polys[GP_A + j];
        scalars[j] = gp_map("scalars", GP_VALUES, blinded->length, gp_row(prover->wires[j]));
        gp_assign_rows(scalars[j], prover->n, GP_WIRE_BLINDERS, gp_row(blinded));
        gp_show(blinded, prover->p.log_n);
    }
    gp_msm_batch(&prover->p.commitments[GP_A], prover->circuit->wire_bases, scalars, GP_WIDTH);
    gp_scope_close(prover->device, scope);
}

/* Round 1. Also interpolates the public inputs, which enter the gate identity negated. */
static void commit_to_wires(gp_plonk_prover *prover, const gp_poly *witness) {
    const gp_plonk_circuit *circuit = prover->circuit;
    gp_device_stage(prover->device, "wires");
    gp_circom_wires(prover->wires, &circuit->circom, witness);
    for (unsigned j = 0; j < GP_WIDTH; j++)
        prover->polys[GP_A + j] =
            gp_interpolate_blinded(prover->wires[j], GP_WIRE_BLINDERS, prover->rng);
    if (circuit->wire_bases)
        commit_to_values(prover);
    else
        commit(prover, GP_A, GP_WIDTH);

    prover->inputs = gp_inputs_polynomial(prover->device, gp_fr_neg(gp_fr_one()), prover->p.publics,
                                          prover->p.public_count, prover->n);
}

/* Round 2. */
static void commit_to_grand_product(gp_plonk_prover *prover) {
    gp_device_stage(prover->device, "grand product");
    gp_plonk_draw_beta_gamma(&prover->p);
    gp_poly *z = gp_permutation_product(GP_PLONK_NAMES[GP_Z], &prover->circuit->permutation,
                                        prover->wires, prover->p.copy);
    for (unsigned j = 0; j < GP_WIDTH; j++)
        gp_poly_free(prover->wires[j]);
    prover->polys[GP_Z] = gp_interpolate_blinded(z, GP_PRODUCT_BLINDERS, prover->rng);
    gp_poly_free(z);
    commit(prover, GP_Z, 1);
}

/* Round 3. t = t1 + X^n * t2 + X^2n * t3, with a random amount moved across each cut. */
static void commit_to_quotient(gp_plonk_prover *prover) {
    const size_t n = prover->n;
    gp_device_stage(prover->device, "quotient");
    gp_plonk_draw_alpha(&prover->p);
    gp_poly *t = gp_plonk_quotient(prover), **parts = &prover->polys[GP_T1];
    gp_show(t, prover->p.log_n);
    for (unsigned i = 0; i < 3; i++)
        parts[i] = gp_map(GP_PLONK_NAMES[GP_T1 + i], GP_COEFFICIENTS,
                          i < 2 ? n + 1 : t->length - 2 * n, gp_shifted(t, (ptrdiff_t)(i * n)));
    gp_poly_free(t);
    for (unsigned i = 0; i < 2; i++) {
        const gp_fr moved = gp_rng_fr(prover->rng);
        gp_poly_write(parts[i], n, &moved, 1);
        gp_add_at(parts[i + 1], 0, gp_fr_neg(gp_fr_one()), &moved, 1);
    }
    commit(prover, GP_T1, 3);
}

static gp_fr shifted_xi(const gp_plonk *p) {
    return gp_fr_mul(p->xi, gp_fr_root(p->log_n));
}

/* Round 4. */
static void evaluate(gp_plonk_prover *prover) {
    gp_plonk *p = &prover->p;
    gp_device_stage(prover->device, "evaluations");
    gp_plonk_draw_xi(p);
    gp_poly *polys[GP_PLONK_EVALS];
    gp_fr points[GP_PLONK_EVALS];
    for (unsigned i = 0; i < GP_PLONK_EVALS; i++) {
        polys[i] = prover->polys[GP_PLONK_OPENED[i]];
        points[i] = i == GP_EVAL_ZW ? shifted_xi(p) : p->xi;
    }
    gp_evaluate_at(p->evals, polys, points, GP_PLONK_EVALS);
}

/* Round 5. Division drops the remainder, so the values need not be subtracted. */
static void commit_to_openings(gp_plonk_prover *prover) {
    gp_plonk *p = &prover->p;
    gp_device_stage(prover->device, "openings");
    gp_plonk_draw_v(p);
    const gp_plonk_combination r = gp_plonk_linearise(p);
    gp_poly *sum = gp_combine("r", prover->polys, r.weights, GP_WXI);
    gp_add_at(sum, 0, gp_fr_one(), &r.constant, 1);
    gp_show(sum, p->log_n);
    gp_plonk_combination opened = {0};
    gp_plonk_add_openings(&opened, p);
    gp_add_combination(sum, prover->polys, opened.weights, GP_WXI);

    prover->polys[GP_WXI] = gp_divide(GP_PLONK_NAMES[GP_WXI], sum, p->xi);
    gp_poly_free(sum);
    prover->polys[GP_WXIW] = gp_divide(GP_PLONK_NAMES[GP_WXIW], prover->polys[GP_Z], shifted_xi(p));
    commit(prover, GP_WXI, 2);
}

gp_status gp_plonk_prove(gp_circuit *base, gp_loaded_witness witness, gp_rng *rng,
                         gp_document *proof) {
    const gp_plonk_circuit *circuit = (gp_plonk_circuit *)base;
    gp_plonk_prover prover = {circuit, circuit->bases->device, (size_t)1 << base->log_n, rng,
                              gp_plonk_start(&circuit->circom.key)};
    prover.p.publics = circuit->circom.publics;
    memcpy(prover.polys, circuit->fixed, sizeof circuit->fixed);

    commit_to_wires(&prover, witness.values);
    commit_to_grand_product(&prover);
    commit_to_quotient(&prover);
    evaluate(&prover);
    commit_to_openings(&prover);
    return gp_plonk_write_proof(proof, &prover.p);
}
