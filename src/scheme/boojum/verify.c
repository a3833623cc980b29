/* Boojum's transcript and verifier. Unlike upstream's, this one takes the number of queries and the
 * proof of work from the key, and wants every value reduced. */
#include <stdlib.h>

#include "scheme/boojum/protocol.h"
#include "scheme/scheme.h"

void gp_boojum_absorb(gp_boojum_proof *proof, gp_sponge *sponge, const gp_boojum *b,
                      gp_boojum_oracle oracle, const gp_oracle *committed) {
    static const struct {
        size_t first, end;
    } drawn[] = {[GP_WITNESS] = {GP_BETA, GP_ALPHA},
                 [GP_STAGE_2] = {GP_ALPHA, GP_Z},
                 [GP_QUOTIENT] = {GP_Z, GP_DEEP},
                 [GP_ORACLES] = {GP_DEEP, GP_CHALLENGES}};
    gp_ext *parameters = proof->parameters;
    if (oracle < GP_ORACLES) gp_merkle_absorb(&proof->trees[oracle], committed, sponge);
    for (size_t i = 0; oracle == GP_SETUP && i < b->public_count; i++)
        gp_sponge_absorb(sponge, parameters[gp_boojum_first_public(b) + i].c, 1);
    for (size_t i = GP_CHALLENGES; oracle == GP_ORACLES && i < gp_boojum_first_public(b); i++)
        gp_sponge_absorb(sponge, parameters[i].c, GP_EXT_DEGREE);
    for (size_t i = drawn[oracle].first; i < drawn[oracle].end; i++)
        if (b->lookups || (i != GP_LOOKUP_BETA && i != GP_LOOKUP_GAMMA))
            parameters[i] = gp_sponge_challenge(sponge);
}

typedef struct {
    gp_boojum b;
    gp_boojum_graphs graphs;
    gp_boojum_proof proof;
    gp_digest *setup_cap;
    gp_fr *publics;
    gp_ext *at_z[GP_ORACLES]; /* by column */
} verifier;

static const gp_ext *openings(const verifier *v, size_t point) {
    return v->proof.parameters + GP_CHALLENGES + v->b.first_opening[point];
}

static gp_ext read_opening(void *context, gp_cell cell) {
    const verifier *v = context;
    return cell.input == GP_NEXT_ROW ? *openings(v, GP_AT_NEXT) : v->at_z[cell.input][cell.column];
}

static gp_status check_quotient(bool *holds, verifier *v) {
    const gp_boojum *b = &v->b;
    for (size_t i = 0; i < GP_ORACLES; i++) {
        v->at_z[i] = calloc(b->widths[i], sizeof(gp_ext));
        if (!v->at_z[i]) return GP_NO_MEMORY();
    }
    for (size_t i = 0; i < b->first_opening[GP_AT_NEXT]; i++)
        v->at_z[b->opened[i].input][b->opened[i].column] = openings(v, GP_AT_Z)[i];

    const gp_ext z = v->proof.parameters[GP_Z], z_n = gp_ext_pow(z, gp_boojum_rows(b));
    const gp_graph_place place = {v->proof.parameters, z, gp_ext_sub(z_n, gp_ext_of(1, 0)),
                                  read_opening, v};
    gp_ext rest = {{0}};
    for (size_t i = (size_t)1 << b->log_chunks; i--;)
        rest = gp_ext_add(gp_ext_mul(rest, z_n), v->at_z[GP_QUOTIENT][GP_EXT_DEGREE * i]);
    for (unsigned k = 0; k <= b->log_chunks; k++) {
        gp_ext part = {{0}};
        if (v->graphs.quotient[k]) GP_TRY(gp_graph_evaluate(&part, v->graphs.quotient[k], &place));
        rest = gp_ext_sub(rest, part);
    }
    /* The graphs divide by these, which no challenge can be steered to make zero. */
    const gp_ext zero = {{0}}, divisor = gp_ext_mul(place.vanishing, v->proof.parameters[GP_BETA]);
    *holds = gp_ext_equal(rest, zero) && !gp_ext_equal(divisor, zero);
    return GP_OK;
}

/* A polynomial's value at 0 is its mean over the rows. */
static bool lookups_balance(const verifier *v) {
    const gp_ext *means = openings(v, GP_AT_ZERO);
    gp_ext sum = {{0}};
    for (size_t i = 0; i < v->b.lookups; i++)
        sum = gp_ext_add(sum, means[i]);
    return !v->b.lookups || gp_ext_equal(sum, means[v->b.lookups]);
}

