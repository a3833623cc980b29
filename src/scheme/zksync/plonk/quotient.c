/* The quotient h of all constraints by X^n - 1.
 *
 * Each constraint is a multiple of X^n - 1 by itself, so h is a sum of three kinds of quotient. The
 * copy argument's step needs four cosets. The gates and the lookup step need only three, which
 * saves a quarter of their transforms, products and kept columns. The conditions on the first and
 * last rows need none. */
#include "proto/quotient.h"
#include "scheme/zksync/plonk/prover.h"

#define BIT(poly) (UINT64_C(1) << (poly))
#define WIRES (UINT64_C(15) << GP_ZK_WIRE)
#define SIGMAS (UINT64_C(15) << GP_ZK_SIGMA)

typedef struct {
    const gp_zk_prover *prover;
    unsigned number;
    gp_poly *on[GP_ZK_COLUMNS]; /* NULL for what the circuit lacks */
} coset;

static void bring(coset *c, uint64_t polys) {
    const gp_zk_plonk *p = &c->prover->p;
    for (unsigned i = 0; i < GP_ZK_COLUMNS; i++)
        if ((polys & BIT(i)) && gp_zk_has(p->features, i) && (i != GP_ZK_INPUTS || p->input_count))
            c->on[i] = gp_zk_on_coset(c->prover->circuit, c->prover->polys, i, c->number);
}

static gp_term wire(const coset *c, unsigned j) {
    return gp_row(c->on[GP_ZK_WIRE + j]);
}

/* Each of the next four takes the sum so far further. */

static gp_term add_products(const coset *c, gp_term sum) {
    const gp_zk_plonk *p = &c->prover->p;
    gp_term factor =
        gp_add(gp_mul(gp_row(c->on[GP_COLUMN_QAB]), wire(c, 1)), gp_row(c->on[GP_COLUMN_QA]));
    if (c->on[GP_COLUMN_QAC])
        factor = gp_add(factor, gp_mul(gp_row(c->on[GP_COLUMN_QAC]), wire(c, 2)));
    sum = gp_add(sum, gp_mul(factor, wire(c, 0)));
    if (!p->input_count) return sum;
    return gp_add(sum, gp_times(gp_row(c->on[GP_ZK_INPUTS]),
                                p->input_count == 1 ? p->inputs[0] : gp_fr_one()));
}

static gp_term add_linear_terms(const coset *c, gp_term sum) {
    for (unsigned j = 1; j < GP_ZK_WIDTH; j++)
        sum = gp_add(sum, gp_mul(gp_row(c->on[GP_COLUMN_QA + j]), wire(c, j)));
    return gp_add(sum,
                  gp_mul(gp_row(c->on[GP_COLUMN_QDNEXT]), gp_rotated(c->on[GP_ZK_WIRE + 3], 1)));
}

/* Ends the main gate, and weights both gates by their selectors. */
static gp_term add_rescue(const coset *c, gp_term sum) {
    sum = gp_add(sum, gp_row(c->on[GP_COLUMN_QCONST]));
    if (!c->prover->p.features.rescue) return sum;
    const gp_term a = wire(c, 0), b = wire(c, 1), fourth = wire(c, 2);
    const gp_term terms[] = {gp_sub(gp_mul(a, a), b), gp_sub(gp_mul(b, b), fourth),
                             gp_sub(gp_mul(a, fourth), wire(c, 3))};
    gp_term rescue = gp_constant(c->prover->device, gp_fr_zero());
    for (size_t i = 0; i < GP_COUNT(terms); i++)
        rescue = gp_add(rescue, gp_times(terms[i], c->prover->p.alpha.rescue[i]));
    return gp_add(gp_mul(sum, gp_row(c->on[GP_COLUMN_MAIN])),
                  gp_mul(rescue, gp_row(c->on[GP_COLUMN_RESCUE])));
}

/* The step is weighted by alpha's power times x - 1 / w, which excuses the last row. */
static gp_term add_lookup_step(const coset *c, gp_term sum) {
    const gp_zk_plonk *p = &c->prover->p;
    const gp_fr alpha = p->alpha.lookup_step, shift = gp_quotient_coset(c->number).shift;
    const gp_term f = gp_mul(gp_zk_fold(&c->on[GP_ZK_WIRE], gp_row(c->on[GP_COLUMN_TYPE]), p->eta),
                             gp_row(c->on[GP_COLUMN_LOOKUP]));
    const gp_term step =
        gp_lookup_step(f, c->on[GP_ZK_S], c->on[GP_ZK_T], c->on[GP_ZK_ZL], p->lookup);
    const gp_term weight =
        gp_plus(gp_times(gp_row(c->prover->circuit->permutation.domain), gp_fr_mul(alpha, shift)),
                gp_fr_neg(gp_fr_mul(alpha, gp_fr_inv(gp_zk_root(p)))));
    return gp_add(sum, gp_mul(step, weight));
}

