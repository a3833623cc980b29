/* Vercauteren, "Optimal pairings", for the BN curve with parameter CURVE_X. */
#include "math/pairing.h"

#define CURVE_X UINT64_C(0x44e992b44a6909f1)

#define add gp_fq2_add
#define sub gp_fq2_sub
#define mul gp_fq2_mul
#define mul12 gp_fq12_mul

/* The point (x / z, y / z) on the twist; z = 0 is infinity. */
typedef struct {
    gp_fq2 x, y, z;
} projective;

/* The line a * y + b * x + c = 0 on the twist. */
typedef struct {
    gp_fq2 a, b, c;
} line;

/* Replaces t by its sum with the other point in which the line of slope rise / run through t meets
 * the twist, and returns that line. `x_sum` is t.z times the sum of the two points' x. A vertical
 * line gives infinity, and infinity stays so. */
static line follow_line(projective *t, gp_fq2 rise, gp_fq2 run, gp_fq2 x_sum) {
    const gp_fq2 run2 = mul(run, run), run3 = mul(run2, run), rise_z = mul(rise, t->z);
    const line through = {mul(run, t->z), gp_fq2_neg(rise_z), sub(mul(rise, t->x), mul(run, t->y))};
    const gp_fq2 x = sub(mul(rise, rise_z), mul(run2, x_sum));
    *t = (projective){mul(run, x), sub(mul(rise, sub(mul(run2, t->x), x)), mul(run3, t->y)),
                      mul(run3, t->z)};
    return through;
}

static line double_step(projective *t) {
    const gp_fq2 xx = mul(t->x, t->x), yz = mul(t->y, t->z);
    return follow_line(t, add(xx, add(xx, xx)), add(yz, yz), add(t->x, t->x));
}

/* Needs t != q, which holds for every multiple of a valid q that is met here. */
static line add_step(projective *t, gp_g2 q) {
    const gp_fq2 x = mul(q.x, t->z);
    return follow_line(t, sub(mul(q.y, t->z), t->y), sub(x, t->x), add(x, t->x));
}

/* For scalar >= 1. If a step meets infinity or equal points, z ends as zero. */
static projective multiply(gp_g2 p, gp_u256 scalar) {
    unsigned bit = 255;
    while (!gp_u256_bits(scalar, bit, 1))
        bit--;
    projective t = {p.x, p.y, gp_fq2_one()};
    while (bit-- > 0) {
        double_step(&t);
        if (gp_u256_bits(scalar, bit, 1)) add_step(&t, p);
    }
    return t;
}

static gp_g2 to_affine(projective t) {
    const gp_fq2 inverse = gp_fq2_inv(t.z);
    return (gp_g2){mul(t.x, inverse), mul(t.y, inverse)};
}

gp_g2 gp_g2_generator(void) {
    /* EIP-197 */
    static const gp_u256 words[4] = {
        {{0x46debd5cd992f6ed, 0x674322d4f75edadd, 0x426a00665e5c4479, 0x1800deef121f1e76}},
        {{0x97e485b7aef312c2, 0xf1aa493335a9e712, 0x7260bfb731fb5d25, 0x198e9393920d483a}},
        {{0x4ce6cc0166fa7daa, 0xe3d1e7690c43d37b, 0x4aab71808dcb408f, 0x12c85ea5db8c6deb}},
        {{0x55acdadcd122975b, 0xbc4b313370b38ef3, 0xec9e99ad690c3395, 0x090689d0585ff075}}};
    return (gp_g2){{gp_fq_from_u256(words[0]), gp_fq_from_u256(words[1])},
                   {gp_fq_from_u256(words[2]), gp_fq_from_u256(words[3])}};
}

bool gp_g2_equal(gp_g2 p, gp_g2 q) {
    return gp_fq2_equal(p.x, q.x) && gp_fq2_equal(p.y, q.y);
}

gp_g2 gp_g2_mul(gp_g2 p, gp_fr scalar) {
    return to_affine(multiply(p, gp_fr_to_u256(scalar)));
}

