/* Arithmetic on LANES field elements at once, at the level being compiled. Define LANE_FIELD (gp_fr
 * or gp_fq) and LANE_MODULUS before including this.
 *
 * Each lane of a `vec` is an integer below 2^256, which is more than 5.28p. Nothing is reduced
 * unless asked. A loose value is a sum of fewer than 2^10 terms whose limbs may still owe carries;
 * only the functions that say so accept one. A level provides:
 *
 *   v_gather(in), v_scatter(out, a)   one pointer for each lane
 *   v_splat(in)                       one element in every lane
 *   v_mul(a, b), v_sqr(a)             the Montgomery product, below ab / 2^256 + p, for a < 4p;
 *                                     so factors below 2p and 2p, or 4p and p, give less than 2p
 *   v_reduce(a, k)                    a - kp if a >= kp, and otherwise a
 *   v_equal(a, b)                     the lanes that hold equal integers, one bit each
 *   v_select(mask, a, b)              a in the lanes of `mask` and b in the others, loose or not
 *   loose_add(a, b)                   a + b, all loose
 *   loose_sub(a, b, k)                a - b + kp, all loose, for b <= a + kp
 *   loose_trim(a, k)                  as v_reduce, but loose, and a < kp + e may stay as it is;
 *                                     e is 0 with one lane and 2^221 with IFMA
 *   v_carry(a)                        a loose value, no longer loose
 *   v_canonical(a)                    a mod p, for a loose value below 4p + e */
#ifndef GPUPROVE_CPU_LANES_H
#define GPUPROVE_CPU_LANES_H

#include "cpu/invert.h"
#include "cpu/kernels.h"
#include "gpuprove/util.h"

/* The field's own function, as in FIELD(mul). */
#define FIELD(name) LEVEL_EXPAND(LANE_FIELD, name)

typedef LANE_FIELD element;
typedef unsigned lane_mask;

/* kp, for k <= 5. It folds to a constant. */
LANE_MATH element modulus_times(unsigned k) {
    element out;
    __uint128_t sum = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        sum = (sum >> 64) + (__uint128_t)LANE_MODULUS.p.limb[i] * k;
        out.limb[i] = (uint64_t)sum;
    }
    return out;
}

#ifdef GP_LANES_IFMA
#include "cpu/lanes_ifma.h"
#else
#include "cpu/lanes_scalar.h"
#endif

/* LANES neighbouring elements. */
LANE_INLINE vec v_load(const element *in) {
    const element *from[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        from[lane] = in + lane;
    return v_gather(from);
}

LANE_INLINE void v_store(element *out, vec a) {
    element *to[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        to[lane] = out + lane;
    v_scatter(to, a);
}

/* out[t] takes element t of each lane's run. */
LANE_INLINE void v_load_runs(vec *out, const element *const in[LANES], size_t count) {
    for (size_t t = 0; t < count; t++) {
        const element *from[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            from[lane] = in[lane] + t;
        out[t] = v_gather(from);
    }
}

/* The reverse, for loose values too. */
LANE_INLINE void v_store_runs(element *const out[LANES], const vec *in, size_t count) {
    for (size_t t = 0; t < count; t++) {
        element *to[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            to[lane] = out[lane] + t;
        v_scatter(to, v_carry(in[t]));
    }
}

#include "cpu/lanes_common.h"

LANE_INLINE vec v_one(void) {
    const element one = FIELD(one)();
    return v_splat(&one);
}

LANE_INLINE vec v_sub(vec a, vec b, unsigned k) {
    return v_carry(loose_sub(a, b, k));
}

/* The inverses, below p, of non-zero lanes below 2p, with one inversion for all. */
static inline vec v_invert(vec a) {
    element in[LANES], out[LANES];
    v_store(in, v_reduce(a, 1));
    element product = in[0];
    for (size_t lane = 1; lane < LANES; lane++) {
        out[lane] = product;
        product = FIELD(mul)(product, in[lane]);
    }
    out[0] = FIELD(from_limbs)(gp_cpu_invert(FIELD(limbs)(product), &LANE_MODULUS));
    for (size_t lane = LANES - 1; lane > 0; lane--) {
        out[lane] = FIELD(mul)(out[lane], out[0]);
        out[0] = FIELD(mul)(out[0], in[lane]);
    }
    return v_load(out);
}

#endif
