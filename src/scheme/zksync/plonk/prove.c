/* The prover's rounds. Nothing is blinded, so a proof depends only on the setup and the witness. */
#include "proto/inputs.h"
#include "proto/kzg.h"
#include "scheme/zksync/plonk/prover.h"

/* From values, which are often zero or small where coefficients never are. */
static void commit_to_values(gp_zk_prover *prover, unsigned first, unsigned count) {
    gp_msm_batch(&prover->p.commitments[first], prover->circuit->lagrange, &prover->values[first],
                 count);
}

/* Only once the products are made, so that no polynomial is held in both forms. */
static void give_up_values(gp_zk_prover *prover) {
    static const unsigned committed[] = {GP_ZK_WIRE, GP_ZK_WIRE + 1, GP_ZK_WIRE + 2, GP_ZK_WIRE + 3,
                                         GP_ZK_T,    GP_ZK_S,        GP_ZK_Z,        GP_ZK_ZL};
    for (size_t k = 0; k < GP_COUNT(committed); k++) {
        const unsigned i = committed[k];
        if (!prover->values[i]) continue;
        prover->polys[i] = gp_interpolate(GP_ZK_NAMES[i], prover->values[i], prover->n);
        gp_show(prover->polys[i], prover->p.log_n);
        gp_poly_free(prover->values[i]);
        prover->values[i] = NULL;
    }
}

static void commit(gp_zk_prover *prover, unsigned first, unsigned count) {
    gp_kzg_commit(&prover->p.commitments[first], prover->circuit->bases, &prover->polys[first],
                  count, prover->p.log_n);
}

/* Round 1. */
static void commit_to_wires(gp_zk_prover *prover, const gp_poly *witness) {
    const gp_loaded_assembly *loaded = &prover->circuit->loaded;
    gp_device_stage(prover->device, "wires");
    gp_assembly_inputs(prover->p.inputs, loaded, witness);
    for (unsigned j = 0; j < GP_ZK_WIDTH; j++)
        prover->values[GP_ZK_WIRE + j] =
            gp_assembly_wire(GP_ZK_NAMES[GP_ZK_WIRE + j], loaded, witness, j);
    commit_to_values(prover, GP_ZK_WIRE, GP_ZK_WIDTH);
    gp_zk_draw_eta(&prover->p);
}

static void commit_to_sorted_lookups(gp_zk_prover *prover, const gp_poly *indices) {
    gp_poly *const *table = prover->circuit->table;
    gp_device_stage(prover->device, "sorted lookups");
    gp_poly *folded = gp_map("folded", GP_VALUES, table[0]->length,
                             gp_zk_fold(table, gp_row(table[GP_TABLE_WIDTH]), prover->p.eta));
    prover->values[GP_ZK_T] = gp_lookup_column(GP_ZK_NAMES[GP_ZK_T], folded, NULL, prover->n);
    prover->values[GP_ZK_S] = gp_lookup_column(GP_ZK_NAMES[GP_ZK_S], folded, indices, prover->n);
    gp_poly_free(folded);
    commit_to_values(prover, GP_ZK_S, 1);
}

/* Round 2. */
static void commit_to_copy_product(gp_zk_prover *prover) {
    gp_device_stage(prover->device, "grand product");
    gp_zk_draw_copy(&prover->p);
    prover->values[GP_ZK_Z] =
        gp_permutation_product(GP_ZK_NAMES[GP_ZK_Z], &prover->circuit->permutation,
                               &prover->values[GP_ZK_WIRE], prover->p.copy);
    commit_to_values(prover, GP_ZK_Z, 1);
    gp_zk_draw_lookup(&prover->p);
}

static void commit_to_lookup_product(gp_zk_prover *prover) {
    const gp_loaded_assembly *loaded = &prover->circuit->loaded;
    gp_poly **values = prover->values;
    gp_device_stage(prover->device, "lookup product");
    gp_poly *looks_up = gp_pattern_values("f", loaded, gp_pattern_term(loaded, GP_COLUMN_LOOKUP));
    gp_poly *f = gp_pattern_values("f", loaded, gp_pattern_term(loaded, GP_COLUMN_TYPE));
    gp_assign(f,
              gp_mul(gp_zk_fold(&values[GP_ZK_WIRE], gp_row(f), prover->p.eta), gp_row(looks_up)));
    gp_poly_free(looks_up);
    values[GP_ZK_ZL] = gp_lookup_product(GP_ZK_NAMES[GP_ZK_ZL], f, values[GP_ZK_S], values[GP_ZK_T],
                                         prover->p.lookup);
    gp_poly_free(f);
    commit_to_values(prover, GP_ZK_ZL, 1);
}

