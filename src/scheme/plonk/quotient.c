/* The quotient t = (gate + pi + alpha * step + alpha^2 * L1 * (z - 1)) / (X^n - 1).
 *
 * Blinding gives t 3n + 6 coefficients, yet three cosets are enough. On a coset X^n is a constant
 * c, so the values there give t modulo X^n - c. Three such residues give t modulo their product,
 * and the six coefficients above that follow from the highest few of the wires, sigmas and z. Terms
 * that are known as coefficients (qc, pi and the one with L1) never go to a coset. */
#include "scheme/plonk/prover.h"

#define add gp_fr_add
#define sub gp_fr_sub
#define mul gp_fr_mul

#define COSETS GP_PLONK_COSETS
#define TOP GP_PLONK_EXTRA_POINTS

static gp_fr coset_shift(unsigned coset) {
    return gp_fr_pow(gp_fr_from_u64(GP_FR_GENERATOR), coset + 1);
}

static gp_poly *on_coset(const gp_poly *poly, unsigned log_n, unsigned coset) {
    return gp_evaluate_on(poly, log_n, GP_COSET(coset_shift(coset)));
}

void gp_plonk_keep_cosets(gp_plonk_circuit *circuit) {
    gp_device_stage(circuit->bases->device, "build cosets");
    for (unsigned coset = 0; coset < COSETS; coset++)
        for (unsigned i = 0; i < GP_PLONK_FIXED; i++)
            if (i != GP_QC)
                circuit->cosets[coset][i] = on_coset(circuit->fixed[i], circuit->base.log_n, coset);
}

