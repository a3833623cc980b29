/* Goldilocks, BabyBear and their extensions, against arithmetic in 128 bits. */
#include "unit.h"

#include "gpuprove/goldilocks.h"

#define P GP_GOLDILOCKS_P

static gp_gl any_word(void) {
    static const uint64_t HALVES[] = {0, 1, 1u << 16, UINT32_MAX - 1, UINT32_MAX};
    const uint64_t low = HALVES[random_below(5)], edge = HALVES[random_below(5)] << 32 | low;
    return (random_below(2) ? edge : random_u256().limb[0]) % P;
}

static void test_goldilocks(void) {
    assert_int_equal(gp_gl_root(32), 0x185629dcda58878c);
    assert_same(gp_ext_mul(gp_ext_of(0, 1), gp_ext_of(0, 1)), gp_ext_of(7, 0));
    assert_same(gp_ext_inv(gp_ext_of(0, 0)), gp_ext_of(0, 0));
    for (int i = 0; i < 3000; i++) {
        const gp_gl a = any_word(), b = any_word();
        assert_int_equal(gp_gl_add(a, b), ((__uint128_t)a + b) % P);
        assert_int_equal(gp_gl_sub(a, b), ((__uint128_t)a + P - b) % P);
        assert_int_equal(gp_gl_mul(a, b), (__uint128_t)a * b % P);
        assert_int_equal(gp_gl_from_u128(~((__uint128_t)a << 64 | b)),
                         ~((__uint128_t)a << 64 | b) % P);
        const gp_ext x = {{a, b}};
        assert_same(gp_ext_mul(x, gp_ext_inv(x)), gp_ext_of(a || b, 0));
        assert_same(gp_ext_pow(x, P), gp_ext_of(a, gp_gl_neg(b)));
    }
}

static void test_babybear(void) {
    assert_int_equal(gp_bb_root(GP_BB_TWO_ADICITY), 0x1a427a41);
    assert_int_equal(gp_bb_from_u64(UINT64_C(1) << 32), GP_BB_RADIX);
    assert_same(gp_bb4_inv(gp_bb4_of(0)), gp_bb4_of(0));
    for (int turn = 0; turn < 1000; turn++) {
        const gp_bb4 a = random_quartic(), b = random_quartic();
        __uint128_t sums[GP_BB4_DEGREE] = {0};
        for (size_t i = 0; i < GP_BB4_DEGREE; i++)
            for (size_t j = 0; j < GP_BB4_DEGREE; j++)
                sums[(i + j) % 4] += (__uint128_t)a.c[i] * b.c[j] * (i + j < 4 ? 1 : 11);
        for (size_t i = 0; i < GP_BB4_DEGREE; i++)
            assert_int_equal(gp_bb4_mul(a, b).c[i], (uint64_t)(sums[i] % GP_BABYBEAR_P));
        assert_same(gp_bb4_mul(a, gp_bb4_inv(a)), gp_bb4_of(1));
        assert_same(
            gp_bb4_pow(gp_bb4_add(a, b), GP_BABYBEAR_P),
            gp_bb4_sub(gp_bb4_pow(a, GP_BABYBEAR_P), gp_bb4_pow(gp_bb4_neg(b), GP_BABYBEAR_P)));
    }
}

const test_case SMALL_FIELD_CASES[] = {
    {"Goldilocks and its extension", test_goldilocks},
    {"BabyBear's extension", test_babybear},
    {0},
};
