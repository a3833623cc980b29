/* The first round of the constraints' sumcheck, whose variable stands for a block of n rows.
 *
 * A polynomial of degree d in the cells is found from its values on the block's subgroup and d - 1
 * cosets. Constraints are zero on the first, and the flat parts need no others. */
#include <string.h>

#include "proto/prism.h"
#include "scheme/swirl/constraints.h"

enum { MOST_PLACES = 1 << GP_SWIRL_MAX_LOG_SKIP, MOST_VALUES = GP_SWIRL_MAX_DEGREE * MOST_PLACES };

/* Interpolation from the subgroup and the first cosets. The polynomial that is 1 at a point is that
 * of its own coset, times a selector: a polynomial in Z^n that singles out that coset. */
typedef struct {
    unsigned log_n, count; /* of the subgroup and cosets */
    gp_bb shift_inverses[GP_SWIRL_MAX_DEGREE];
    gp_bb selectors[GP_SWIRL_MAX_DEGREE][GP_SWIRL_MAX_DEGREE]; /* coefficients */
} domain;

static domain domain_of(unsigned log_n, unsigned count) {
    domain d = {log_n, count};
    gp_bb powers[GP_SWIRL_MAX_DEGREE];
    for (unsigned k = 0; k < count; k++) {
        const gp_bb shift = k ? gp_block_coset(k - 1) : 1;
        d.shift_inverses[k] = gp_bb_inv(shift);
        powers[k] = gp_bb_pow(shift, 1u << log_n);
    }
    for (unsigned k = 0; k < count; k++) {
        gp_bb *selector = d.selectors[k], divisor = 1;
        for (unsigned other = 0; other < count; other++)
            if (other != k) divisor = gp_bb_mul(divisor, gp_bb_sub(powers[k], powers[other]));
        selector[0] = gp_bb_inv(divisor);
        for (unsigned other = 0; other < count; other++)
            for (unsigned j = count; other != k && j-- > 0;)
                selector[j] =
                    gp_bb_sub(j ? selector[j - 1] : 0, gp_bb_mul(selector[j], powers[other]));
    }
    return d;
}

/* Adds to `out` the coefficients of the polynomial with these values. */
static void interpolate(gp_bb4 *out, const gp_bb4 *values, const domain *d) {
    const size_t n = (size_t)1 << d->log_n;
    for (unsigned k = 0; k < d->count; k++, values += n) {
        gp_bb4 own[MOST_PLACES];
        gp_skip_coefficients(own, values, d->log_n);
        gp_bb unshift = 1;
        for (size_t i = 0; i < n; i++) {
            for (unsigned j = 0; j < d->count; j++)
                out[j * n + i] = gp_bb4_add(
                    out[j * n + i], gp_bb4_scale(own[i], gp_bb_mul(unshift, d->selectors[k][j])));
            unshift = gp_bb_mul(unshift, d->shift_inverses[k]);
        }
    }
}

/* The weights of those values in the polynomial's at z. */
static void weights_at(gp_bb4 *out, gp_bb4 z, const domain *d) {
    const gp_bb4 power = gp_square_times(z, d->log_n);
    for (unsigned k = 0; k < d->count; k++) {
        gp_bb4 selector = {0};
        for (unsigned j = d->count; j-- > 0;)
            selector = gp_bb4_mul_add(selector, power, gp_bb4_of(d->selectors[k][j]));
        gp_skip_lagrange(out, d->log_n, gp_bb4_scale(z, d->shift_inverses[k]));
        for (size_t place = 0; place < (size_t)1 << d->log_n; place++, out++)
            *out = gp_bb4_mul(*out, selector);
    }
}

/* The interactions are weighed by eq-sharp along a block, and the constraints by eq. */
enum { SHARP, PLAIN, KERNELS };