static void bring_to_coset(gp_poly **values, const gp_plonk_prover *prover, unsigned coset,
                           unsigned first, unsigned last) {
    for (unsigned i = first; i <= last; i++) {
        gp_poly *kept = i < GP_PLONK_FIXED ? prover->circuit->cosets[coset][i] : NULL;
        values[i] = kept ? kept : on_coset(prover->polys[i], prover->p.log_n, coset);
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
    const gp_term a = gp_row(on[GP_A]), b = gp_row(on[GP_B]), c = gp_row(on[GP_C]);
    gp_term gate = gp_mul(gp_add(gp_mul(gp_row(on[GP_QM]), b), gp_row(on[GP_QL])), a);
    gate = gp_add(gate, gp_mul(gp_row(on[GP_QR]), b));
    gate = gp_add(gate, gp_mul(gp_row(on[GP_QO]), c));
    gp_assign(out, gp_add(gate, gp_row(out)));
    gp_scope_close(prover->device, all);
}

/* Multiplies a polynomial of `count` coefficients by Y - root. */
static void times_linear(gp_fr *poly, size_t count, gp_fr root) {
    poly[count] = gp_fr_zero();
    for (size_t i = count; i > 0; i--)
        poly[i] = sub(poly[i - 1], mul(root, poly[i]));
    poly[0] = gp_fr_neg(mul(root, poly[0]));
}

/* Sets the first 3n coefficients of t, modulo the product of the X^n - c[j], by Lagrange
 * interpolation in Y = X^n. The weights take in the division by c[j] - 1. */
static void join_residues(gp_poly *t, const gp_plonk_prover *prover, gp_poly *const *residues,
                          const gp_fr c[COSETS]) {
    gp_fr weights[COSETS][COSETS];
    for (unsigned j = 0; j < COSETS; j++) {
        gp_fr denominator = sub(c[j], gp_fr_one());
        for (unsigned other = 1; other < COSETS; other++)
            denominator = mul(denominator, sub(c[j], c[(j + other) % COSETS]));
        weights[j][0] = gp_fr_inv(denominator);
        for (unsigned other = 1; other < COSETS; other++)
            times_linear(weights[j], other, c[(j + other) % COSETS]);
    }
    for (unsigned block = 0; block < COSETS; block++) {
        const ptrdiff_t back = -(ptrdiff_t)(block * prover->n);
        const gp_term known =
            gp_add(gp_shifted(prover->polys[GP_QC], back), gp_shifted(prover->inputs, back));
        gp_term sum = gp_constant(prover->device, gp_fr_zero());
        for (unsigned j = 0; j < COSETS; j++)
            sum = gp_add(sum,
                         gp_times(gp_add(gp_shifted(residues[j], back), known), weights[j][block]));
        gp_assign_rows(t, block * prover->n, prover->n, sum);
    }
}

/* The TOP highest coefficients of a polynomial, lowest first. */
typedef struct {
    gp_fr c[TOP];
} top;

/* Of `poly` taken as having `length` coefficients. */
static top read_top(const gp_poly *poly, size_t length) {
    top out = {0};
    gp_poly_read(out.c, poly, length - TOP, poly->length - (length - TOP));
    return out;
}

static top top_product(top x, top y) {
    top out = {0};
    for (unsigned i = 0; i < TOP; i++)
        for (unsigned j = TOP - 1 - i; j < TOP; j++)
            out.c[i + j - (TOP - 1)] = add(out.c[i + j - (TOP - 1)], mul(x.c[i], y.c[j]));
    return out;
}

/* Coefficients 3n to 3n + 5 of t, which equal 4n to 4n + 5 of alpha * step. With n >= 8 the terms
 * beta * k * X + gamma lie too low to count. */
static top top_of_quotient(const gp_plonk_prover *prover) {
    const gp_poly *z = prover->polys[GP_Z];
    const gp_fr w = gp_fr_root(prover->p.log_n);
    top own = read_top(z, z->length), permuted = own;
    for (unsigned i = 0; i < TOP; i++)
        permuted.c[i] = mul(permuted.c[i], gp_fr_pow(w, z->length - TOP + i));

    for (unsigned j = 0; j < GP_WIDTH; j++) {
        const size_t length = prover->polys[GP_A + j]->length;
        top wire = read_top(prover->polys[GP_A + j], length);
        own = top_product(own, wire);
        const top sigma = read_top(prover->polys[GP_S1 + j], length);
        for (unsigned i = 0; i < TOP; i++)
            wire.c[i] = add(wire.c[i], mul(prover->p.copy.beta, sigma.c[i]));
        permuted = top_product(permuted, wire);
    }
    for (unsigned i = 0; i < TOP; i++)
        own.c[i] = mul(prover->p.alpha, sub(own.c[i], permuted.c[i]));
    return own;
}

/* L1 * (z - 1) / (X^n - 1) = (z - 1) / (n * (X - 1)) */
static void add_boundary(gp_poly *t, const gp_plonk_prover *prover) {
    gp_poly *boundary = gp_divide("boundary", prover->polys[GP_Z], gp_fr_one());
    const gp_fr weight = mul(gp_fr_sqr(prover->p.alpha), gp_fr_inv(gp_fr_from_u64(prover->n)));
    gp_assign_rows(t, 0, boundary->length, gp_add(gp_times(gp_row(boundary), weight), gp_row(t)));
    gp_poly_free(boundary);
}

gp_poly *gp_plonk_quotient(const gp_plonk_prover *prover) {
    const size_t n = prover->n;
    const top highest = top_of_quotient(prover);
    gp_poly *residues[COSETS];
    gp_fr c[COSETS], vanishing[COSETS + 1] = {gp_fr_one()};
    for (unsigned j = 0; j < COSETS; j++) {
        gp_poly *values =
            gp_poly_new(prover->device, "numerator", GP_TYPE_FR, GP_COSET(coset_shift(j)), n);
        numerator(values, prover, j);
        residues[j] = gp_interpolate("residue", values, n);
        gp_poly_free(values);
        c[j] = gp_fr_pow(coset_shift(j), n);
        times_linear(vanishing, j + 1, c[j]);
    }

    gp_poly *t = gp_poly_new(prover->device, "t", GP_TYPE_FR, GP_COEFFICIENTS, COSETS * n + TOP);
    join_residues(t, prover, residues, c);
    for (unsigned j = 0; j < COSETS; j++)
        gp_poly_free(residues[j]);
    gp_poly_clear(t, COSETS * n, TOP);
    for (unsigned block = 0; block <= COSETS; block++)
        gp_add_at(t, block * n, vanishing[block], highest.c, TOP);
    add_boundary(t, prover);
    return t;
}
