/* Products are Karatsuba's at each level. */
#include "math/tower.h"

#include <string.h>

#define add2 gp_fq2_add
#define sub2 gp_fq2_sub
#define mul2 gp_fq2_mul

gp_fq2 gp_fq2_one(void) {
    return (gp_fq2){gp_fq_one(), gp_fq_zero()};
}

gp_fq2 gp_fq2_xi(void) {
    return (gp_fq2){gp_fq_from_u64(9), gp_fq_one()};
}

bool gp_fq2_equal(gp_fq2 a, gp_fq2 b) {
    return gp_fq_equal(a.c0, b.c0) && gp_fq_equal(a.c1, b.c1);
}

gp_fq2 gp_fq2_add(gp_fq2 a, gp_fq2 b) {
    return (gp_fq2){gp_fq_add(a.c0, b.c0), gp_fq_add(a.c1, b.c1)};
}

gp_fq2 gp_fq2_sub(gp_fq2 a, gp_fq2 b) {
    return (gp_fq2){gp_fq_sub(a.c0, b.c0), gp_fq_sub(a.c1, b.c1)};
}

gp_fq2 gp_fq2_neg(gp_fq2 a) {
    return sub2((gp_fq2){0}, a);
}

gp_fq2 gp_fq2_mul(gp_fq2 a, gp_fq2 b) {
    const gp_fq low = gp_fq_mul(a.c0, b.c0), high = gp_fq_mul(a.c1, b.c1);
    const gp_fq all = gp_fq_mul(gp_fq_add(a.c0, a.c1), gp_fq_add(b.c0, b.c1));
    return (gp_fq2){gp_fq_sub(low, high), gp_fq_sub(all, gp_fq_add(low, high))};
}

gp_fq2 gp_fq2_scale(gp_fq2 a, gp_fq k) {
    return (gp_fq2){gp_fq_mul(a.c0, k), gp_fq_mul(a.c1, k)};
}

gp_fq2 gp_fq2_conjugate(gp_fq2 a) {
    return (gp_fq2){a.c0, gp_fq_neg(a.c1)};
}

gp_fq2 gp_fq2_inv(gp_fq2 a) {
    const gp_fq norm = gp_fq_add(gp_fq_sqr(a.c0), gp_fq_sqr(a.c1));
    return gp_fq2_scale(gp_fq2_conjugate(a), gp_fq_inv(norm));
}

gp_fq2 gp_fq2_gamma(void) {
    /* (q - 1) / 6, as w^6 = xi */
    static const gp_u256 exponent = {
        {0x34b017592414d4e1, 0xee9591c2e6bda1c2, 0xf40d60f3c0403964, 0x0810b7bdd032f006}};
    const gp_fq2 xi = gp_fq2_xi();
    gp_fq2 out = gp_fq2_one();
    for (unsigned bit = 252; bit-- > 0;) {
        out = mul2(out, out);
        if (gp_u256_bits(exponent, bit, 1)) out = mul2(out, xi);
    }
    return out;
}

static gp_fq2 times_xi(gp_fq2 a) {
    const gp_fq2 two = add2(a, a), four = add2(two, two), nine = add2(add2(four, four), a);
    return (gp_fq2){gp_fq_sub(nine.c0, a.c1), gp_fq_add(nine.c1, a.c0)};
}

static gp_fq6 add6(gp_fq6 a, gp_fq6 b) {
    return (gp_fq6){add2(a.c0, b.c0), add2(a.c1, b.c1), add2(a.c2, b.c2)};
}

static gp_fq6 sub6(gp_fq6 a, gp_fq6 b) {
    return (gp_fq6){sub2(a.c0, b.c0), sub2(a.c1, b.c1), sub2(a.c2, b.c2)};
}

static gp_fq6 times_v(gp_fq6 a) {
    return (gp_fq6){times_xi(a.c2), a.c0, a.c1};
}

/* a0 * b1 + a1 * b0, given p0 = a0 * b0 and p1 = a1 * b1. */
static gp_fq2 cross(gp_fq2 a0, gp_fq2 a1, gp_fq2 b0, gp_fq2 b1, gp_fq2 p0, gp_fq2 p1) {
    return sub2(mul2(add2(a0, a1), add2(b0, b1)), add2(p0, p1));
}

static gp_fq6 mul6(gp_fq6 a, gp_fq6 b) {
    const gp_fq2 p0 = mul2(a.c0, b.c0), p1 = mul2(a.c1, b.c1), p2 = mul2(a.c2, b.c2);
    return (gp_fq6){add2(p0, times_xi(cross(a.c1, a.c2, b.c1, b.c2, p1, p2))),
                    add2(cross(a.c0, a.c1, b.c0, b.c1, p0, p1), times_xi(p2)),
                    add2(cross(a.c0, a.c2, b.c0, b.c2, p0, p2), p1)};
}

/* The adjugate over the norm. */
static gp_fq6 inv6(gp_fq6 a) {
    const gp_fq6 adjugate = {sub2(mul2(a.c0, a.c0), times_xi(mul2(a.c1, a.c2))),
                             sub2(times_xi(mul2(a.c2, a.c2)), mul2(a.c0, a.c1)),
                             sub2(mul2(a.c1, a.c1), mul2(a.c0, a.c2))};
    return mul6(adjugate, (gp_fq6){gp_fq2_inv(mul6(a, adjugate).c0)});
}

gp_fq12 gp_fq12_one(void) {
    const gp_fq6 one = {gp_fq2_one()};
    return (gp_fq12){one};
}

bool gp_fq12_is_one(gp_fq12 a) {
    const gp_fq12 one = gp_fq12_one();
    return memcmp(&a, &one, sizeof a) == 0;
}

gp_fq12 gp_fq12_mul(gp_fq12 a, gp_fq12 b) {
    const gp_fq6 low = mul6(a.c0, b.c0), high = mul6(a.c1, b.c1);
    const gp_fq6 all = mul6(add6(a.c0, a.c1), add6(b.c0, b.c1));
    return (gp_fq12){add6(low, times_v(high)), sub6(all, add6(low, high))};
}

gp_fq12 gp_fq12_sqr(gp_fq12 a) {
    const gp_fq6 mixed = mul6(a.c0, a.c1);
    const gp_fq6 all = mul6(add6(a.c0, a.c1), add6(a.c0, times_v(a.c1)));
    return (gp_fq12){sub6(all, add6(mixed, times_v(mixed))), add6(mixed, mixed)};
}

gp_fq12 gp_fq12_conjugate(gp_fq12 a) {
    const gp_fq6 zero = {0};
    return (gp_fq12){a.c0, sub6(zero, a.c1)};
}

gp_fq12 gp_fq12_inv(gp_fq12 a) {
    const gp_fq6 norm = sub6(mul6(a.c0, a.c0), times_v(mul6(a.c1, a.c1)));
    return gp_fq12_mul(gp_fq12_conjugate(a), (gp_fq12){inv6(norm)});
}

gp_fq12 gp_fq12_frobenius(gp_fq12 a, gp_fq2 gamma) {
    gp_fq2 *const by_power_of_w[] = {&a.c0.c0, &a.c1.c0, &a.c0.c1, &a.c1.c1, &a.c0.c2, &a.c1.c2};
    gp_fq2 factor = gp_fq2_one();
    for (int i = 0; i < 6; i++) {
        *by_power_of_w[i] = mul2(gp_fq2_conjugate(*by_power_of_w[i]), factor);
        factor = mul2(factor, gamma);
    }
    return a;
}
