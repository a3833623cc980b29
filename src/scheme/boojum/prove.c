/* Boojum's prover, round by round. Nothing is blinded, so a witness has one proof. */
#include "proto/show.h"
#include "scheme/boojum/circuit.h"

/* Stage 2 is the widest oracle, if each variable is a step of the permutation and a lookup. */
#define ORACLE_COLUMNS (4 * GP_BOOJUM_MAX_COLUMNS + 2)

typedef struct {
    gp_boojum_circuit *c;
    const gp_boojum *b;
    gp_device *device;
    gp_boojum_proof proof;
    gp_sponge sponge;
    gp_oracle own[GP_ORACLES];
    const gp_oracle *oracles[GP_ORACLES];
} prover;

static void commit(prover *p, gp_boojum_oracle oracle, gp_matrix coefficients) {
    gp_commit_polynomials(&p->own[oracle], coefficients, p->b->fri.log_blowup,
                          gp_boojum_kept_cosets(p->c), p->b->fri.shape);
    p->oracles[oracle] = &p->own[oracle];
    gp_boojum_absorb(&p->proof, &p->sponge, p->b, oracle, p->oracles[oracle]);
}

static void absorb_statement(prover *p, const gp_poly *values) {
    const gp_boojum *b = p->b;
    for (size_t i = 0; i < b->public_count; i++) {
        const uint32_t hint =
            p->c->hints[b->publics[i].column * gp_boojum_rows(b) + b->publics[i].row];
        if (hint != GP_EMPTY_HINT)
            gp_poly_read(p->proof.parameters[gp_boojum_first_public(b) + i].c, values, hint, 1);
    }
    memcpy(p->proof.trees[GP_SETUP].cap, p->c->cap, gp_cap_size(b->fri.shape) * sizeof(gp_digest));
    gp_boojum_absorb(&p->proof, &p->sponge, b, GP_SETUP, NULL);
}

static void gather(prover *p, gp_matrix trace, size_t first, size_t columns, const gp_poly *values,
                   const gp_poly *kept_hints) {
    if (!columns) return;
    gp_poly *own = kept_hints ? NULL : gp_boojum_upload_hints(p->c, p->device, first, columns);
    gp_matrix_gather(gp_matrix_slice(trace, first, columns), values, own ? own : kept_hints);
    gp_poly_free(own);
}

/* Returns the trace's values, unless the strategy cuts. */
static gp_matrix commit_witness(prover *p, gp_loaded_witness witness) {
    const gp_boojum *b = p->b;
    const size_t last = b->variables + b->witnesses;
    const gp_matrix coefficients = gp_boojum_new_columns(b, p->device, GP_WITNESS);
    gp_matrix trace = gp_boojum_new_columns(b, p->device, GP_WITNESS);
    gather(p, trace, 0, b->variables, witness.values, p->c->variable_hints);
    gather(p, trace, b->variables, b->witnesses, witness.values, p->c->witness_hints);
    if (b->lookups) gp_matrix_assign(gp_matrix_slice(trace, last, 1), witness.indices);

    gp_matrix_interpolate_to(coefficients, trace, 1);
    if (p->c->strategy.cuts) gp_matrix_free(&trace);
    gp_show_columns("variable", coefficients, 0, b->variables, false);
    gp_show_columns("witness", coefficients, b->variables, b->witnesses, false);
    if (b->lookups) gp_show_column("multiplicities", coefficients, last, false);
    commit(p, GP_WITNESS, coefficients);
    return trace;
}

/* Frees the trace. */
static void find_fractions(prover *p, gp_matrix out, gp_matrix trace) {
    const gp_boojum_circuit *c = p->c;
    gp_matrix in[] = {
        [GP_WITNESS] = p->own[GP_WITNESS].coefficients, [GP_SETUP] = c->setup.coefficients};
    if (c->strategy.cuts) {
        gp_matrix_map_polynomials(out, c->graphs.fractions, p->proof.parameters, in, GP_COUNT(in));
        return;
    }
    in[GP_WITNESS] = trace;
    in[GP_SETUP] =
        c->strategy.sigmas ? c->fixed : gp_matrix_extend(in[GP_SETUP], p->b->fri.log_n, 1);
    gp_matrix_map(out, c->graphs.fractions, p->proof.parameters, in, GP_COUNT(in));
    gp_matrix_free(&in[GP_WITNESS]);
    if (!c->strategy.sigmas) gp_matrix_free(&in[GP_SETUP]);
}

static gp_matrix stage_2_values(prover *p, gp_matrix trace) {
    const size_t n = gp_boojum_rows(p->b), width = p->b->widths[GP_STAGE_2];
    gp_matrix parts = gp_matrix_new(p->device, n, GP_EXT_DEGREE + width);
    find_fractions(p, gp_matrix_slice(parts, GP_EXT_DEGREE, width), trace);
    gp_matrix_grand_product(gp_matrix_slice(parts, 0, GP_EXT_DEGREE),
                            gp_matrix_slice(parts, GP_EXT_DEGREE * p->b->products, GP_EXT_DEGREE));
    const gp_matrix values = gp_matrix_new(p->device, n, width), in[] = {[GP_STAGE_2] = parts};
    gp_matrix_map(values, p->c->graphs.stage_2, p->proof.parameters, in, GP_COUNT(in));
    gp_matrix_free(&parts);
    return values;
}

