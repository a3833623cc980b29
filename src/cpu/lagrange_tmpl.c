/* The inverse NTT over G1, by decimation in time. Nearly all its work is the product of each
 * butterfly's point and twiddle. A thread makes a batch of those in step, so that every doubling
 * and addition is affine and shares an inversion; the curve's endomorphism halves the doublings.
 * A product takes about 200 additions. */
#include "cpu/points.h"
#include "gpuprove/endomorphism.h"
#include "gpuprove/util.h"

#include <omp.h>

enum {
    BATCH = GP_MAX_PAIRS / 2, /* a butterfly ends with two additions */
    MULTIPLES = GP_HALF_MULTIPLES,
};

typedef struct {
    gp_g1 multiples[2][MULTIPLES][BATCH]; /* (m + 1) P and (m + 1) lambda P */
    gp_g1 products[BATCH];
    gp_halves scalars[BATCH];
    size_t count;
    gp_pairs pairs;
} workspace;

static void add_product(workspace *w, gp_g1 point, gp_fr scalar) {
    w->scalars[w->count] = gp_halve(gp_fr_to_u256(scalar));
    w->multiples[0][0][w->count] = point;
    w->products[w->count++] = (gp_g1){0};
}

static void add_all(workspace *w, gp_g1 *out, const gp_g1 *left, const gp_g1 *right) {
    for (size_t i = 0; i < w->count; i++)
        gp_set_pair(&w->pairs, i, out + i, left + i, right + i);
    LEVEL(gp_add_pairs)(&w->pairs, w->count);
}

static void add_digits(workspace *w, int half, unsigned window) {
    size_t count = 0;
    for (size_t i = 0; i < w->count; i++) {
        const int digit = gp_half_digit(w->scalars[i].half[half], window);
        if (!digit) continue;
        const gp_g1 *multiple = &w->multiples[half][(digit < 0 ? -digit : digit) - 1][i];
        gp_set_pair(&w->pairs, count, &w->products[i], &w->products[i], multiple);
        w->pairs.right[count++] |= (digit < 0) != half ? GP_REF_NEGATIVE : 0;
    }
    if (count) LEVEL(gp_add_pairs)(&w->pairs, count);
}

static void make_products(workspace *w) {
    if (!w->count) return;
    const gp_fq beta = gp_fq_from_u256(GP_CUBE_ROOT);
    gp_g1(*const multiples)[BATCH] = w->multiples[0];
    for (size_t m = 0; m < MULTIPLES; m++) {
        if (m) add_all(w, multiples[m], multiples[m - 1], multiples[0]);
        for (size_t i = 0; i < w->count; i++)
            w->multiples[1][m][i] = (gp_g1){gp_fq_mul(multiples[m][i].x, beta), multiples[m][i].y};
    }
    for (unsigned window = GP_HALF_WINDOWS; window-- > 0;) {
        add_digits(w, 0, window);
        add_digits(w, 1, window);
        for (int bit = 0; window && bit < GP_HALF_WINDOW_BITS; bit++)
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
