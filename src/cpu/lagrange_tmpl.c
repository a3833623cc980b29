/* The inverse NTT over G1, by decimation in time. Nearly all its work is the product of each
 * butterfly's point and twiddle. A thread makes a batch of those in step, so that every doubling
 * and addition is affine and shares an inversion; the curve's endomorphism (Gallant, Lambert and
 * Vanstone) halves the doublings. A product takes about 200 additions. */
#include "cpu/points.h"
#include "gpuprove/util.h"

#include <omp.h>

enum {
    BATCH = GP_MAX_PAIRS / 2, /* a butterfly ends with two additions */
    WINDOW_BITS = 4,
    WINDOWS = 128 / WINDOW_BITS + 1,
    MULTIPLES = 1 << (WINDOW_BITS - 1),
};

/* Product i is halves[0][i] * P - halves[1][i] * lambda P. */
typedef struct {
    gp_g1 multiples[2][MULTIPLES][BATCH]; /* (m + 1) P and (m + 1) lambda P */
    gp_g1 products[BATCH];
    __uint128_t halves[2][BATCH];
    size_t count;
    gp_pairs pairs;
} workspace;

/* With the curve's parameter z, a = 2z + 1 and b = 6z^2 + 2z. Then lambda = a / b is a cube root of
 * one, lambda (x, y) = (beta x, y), and (a, -b) and (a + b, a) span the pairs (u, v) with
 * u + lambda v = 0. */
#define LATTICE_A ((__uint128_t)0x89d3256894d213e3)
#define LATTICE_B ((__uint128_t)0x6f4d8248eeb859fc << 64 | 0x8211bbeb7d4f1128)
static const gp_u256 BETA = {{0x5763473177fffffe, 0xd4f263f1acdb5c4f, 0x59e26bcea0d48bac}};
/* 2^256 a / r and 2^256 b / r */
static const gp_u256 A_OVER_R = {{0xd91d232ec7e0b3d7, 2}};
static const gp_u256 B_OVER_R = {{0x7a7bd9d4391eb18d, 0x4ccef014a773d2cf, 2}};

/* xy / 2^256, which must fit. */
static __uint128_t high_product(gp_u256 x, gp_u256 y) {
    uint64_t t[8] = {0};
    for (int i = 0; i < 4; i++)
        gp_limbs_mul_add(t + i, x.limb, y.limb[i]);
    return (__uint128_t)t[5] << 64 | t[4];
}

/* Takes (k, 0) down to f (a, -b) + g (a + b, a), with 1 <= f < 2.19 and 0 <= g < 1.19. Both halves
 * then lie from 0 to 2^128, so they may be worked out modulo that. */
static void add_product(workspace *w, gp_g1 point, gp_fr scalar) {
    const gp_u256 k = gp_fr_to_u256(scalar);
    const __uint128_t first = high_product(k, A_OVER_R) - 1, second = high_product(k, B_OVER_R);
    w->halves[0][w->count] = ((__uint128_t)k.limb[1] << 64 | k.limb[0]) - first * LATTICE_A -
                             second * (LATTICE_A + LATTICE_B);
    w->halves[1][w->count] = second * LATTICE_A - first * LATTICE_B;
    w->multiples[0][0][w->count] = point;
    w->products[w->count++] = (gp_g1){0};
}

/* Booth's recoding: from -MULTIPLES to MULTIPLES. */
static int signed_digit(__uint128_t k, unsigned window) {
    const int bits =
        (int)((window ? k >> (WINDOW_BITS * window - 1) : k << 1) & (4 * MULTIPLES - 1));
    return (bits + 1) / 2 - (bits & 2 * MULTIPLES);
}

static void add_all(workspace *w, gp_g1 *out, const gp_g1 *left, const gp_g1 *right) {
    for (size_t i = 0; i < w->count; i++)
        gp_set_pair(&w->pairs, i, out + i, left + i, right + i);
    LEVEL(gp_add_pairs)(&w->pairs, w->count);
}

