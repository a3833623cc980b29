/* Arithmetic in one 254-bit prime field; field.h includes this once for each. Arguments and results
 * are in Montgomery form and below the modulus. Nothing here runs in constant time. */
#define F GP_FIELD
#define FN GP_FIELD_FN
#define M GP_FIELD_MODULUS

/* Reinterprets limbs that are already in Montgomery form. */
static inline F FN(from_limbs)(gp_u256 a) {
    const F out = {{a.limb[0], a.limb[1], a.limb[2], a.limb[3]}};
    return out;
}

static inline gp_u256 FN(limbs)(F a) {
    const gp_u256 out = {{a.limb[0], a.limb[1], a.limb[2], a.limb[3]}};
    return out;
}

static inline F FN(zero)(void) {
    const F out = {{0, 0, 0, 0}};
    return out;
}

static inline F FN(one)(void) {
    return FN(from_limbs)(M.one);
}

static inline bool FN(equal)(F a, F b) {
    return !((a.limb[0] ^ b.limb[0]) | (a.limb[1] ^ b.limb[1]) | (a.limb[2] ^ b.limb[2]) |
             (a.limb[3] ^ b.limb[3]));
}

static inline bool FN(is_zero)(F a) {
    return FN(equal)(a, FN(zero)());
}

/* Whether limbs read from a file are below the modulus. */
static inline bool FN(is_reduced)(F a) {
    return gp_u256_less(FN(limbs)(a), M.p);
}

/* Also right for any limbs with -p <= a - b < p. */
static inline F FN(sub)(F a, F b) {
    F out;
    uint64_t borrow = 0, carry = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const __uint128_t t = (__uint128_t)a.limb[i] - b.limb[i] - borrow;
        out.limb[i] = (uint64_t)t;
        borrow = (uint64_t)(t >> 64) & 1;
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const __uint128_t t = (__uint128_t)out.limb[i] + (M.p.limb[i] & -borrow) + carry;
        out.limb[i] = (uint64_t)t;
        carry = (uint64_t)(t >> 64);
    }
    return out;
}

static inline F FN(add)(F a, F b) {
    uint64_t carry = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const __uint128_t t = (__uint128_t)a.limb[i] + b.limb[i] + carry;
        a.limb[i] = (uint64_t)t;
        carry = (uint64_t)(t >> 64);
    }
    return FN(sub)(a, FN(from_limbs)(M.p));
}

static inline F FN(neg)(F a) {
    return FN(sub)(FN(zero)(), a);
}

/* Some a * b / 2^256 mod p below a * b / 2^256 + p, for a < 4p and any b. Operand scanning with
 * interleaved reduction: the running sum stays below a + p < 2^256, so it needs no fifth limb. */
static inline F FN(mul_unreduced)(F a, F b) {
    F t = FN(zero)();
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        __uint128_t product = (__uint128_t)a.limb[0] * b.limb[i] + t.limb[0];
        const uint64_t m = (uint64_t)product * M.neg_inv;
        __uint128_t reduced = (__uint128_t)m * M.p.limb[0] + (uint64_t)product;
#pragma GCC unroll 3
        for (int j = 1; j < 4; j++) {
            product = (__uint128_t)a.limb[j] * b.limb[i] + t.limb[j] + (uint64_t)(product >> 64);
            reduced = (__uint128_t)m * M.p.limb[j] + (uint64_t)product + (uint64_t)(reduced >> 64);
            t.limb[j - 1] = (uint64_t)reduced;
        }
        t.limb[3] = (uint64_t)(product >> 64) + (uint64_t)(reduced >> 64);
    }
    return t;
}

static inline F FN(mul)(F a, F b) {
    return FN(sub)(FN(mul_unreduced)(a, b), FN(from_limbs)(M.p));
}

static inline F FN(sqr)(F a) {
    return FN(mul)(a, a);
}

/* Any 256-bit integer, reduced. */
static inline F FN(from_u256)(gp_u256 a) {
    return FN(mul)(FN(from_limbs)(M.r2), FN(from_limbs)(a));
}

static inline F FN(from_u64)(uint64_t a) {
    const gp_u256 wide = {{a, 0, 0, 0}};
    return FN(from_u256)(wide);
}

static inline gp_u256 FN(to_u256)(F a) {
    const F unit = {{1, 0, 0, 0}};
    return FN(limbs)(FN(mul)(a, unit));
}

F FN(pow_u256)(F a, gp_u256 exponent);
F FN(pow)(F a, uint64_t exponent);
/* The inverse of zero is zero. */
F FN(inv)(F a);

#undef F
#undef FN
#undef M
#undef GP_FIELD
#undef GP_FIELD_FN
#undef GP_FIELD_MODULUS
