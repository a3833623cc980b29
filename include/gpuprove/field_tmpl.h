/* Arithmetic in one 254-bit prime field; field.h includes this once for each. Arguments and results
 * are in Montgomery form and below the modulus. Nothing here runs in constant time. */
#ifndef GPUPROVE_FIELD_LIMBS
#define GPUPROVE_FIELD_LIMBS

/* For arithmetic that touches only its own variables, at constant places. A sanitizer could find
 * nothing there, and would make it several times slower to compile and to run. Such a
 * function must not be forced into a sanitized one, nor the reverse. */
#if defined(__SANITIZE_ADDRESS__) && !defined(__CUDACC__)
#define GP_ON_VALUES __attribute__((no_sanitize("address", "undefined")))
#define GP_INLINED_ON_VALUES GP_ON_VALUES
#else
#define GP_ON_VALUES
#define GP_INLINED_ON_VALUES __attribute__((always_inline))
#endif

/* a += b mod 2^256. Compilers make poor carry chains of the C, so x86-64 has assembly. */
static inline GP_ON_VALUES void gp_limbs_add(uint64_t a[4], const uint64_t b[4]) {
#if defined(__x86_64__) && !defined(__CUDACC__)
    __asm__("addq %4, %0; adcq %5, %1; adcq %6, %2; adcq %7, %3"
            : "+&r"(a[0]), "+&r"(a[1]), "+&r"(a[2]), "+&r"(a[3])
            : "rm"(b[0]), "rm"(b[1]), "rm"(b[2]), "rm"(b[3])
            : "cc");
#else
    __uint128_t t = 0;
    for (int i = 0; i < 4; i++) {
        t = (t >> 64) + a[i] + b[i];
        a[i] = (uint64_t)t;
    }
#endif
}

/* a -= b mod 2^256. Returns all ones if that borrowed, and otherwise zero. */
static inline GP_ON_VALUES uint64_t gp_limbs_sub(uint64_t a[4], const uint64_t b[4]) {
    uint64_t borrow = 0;
#if defined(__x86_64__) && !defined(__CUDACC__)
    __asm__("subq %5, %0; sbbq %6, %1; sbbq %7, %2; sbbq %8, %3; sbbq %4, %4"
            : "+&r"(a[0]), "+&r"(a[1]), "+&r"(a[2]), "+&r"(a[3]), "+r"(borrow)
            : "rm"(b[0]), "rm"(b[1]), "rm"(b[2]), "rm"(b[3])
            : "cc");
#else
    for (int i = 0; i < 4; i++) {
        const __uint128_t t = (__uint128_t)a[i] - b[i] - (borrow & 1);
        a[i] = (uint64_t)t;
        borrow = (uint64_t)(t >> 64);
    }
#endif
    return borrow;
}

/* t += a * x, which must fit. With ADX the products' halves run on two carry chains at once. */
static inline GP_ON_VALUES void gp_limbs_mul_add(uint64_t t[5], const uint64_t a[4], uint64_t x) {
#if defined(__ADX__) && defined(__BMI2__) && !defined(__CUDACC__)
    uint64_t low, high;
    __asm__("xorl %k5, %k5;"
            "mulxq %7, %5, %6; adoxq %5, %0; adcxq %6, %1;"
            "mulxq %8, %5, %6; adoxq %5, %1; adcxq %6, %2;"
            "mulxq %9, %5, %6; adoxq %5, %2; adcxq %6, %3;"
            "mulxq %10, %5, %6; adoxq %5, %3; adcxq %6, %4;"
            "movl $0, %k5; adoxq %5, %4"
            : "+&r"(t[0]), "+&r"(t[1]), "+&r"(t[2]), "+&r"(t[3]), "+&r"(t[4]), "=&r"(low),
              "=&r"(high)
            : "rm"(a[0]), "rm"(a[1]), "rm"(a[2]), "rm"(a[3]), "d"(x)
            : "cc");
#else
    uint64_t carry = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const __uint128_t product = (__uint128_t)a[i] * x;
        uint64_t high = (uint64_t)(product >> 64);
        high += __builtin_add_overflow(t[i], (uint64_t)product, &t[i]);
        carry = high + __builtin_add_overflow(t[i], carry, &t[i]);
    }
    t[4] += carry;
#endif
}

#endif

#define F GP_FIELD
#define FN GP_FIELD_FN
#define M GP_FIELD_MODULUS

/* Reinterprets limbs that are already in Montgomery form. */
static inline GP_ON_VALUES F FN(from_limbs)(gp_u256 a) {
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
static inline GP_ON_VALUES F FN(sub)(F a, F b) {
    const uint64_t borrow = gp_limbs_sub(a.limb, b.limb);
    const uint64_t p[4] = {M.p.limb[0] & borrow, M.p.limb[1] & borrow, M.p.limb[2] & borrow,
                           M.p.limb[3] & borrow};
    gp_limbs_add(a.limb, p);
    return a;
}

static inline GP_ON_VALUES F FN(add)(F a, F b) {
    gp_limbs_add(a.limb, b.limb);
    return FN(sub)(a, FN(from_limbs)(M.p));
}

static inline F FN(neg)(F a) {
    return FN(sub)(FN(zero)(), a);
}

/* Some a * b / 2^256 mod p below a * b / 2^256 + p, for a < 4p and any b. Operand scanning with
 * interleaved reduction: after each round the running sum is below a + p < 2^256. */
static inline GP_INLINED_ON_VALUES F FN(mul_unreduced)(F a, F b) {
    uint64_t t[8] = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        gp_limbs_mul_add(t + i, a.limb, b.limb[i]);
        gp_limbs_mul_add(t + i, M.p.limb, t[i] * M.neg_inv);
    }
    const F out = {{t[4], t[5], t[6], t[7]}};
    return out;
}

static inline GP_ON_VALUES F FN(mul)(F a, F b) {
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