bool gp_g2_is_valid(gp_g2 p) {
    if (!gp_fq_is_reduced(p.x.c0) || !gp_fq_is_reduced(p.x.c1) || !gp_fq_is_reduced(p.y.c0) ||
        !gp_fq_is_reduced(p.y.c1))
        return false;
    const gp_fq2 b = sub(mul(p.y, p.y), mul(p.x, mul(p.x, p.x)));
    if (!gp_fq2_equal(mul(b, gp_fq2_xi()), (gp_fq2){gp_fq_from_u64(3)})) return false;
    /* (r - 1) * p = -p. An exceptional step, which needs another order, gives (0, 0) instead. */
    return gp_g2_equal(gp_g2_mul(p, gp_fr_neg(gp_fr_one())), (gp_g2){p.x, gp_fq2_neg(p.y)});
}

/* The twist maps (x, y) to (x * w^2, y * w^3). Factors in Fq2 vanish in the final power. */
static gp_fq12 times_line(gp_fq12 f, line l, gp_g1 p) {
    if (gp_g1_is_infinity(p)) return f;
    return mul12(f, (gp_fq12){{gp_fq2_scale(l.a, p.y)}, {gp_fq2_scale(l.b, p.x), l.c}});
}

static gp_g2 frobenius(gp_g2 q, gp_fq2 gamma) {
    const gp_fq2 gamma2 = mul(gamma, gamma);
    return (gp_g2){mul(gp_fq2_conjugate(q.x), gamma2),
                   mul(gp_fq2_conjugate(q.y), mul(gamma2, gamma))};
}

/* The product of two Miller functions of length 6x + 2. */
static gp_fq12 miller_loop(const gp_g1 p[2], const gp_g2 q[2], gp_fq2 gamma) {
    const __uint128_t length = (__uint128_t)6 * CURVE_X + 2;
    projective t[2] = {{q[0].x, q[0].y, gp_fq2_one()}, {q[1].x, q[1].y, gp_fq2_one()}};
    gp_fq12 f = gp_fq12_one();
    for (int bit = 63; bit >= 0; bit--) {
        f = gp_fq12_sqr(f);
        for (int i = 0; i < 2; i++) {
            f = times_line(f, double_step(&t[i]), p[i]);
            if (length >> bit & 1) f = times_line(f, add_step(&t[i], q[i]), p[i]);
        }
    }
    for (int i = 0; i < 2; i++) {
        const gp_g2 once = frobenius(q[i], gamma), twice = frobenius(once, gamma);
        f = times_line(f, add_step(&t[i], once), p[i]);
        f = times_line(f, add_step(&t[i], (gp_g2){twice.x, gp_fq2_neg(twice.y)}), p[i]);
    }
    return f;
}

static gp_fq12 power(gp_fq12 a, uint64_t exponent) {
    gp_fq12 out = a;
    for (int bit = 62 - __builtin_clzll(exponent); bit >= 0; bit--) {
        out = gp_fq12_sqr(out);
        if (exponent >> bit & 1) out = mul12(out, a);
    }
    return out;
}

/* f^((q^12 - 1) / r). After the factors q^6 - 1 and q^2 + 1, conjugation inverts. What is left is
 *     q^3 + (6x^2 + 1) q^2 - (36x^3 + 18x^2 + 12x - 1) q - (36x^3 + 30x^2 + 18x + 2)
 * (Scott et al., "On the final exponentiation for calculating pairings"). */
static gp_fq12 final_power(gp_fq12 f, gp_fq2 gamma) {
    f = mul12(gp_fq12_conjugate(f), gp_fq12_inv(f));
    f = mul12(gp_fq12_frobenius(gp_fq12_frobenius(f, gamma), gamma), f);

    const gp_fq12 x1 = power(power(f, 6), CURVE_X), x2 = power(x1, CURVE_X);
    const gp_fq12 x3 = power(power(x2, CURVE_X), 6);
    const gp_fq12 shared = gp_fq12_conjugate(mul12(x3, mul12(power(x2, 3), power(x1, 2))));
    const gp_fq12 digits[] = {mul12(x2, f), mul12(shared, f),
                              mul12(shared, gp_fq12_conjugate(mul12(power(mul12(x2, f), 2), x1)))};
    for (int i = 0; i < 3; i++)
        f = mul12(gp_fq12_frobenius(f, gamma), digits[i]);
    return f;
}

bool gp_pairings_equal(gp_g1 p1, gp_g2 q1, gp_g1 p2, gp_g2 q2) {
    const gp_fq2 gamma = gp_fq2_gamma();
    const gp_fq12 f = miller_loop((gp_g1[]){gp_g1_neg(p1), p2}, (gp_g2[]){q1, q2}, gamma);
    return gp_fq12_is_one(final_power(f, gamma));
}
