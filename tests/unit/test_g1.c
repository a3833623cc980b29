#include "unit.h"

#include "gpuprove/g1.h"

static const gp_g1 INFINITY_POINT;

/* The chord and tangent rule. */
static gp_g1 affine_add(gp_g1 p, gp_g1 q) {
    if (gp_g1_is_infinity(p) || gp_g1_is_infinity(q)) return gp_g1_is_infinity(p) ? q : p;
    gp_fq rise = gp_fq_sub(q.y, p.y), run = gp_fq_sub(q.x, p.x);
    if (gp_fq_is_zero(run)) {
        if (!gp_fq_is_zero(rise)) return INFINITY_POINT;
        rise = gp_fq_mul(gp_fq_from_u64(3), gp_fq_sqr(p.x));
        run = gp_fq_add(p.y, p.y);
    }
    const gp_fq slope = gp_fq_mul(rise, gp_fq_inv(run));
    const gp_fq x = gp_fq_sub(gp_fq_sqr(slope), gp_fq_add(p.x, q.x));
    return (gp_g1){x, gp_fq_sub(gp_fq_mul(slope, gp_fq_sub(p.x, x)), p.y)};
}

static gp_g1 affine_multiple(gp_g1 p, gp_u256 k) {
    gp_g1 out = INFINITY_POINT;
    for (unsigned bit = 256; bit-- > 0;)
        out = affine_add(affine_add(out, out), gp_u256_bits(k, bit, 1) ? p : INFINITY_POINT);
    return out;
}

static gp_g1 random_point(void) {
    return affine_multiple(gp_g1_generator(), random_u256());
}

/* The same point with a random denominator. */
static gp_xyzz disguised(gp_g1 p) {
    const gp_fq z = random_fq(), zz = gp_fq_sqr(z), zzz = gp_fq_mul(zz, z);
    if (gp_g1_is_infinity(p)) return (gp_xyzz){zz, zzz};
    return (gp_xyzz){gp_fq_mul(p.x, zz), gp_fq_mul(p.y, zzz), zz, zzz};
}

static void generator(void) {
    const gp_g1 g = gp_g1_generator();
    assert_same(g, ((gp_g1){gp_fq_one(), gp_fq_from_u64(2)}));
    assert_true(gp_g1_is_infinity(affine_multiple(g, GP_FR.p)));
}

static void additions(void) {
    const gp_g1 a = random_point();
    const gp_g1 points[] = {INFINITY_POINT, a, gp_g1_neg(a), affine_add(a, a), random_point()};
    assert_true(gp_g1_is_infinity(affine_add(a, gp_g1_neg(a))));
    for (const gp_g1 *p = points; p < points + GP_COUNT(points); p++) {
        assert_same(gp_xyzz_to_g1(gp_xyzz_from_g1(*p)), *p);
        assert_same(gp_xyzz_to_g1(gp_xyzz_double(disguised(*p))), affine_add(*p, *p));
        for (const gp_g1 *q = points; q < points + GP_COUNT(points); q++) {
            const gp_g1 sum = affine_add(*p, *q);
            assert_same(gp_xyzz_to_g1(gp_xyzz_add(disguised(*p), disguised(*q))), sum);
            assert_same(gp_xyzz_to_g1(gp_xyzz_add_g1(disguised(*p), *q)), sum);
        }
    }
}

static void combinations(void) {
    const gp_g1 a = random_point();
    const gp_g1 points[] = {a, a, gp_g1_neg(a), INFINITY_POINT, random_point(), random_point()};
    const gp_fr minus_one = gp_fr_neg(gp_fr_one()), k = random_fr();
    const gp_fr scalars[] = {k, k, minus_one, random_fr(), gp_fr_zero(), random_fr()};
    gp_g1 sum = INFINITY_POINT;
    for (size_t i = 0; i < GP_COUNT(points); i++) {
        sum = affine_add(sum, affine_multiple(points[i], gp_fr_to_u256(scalars[i])));
        assert_same(gp_g1_combine(points, scalars, i + 1), sum);
    }
}

static void normalizing(void) {
    const gp_g1 points[] = {INFINITY_POINT, random_point(), INFINITY_POINT, random_point(),
                            INFINITY_POINT};
    gp_xyzz in[GP_COUNT(points)];
    gp_g1 out[GP_COUNT(points)];
    for (size_t i = 0; i < GP_COUNT(points); i++)
        in[i] = disguised(points[i]);
    gp_xyzz_normalize(out, in, GP_COUNT(points));
    assert_memory_equal(out, points, sizeof points);
}

static void validity(void) {
    const gp_g1 p = random_point();
    const gp_fq x_plus_q = gp_fq_from_limbs(naive_add(gp_fq_limbs(p.x), GP_FQ.p, ALL_ONES));
    const gp_fq y_plus_q = gp_fq_from_limbs(naive_add(gp_fq_limbs(p.y), GP_FQ.p, ALL_ONES));
    assert_true(gp_g1_is_valid(p));
    assert_true(gp_g1_is_valid(INFINITY_POINT));
    assert_false(gp_g1_is_valid((gp_g1){p.x, gp_fq_add(p.y, gp_fq_one())}));
    assert_false(gp_g1_is_valid((gp_g1){gp_fq_zero(), p.y}));
    assert_false(gp_g1_is_valid((gp_g1){x_plus_q, p.y}));
    assert_false(gp_g1_is_valid((gp_g1){p.x, y_plus_q}));
}

const test_case G1_CASES[] = {
    {"G1: the generator has order r", generator},
    {"G1: sums of distinct, equal and opposite points, and infinity", additions},
    {"G1: weighted sums", combinations},
    {"G1: normalizing around infinity", normalizing},
    {"G1: validity", validity},
    {0},
};
