/* The interface of lanes.h with one lane of four 64-bit limbs. */
#define LANES 1

typedef element vec;

LANE_INLINE vec v_load(const element *in) {
    return *in;
}

LANE_INLINE void v_store(element *out, vec a) {
    *out = a;
}

LANE_INLINE vec v_gather(const element *const in[LANES]) {
    return *in[0];
}

LANE_INLINE void v_scatter(element *const out[LANES], vec a) {
    *out[0] = a;
}

LANE_INLINE vec v_splat(const element *in) {
    return *in;
}

LANE_INLINE lane_mask v_equal(vec a, vec b) {
    return FIELD(equal)(a, b);
}

LANE_INLINE vec v_select(lane_mask mask, vec a, vec b) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        b.limb[i] ^= (a.limb[i] ^ b.limb[i]) & -(uint64_t)(mask & 1);
    return b;
}

LANE_INLINE vec v_add(vec a, vec b) {
    __uint128_t t = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        t = (t >> 64) + a.limb[i] + b.limb[i];
        a.limb[i] = (uint64_t)t;
    }
    return a;
}

LANE_INLINE lane_mask subtract(vec *a, vec b) {
    uint64_t borrow = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const __uint128_t t = (__uint128_t)a->limb[i] - b.limb[i] - borrow;
        a->limb[i] = (uint64_t)t;
        borrow = (uint64_t)(t >> 64) & 1;
    }
    return (lane_mask)borrow;
}

LANE_INLINE vec v_sub(vec a, vec b, unsigned k) {
    subtract(&a, b);
    return v_add(a, modulus_times(k));
}

LANE_INLINE vec v_reduce(vec a, unsigned k) {
    vec less = a;
    const lane_mask borrow = subtract(&less, modulus_times(k));
    return v_select(borrow, a, less);
}

LANE_INLINE vec v_mul(vec a, vec b) {
    return FIELD(mul_unreduced)(a, b);
}

LANE_INLINE vec v_sqr(vec a) {
    return v_mul(a, a);
}
