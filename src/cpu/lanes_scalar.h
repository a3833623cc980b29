/* The interface of lanes.h with one lane of four 64-bit limbs. */
#define LANES 1

typedef element vec;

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

LANE_MATH vec v_select(lane_mask mask, vec a, vec b) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        b.limb[i] ^= (a.limb[i] ^ b.limb[i]) & -(uint64_t)(mask & 1);
    return b;
}

LANE_INLINE vec v_carry(vec a) {
    return a;
}

LANE_MATH vec loose_add(vec a, vec b) {
    gp_limbs_add(a.limb, b.limb);
    return a;
}

LANE_MATH vec loose_sub(vec a, vec b, unsigned k) {
    gp_limbs_sub(a.limb, b.limb);
    return loose_add(a, modulus_times(k));
}

LANE_MATH vec v_reduce(vec a, unsigned k) {
    const vec kp = modulus_times(k);
    const uint64_t borrow = gp_limbs_sub(a.limb, kp.limb);
    return loose_add(a, v_select((lane_mask)borrow, kp, FIELD(zero)()));
}

LANE_INLINE vec loose_trim(vec a, unsigned k) {
    return v_reduce(a, k);
}

LANE_INLINE vec v_canonical(vec a) {
    return v_reduce(v_reduce(a, 2), 1);
}

LANE_INLINE vec v_mul(vec a, vec b) {
    return FIELD(mul_unreduced)(a, b);
}

LANE_INLINE vec v_sqr(vec a) {
    return v_mul(a, a);
}
