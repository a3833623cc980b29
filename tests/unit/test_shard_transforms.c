/* NTTs, orders and points against their definitions, on any shards and under any limit. */
#include "shards.h"

/* Transforms and orders. */

static void ntt_on_the_domain_and_cosets(trial *t) {
    const unsigned log_n = gp_log2_up(t->n);
    const uint64_t generator = draw_below(t, 2) ? 7 : GP_FR_GENERATOR;
    const gp_fr root =
        gp_element_root_from(GP_BN254, gp_element_from_u64(GP_BN254, generator), log_n).fr;
    gp_use_generator(t->device, generator);
    for (int coset = 0; coset < 2; coset++) {
        const gp_form form = coset ? GP_COSET(t->k) : GP_VALUES;
        const size_t length = draw_below(t, t->n + 1), longer = t->n + draw_below(t, 2 * t->n + 4);
        const gp_poly *forward = gp_evaluate_on(coefficients(t, t->a, length), log_n, form);
        EXPECT(forward, t->n, horner(t->a, length, gp_fr_mul(form.shift, gp_fr_pow(root, i))));
        EXPECT(gp_interpolate("inverse", forward, longer), longer, at(t->a, length, i));
        EXPECT(gp_evaluate_on(coefficients(t, t->a, longer), log_n, form), t->n,
               horner(t->a, longer, gp_fr_mul(form.shift, gp_fr_pow(root, i))));
    }
}

/* L_j(X) is the sum of (X / w^j)^i / n. */
static void lagrange_polynomials(trial *t) {
    const size_t j = draw_below(t, t->n);
    const gp_fr first = gp_fr_inv(gp_fr_from_u64(t->n)),
                ratio = gp_fr_pow(gp_fr_root(gp_log2_up(t->n)), t->n - j);
    gp_poly *unit = gp_upload(t->device, "unit", GP_TYPE_FR, t->a, 0, t->n);
    gp_poly_write(unit, j, (gp_fr[]){ONE}, 1);
    EXPECT(gp_interpolate("lagrange", unit, t->n), t->n, gp_fr_mul(first, gp_fr_pow(ratio, i)));
}

static gp_element element_of(const trial *t, gp_field field, size_t i) {
    return field == GP_BN254 ? (gp_element){t->a[i]} : gp_element_from_u64(field, t->a[i].limb[0]);
}

/* Result i of the transform of the `length` elements from `first` on. */
static gp_element naive_ntt(const trial *t, const gp_ntt *ntt, size_t first, size_t length,
                            size_t i) {
    const gp_field f = ntt->field;
    const gp_element x = ntt->inverse
                             ? gp_element_pow(f, ntt->root, t->n - i)
                             : gp_element_mul(f, ntt->shift, gp_element_pow(f, ntt->root, i));
    gp_element sum = gp_element_from_u64(f, 0);
    for (size_t j = length; j-- > 0;)
        sum = gp_element_add(
            f, gp_element_mul(f, sum, x),
            element_of(t, f, first + (ntt->reversed_in ? gp_reverse_bits(j, ntt->log_n) : j)));
    if (!ntt->inverse) return sum;
    return gp_element_mul(f, sum,
                          gp_element_inv(f, gp_element_mul(f, gp_element_pow(f, ntt->shift, i),
                                                           gp_element_from_u64(f, t->n))));
}

static void check_columns(trial *t, const gp_ntt *ntt, size_t columns) {
    static gp_fr packed[MAX_LENGTH];
    const gp_field f = ntt->field;
    const size_t size = gp_facts(f).size,
                 length = ntt->inverse || ntt->reversed_in ? t->n : draw_below(t, 2 * t->n + 2);
    for (size_t i = 0; is_real(t) && i < columns * length; i++)
        memcpy((char *)packed + i * size, (gp_element[]){element_of(t, f, i)}, size);
    const gp_scope scope = gp_scope_open(t->device);
    const size_t spare = draw_below(t, 3), count = columns * t->n;
    const gp_poly *in = gp_upload(t->device, "in", gp_type_of(f), packed, columns * length,
                                  columns * length + spare);
    gp_poly *out = gp_upload(t->device, "out", gp_type_of(f), packed, 0, count + spare);
    gp_transform_columns(out, in, length, columns, ntt);
    const char *found = contents(out, count + spare);
    for (size_t i = 0; is_real(t) && i < count + spare; i++) {
        const size_t row = ntt->reversed_out ? gp_reverse_bits(i, ntt->log_n) : i % t->n;
        const gp_element expected =
            i < count ? naive_ntt(t, ntt, i / t->n * length, length, row) : (gp_element){ZERO};
        compare(gp_facts(f).name, i, found + i * size, &expected, size);
    }
    gp_scope_close(t->device, scope);
}