static void add_digits(workspace *w, int half, unsigned window) {
    size_t count = 0;
    for (size_t i = 0; i < w->count; i++) {
        const int digit = signed_digit(w->halves[half][i], window);
        if (!digit) continue;
        const gp_g1 *multiple = &w->multiples[half][(digit < 0 ? -digit : digit) - 1][i];
        gp_set_pair(&w->pairs, count, &w->products[i], &w->products[i], multiple);
        w->pairs.right[count++] |= (digit < 0) != half ? GP_REF_NEGATIVE : 0;
    }
    if (count) LEVEL(gp_add_pairs)(&w->pairs, count);
}

static void make_products(workspace *w) {
    if (!w->count) return;
    const gp_fq beta = gp_fq_from_u256(BETA);
    gp_g1(*const multiples)[BATCH] = w->multiples[0];
    for (size_t m = 0; m < MULTIPLES; m++) {
        if (m) add_all(w, multiples[m], multiples[m - 1], multiples[0]);
        for (size_t i = 0; i < w->count; i++)
            w->multiples[1][m][i] = (gp_g1){gp_fq_mul(multiples[m][i].x, beta), multiples[m][i].y};
    }
    for (unsigned window = WINDOWS; window-- > 0;) {
        add_digits(w, 0, window);
        add_digits(w, 1, window);
        for (int bit = 0; window && bit < WINDOW_BITS; bit++)
            add_all(w, w->products, w->products, w->products);
    }
}

/* A stage joins neighbouring transforms of `half` points. The first of them carries the 1 / n
 * already, and its partner takes it in with the twiddles: so scaling costs only log n products. */
typedef struct {
    size_t half;
    gp_fr root, inverse_n; /* the root has order 2 * half */
} stage;

static void run_butterflies(workspace *w, gp_g1 *data, const stage *s, size_t first, size_t count) {
    gp_fr power = gp_fr_pow(s->root, first % s->half);
    w->count = 0;
    for (size_t i = 0; i < count; i++, power = gp_fr_mul(power, s->root)) {
        const size_t j = (first + i) % s->half, start = 2 * (first + i - j);
        if (j == 0) power = gp_fr_one();
        if (j || !start)
            add_product(w, data[start + j + s->half],
                        start ? power : gp_fr_mul(power, s->inverse_n));
    }
    make_products(w);

    const gp_g1 *product = w->products;
    for (size_t i = 0; i < count; i++) {
        const size_t j = (first + i) % s->half, start = 2 * (first + i - j);
        gp_g1 *low = data + start + j, *high = low + s->half;
        const gp_g1 *term = j || !start ? product++ : high;
        gp_set_pair(&w->pairs, 2 * i, low, low, term);
        gp_set_pair(&w->pairs, 2 * i + 1, high, low, term);
        w->pairs.right[2 * i + 1] |= GP_REF_NEGATIVE;
    }
    LEVEL(gp_add_pairs)(&w->pairs, 2 * count);
}

static size_t thread_count(unsigned log_n) {
    return gp_min((size_t)omp_get_max_threads(), gp_div_up((size_t)1 << log_n, 256));
}

static size_t lagrange_size(gp_backend *b, unsigned log_n) {
    (void)b;
    return thread_count(log_n) * sizeof(workspace);
}

static void lagrange(gp_backend *b, gp_g1 *out, const gp_g1 *in, unsigned log_n, gp_fr root,
                     void *scratch) {
    (void)b;
    const size_t n = (size_t)1 << log_n, threads = thread_count(log_n);
    const size_t batch = gp_min(BATCH, gp_div_up(n, 2 * threads));
    const gp_fr inverse_n = gp_fr_inv(gp_fr_from_u64(n));
#pragma omp parallel num_threads((int)threads)
    {
#pragma omp for
        for (size_t i = 0; i < n; i++)
            out[i] = i ? in[gp_reverse_bits(i, log_n)] : gp_g1_combine(in, &inverse_n, 1);
        for (size_t half = 1; half < n; half *= 2) {
            const stage s = {half, gp_fr_pow(root, n - n / (2 * half)), inverse_n};
#pragma omp for schedule(dynamic)
            for (size_t first = 0; first < n / 2; first += batch)
                run_butterflies((workspace *)scratch + omp_get_thread_num(), out, &s, first,
                                gp_min(batch, n / 2 - first));
        }
    }
}

void LEVEL(gp_cpu_set_lagrange)(gp_kernels *kernels) {
    kernels->lagrange_size = lagrange_size;
    kernels->lagrange = lagrange;
}
