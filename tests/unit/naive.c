/* Shares no code with the fields that it judges. */
#include "unit.h"

static bool bit_of(gp_u256 a, unsigned bit) {
    return a.limb[bit / 64] >> bit % 64 & 1;
}

/* a += b + carry, and the carry out. */
static bool add_to(gp_u256 *a, gp_u256 b, bool carry) {
    for (int i = 0; i < 4; i++) {
        const __uint128_t sum = (__uint128_t)a->limb[i] + b.limb[i] + carry;
        a->limb[i] = (uint64_t)sum;
        carry = sum >> 64;
    }
    return carry;
}

/* a -= b, and whether a was at least b. */
static bool take_from(gp_u256 *a, gp_u256 b) {
    return add_to(a, (gp_u256){{~b.limb[0], ~b.limb[1], ~b.limb[2], ~b.limb[3]}}, true);
}

gp_u256 naive_add(gp_u256 a, gp_u256 b, gp_u256 m) {
    const bool overflow = add_to(&a, b, false);
    gp_u256 less = a;
    return take_from(&less, m) || overflow ? less : a;
}

gp_u256 naive_neg(gp_u256 a, gp_u256 m) {
    gp_u256 out = m;
    take_from(&out, a);
    return naive_add(out, SMALL(0), m);
}

static gp_u256 repeat(gp_u256 (*operation)(gp_u256, gp_u256, gp_u256), gp_u256 neutral, gp_u256 a,
                      gp_u256 times, gp_u256 m) {
    gp_u256 out = neutral;
    for (unsigned bit = 256; bit-- > 0;) {
        out = operation(out, out, m);
        if (bit_of(times, bit)) out = operation(out, a, m);
    }
    return out;
}

gp_u256 naive_mul(gp_u256 a, gp_u256 any, gp_u256 m) {
    return repeat(naive_add, SMALL(0), a, any, m);
}

gp_u256 naive_pow(gp_u256 a, gp_u256 any, gp_u256 m) {
    return repeat(naive_mul, SMALL(1), a, any, m);
}

gp_u256 naive_reduce(gp_u256 any, gp_u256 m) {
    return naive_mul(SMALL(1), any, m);
}

gp_u256 shifted_down(gp_u256 a, unsigned bits) {
    gp_u256 out = {{0}};
    for (unsigned bit = 0; bit + bits < 256; bit++)
        out.limb[bit / 64] |= (uint64_t)bit_of(a, bit + bits) << bit % 64;
    return out;
}