static void ntt_in_every_field_and_order(trial *t) {
    const unsigned log_n = gp_log2_up(t->n);
    const size_t first_field = draw_below(t, GP_FIELDS), batched = draw_below(t, 8);
    for (unsigned variant = 0; variant < 8; variant++) {
        const gp_field f = (first_field + variant) % GP_FIELDS;
        const gp_ntt ntt = {f,
                            gp_element_root(f, log_n),
                            gp_element_from_u64(f, 1 + draw_below(t, 3)),
                            log_n,
                            variant & 1,
                            variant & 2,
                            variant & 4};
        check_columns(t, &ntt, 1);
        if (variant == batched) check_columns(t, &ntt, 2 + draw_below(t, 9));
    }
}

static void interleaving(trial *t) {
    const size_t count = 1 + draw_below(t, 9);
    gp_poly *parts[9];
    size_t lengths[9], length = 0;
    for (size_t j = 0; j < count; j++) {
        lengths[j] = draw_below(t, 2) ? t->n : draw_below(t, t->n + 3);
        parts[j] = coefficients(t, t->a + j, lengths[j]);
        if (lengths[j]) length = gp_max(length, (lengths[j] - 1) * count + j + 1);
    }
    EXPECT(gp_interleave("combined", parts, count), length,
           at(t->a + i % count, lengths[i % count], i / count));
}

/* Points. Their logarithms are known, so a reference is one product. */

static gp_g1 times_generator(gp_fr scalar) {
    return gp_g1_combine((gp_g1[]){gp_g1_generator()}, &scalar, 1);
}

static void generator_multiples(trial *t) {
    EXPECT_OF(gp_g1, gp_generator_multiples("multiples", B), t->n, times_generator(t->b[i]));
}

/* Base i is (i + 1) G. */
static const gp_g1 *counting_bases(void) {
    static gp_xyzz sums[MAX_LENGTH];
    static gp_g1 bases[MAX_LENGTH];
    if (!gp_g1_is_infinity(bases[0])) return bases;
    for (size_t i = 0; i < MAX_LENGTH; i++)
        sums[i] = gp_xyzz_add_g1(i ? sums[i - 1] : (gp_xyzz){0}, gp_g1_generator());
    gp_xyzz_normalize(bases, sums, MAX_LENGTH);
    return bases;
}

static gp_g1 counted(const gp_fr *scalars, size_t n) {
    gp_fr tail = ZERO, sum = ZERO;
    while (n--)
        sum = gp_fr_add(sum, tail = gp_fr_add(tail, scalars[n]));
    return times_generator(sum);
}

static void check_msms(trial *t, bool table) {
    const size_t count = 1 + draw_below(t, t->n < 10 ? GP_MAX_MSM_BATCH : 2);
    const gp_poly *bases = gp_upload_bases(t->device, "bases", counting_bases(), t->n, table);
    gp_poly *scalars[GP_MAX_MSM_BATCH];
    for (size_t k = 0; k < count; k++)
        scalars[k] = coefficients(t, t->b + k, k ? draw_below(t, t->n + 1) : t->n);
    gp_g1 sums[GP_MAX_MSM_BATCH];
    gp_msm_batch(sums, bases, scalars, count);
    for (size_t k = 0; is_real(t) && k < count; k++)
        compare("the sums", k, &sums[k], (gp_g1[]){counted(t->b + k, scalars[k]->length)},
                sizeof *sums);
}

static void msm(trial *t) {
    check_msms(t, false);
}

static void msm_with_a_table(trial *t) {
    check_msms(t, true);
}

static void lagrange_bases(trial *t) {
    static gp_fr counts[MAX_LENGTH];
    const unsigned log_n = gp_log2_up(t->n);
    const gp_fr root = gp_fr_root(log_n), scale = gp_fr_inv(gp_fr_from_u64(t->n));
    for (size_t i = 0; i < t->n; i++)
        counts[i] = gp_fr_mul(gp_fr_from_u64(i + 1), scale);
    const size_t count = t->n + draw_below(t, 4);
    const gp_poly *bases =
        gp_upload_bases(t->device, "bases", counting_bases(), count, draw_below(t, 2));
    EXPECT_OF(gp_g1, gp_lagrange_bases("lagrange", bases, log_n), t->n,
              times_generator(horner(counts, t->n, gp_fr_pow(root, t->n - i))));
}

static void test_transforms(void) {
    run_powers_of_two(ntt_on_the_domain_and_cosets, 7);
    run_powers_of_two(ntt_in_every_field_and_order, 7);
    run_powers_of_two(lagrange_polynomials, 7);
}

static void test_interleaving(void) {
    run_awkward(interleaving, 0);
}

/* The longest is cut into parts under a limit. */
static void test_msms(void) {
    run_awkward(msm, 0);
    run_awkward(msm_with_a_table, 0);
    run_length(random_below(2) ? msm : msm_with_a_table, 9000 + random_below(1000));
}

static void test_bases(void) {
    run_length(generator_multiples, random_below(2));
    run_length(generator_multiples, 9 + random_below(7));
    run_powers_of_two(lagrange_bases, 4);
}

const test_case SHARD_TRANSFORM_CASES[] = {
    {"shards: NTTs in every form and field, Lagrange polynomials", test_transforms},
    {"shards: interleaving", test_interleaving},
    {"shards: MSMs with and without tables", test_msms},
    {"shards: multiples of the generator, Lagrange bases", test_bases},
    {0},
};
