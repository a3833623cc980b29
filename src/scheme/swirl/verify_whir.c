/* WHIR, which ties the stacked openings to the commitments. The transcript does not depend on the
 * queries' answers, so it is run first, and then the queries are checked side by side. */
#include <assert.h>

#include "cpu/openings.h"
#include "proto/prism.h"
#include "scheme/swirl/verifier.h"

static_assert(GP_SWIRL_MAX_LOG_FOLD <= GP_MAX_LOG_OPENED, "any leaf can be checked");

#define ONE gp_bb4_of(1)

typedef struct {
    gp_bb4 value;  /* of the folded polynomial at its point */
    gp_bb4 weight; /* what that value must come to after all later folds */
} query;

typedef struct {
    gp_swirl_verifier *v;
    const gp_swirl_whir_proof *proof;
    gp_bb4 *mu_powers;
    uint32_t *leaves[GP_SWIRL_MAX_ROUNDS];
    query *queries; /* of the round at hand, like the roots that they lead to */
    gp_digest *found;
    gp_bb4 alphas[GP_SWIRL_MAX_LOG_DOMAIN];
    gp_bb4 outside[GP_SWIRL_MAX_ROUNDS], gammas[GP_SWIRL_MAX_ROUNDS];
} whir;

static void check_work(gp_swirl_verifier *v, gp_bb nonce, unsigned bits, const char *before) {
    gp_swirl_expect(v, gp_duplex_check_work(&v->transcript, nonce, bits),
                    "WHIR: the proof of work before %s is wrong", before);
}

static void draw_round(whir *w, size_t round) {
    const gp_swirl_parameters *p = w->v->parameters;
    gp_duplex *transcript = &w->v->transcript;
    for (size_t i = round * p->log_fold; i < (round + 1) * p->log_fold; i++) {
        gp_duplex_absorb_ext(transcript, w->proof->rounds + 2 * i, 2);
        check_work(w->v, w->proof->fold_nonces[i], p->fold_bits, "a fold");
        w->alphas[i] = gp_duplex_challenge(transcript);
    }
    if (round + 1 == p->rounds) {
        gp_duplex_absorb_ext(transcript, w->proof->final, (size_t)1 << p->log_final);
    } else {
        gp_duplex_absorb_digest(transcript, w->proof->roots[round]);
        w->outside[round] = gp_duplex_challenge(transcript);
        gp_duplex_absorb_ext(transcript, &w->proof->outside[round], 1);
    }
    check_work(w->v, w->proof->query_nonces[round], p->query_bits, "the queries");
    for (size_t i = 0; i < p->queries[round]; i++)
        w->leaves[round][i] =
            gp_duplex_bits(transcript, gp_swirl_log_domain(p, round) - p->log_fold);
    w->gammas[round] = gp_duplex_challenge(transcript);
}

static void check_paths(const whir *w, size_t round, const gp_swirl_opened *tree, gp_digest root) {
    const gp_swirl_parameters *p = w->v->parameters;
    gp_find_roots(w->found, &(gp_openings){p->hash, tree->queries, tree->width, p->log_fold,
                                           tree->depth, w->leaves[round], tree->rows, tree->paths});
    for (size_t i = 0; i < tree->queries; i++)
        gp_swirl_expect(w->v, gp_digest_equal(w->found[i], root),
                        "WHIR: query %zu of round %zu does not lead to its root", i, round);
}

/* The codeword on a query's coset; the first is the batch of all stacked columns. */
static void open_coset(gp_bb4 *values, const whir *w, size_t round, size_t index) {
    const size_t rows = (size_t)1 << w->v->parameters->log_fold;
    if (round) {
        memcpy(values, w->proof->folded[round - 1].rows + index * rows * GP_BB4_DEGREE,
               rows * sizeof *values);
        return;
    }
    const gp_bb4 *powers = w->mu_powers;
    for (size_t i = 0; i < w->v->shape->commitment_count; powers += w->v->shape->widths[i++]) {
        const gp_swirl_opened *tree = &w->proof->stacked[i];
        for (size_t row = 0; row < rows; row++)
            values[row] = gp_bb4_add(
                values[row],
                gp_dot_base(powers, tree->rows + (index * rows + row) * tree->width, tree->width));
    }
}

/* Values at x * w^i, folded k times: f(X) = e(X^2) + X o(X^2) becomes e + alpha o. */
static gp_bb4 fold(gp_bb4 *values, const gp_bb4 *alphas, unsigned k, gp_bb x) {
    gp_bb over_x = gp_bb_inv(x), over_root = gp_bb_inv(gp_bb_root(k));
    for (size_t half = (size_t)1 << k >> 1; half; half /= 2, alphas++) {
        gp_bb over_point = over_x;
        for (size_t i = 0; i < half; i++, over_point = gp_bb_mul(over_point, over_root))
            values[i] = gp_bb4_mul_add(gp_bb4_sub(values[i], values[half + i]),
                                       gp_bb4_scale(*alphas, over_point),
                                       gp_bb4_add(values[i], values[half + i]));
        over_x = gp_bb_mul(over_x, over_x);
        over_root = gp_bb_mul(over_root, over_root);
    }
    return gp_bb4_scale(values[0], gp_bb_inv(1u << k));
}

