/* Batches of affine additions, and the kernels that are nothing more. The chord-and-tangent rule
 * costs 5M + 1S a pair, with Montgomery's trick for the slopes' denominators. No point of G1 has
 * x = 0, as it would have order three, so x alone tells infinity. */
#define LANE_FIELD gp_fq
#define LANE_MODULUS GP_FQ
#include "cpu/lanes.h"

#include "cpu/points.h"

enum { PREFETCH_PAIRS = 16 };

/* LANES additions, between the two sweeps. */
typedef struct {
    vec x, y;       /* the left point, below p */
    vec x_sum;      /* of both points, loose and below 2p */
    vec run;        /* the slope's denominator, below 2p and never 0 mod p */
    vec rise;       /* its numerator times all earlier denominators, below 2p */
    lane_mask skip; /* pairs with no slope, whose sums are in x and y */
} addition;

LANE_INLINE vec load_x(const gp_point_ref in[LANES]) {
    const gp_fq *from[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        from[lane] = &gp_point_of(in[lane])->x;
    return v_gather(from);
}

LANE_INLINE vec load_y(const gp_point_ref in[LANES]) {
    const gp_fq *from[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        from[lane] = &gp_point_of(in[lane])->y;
    return v_gather(from);
}

/* The right points' y, negated where they are subtracted: loose, and at most p. */
LANE_INLINE vec load_right_y(const gp_pairs *pairs, size_t first) {
    lane_mask subtract = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        const gp_point_ref differ = pairs->left[first + lane] ^ pairs->right[first + lane];
        subtract |= (lane_mask)(differ & GP_REF_NEGATIVE) << lane;
    }
    const vec y = load_y(pairs->right + first);
    return v_select(subtract, loose_sub(v_zero(), y, 1), y);
}

LANE_INLINE void store_points(gp_g1 *const out[LANES], vec x, vec y) {
    gp_fq *xs[LANES], *ys[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        xs[lane] = &out[lane]->x, ys[lane] = &out[lane]->y;
    v_scatter(xs, x);
    v_scatter(ys, y);
}

/* Mends the lanes that hold infinity, or equal or opposite points. Inlined, it would take registers
 * from the common case. */
static __attribute__((noinline)) void mend_slopes(addition *a, const gp_pairs *pairs,
                                                  size_t first) {
    const vec x = load_x(pairs->right + first), y = v_carry(load_right_y(pairs, first));
    const lane_mask no_left = v_equal(a->x, v_zero()), no_right = v_equal(x, v_zero());
    const lane_mask same_x = v_equal(a->x, x) & ~no_left, equal = same_x & v_equal(a->y, y);
    const lane_mask opposite = same_x & ~equal;
    if (equal) {
        const vec xx = v_sqr(x), three_xx = v_add(xx, v_add(xx, xx)); /* < 3.6p */
        a->rise = v_select(equal, v_reduce(three_xx, 2), a->rise);
        a->run = v_select(equal, v_add(y, y), a->run);
    }
    a->skip = no_left | no_right | opposite;
    if (!a->skip) return;
    a->run = v_select(a->skip, v_one(), a->run);
    a->x = v_select(opposite, v_zero(), v_select(no_left, x, a->x));
    a->y = v_select(opposite, v_zero(), v_select(no_left, v_reduce(y, 1), a->y));
}

LANE_INLINE void begin_addition(addition *a, const gp_pairs *pairs, size_t first) {
    const vec left_x = a->x = load_x(pairs->left + first), x = load_x(pairs->right + first);
    const lane_mask special = v_equal(left_x, x) | v_equal(left_x, v_zero()) | v_equal(x, v_zero());
    a->x_sum = loose_add(left_x, x);
    a->run = v_sub(x, left_x, 1);
    a->y = load_y(pairs->left + first);
    a->rise = v_sub(load_right_y(pairs, first), a->y, 1);
    a->skip = 0;
    if (__builtin_expect(special, 0)) mend_slopes(a, pairs, first);
}

void LEVEL(gp_add_pairs)(gp_pairs *pairs, size_t count) {
    gp_g1 padding = {0};
    for (; count % LANES; count++)
        gp_set_pair(pairs, count, &padding, &padding, &padding);
    addition additions[GP_MAX_PAIRS / LANES];
    vec product = v_one(); /* < 2p */
    for (size_t v = 0; v < count / LANES; v++) {
        const size_t ahead = gp_min(v * LANES + PREFETCH_PAIRS, count - LANES);
        for (size_t i = ahead; i < ahead + LANES; i++)
            __builtin_prefetch((void *)pairs->left[i]), __builtin_prefetch((void *)pairs->right[i]);
        addition *a = &additions[v];
        begin_addition(a, pairs, v * LANES);
        a->rise = v_mul(a->rise, product);
        product = v_mul(product, a->run);
    }
    vec inverse = v_invert(product); /* < 2p */
    for (size_t v = count / LANES; v-- > 0;) {
        const addition *a = &additions[v];
        const vec slope = v_mul(inverse, a->rise);
        vec x = v_canonical(loose_sub(v_sqr(slope), a->x_sum, 2));
        const vec back = v_sub(a->x, x, 1);
        inverse = v_mul(inverse, a->run);
        vec y = v_canonical(loose_sub(v_mul(slope, back), a->y, 1));
        if (a->skip) x = v_select(a->skip, a->x, x), y = v_select(a->skip, a->y, y);
        store_points(pairs->out + v * LANES, x, y);
    }
}

static void fill_table(gp_backend *b, const gp_bases *bases) {
    (void)b;
    if (!bases->window_bits) return;
#pragma omp parallel for schedule(dynamic)
    for (size_t first = 0; first < bases->count; first += GP_MAX_PAIRS) {
        const size_t count = gp_min(GP_MAX_PAIRS, bases->count - first);
        gp_pairs pairs;
        for (size_t row = 1; row < gp_msm_windows(bases->window_bits); row++) {
            gp_g1 *out = bases->points + row * bases->count + first;
            for (unsigned bit = 0; bit < bases->window_bits; bit++) {
                const gp_g1 *in = bit ? out : out - bases->count;
                for (size_t i = 0; i < count; i++)
                    gp_set_pair(&pairs, i, out + i, in + i, in + i);
                LEVEL(gp_add_pairs)(&pairs, count);
            }
        }
    }
}

static void multiples(gp_backend *b, gp_g1 *out, const gp_fr *scalars, size_t n,
                      const gp_g1 *comb) {
    (void)b;
#pragma omp parallel for schedule(dynamic)
    for (size_t first = 0; first < n; first += GP_MAX_PAIRS) {
        const size_t count = gp_min(GP_MAX_PAIRS, n - first);
        gp_g1 *sums = out + first;
        gp_u256 plain[GP_MAX_PAIRS];
        gp_pairs pairs;
        for (size_t i = 0; i < count; i++) {
            plain[i] = gp_fr_to_u256(scalars[first + i]);
            sums[i] = comb[gp_u256_bits(plain[i], 0, 8)];
        }
        for (unsigned byte = 1; byte < 32; byte++) {
            for (size_t i = 0; i < count; i++)
                gp_set_pair(&pairs, i, sums + i, sums + i,
                            &comb[256 * byte + gp_u256_bits(plain[i], 8 * byte, 8)]);
            LEVEL(gp_add_pairs)(&pairs, count);
        }
    }
}

void LEVEL(gp_cpu_set_points)(gp_kernels *kernels) {
    kernels->fill_table = fill_table;
    kernels->multiples = multiples;
}