typedef struct {
    gp_batched_sums *batch;
    unsigned l, degree;
    size_t n;
    gp_bb4 kernels[KERNELS][MOST_PLACES];
    domain domains[GP_SWIRL_MAX_DEGREE];                      /* by the number of cosets */
    gp_bb4 totals[KERNELS][GP_SWIRL_MAX_DEGREE][MOST_VALUES]; /* likewise */
    gp_bb4 weights[GP_SWIRL_MAX_DEGREE][MOST_VALUES];
    gp_bb4 *sums; /* of all traces */
} skip_round;

/* Where a trace's sums start, and how many each output has on the cosets. */
typedef struct {
    gp_bb4 *flat, *curved, *outside, *constraints;
    size_t length;
} trace_values;

static trace_values values_of(const skip_round *r, const gp_trace_sums *t) {
    const size_t length = gp_cosets_of(t) * r->n;
    gp_bb4 *sums = r->sums + t->sums.first, *outside = sums + GP_DOMAIN_OUTPUTS * r->n;
    return (trace_values){sums, sums + GP_SIDES * r->n, outside, outside + GP_SIDES * length,
                          length};
}

static void send_logup_sums(skip_round *r) {
    gp_swirl_prover *prover = r->batch->prover;
    gp_bb4 *out = prover->proof->constraints.sums;
    for (const gp_trace_sums *t = r->batch->traces; t < r->batch->end; t++)
        for (size_t side = 0; side < GP_SIDES; side++) {
            const trace_values v = values_of(r, t);
            gp_bb4 both[MOST_PLACES];
            for (size_t i = 0; i < r->n; i++)
                both[i] = gp_bb4_add(v.flat[side * r->n + i], v.curved[side * r->n + i]);
            *out++ = gp_bb4_mul(gp_dot(both, r->kernels[SHARP], r->n), t->factors[side]);
        }
    gp_duplex_absorb_ext(&prover->transcript, prover->proof->constraints.sums,
                         GP_SIDES * prover->shape->trace_count);
}

static void batch_factors(const gp_batched_sums *batch, gp_bb4 mu) {
    gp_bb4 power = gp_bb4_of(1);
    for (gp_trace_sums *t = batch->traces; t < batch->end; t++)
        for (int side = 0; side < GP_SIDES; side++, power = gp_bb4_mul(power, mu))
            t->factors[side] = gp_bb4_mul(t->factors[side], power);
    for (gp_trace_sums *t = batch->traces; t < batch->end; t++, power = gp_bb4_mul(power, mu))
        t->factors[GP_CONSTRAINTS] = gp_bb4_mul(t->factors[GP_CONSTRAINTS], power);
}

/* Replaces the first of some outputs by their weighted sum, and adds that to `total`. */
static void join(gp_bb4 *total, gp_bb4 *values, size_t length, const gp_bb4 *factors,
                 size_t outputs) {
    for (size_t i = 0; i < length; i++) {
        values[i] = gp_bb4_mul(values[i], factors[0]);
        for (size_t k = 1; k < outputs; k++)
            values[i] = gp_bb4_mul_add(values[k * length + i], factors[k], values[i]);
        total[i] = gp_bb4_add(total[i], values[i]);
    }
}

static void join_traces(skip_round *r) {
    for (const gp_trace_sums *t = r->batch->traces; t < r->batch->end; t++) {
        const trace_values v = values_of(r, t);
        gp_bb4 *sharp = r->totals[SHARP][gp_cosets_of(t)],
               *plain = r->totals[PLAIN][gp_cosets_of(t)];
        join(r->totals[SHARP][0], v.flat, r->n, t->factors, GP_SIDES);
        join(sharp, v.curved, r->n, t->factors, GP_SIDES);
        join(sharp + r->n, v.outside, v.length, t->factors, GP_SIDES);
        join(plain + r->n, v.constraints, v.length, &t->factors[GP_CONSTRAINTS], 1);
    }
}

