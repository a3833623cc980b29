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

#include <string.h>

#define LANE_INLINE static inline __attribute__((always_inline))
/* The field's own function, as in FIELD(mul). */
#define FIELD(name) LEVEL_EXPAND(LANE_FIELD, name)

typedef LANE_FIELD element;
typedef unsigned lane_mask;

/* kp, for k <= 5. It folds to a constant. */
LANE_INLINE element modulus_times(unsigned k) {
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

static const element ZERO = {{0}};

LANE_INLINE vec v_zero(void) {
    return v_splat(&ZERO);
}

LANE_INLINE vec v_one(void) {
    const element one = FIELD(one)();
    return v_splat(&one);
}

LANE_INLINE vec v_add(vec a, vec b) {
    return v_carry(loose_add(a, b));
}

LANE_INLINE vec v_sub(vec a, vec b, unsigned k) {
    return v_carry(loose_sub(a, b, k));
}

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

/* in[first + lane], or zero from in[end] on. */
LANE_INLINE vec v_load_before(const element *in, size_t first, size_t end) {
    if (first + LANES <= end) return v_load(in + first);
    const element *from[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        from[lane] = first + lane < end ? in + first + lane : &ZERO;
    return v_gather(from);
}

/* Writes out[first + lane], stopping before out[end]. */
LANE_INLINE void v_store_before(element *out, size_t first, size_t end, vec a) {
    if (first + LANES <= end) {
        v_store(out + first, a);
    } else if (first < end) {
        element all[LANES];
        v_store(all, a);
        memcpy(out + first, all, (end - first) * sizeof *out);
    }
}

/* Asks the cache for LANES neighbouring elements. */
LANE_INLINE void v_prefetch(const element *in) {
    for (size_t lane = 0; lane < LANES; lane += 2)
        __builtin_prefetch(in + lane);
}

/* first * ratio^lane, below p. */
static inline vec v_powers(element first, element ratio) {
    element powers[LANES] = {first};
    for (size_t lane = 1; lane < LANES; lane++)
        powers[lane] = FIELD(mul)(powers[lane - 1], ratio);
    return v_load(powers);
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
