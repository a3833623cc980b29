#include "unit.h"

#include "math/pairing.h"

static gp_g1 in_g1(gp_fr k) {
    const gp_g1 generator = gp_g1_generator();
    return gp_g1_combine(&generator, &k, 1);
}

static gp_g2 in_g2(gp_fr k) {
    return gp_g2_mul(gp_g2_generator(), k);
}

static bool products_pair_equally(gp_fr a, gp_fr b, gp_fr c, gp_fr d) {
    return gp_pairings_equal(in_g1(a), in_g2(b), in_g1(c), in_g2(d));
}

static void bilinear(void) {
    const gp_fr one = gp_fr_one();
    for (int trial = 0; trial < 4; trial++) {
        const gp_fr a = random_fr(), b = random_fr(), c = random_fr(), ab = gp_fr_mul(a, b);
        assert_true(products_pair_equally(a, b, ab, one));
        assert_true(products_pair_equally(a, b, one, ab));
        assert_true(products_pair_equally(a, b, c, gp_fr_mul(ab, gp_fr_inv(c))));
        assert_true(products_pair_equally(gp_fr_neg(a), one, a, gp_fr_neg(one)));
        assert_false(products_pair_equally(a, b, gp_fr_add(ab, one), one));
        assert_false(products_pair_equally(a, b, gp_fr_neg(a), b));
    }
}

static void non_degenerate(void) {
    const gp_fr zero = gp_fr_zero(), one = gp_fr_one();
    assert_false(products_pair_equally(one, one, zero, one));
    assert_false(products_pair_equally(zero, one, one, one));
    assert_true(products_pair_equally(zero, one, zero, random_fr()));
}

static void valid_points(void) {
    const gp_fr a = random_fr(), b = random_fr();
    assert_true(gp_g2_is_valid(gp_g2_generator()));
    assert_true(gp_g2_is_valid(in_g2(a)));
    assert_same(gp_g2_mul(in_g2(a), b), in_g2(gp_fr_mul(a, b)));
}

static void points_off_the_curve(void) {
    const gp_g2 p = in_g2(random_fr());
    assert_false(gp_g2_is_valid((gp_g2){0}));
    for (int i = 0; i < 4; i++) {
        gp_g2 q = p;
        gp_fq *const coordinates[] = {&q.x.c0, &q.x.c1, &q.y.c0, &q.y.c1};
        *coordinates[i] =
            gp_fq_from_limbs(naive_add(gp_fq_limbs(*coordinates[i]), GP_FQ.p, ALL_ONES));
        assert_false(gp_g2_is_valid(q));
        *coordinates[i] = random_fq();
        assert_false(gp_g2_is_valid(q));
    }

    /* This one has order r, but on an isomorphic curve. */
    const gp_g2 scaled = {gp_fq2_scale(p.x, gp_fq_from_u64(4)),
                          gp_fq2_scale(p.y, gp_fq_from_u64(8))};
    assert_false(gp_g2_is_valid(scaled));
}

/* Right for a square, as q = 3 mod 4. */
static gp_fq square_root(gp_fq a) {
    return gp_fq_mul(gp_fq_pow_u256(a, shifted_down(GP_FQ.p, 2)), a);
}

/* Tries y with y0^2 = (a0 + |a|) / 2 and y1 = a1 / 2y0, which is a root of one a in four. */
static gp_g2 random_point_on_the_twist(void) {
    const gp_fq2 b = gp_fq2_scale(gp_fq2_inv(gp_fq2_xi()), gp_fq_from_u64(3));
    for (;;) {
        const gp_fq2 x = {random_fq(), random_fq()};
        const gp_fq2 a = gp_fq2_add(gp_fq2_mul(x, gp_fq2_mul(x, x)), b);
        const gp_fq norm = square_root(gp_fq_add(gp_fq_sqr(a.c0), gp_fq_sqr(a.c1)));
        const gp_fq y0 =
            square_root(gp_fq_mul(gp_fq_add(a.c0, norm), gp_fq_inv(gp_fq_from_u64(2))));
        const gp_fq2 y = {y0, gp_fq_mul(a.c1, gp_fq_inv(gp_fq_add(y0, y0)))};
        if (gp_fq2_equal(gp_fq2_mul(y, y), a)) return (gp_g2){x, y};
    }
}

/* G2 holds one point of the twist in about 2^254. */
static void points_outside_the_subgroup(void) {
    for (int trial = 0; trial < 8; trial++)
        assert_false(gp_g2_is_valid(random_point_on_the_twist()));
}

const test_case PAIRING_CASES[] = {
    {"pairing: bilinear", bilinear},
    {"pairing: non-degenerate", non_degenerate},
    {"G2: multiples of the generator", valid_points},
    {"G2: points off the curve", points_off_the_curve},
    {"G2: points outside the subgroup", points_outside_the_subgroup},
    {0},
};
