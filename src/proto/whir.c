#include "proto/whir.h"

#include <string.h>

#include "gpuprove/util.h"
#include "proto/prism.h"

#define ONE gp_bb4_of(1)

static size_t leaf_size(const gp_whir *w) {
    return (size_t)1 << w->code.log_group;
}

/* Takes every eq claim's sums for the next rounds. */
static void take_sums(gp_whir *w) {
    gp_device *device = w->coefficients.column.device;
    const unsigned next = w->bound + w->code.log_group;
    const size_t size = leaf_size(w);
    const gp_scope scope = gp_scope_open(device);
    const gp_span sums = gp_span_new(device, w->eq_count * size);
    gp_weighing list[GP_BB_TWO_ADICITY];
    for (size_t i = 0; i < w->eq_count; i++)
        list[i] =
            (gp_weighing){gp_subspan(sums, i * size, size), w->coefficients,
                          gp_span_of_eq(device, w->eq_claims[i].point + next, w->variables - next)};
    gp_weigh(list, w->eq_count);
    gp_bb4 host[GP_BB_TWO_ADICITY * GP_WHIR_MAX_LEAF] = {0};
    gp_span_read(host, sums);
    for (size_t i = 0; i < w->eq_count; i++)
        memcpy(w->eq_claims[i].sums, host + i * size, size * sizeof *host);
    gp_scope_close(device, scope);
}

gp_status gp_whir_start(gp_whir *whir, gp_arrays *arrays, const gp_bb4 *point, size_t rounds,
                        size_t queries) {
    whir->variables = gp_log2_up(whir->coefficients.length);
    whir->eq_claims = GP_ARRAY(arrays, gp_eq_claim, rounds);
    whir->domain_claims = GP_ARRAY(arrays, gp_domain_claim, queries);
    whir->rows = GP_ARRAY(arrays, uint32_t, queries);
    whir->leaves = GP_ARRAY(arrays, gp_bb4, queries * leaf_size(whir));
    GP_TRY(gp_arrays_status(arrays));
    whir->eq_claims[whir->eq_count++].factor = ONE;
    memcpy(whir->eq_claims->point, point, whir->variables * sizeof *point);
    take_sums(whir);
    return GP_OK;
}

/* The sums of the even and of the odd ones of `size` entries, each times eq(point, its half). */
static void even_and_odd(gp_bb4 out[2], const gp_bb4 *sums, size_t size, const gp_bb4 *point) {
    gp_bb4 all[GP_WHIR_MAX_LEAF];
    memcpy(all, sums, size * sizeof *sums);
    for (size_t half = size / 2; half > 1; half /= 2)
        for (size_t i = 0; i < half; i++)
            all[i] = gp_bb4_line(all[i], all[half + i], point[gp_log2_up(half) - 1]);
    memcpy(out, all, 2 * sizeof *out);
}

/* Adds a claim's share of s(1) and s(2), where its polynomial is parts[0] + X parts[1]. */
static void add_share(gp_bb4 values[2], const gp_bb4 parts[2], gp_bb4 weight_1, gp_bb4 weight_2) {
    const gp_bb4 at_1 = gp_bb4_add(parts[0], parts[1]);
    values[0] = gp_bb4_mul_add(weight_1, at_1, values[0]);
    values[1] = gp_bb4_mul_add(weight_2, gp_bb4_add(at_1, parts[1]), values[1]);
}

/* Values at y and -y, which lie `half` apart, become twice the even and the odd part at y^2. */
static void split_leaf(gp_bb4 *leaf, size_t half, gp_bb over_x, gp_bb over_root) {
    for (size_t i = 0; i < half; i++, over_x = gp_bb_mul(over_x, over_root)) {
        const gp_bb4 difference = gp_bb4_sub(leaf[i], leaf[half + i]);
        leaf[i] = gp_bb4_add(leaf[i], leaf[half + i]);
        leaf[half + i] = gp_bb4_scale(difference, over_x);
    }
}

/* `scale` undoes the doublings of the leaves, this round's included. */
static void round_values(gp_bb4 values[2], const gp_whir *w, size_t half, gp_bb scale) {
    const gp_bb over_root = gp_bb_inv(gp_bb_root(gp_log2_up(2 * half)));
    values[0] = values[1] = gp_bb4_of(0);
    for (size_t i = 0; i < w->domain_count; i++) {
        const gp_domain_claim *claim = &w->domain_claims[i];
        gp_bb4 *leaf = w->leaves + i * leaf_size(w);
        split_leaf(leaf, half, claim->over_x, over_root);
        add_share(values, (gp_bb4[]){leaf[0], leaf[half]}, gp_bb4_scale(claim->factor, claim->x),
                  gp_bb4_scale(claim->factor, gp_bb_sub(gp_bb_mul(3, claim->x), 1)));
    }
    values[0] = gp_bb4_scale(values[0], scale);
    values[1] = gp_bb4_scale(values[1], scale);
    for (const gp_eq_claim *claim = w->eq_claims; claim < w->eq_claims + w->eq_count; claim++) {
        const gp_bb4 *t = claim->point + w->bound;
        gp_bb4 parts[2];
        even_and_odd(parts, claim->sums, 2 * half, t + 1);
        add_share(values, parts, gp_bb4_mul(claim->factor, *t),
                  gp_bb4_mul(claim->factor, gp_eq_coefficients(*t, gp_bb4_of(2))));
    }
}