/* Higher coefficients than the proof has are zero if the traces are right. */
static void send_polynomial(const skip_round *r) {
    gp_swirl_prover *prover = r->batch->prover;
    gp_bb4 *out = prover->proof->constraints.skip;
    const size_t length = gp_skip_length(r->l, r->degree + 1);
    memset(out, 0, length * sizeof *out);
    for (int kind = 0; kind < KERNELS; kind++) {
        gp_bb4 kernel[MOST_PLACES] = {0}, total[MOST_VALUES] = {0};
        gp_skip_coefficients(kernel, r->kernels[kind], r->l);
        for (unsigned cosets = 0; cosets < r->degree; cosets++)
            interpolate(total, r->totals[kind][cosets], &r->domains[cosets]);
        gp_add_product(out, total, gp_skip_length(r->l, r->degree), kernel, r->n);
    }
    gp_duplex_absorb_ext(&prover->transcript, out, length);
    prover->r[0] = gp_duplex_challenge(&prover->transcript);
    r->batch->claim = gp_horner(out, length, prover->r[0]);
}

static void set_claims(skip_round *r) {
    for (unsigned cosets = 1; cosets < r->degree; cosets++)
        weights_at(r->weights[cosets], r->batch->prover->r[0], &r->domains[cosets]);
    const gp_bb4 sharp = gp_dot(r->kernels[SHARP], r->weights[0], r->n);
    const gp_bb4 plain = gp_dot(r->kernels[PLAIN], r->weights[0], r->n);
    for (gp_trace_sums *t = r->batch->traces; t < r->batch->end; t++) {
        const trace_values v = values_of(r, t);
        const gp_bb4 *weights = r->weights[gp_cosets_of(t)];
        const gp_bb4 curved = gp_bb4_add(gp_dot(v.curved, weights, r->n),
                                         gp_dot(v.outside, weights + r->n, v.length));
        t->summands[GP_FLAT].claim = gp_bb4_mul(sharp, gp_dot(v.flat, r->weights[0], r->n));
        t->summands[GP_CURVED].claim = gp_bb4_mul_add(
            plain, gp_dot(v.constraints, weights + r->n, v.length), gp_bb4_mul(sharp, curved));
        for (int k = 0; k < GP_CURVED_OUTPUTS; k++)
            t->factors[k] = gp_bb4_mul(t->factors[k], k == GP_CONSTRAINTS ? plain : sharp);
    }
}

/* The host works while the device does, as far as the transcript allows. */
static void run_round(skip_round *r, gp_sums sums) {
    gp_batched_sums *batch = r->batch;
    gp_swirl_prover *prover = batch->prover;
    for (unsigned cosets = 0; cosets < r->degree; cosets++)
        r->domains[cosets] = domain_of(r->l, cosets + 1);
    gp_eq_corners(r->kernels[SHARP], prover->xi, r->l, gp_bb4_of(1));
    gp_skip_lagrange(r->kernels[PLAIN], r->l, prover->xi[0]);

    gp_sums_read(r->sums, sums, batch->sum_count);
    send_logup_sums(r);
    batch_factors(batch, gp_duplex_challenge(&prover->transcript));
    join_traces(r);
    send_polynomial(r);
    gp_skip_lagrange(r->weights[0], r->l, prover->r[0]);
    gp_fold_skip(batch, r->weights[0]);
    set_claims(r);
}

gp_status gp_send_skip(gp_batched_sums *batch, gp_sums sums) {
    gp_arrays *arrays = &batch->prover->arrays;
    skip_round *r = GP_ARRAY(arrays, skip_round, 1);
    if (r) r->sums = GP_ARRAY(arrays, gp_bb4, batch->sum_count);
    if (!r || !r->sums) return GP_NO_MEMORY();
    r->batch = batch;
    r->l = batch->prover->parameters->log_skip;
    r->degree = batch->prover->parameters->degree;
    r->n = (size_t)1 << r->l;
    run_round(r, sums);
    return GP_OK;
}