typedef struct {
    const gp_merkle *trees;
    size_t query;
} leaves;

static gp_ext read_leaf(void *context, gp_cell cell) {
    const leaves *l = context;
    const gp_merkle *tree = &l->trees[cell.input];
    const gp_gl *value = tree->values + l->query * tree->width + cell.column;
    return gp_ext_of(value[0], cell.extended ? value[1] : 0);
}

/* GP_INVALID, without a message, if it fails. */
static gp_status check_query(const verifier *v, size_t query) {
    const gp_boojum_proof *proof = &v->proof;
    for (size_t i = 0; i < GP_ORACLES; i++)
        if (!gp_merkle_holds(&proof->trees[i], query, proof->fri.leaves[query])) return GP_INVALID;
    const gp_graph_place place = {proof->parameters, gp_ext_of(gp_fri_point(&proof->fri, query), 0),
                                  .read = read_leaf, .context = &(leaves){proof->trees, query}};
    gp_ext value;
    GP_TRY(gp_graph_evaluate(&value, v->graphs.deep, &place));
    return gp_fri_holds(&proof->fri, query, value) ? GP_OK : GP_INVALID;
}

static gp_status check_queries(bool *holds, const verifier *v) {
    size_t passed = 0, failed = 0;
#pragma omp parallel for reduction(+ : passed, failed) if (v->b.fri.log_n > 12)
    for (size_t query = 0; query < v->b.fri.queries; query++) {
        const gp_status status = check_query(v, query);
        passed += status == GP_OK;
        failed += status == GP_INVALID;
    }
    *holds = passed == v->b.fri.queries;
    return *holds || failed ? GP_OK : GP_NO_MEMORY();
}

/* Those that came beside the proof must be its own. */
static gp_status compare_publics(verifier *v, const gp_document *key, const gp_document *proof) {
    GP_TRY(gp_expect_publics(&v->publics, key, proof, v->b.public_count));
    const gp_ext *own = v->proof.parameters + gp_boojum_first_public(&v->b);
    for (size_t i = 0; i < v->b.public_count; i++)
        if (!gp_fr_equal(v->publics[i], gp_fr_from_u64(own[i].c[0])))
            return GP_FAIL(GP_INVALID, "%s: the proof is for other public inputs than those in %s",
                           proof->name, proof->publics_name);
    return GP_OK;
}

static gp_status verify(verifier *v, const gp_document *key, const gp_document *proof) {
    static const gp_boojum_oracle rounds[] = {GP_SETUP, GP_WITNESS, GP_STAGE_2, GP_QUOTIENT,
                                              GP_ORACLES};
    const gp_boojum *b = &v->b;
    GP_TRY(gp_boojum_key_read(&v->b, &v->setup_cap, key));
    GP_TRY(gp_boojum_proof_new(&v->proof, b));
    GP_TRY(gp_boojum_proof_read(&v->proof, b, proof));
    GP_TRY(compare_publics(v, key, proof));
    GP_TRY(gp_boojum_build(&v->graphs, b, false));
    memcpy(v->proof.trees[GP_SETUP].cap, v->setup_cap,
           gp_cap_size(b->fri.shape) * sizeof *v->setup_cap);

    gp_sponge sponge = {b->fri.shape.hash};
    for (size_t i = 0; i < GP_COUNT(rounds); i++)
        gp_boojum_absorb(&v->proof, &sponge, b, rounds[i], NULL);
    bool holds = gp_fri_replay(&v->proof.fri, &sponge) && lookups_balance(v);
    if (holds) GP_TRY(check_quotient(&holds, v));
    if (holds) GP_TRY(check_queries(&holds, v));
    return gp_verdict(holds, key, proof);
}

gp_status gp_boojum_verify(const gp_document *key, const gp_document *proof) {
    verifier v = {0};
    const gp_status status = verify(&v, key, proof);
    for (size_t i = 0; i < GP_ORACLES; i++)
        free(v.at_z[i]);
    free(v.publics);
    free(v.setup_cap);
    gp_boojum_proof_free(&v.proof);
    gp_boojum_graphs_free(&v.graphs);
    gp_boojum_free(&v.b);
    return status;
}