static void commit_stage_2(prover *p, gp_matrix trace) {
    const gp_boojum *b = p->b;
    const gp_matrix coefficients = gp_boojum_new_columns(b, p->device, GP_STAGE_2);
    gp_matrix values = stage_2_values(p, trace);
    gp_matrix_interpolate_to(coefficients, values, 1);
    gp_matrix_free(&values);
    gp_show_column("z", coefficients, 0, true);
    gp_show_columns("product", coefficients, GP_EXT_DEGREE, b->products - 1, true);
    gp_show_columns("a", coefficients, GP_EXT_DEGREE * b->products, b->lookups, true);
    if (b->lookups) gp_show_column("b", coefficients, coefficients.columns - GP_EXT_DEGREE, true);
    commit(p, GP_STAGE_2, coefficients);
}

static void commit_quotient(prover *p) {
    const gp_oracle next = gp_oracle_next(p->oracles[GP_STAGE_2]);
    p->oracles[GP_NEXT_ROW] = &next;
    const gp_matrix chunks = gp_combine_oracles(p->c->graphs.quotient, p->proof.parameters,
                                                p->oracles, GP_ORACLES, p->b->log_chunks);
    gp_show_columns("quotient", chunks, 0, chunks.columns / GP_EXT_DEGREE, true);
    gp_device_stage(p->device, "quotient tree");
    commit(p, GP_QUOTIENT, chunks);
}

/* Opens those of an oracle's polynomials that belong to a point; they are neighbours. */
static void open_at(prover *p, gp_boojum_oracle oracle, size_t point, gp_ext x) {
    const gp_boojum *b = p->b;
    const gp_cell *cells = b->opened + b->first_opening[point];
    const size_t count = b->first_opening[point + 1] - b->first_opening[point];
    size_t first = SIZE_MAX, end = 0;
    for (size_t i = 0; i < count; i++) {
        if (cells[i].input != oracle) continue;
        first = gp_min(first, cells[i].column);
        end = gp_max(end, cells[i].column + 1 + cells[i].extended);
    }
    if (!end) return;
    gp_ext values[ORACLE_COLUMNS];
    gp_matrix_evaluate(
        values, gp_matrix_slice(p->oracles[oracle]->coefficients, first, end - first), &x, 1);
    gp_ext *out = p->proof.parameters + GP_CHALLENGES + b->first_opening[point];
    for (size_t i = 0; i < count; i++) {
        if (cells[i].input != oracle) continue;
        const gp_ext *parts = &values[cells[i].column - first];
        out[i] = cells[i].extended ? gp_ext_add(parts[0], gp_ext_mul(parts[1], gp_ext_of(0, 1)))
                                   : parts[0];
    }
}

static void open_all(prover *p) {
    const gp_ext z = p->proof.parameters[GP_Z];
    const gp_ext points[GP_OPENING_POINTS] = {z, gp_ext_scale(z, gp_gl_root(p->b->fri.log_n))};
    for (size_t point = 0; point < GP_OPENING_POINTS; point++)
        for (gp_boojum_oracle oracle = 0; oracle < GP_ORACLES; oracle++)
            open_at(p, oracle, point, points[point]);
    gp_boojum_absorb(&p->proof, &p->sponge, p->b, GP_ORACLES, NULL);
}

/* The combination has fewer than n coefficients, so one coset fixes it at any LDE factor. */
static void prove_openings(prover *p) {
    const gp_matrix deep =
        gp_combine_oracles(&p->c->graphs.deep, p->proof.parameters, p->oracles, GP_ORACLES, 0);
    gp_show_column("deep", deep, 0, true);
    gp_fri_prove(&p->proof.fri, &p->sponge, deep);
    for (size_t i = 0; i < GP_ORACLES; i++)
        gp_oracle_open(p->proof.trees[i].values, p->proof.trees[i].paths, p->oracles[i],
                       p->proof.fri.leaves, p->b->fri.queries);
}

static void run_rounds(prover *p, gp_loaded_witness witness) {
    gp_device_stage(p->device, "witness tree");
    absorb_statement(p, witness.values);
    const gp_matrix trace = commit_witness(p, witness);
    gp_device_stage(p->device, "stage 2");
    commit_stage_2(p, trace);
    gp_device_stage(p->device, "quotient");
    commit_quotient(p);
    gp_device_stage(p->device, "openings");
    open_all(p);
    gp_device_stage(p->device, "DEEP");
    prove_openings(p);
}

gp_status gp_boojum_prove(gp_circuit *circuit, gp_loaded_witness witness, gp_rng *rng,
                          gp_document *proof) {
    (void)rng;
    gp_boojum_circuit *c = (gp_boojum_circuit *)circuit;
    prover p = {c, &c->b, witness.values->device, .sponge = {c->b.fri.shape.hash},
                .oracles[GP_SETUP] = &c->setup};
    gp_status status = gp_boojum_proof_new(&p.proof, p.b);
    if (status == GP_OK) {
        run_rounds(&p, witness);
        status = gp_boojum_proof_write(proof, &p.proof, p.b);
    }
    gp_boojum_proof_free(&p.proof);
    return status;
}