static void bind_claims(gp_whir *w, size_t half, gp_bb4 alpha) {
    const gp_bb4 at_0 = gp_bb4_sub(ONE, alpha), slope = gp_bb4_sub(alpha, at_0);
    for (size_t i = 0; i < w->domain_count; i++) {
        gp_domain_claim *claim = &w->domain_claims[i];
        gp_bb4 *leaf = w->leaves + i * leaf_size(w);
        for (size_t j = 0; j < half && half > 1; j++)
            leaf[j] = gp_bb4_mul_add(leaf[half + j], alpha, leaf[j]);
        *claim = (gp_domain_claim){
            gp_bb4_mul(claim->factor, gp_bb4_add(at_0, gp_bb4_scale(slope, claim->x))),
            gp_bb_mul(claim->x, claim->x), gp_bb_mul(claim->over_x, claim->over_x)};
    }
    for (gp_eq_claim *claim = w->eq_claims; claim < w->eq_claims + w->eq_count; claim++) {
        for (size_t j = 0; j < half; j++)
            claim->sums[j] = gp_bb4_mul_add(claim->sums[2 * j + 1], alpha, claim->sums[2 * j]);
        claim->factor =
            gp_bb4_mul(claim->factor, gp_eq_coefficients(claim->point[w->bound], alpha));
    }
    w->bound++;
}

void gp_whir_fold(gp_whir *whir) {
    gp_device *device = whir->coefficients.column.device;
    const size_t size = leaf_size(whir);
    gp_bb4 monomials[GP_WHIR_MAX_LEAF] = {{{1}}}, values[2];
    gp_bb scale = GP_BB_HALF;
    for (size_t known = 1; known < size; known *= 2, scale = gp_bb_mul(scale, GP_BB_HALF)) {
        round_values(values, whir, size / known / 2, scale);
        const gp_bb4 alpha = gp_sumcheck_round(&whir->sumcheck, values);
        bind_claims(whir, size / known / 2, alpha);
        for (size_t i = 0; i < known; i++)
            monomials[known + i] = gp_bb4_mul(monomials[i], alpha);
    }
    gp_span before = whir->coefficients;
    whir->coefficients = gp_span_new(device, before.length / size);
    gp_weigh(&(gp_weighing){whir->coefficients, before, gp_span_of_weights(device, monomials, size),
                            .along = true},
             1);
    gp_matrix_free(&before.column);
}

gp_digest gp_whir_commit(gp_whir *whir) {
    whir->code = (gp_code){whir->code.hash, 0, whir->code.log_rows - 1, whir->code.log_group, true};
    return gp_commit_codeword(&whir->codeword, whir->coefficients.column, whir->code, NULL);
}

/* Weights 1 and z are 1 + z times those of eq at z / (1 + z). That fails if a power of z is -1,
 * which is as likely as guessing a challenge. */
gp_bb4 gp_whir_evaluate(gp_whir *whir, gp_bb4 z) {
    gp_eq_claim *claim = &whir->eq_claims[whir->eq_count++];
    claim->factor = ONE;
    for (unsigned i = whir->bound; i < whir->variables; i++, z = gp_bb4_mul(z, z)) {
        claim->factor = gp_bb4_mul(claim->factor, gp_bb4_add(ONE, z));
        claim->point[i] = gp_bb4_mul(z, gp_bb4_inv(gp_bb4_add(ONE, z)));
    }
    take_sums(whir);
    gp_bb4 parts[2];
    even_and_odd(parts, claim->sums, leaf_size(whir), claim->point + whir->bound + 1);
    return gp_bb4_mul(claim->factor, gp_bb4_line(parts[0], parts[1], claim->point[whir->bound]));
}

/* Row r of a codeword folds to the 2^k-th power of its point, which is row r 2^(k - 1) of the next.
 */
void gp_whir_add_queries(gp_whir *whir, const uint32_t *leaves, size_t count, gp_bb4 gamma) {
    gp_eq_claim *outside = &whir->eq_claims[whir->eq_count - 1];
    outside->factor = gp_bb4_mul(outside->factor, gamma);
    const size_t old = whir->domain_count, size = (size_t)1 << whir->code.log_rows;
    const gp_bb root = gp_bb_root(whir->code.log_rows);
    memcpy(whir->rows + old, leaves, count * sizeof *leaves);
    whir->domain_count += count;
    gp_bb4 factor = gamma;
    for (size_t i = 0; i < whir->domain_count; i++) {
        const size_t row = ((size_t)whir->rows[i] << (whir->code.log_group - 1)) % size;
        whir->rows[i] = (uint32_t)row;
        if (i < old) continue;
        factor = gp_bb4_mul(factor, gamma);
        whir->domain_claims[i] =
            (gp_domain_claim){factor, gp_bb_pow(root, row), gp_bb_pow(root, size - row)};
    }
    gp_codeword_open(whir->leaves->c, NULL, &whir->codeword, whir->rows, whir->domain_count);
}