static const struct {
    gp_term (*add)(const coset *c, gp_term sum);
    uint64_t reads; /* beside the wires */
} STEPS[] = {
    {add_products, BIT(GP_COLUMN_QA) | BIT(GP_COLUMN_QAB) | BIT(GP_COLUMN_QAC) | BIT(GP_ZK_INPUTS)},
    {add_linear_terms,
     BIT(GP_COLUMN_QB) | BIT(GP_COLUMN_QC) | BIT(GP_COLUMN_QD) | BIT(GP_COLUMN_QDNEXT)},
    {add_rescue, BIT(GP_COLUMN_QCONST) | BIT(GP_COLUMN_MAIN) | BIT(GP_COLUMN_RESCUE)},
    {add_lookup_step,
     BIT(GP_COLUMN_LOOKUP) | BIT(GP_COLUMN_TYPE) | BIT(GP_ZK_S) | BIT(GP_ZK_T) | BIT(GP_ZK_ZL)},
};

/* With kept cosets the gates take one pass. Without, each step takes its own, so that few columns
 * are needed at a time. The lookup step always does, as one program cannot hold it as well. */
static void gates_and_lookups(gp_poly *out, coset *c) {
    const gp_zk_prover *prover = c->prover;
    const size_t gate_steps = GP_COUNT(STEPS) - 1, steps = gate_steps + prover->p.features.lookups;
    for (size_t first = 0, end; first < steps; first = end) {
        end = first == 0 && prover->circuit->keeps_cosets ? gate_steps : first + 1;
        const gp_scope scope = gp_scope_open(prover->device);
        for (size_t i = first; i < end; i++)
            bring(c, STEPS[i].reads);
        gp_term sum = first ? gp_row(out) : gp_constant(prover->device, gp_fr_zero());
        for (size_t i = first; i < end; i++)
            sum = STEPS[i].add(c, sum);
        gp_assign(out, sum);
        gp_scope_close(prover->device, scope);
    }
}

static void copy_step(gp_poly *out, coset *c) {
    const gp_zk_prover *prover = c->prover;
    const gp_scope scope = gp_scope_open(prover->device);
    bring(c, SIGMAS | BIT(GP_ZK_Z));
    gp_assign(out, gp_permutation_step(&prover->circuit->permutation, &c->on[GP_ZK_WIRE],
                                       &c->on[GP_ZK_SIGMA], c->on[GP_ZK_Z], prover->p.copy));
    gp_scope_close(prover->device, scope);
}

static void add_coset(gp_quotient *quotient, coset *c, void (*numerator)(gp_poly *, coset *)) {
    gp_poly *values = gp_poly_new(c->prover->device, "numerator", GP_TYPE_FR,
                                  gp_quotient_coset(c->number), c->prover->n);
    numerator(values, c);
    gp_quotient_add(quotient, values);
}

static void add_boundary(gp_zk_prover *prover, unsigned product, gp_fr x, gp_fr alpha) {
    gp_add_boundary(prover->polys[GP_ZK_H], prover->polys[product], x, alpha, prover->n);
}

void gp_zk_quotient(gp_zk_prover *prover) {
    gp_quotient copy_residues = {0}, gate_residues = {0};
    for (unsigned number = 0; number < GP_ZK_COPY_COSETS; number++) {
        coset c = {prover, number};
        bring(&c, WIRES);
        if (number < GP_ZK_GATE_COSETS) add_coset(&gate_residues, &c, gates_and_lookups);
        add_coset(&copy_residues, &c, copy_step);
        for (unsigned j = 0; j < GP_ZK_WIDTH; j++)
            gp_poly_free(c.on[GP_ZK_WIRE + j]);
    }

    const gp_zk_alphas *alpha = &prover->p.alpha;
    gp_poly *copies = gp_quotient_finish("copies", &copy_residues);
    gp_poly *gates = gp_quotient_finish("gates", &gate_residues);
    for (unsigned i = 0; i < GP_ZK_PARTS; i++) {
        const ptrdiff_t start = (ptrdiff_t)(i * prover->n);
        prover->polys[GP_ZK_H + i] =
            gp_map(GP_ZK_NAMES[GP_ZK_H + i], GP_COEFFICIENTS, prover->n,
                   gp_add(gp_times(gp_shifted(copies, start), alpha->copy_step),
                          gp_shifted(gates, start)));
    }
    gp_poly_free(copies);
    gp_poly_free(gates);

    add_boundary(prover, GP_ZK_Z, gp_fr_one(), alpha->copy_first);
    if (!prover->p.features.lookups) return;
    add_boundary(prover, GP_ZK_ZL, gp_fr_one(), alpha->lookup_first);
    add_boundary(prover, GP_ZK_ZL, gp_fr_inv(gp_zk_root(&prover->p)), alpha->lookup_last);
}
