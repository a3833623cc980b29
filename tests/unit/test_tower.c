#include "unit.h"

#include "math/tower.h"

#define TRIALS 20

static gp_fq2 random_fq2(void) {
    return (gp_fq2){random_fq(), random_fq()};
}

/* Fq12 is also Fq2[w] / (w^6 - xi). */
static gp_fq2 *coefficient(gp_fq12 *a, unsigned power_of_w) {
    gp_fq6 *half = power_of_w % 2 ? &a->c1 : &a->c0;
    return power_of_w < 2 ? &half->c0 : power_of_w < 4 ? &half->c1 : &half->c2;
}

/* Never zero, and often sparse. */
static gp_fq12 random_fq12(void) {
    gp_fq12 a = {0};
    for (size_t terms = 1 + random_below(20); terms > 0; terms--)
        *coefficient(&a, (unsigned)random_below(6)) = random_fq2();
    return a;
}

static gp_fq12 schoolbook(gp_fq12 a, gp_fq12 b) {
    gp_fq12 out = {0};
    for (unsigned i = 0; i < 6; i++)
        for (unsigned j = 0; j < 6; j++) {
            const gp_fq2 term = gp_fq2_mul(*coefficient(&a, i), *coefficient(&b, j));
            gp_fq2 *sum = coefficient(&out, (i + j) % 6);
            *sum = gp_fq2_add(*sum, i + j < 6 ? term : gp_fq2_mul(term, gp_fq2_xi()));
        }
    return out;
}

static void quadratic(void) {
    assert_same(gp_fq2_xi(), ((gp_fq2){gp_fq_from_u64(9), gp_fq_one()}));
    for (int trial = 0; trial < TRIALS; trial++) {
        const gp_fq2 a = random_fq2(), b = random_fq2();
        const gp_fq2 product = {gp_fq_sub(gp_fq_mul(a.c0, b.c0), gp_fq_mul(a.c1, b.c1)),
                                gp_fq_add(gp_fq_mul(a.c0, b.c1), gp_fq_mul(a.c1, b.c0))};
        assert_same(gp_fq2_mul(a, b), product);
        assert_same(gp_fq2_mul(a, gp_fq2_inv(a)), gp_fq2_one());
        assert_same(gp_fq2_scale(a, b.c0), gp_fq2_mul(a, (gp_fq2){b.c0}));
        assert_same(gp_fq2_sub(a, b), gp_fq2_add(a, gp_fq2_neg(b)));
    }
}

static void products(void) {
    for (int trial = 0; trial < TRIALS; trial++) {
        const gp_fq12 a = random_fq12(), b = random_fq12();
        assert_same(gp_fq12_mul(a, b), schoolbook(a, b));
        assert_same(gp_fq12_sqr(a), schoolbook(a, a));
        assert_same(schoolbook(a, gp_fq12_one()), a);
        assert_true(gp_fq12_is_one(schoolbook(a, gp_fq12_inv(a))));
    }
}

static void every_coefficient_counts_for_one(void) {
    for (unsigned i = 0; i < 6; i++) {
        gp_fq12 a = gp_fq12_one();
        coefficient(&a, i)->c1 = gp_fq_one();
        assert_false(gp_fq12_is_one(a));
    }
}

static void frobenius(void) {
    const gp_fq2 gamma = gp_fq2_gamma();
    for (int trial = 0; trial < TRIALS; trial++) {
        const gp_fq12 a = random_fq12();
        gp_fq12 power = gp_fq12_one();
        for (unsigned bit = 256; bit-- > 0;) {
            power = gp_fq12_sqr(power);
            if (gp_u256_bits(GP_FQ.p, bit, 1)) power = gp_fq12_mul(power, a);
        }
        assert_same(gp_fq12_frobenius(a, gamma), power);
        for (int i = 1; i < 6; i++)
            power = gp_fq12_frobenius(power, gamma);
        assert_same(gp_fq12_conjugate(a), power);
    }
}

const test_case TOWER_CASES[] = {
    {"tower: Fq2", quadratic},
    {"tower: products and inverses in Fq12", products},
    {"tower: only one is one", every_coefficient_counts_for_one},
    {"tower: the Frobenius map is the q-th power", frobenius},
    {0},
};