/* The share of the last claim that a round's claim at z comes to. */
static gp_bb4 weight_of(const whir *w, size_t round, gp_bb4 z) {
    const gp_swirl_parameters *p = w->v->parameters;
    gp_bb4 weight = ONE;
    for (size_t i = (round + 1) * p->log_fold; i < (size_t)p->rounds * p->log_fold; i++) {
        weight = gp_bb4_mul(weight, gp_eq_cube(&w->alphas[i], &z, 1));
        z = gp_bb4_mul(z, z);
    }
    return gp_bb4_mul(weight, gp_horner(w->proof->final, (size_t)1 << p->log_final, z));
}

static void answer(const whir *w, size_t round, size_t index) {
    const gp_swirl_parameters *p = w->v->parameters;
    query *q = &w->queries[index];
    gp_bb4 values[1 << GP_SWIRL_MAX_LOG_FOLD] = {0};
    open_coset(values, w, round, index);
    const gp_bb x = gp_bb_pow(gp_bb_root(gp_swirl_log_domain(p, round)), w->leaves[round][index]);
    q->value = fold(values, w->alphas + round * p->log_fold, p->log_fold, x);
    q->weight = weight_of(w, round, gp_bb4_of(gp_bb_pow(x, 1u << p->log_fold)));
}

/* Moves the claim through a round, and returns what it adds to the last one. */
static gp_bb4 follow(const whir *w, size_t round) {
    gp_swirl_verifier *v = w->v;
    const gp_swirl_parameters *p = v->parameters;
    for (size_t i = round * p->log_fold; i < (round + 1) * p->log_fold; i++)
        gp_swirl_follow_round(v, "whir", i, w->proof->rounds + 2 * i, 2, w->alphas[i]);
    if (round) check_paths(w, round, &w->proof->folded[round - 1], w->proof->roots[round - 1]);
    for (size_t i = 0; !round && i < v->shape->commitment_count; i++)
        check_paths(w, round, &w->proof->stacked[i], v->proof->roots[i]);
#pragma omp parallel for schedule(dynamic, 8)
    for (size_t i = 0; i < p->queries[round]; i++)
        answer(w, round, i);

    const gp_bb4 gamma = w->gammas[round];
    gp_bb4 share = {{0}}, power = gamma;
    if (round + 1 < p->rounds) {
        v->claim = gp_bb4_mul_add(gamma, w->proof->outside[round], v->claim);
        share = gp_bb4_mul(gamma, weight_of(w, round, w->outside[round]));
    }
    for (size_t i = 0; i < p->queries[round]; i++) {
        const query *q = &w->queries[i];
        power = gp_bb4_mul(power, gamma);
        v->claim = gp_bb4_mul_add(power, q->value, v->claim);
        share = gp_bb4_mul_add(power, q->weight, share);
    }
    return share;
}

/* The stacked openings' share. A column's values are the coefficients of what is committed, so
 * opening it at u weighs those coefficients by eq. */
static gp_bb4 first_share(const whir *w) {
    const gp_swirl_parameters *p = w->v->parameters;
    const unsigned folded = p->log_height - p->log_final;
    gp_bb4 point[GP_SWIRL_MAX_LOG_DOMAIN], share = {{0}};
    gp_cube_point(point, p->log_skip, w->v->u, p->log_height - p->log_skip);
    for (size_t i = 0; i < (size_t)1 << p->log_final; i++)
        share = gp_bb4_mul_add(w->proof->final[i], gp_eq_corner(point + folded, i, p->log_final),
                               share);
    for (unsigned i = 0; i < folded; i++)
        share = gp_bb4_mul(share, gp_eq_coefficients(point[i], w->alphas[i]));
    return share;
}

static void examine(whir *w) {
    gp_swirl_verifier *v = w->v;
    const gp_swirl_parameters *p = v->parameters;
    check_work(v, w->proof->mu_nonce, p->mu_bits, "the batch");
    const gp_bb4 mu = gp_duplex_challenge(&v->transcript);
    gp_list_powers(w->mu_powers, v->shape->total_width, mu);
    for (size_t round = 0; round < p->rounds; round++) {
        if (round) w->leaves[round] = w->leaves[round - 1] + p->queries[round - 1];
        draw_round(w, round);
    }
    v->claim = gp_horner(v->proof->stacking.openings, v->shape->total_width, mu);
    gp_bb4 expected = first_share(w);
    for (size_t round = 0; round < p->rounds; round++)
        expected = gp_bb4_add(expected, follow(w, round));
    gp_swirl_expect(v, gp_bb4_equal(expected, v->claim),
                    "WHIR: the last claim does not match the final polynomial");
    if (v->listener)
        v->listener(v->context, "whir.final", w->proof->final, (size_t)1 << p->log_final, true);
}

gp_status gp_swirl_examine_whir(gp_swirl_verifier *v) {
    const size_t queries = v->parameters->total_queries;
    whir w = {v, &v->proof->whir};
    w.mu_powers = GP_ARRAY(&v->arrays, gp_bb4, v->shape->total_width);
    w.leaves[0] = GP_ARRAY(&v->arrays, uint32_t, queries);
    w.queries = GP_ARRAY(&v->arrays, query, queries);
    w.found = GP_ARRAY(&v->arrays, gp_digest, queries);
    GP_TRY(gp_arrays_status(&v->arrays));
    examine(&w);
    return GP_OK;
}
