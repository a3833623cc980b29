#include "unit.h"

#include "gpuprove/element.h"

/* 36x^4 + 36x^3 + kx^2 + 6x + 1 for BN254's parameter x. */
static gp_u256 bn_polynomial(uint64_t k) {
    const uint64_t coefficients[] = {36, 36, k, 6, 1};
    gp_u256 sum = {{0}};
    for (size_t i = 0; i < GP_COUNT(coefficients); i++)
        sum = naive_add(naive_mul(sum, SMALL(4965661367192848881), ALL_ONES),
                        SMALL(coefficients[i]), ALL_ONES);
    return sum;
}

static void moduli(void) {
    assert_same(GP_FQ.p, bn_polynomial(24));
    assert_same(GP_FR.p, bn_polynomial(18));
    assert_same(gp_facts(GP_BN254).modulus, GP_FR.p);
    assert_same(gp_facts(GP_GOLDILOCKS).modulus, SMALL(1 - (UINT64_C(1) << 32)));
    assert_same(gp_facts(GP_BABYBEAR).modulus, SMALL((1U << 31) - (1U << 27) + 1));
}

static void check_montgomery_constants(gp_modulus m) {
    assert_same(m.one, naive_pow(SMALL(2), SMALL(256), m.p));
    assert_same(m.r2, naive_pow(SMALL(2), SMALL(512), m.p));
    assert_int_equal(m.neg_inv * m.p.limb[0], UINT64_MAX);
}

static void montgomery_constants(void) {
    check_montgomery_constants(GP_FR);
    check_montgomery_constants(GP_FQ);
}

static void roots_of_unity(void) {
    static const uint64_t generators[GP_FIELDS] = {5, 7, 31};
    for (gp_field field = 0; field < GP_FIELDS; field++) {
        const gp_field_facts facts = gp_facts(field);
        const gp_u256 p = facts.modulus, minus_one = naive_neg(SMALL(1), p);
        assert_int_equal(facts.generator, generators[field]);
        assert_int_equal(facts.two_adicity, __builtin_ctzll(minus_one.limb[0]));
        gp_u256 root =
            naive_pow(SMALL(facts.generator), shifted_down(minus_one, facts.two_adicity), p);
        for (unsigned log_n = facts.two_adicity + 1; log_n-- > 0; root = naive_mul(root, root, p)) {
            assert_same(gp_element_to_u256(field, gp_element_root(field, log_n)), root);
            if (field == GP_BN254) assert_same(gp_fr_to_u256(gp_fr_root(log_n)), root);
            if (log_n == 1) assert_same(root, minus_one);
        }
    }
}

/* Any 256 bits, often with limbs that are empty or full, or close to a multiple of p. */
static gp_u256 operand(gp_u256 p) {
    gp_u256 a = random_u256();
    switch (random_below(4)) {
    case 0:
        for (int i = 0; i < 4; i++)
            if (random_below(4)) a.limb[i] = random_below(2) - 1;
        return a;
    case 1:
        a = random_below(2) ? SMALL(random_below(3)) : naive_neg(SMALL(random_below(3)), p);
        return random_below(2) ? a : naive_add(a, p, ALL_ONES);
    default:
        return a;
    }
}

/* A field's results for two operands, as plain integers. */
typedef struct {
    gp_u256 a, sum, difference, product, power, inverse;
} results;

#define EXPONENT UINT64_C(0x8000000100000a05)

static void check_results(results got, gp_u256 any_a, gp_u256 any_b, gp_u256 p) {
    const gp_u256 a = naive_reduce(any_a, p), b = naive_reduce(any_b, p);
    assert_same(got.a, a);
    assert_same(got.sum, naive_add(a, b, p));
    assert_same(got.difference, naive_add(a, naive_neg(b, p), p));
    assert_same(got.product, naive_mul(a, b, p));
    if (!random_below(50)) assert_same(got.power, naive_pow(a, SMALL(EXPONENT), p));
    if (gp_u256_less(SMALL(0), a))
        assert_same(naive_mul(a, got.inverse, p), SMALL(1));
    else
        assert_same(got.inverse, SMALL(0));
}

#define TRIALS 500

/* Covers gp_fr, which BN254's elements are. */
static void element_laws(void) {
    for (gp_field f = 0; f < GP_FIELDS; f++) {
        const gp_u256 p = gp_facts(f).modulus;
        for (int trial = 0; trial < TRIALS; trial++) {
            const gp_u256 x = operand(p), y = operand(p);
            const gp_element a = gp_element_from_u256(f, x), b = gp_element_from_u256(f, y);
            const results got = {gp_element_to_u256(f, a),
                                 gp_element_to_u256(f, gp_element_add(f, a, b)),
                                 gp_element_to_u256(f, gp_element_sub(f, a, b)),
                                 gp_element_to_u256(f, gp_element_mul(f, a, b)),
                                 gp_element_to_u256(f, gp_element_pow(f, a, EXPONENT)),
                                 gp_element_to_u256(f, gp_element_inv(f, a))};
            check_results(got, x, y, p);
        }
    }
}

static void base_field_laws(void) {
    for (int trial = 0; trial < TRIALS; trial++) {
        const gp_u256 x = operand(GP_FQ.p), y = operand(GP_FQ.p);
        const gp_fq a = gp_fq_from_u256(x), b = gp_fq_from_u256(y);
        const results got = {gp_fq_to_u256(a),
                             gp_fq_to_u256(gp_fq_add(a, b)),
                             gp_fq_to_u256(gp_fq_sub(a, b)),
                             gp_fq_to_u256(gp_fq_mul(a, b)),
                             gp_fq_to_u256(gp_fq_pow(a, EXPONENT)),
                             gp_fq_to_u256(gp_fq_inv(a))};
        check_results(got, x, y, GP_FQ.p);
    }
}

/* The edges here are those of the limbs in memory, and results must be fully reduced. */
static void montgomery_form(void) {
    const gp_u256 p = GP_FR.p;
    for (int trial = 0; trial < TRIALS; trial++) {
        const gp_u256 x = naive_reduce(operand(p), p), y = naive_reduce(operand(p), p);
        const gp_fr a = gp_fr_from_limbs(x), b = gp_fr_from_limbs(y), product = gp_fr_mul(a, b);
        assert_same(gp_fr_limbs(gp_fr_add(a, b)), naive_add(x, y, p));
        assert_same(gp_fr_limbs(gp_fr_neg(a)), naive_neg(x, p));
        assert_true(gp_fr_is_reduced(product));
        assert_same(naive_mul(GP_FR.one, gp_fr_limbs(product), p), naive_mul(x, y, p));
    }
    assert_true(gp_fr_is_reduced(gp_fr_from_limbs(naive_neg(SMALL(1), p))));
    assert_false(gp_fr_is_reduced(gp_fr_from_limbs(p)));
}

const test_case FIELD_CASES[] = {
    {"field: moduli", moduli},
    {"field: Montgomery constants", montgomery_constants},
    {"field: roots of unity", roots_of_unity},
    {"field: laws of the three transform fields", element_laws},
    {"field: laws of the base field", base_field_laws},
    {"field: Montgomery form", montgomery_form},
    {0},
};
