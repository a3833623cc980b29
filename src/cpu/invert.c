/* Inversion by the division steps of Bernstein and Yang's "Fast constant-time gcd computation and
 * modular inversion", stopping as soon as the gcd is known. */
#include "cpu/invert.h"

enum { STEPS = 62, LIMBS = 5 };
#define LOW_BITS ((INT64_C(1) << STEPS) - 1)

/* A signed integer in limbs of STEPS bits; only the last has a sign. */
typedef struct {
    int64_t limb[LIMBS];
} number;

/* STEPS steps take (f, g) to (uf + vg, qf + rg) / 2^STEPS; |u| + |v| and |q| + |r| <= 2^STEPS. */
typedef struct {
    int64_t u, v, q, r;
} matrix;

static number from_u256(gp_u256 a) {
    number out = {{(int64_t)a.limb[0] & LOW_BITS}};
    for (int i = 1; i < LIMBS; i++) {
        const uint64_t high = i < 4 ? a.limb[i] << 2 * i : 0;
        out.limb[i] = (int64_t)(a.limb[i - 1] >> (64 - 2 * i) | high) & LOW_BITS;
    }
    return out;
}

static gp_u256 to_u256(number a) {
    gp_u256 out;
    for (int i = 0; i < 4; i++)
        out.limb[i] = (uint64_t)a.limb[i] >> 2 * i | (uint64_t)a.limb[i + 1] << (STEPS - 2 * i);
    return out;
}

/* Replaces (a, b) by (b, -a) if `mask` is all ones. */
static inline void rotate(uint64_t *a, uint64_t *b, uint64_t mask) {
    const uint64_t differ = (*a ^ *b) & mask;
    *a ^= differ;
    *b = (*b ^ differ ^ mask) - mask;
}

/* The steps depend only on the low bits of f, which is odd, and of g. */
static matrix run_steps(int64_t *delta, uint64_t f, uint64_t g) {
    uint64_t u = 1, v = 0, q = 0, r = 1;
    for (int left = STEPS;;) {
        const int halvings = __builtin_ctzll(g | UINT64_C(1) << left);
        g >>= halvings, u <<= halvings, v <<= halvings;
        *delta += halvings;
        if (!(left -= halvings)) return (matrix){(int64_t)u, (int64_t)v, (int64_t)q, (int64_t)r};
        const int64_t swap = -(int64_t)(*delta > 0);
        *delta = (*delta ^ swap) - swap;
        rotate(&f, &g, (uint64_t)swap);
        rotate(&u, &q, (uint64_t)swap);
        rotate(&v, &r, (uint64_t)swap);
        g += f, q += u, r += v;
    }
}

/* (xa + yb + mp) / 2^STEPS, with the m < 2^STEPS that makes it whole: 0 if it already is. */
static inline number combine(int64_t x, const number *a, int64_t y, const number *b,
                             const number *p, uint64_t neg_inv) {
    number out;
    __int128_t sum = (__int128_t)x * a->limb[0] + (__int128_t)y * b->limb[0];
    const int64_t m = (int64_t)((uint64_t)sum * neg_inv) & LOW_BITS;
    sum = (sum + (__int128_t)m * p->limb[0]) >> STEPS;
    for (int i = 1; i < LIMBS; i++, sum >>= STEPS) {
        sum += (__int128_t)x * a->limb[i] + (__int128_t)y * b->limb[i] + (__int128_t)m * p->limb[i];
        out.limb[i - 1] = (int64_t)sum & LOW_BITS;
    }
    out.limb[LIMBS - 1] = (int64_t)sum;
    return out;
}

/* xa + yb, for x and y from -1 to 1. */
static number add_signed(int64_t x, const number *a, int64_t y, const number *b) {
    return combine(x * (LOW_BITS + 1), a, y * (LOW_BITS + 1), b, b, 0);
}

/* Throughout, da = f 2^512 and ea = g 2^512 mod p, and in the end f = 1 or -1. Each round lets |d|
 * and |e| grow by p, and the paper's bound allows twelve rounds. */
gp_u256 gp_cpu_invert(gp_u256 a, const gp_modulus *modulus) {
    const number p = from_u256(modulus->p);
    number f = p, g = from_u256(a), d = {{0}}, e = from_u256(modulus->r2);
    for (int64_t delta = 1; g.limb[0] | g.limb[1] | g.limb[2] | g.limb[3] | g.limb[4];) {
        const matrix t = run_steps(&delta, (uint64_t)f.limb[0], (uint64_t)g.limb[0]);
        const number next_f = combine(t.u, &f, t.v, &g, &p, 0);
        const number next_d = combine(t.u, &d, t.v, &e, &p, modulus->neg_inv);
        g = combine(t.q, &f, t.r, &g, &p, 0);
        e = combine(t.q, &d, t.r, &e, &p, modulus->neg_inv);
        f = next_f, d = next_d;
    }
    if (f.limb[LIMBS - 1] < 0) d = add_signed(-1, &d, 0, &p);
    while (d.limb[LIMBS - 1] >= 0)
        d = add_signed(1, &d, -1, &p);
    while (d.limb[LIMBS - 1] < 0)
        d = add_signed(1, &d, 1, &p);
    return to_u256(d);
}