/* Round 3. */
static void commit_to_quotient(gp_zk_prover *prover) {
    gp_zk_plonk *p = &prover->p;
    gp_device_stage(prover->device, "quotient");
    give_up_values(prover);
    gp_zk_draw_alpha(p);
    if (p->input_count > 1)
        prover->polys[GP_ZK_INPUTS] =
            gp_inputs_polynomial(prover->device, gp_fr_one(), p->inputs, p->input_count, prover->n);
    gp_zk_quotient(prover);
    gp_poly_free(prover->polys[GP_ZK_INPUTS]);
    commit(prover, GP_ZK_H, GP_ZK_PARTS);
}

/* Round 4, but for the value of r. */
static void evaluate(gp_zk_prover *prover) {
    gp_zk_plonk *p = &prover->p;
    gp_device_stage(prover->device, "evaluations");
    gp_zk_draw_z(p);
    const gp_fr at[] = {p->z, gp_fr_mul(p->z, gp_zk_root(p))};
    gp_poly *polys[GP_ZK_PARTS + GP_ZK_QUERIES];
    gp_fr points[GP_COUNT(polys)], results[GP_COUNT(polys)];
    unsigned places[GP_COUNT(polys)], count = 0;
    for (; count < GP_ZK_PARTS; count++) {
        polys[count] = prover->polys[GP_ZK_H + count];
        points[count] = p->z;
    }
    for (const gp_zk_query *q = GP_ZK_QUERY; q < GP_ZK_QUERY + GP_ZK_QUERIES; q++) {
        if (!gp_zk_has(p->features, q->poly)) continue;
        polys[count] = prover->polys[q->poly];
        points[count] = at[q->next];
        places[count++] = q->value;
    }
    gp_evaluate_at(results, polys, points, count);

    const gp_fr z_n = gp_fr_pow(p->z, prover->n);
    for (unsigned i = GP_ZK_PARTS; i-- > 0;)
        p->values[GP_ZK_AT_H] = gp_fr_add(gp_fr_mul(p->values[GP_ZK_AT_H], z_n), results[i]);
    for (unsigned i = GP_ZK_PARTS; i < count; i++)
        p->values[places[i]] = results[i];
}

/* The pattern columns are summed once for each pattern, and so cost one transform together. */
static gp_poly *combine(const char *name, const gp_zk_prover *prover, const gp_fr *weights) {
    const gp_loaded_assembly *loaded = &prover->circuit->loaded;
    gp_term term = gp_constant(prover->device, gp_fr_zero());
    for (unsigned c = 0; c < GP_PATTERN_COLUMNS; c++)
        if (gp_zk_has(prover->p.features, c))
            term = gp_add(term, gp_times(gp_pattern_term(loaded, c), weights[c]));
    gp_poly *values = gp_pattern_values(name, loaded, term);
    gp_poly *sum = gp_interpolate(name, values, prover->n);
    gp_poly_free(values);
    gp_add_combination(sum, &prover->polys[GP_ZK_SIGMA], &weights[GP_ZK_SIGMA],
                       GP_ZK_POLYS - GP_ZK_SIGMA);
    return sum;
}

/* Round 5. r's value follows from the others, so only dump ever needs r itself. */
static void commit_to_openings(gp_zk_prover *prover) {
    gp_zk_plonk *p = &prover->p;
    gp_device_stage(prover->device, "openings");
    const gp_zk_sum r = gp_zk_linearise(p);
    p->values[GP_ZK_AT_R] = r.value;
    if (gp_is_observed(prover->device)) gp_show(combine("r", prover, r.weights), p->log_n);
    gp_zk_draw_v(p);

    gp_zk_sum sums[2];
    gp_zk_openings(sums, p, &r);
    prover->polys[GP_ZK_W + 1] = gp_kzg_open(GP_ZK_NAMES[GP_ZK_W + 1], prover->polys,
                                             sums[1].weights, GP_ZK_POLYS, sums[1].point);
    gp_poly *sum = combine("opened", prover, sums[0].weights);
    prover->polys[GP_ZK_W] = gp_divide(GP_ZK_NAMES[GP_ZK_W], sum, sums[0].point);
    gp_poly_free(sum);
    commit(prover, GP_ZK_W, 2);
}

gp_status gp_zk_prove(gp_circuit *base, gp_loaded_witness witness, gp_rng *rng,
                      gp_document *proof) {
    (void)rng;
    const gp_zk_circuit *circuit = (gp_zk_circuit *)base;
    const bool lookups = circuit->key.features.lookups;
    gp_zk_prover prover = {circuit, circuit->bases->device, circuit->loaded.n, circuit->key};
    memcpy(prover.polys, circuit->fixed, sizeof circuit->fixed);

    commit_to_wires(&prover, witness.values);
    if (lookups) commit_to_sorted_lookups(&prover, witness.indices);
    commit_to_copy_product(&prover);
    if (lookups) commit_to_lookup_product(&prover);
    commit_to_quotient(&prover);
    evaluate(&prover);
    commit_to_openings(&prover);
    return gp_zk_write_proof(proof, prover.p);
}
