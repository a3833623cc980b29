/* Kernels in which each element depends on its neighbours. A scan gives each lane a segment of its
 * own: one pass sums up every segment, one thread chains the sums, and a second pass starts each
 * segment from what precedes it. */
#define LANE_FIELD gp_fr
#define LANE_MODULUS GP_FR
#include "cpu/lanes.h"

enum {
    SEGMENT = 264, /* no power of two, so that the lanes use different cache sets */
    TASK = SEGMENT * LANES,
    INVERT_TASK = 2048,
};

/* Room for one element for each segment. */
static size_t scan_size(gp_backend *b, size_t n) {
    (void)b;
    return gp_div_up(n, TASK) * LANES * sizeof(gp_fr);
}

/* in[first + lane * SEGMENT], or zero from in[n] on. */
LANE_INLINE vec load_across(const gp_fr *in, size_t first, size_t n) {
    const gp_fr *from[LANES];
    for (size_t lane = 0, i = first; lane < LANES; lane++, i += SEGMENT)
        from[lane] = i < n ? in + i : &ZERO;
    return v_gather(from);
}

/* The reverse, for lanes below 4p. */
LANE_INLINE void store_across(gp_fr *out, size_t first, size_t n, vec a) {
    gp_fr *to[LANES], unused;
    for (size_t lane = 0, i = first; lane < LANES; lane++, i += SEGMENT)
        to[lane] = i < n ? out + i : &unused;
    v_scatter(to, v_canonical(a));
}

/* Multiplies each segment's carry by its elements. Without `out` the carries start at one. */
static void product_pass(gp_fr *out, gp_fr *carries, const gp_fr *in, size_t n) {
#pragma omp parallel for schedule(guided) if (n > TASK)
    for (size_t first = 0; first < n; first += TASK) {
        vec product = out ? v_load(carries + first / SEGMENT) : v_one(); /* < 2p */
        for (size_t i = first; i < first + SEGMENT; i++) {
            if (out) store_across(out, i, n, product);
            product = v_mul(product, load_across(in, i, n));
        }
        v_store(carries + first / SEGMENT, v_reduce(product, 1));
    }
}

static void grand_product(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch) {
    (void)b;
    gp_fr *carries = scratch, product = gp_fr_one();
    product_pass(NULL, carries, in, n);
    for (size_t i = 0; i < gp_div_up(n, SEGMENT); i++) {
        const gp_fr before = product;
        product = gp_fr_mul(product, carries[i]);
        carries[i] = before;
    }
    product_pass(out, carries, in, n);
}

/* Horner's rule down each segment, whose partial sums are the quotient's coefficients. Without
 * `quotient` the carries start at zero. */
static void horner_pass(gp_fr *quotient, gp_fr *carries, const gp_fr *in, size_t n, gp_fr x) {
#pragma omp parallel for schedule(guided) if (n > TASK)
    for (size_t first = 0; first < n; first += TASK) {
        vec sum = quotient ? v_load(carries + first / SEGMENT) : v_zero(); /* < 3p */
        for (size_t i = first + SEGMENT; i-- > first;) {
            if (quotient) store_across(quotient, i, n - 1, sum);
            sum = v_add(v_mul(sum, v_splat(&x)), load_across(in, i, n));
        }
        v_store(carries + first / SEGMENT, v_canonical(sum));
    }
}

/* Returns in(x), and leaves as each segment's carry the value at x of all that follows it. */
static gp_fr horner_carries(gp_fr *carries, const gp_fr *in, size_t n, gp_fr x) {
    horner_pass(NULL, carries, in, n, x);
    const gp_fr step = gp_fr_pow(x, SEGMENT);
    gp_fr sum = gp_fr_zero();
    for (size_t i = gp_div_up(n, SEGMENT); i-- > 0;) {
        const gp_fr after = sum;
        sum = gp_fr_add(gp_fr_mul(sum, step), carries[i]);
        carries[i] = after;
    }
    return sum;
}

static void evaluate(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch) {
    (void)b;
    *out = horner_carries(scratch, in, n, x);
}

static void divide(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch) {
    (void)b;
    horner_carries(scratch, in, n, x);
    horner_pass(out, scratch, in, n, x);
}

/* Montgomery's trick, 3M an element, with zeros counted as ones. Products are below 2p. */
static void invert_task(gp_fr *out, const gp_fr *in, size_t n) {
    const size_t count = gp_div_up(n, LANES);
    vec before[INVERT_TASK / LANES], product = v_one();
    for (size_t v = 0; v < count; v++) {
        const vec a = v_load_before(in, v * LANES, n);
        before[v] = product;
        product = v_select(v_equal(a, v_zero()), product, v_mul(product, a));
    }
    vec inverse = v_invert(product);
    for (size_t v = count; v-- > 0;) {
        const vec a = v_load_before(in, v * LANES, n);
        const lane_mask zero = v_equal(a, v_zero());
        const vec result = v_reduce(v_mul(inverse, before[v]), 1);
        inverse = v_select(zero, inverse, v_mul(inverse, a));
        v_store_before(out, v * LANES, n, v_select(zero, a, result));
    }
}

static void invert(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch) {
    (void)b, (void)scratch;
#pragma omp parallel for schedule(guided) if (n > INVERT_TASK)
    for (size_t first = 0; first < n; first += INVERT_TASK)
        invert_task(out + first, in + first, gp_min(INVERT_TASK, n - first));
}

void LEVEL(gp_cpu_set_scan)(gp_kernels *kernels) {
    kernels->scan_size = scan_size;
    kernels->invert = invert;
    kernels->grand_product = grand_product;
    kernels->evaluate = evaluate;
    kernels->divide = divide;
}
