/* The NTT by decimation in time, in two or three passes over memory. A pass joins `rows` transforms
 * of `width` values into one. It copies LANES columns at a time into a strip that stays in cache,
 * scales row t of column j by (shift * root^j)^t, and runs a plain transform down the strip,
 * where all lanes share their twiddles. Values stay below 4p + e, with the e of lanes.h, and are
 * loose within a strip. */
#define LANE_FIELD gp_fr
#define LANE_MODULUS GP_FR
#include "cpu/lanes.h"

#include <omp.h>

enum {
    MAX_LOG_ROWS = 10, /* a strip of 320 KiB with IFMA, for the second cache */
    MAX_ROWS = 1 << MAX_LOG_ROWS,
    MAX_PASSES = (GP_FR_TWO_ADICITY + MAX_LOG_ROWS - 1) / MAX_LOG_ROWS,
    MIN_THREADED_SIZE = 2048,
    TASKS_PER_THREAD = 4,
    CACHED_ROWS = 64, /* these fit a 32 KiB cache */
    PREFETCH_ROWS = 6,
};

typedef struct {
    unsigned log_rows, log_width;
    gp_fr root;  /* of order rows * width */
    gp_fr shift; /* the coset that the joined transform evaluates on */
} pass;

/* The inverse is a forward transform by 1 / root, with output i scaled by 1 / (n shift^i). */
typedef struct {
    size_t n;
    unsigned pass_count;
    pass passes[MAX_PASSES];
    bool inverse, on_coset;
    gp_fr fold;                /* forward: X^n on the coset */
    gp_fr inverse_n, unshift;  /* inverse: 1 / n and 1 / shift */
    gp_fr row_scale[MAX_ROWS]; /* the coset's factors for the first pass, or the inverse's last */
    gp_fr roots[MAX_ROWS];     /* roots[h + i] = (the root of order 2h)^i */
    uint16_t reversed[MAX_ROWS];
} plan;

static size_t reverse_bits(size_t a, unsigned bits) {
    size_t out = 0;
    for (unsigned i = 0; i < bits; i++, a >>= 1)
        out = out << 1 | (a & 1);
    return out;
}

static void fill_powers(gp_fr *out, size_t n, gp_fr ratio) {
    out[0] = gp_fr_one();
    for (size_t i = 1; i < n; i++)
        out[i] = gp_fr_mul(out[i - 1], ratio);
}

static size_t twiddles_size(gp_backend *b, const gp_ntt *ntt) {
    (void)b, (void)ntt;
    return sizeof(plan);
}

static void twiddles(gp_backend *b, void *out, const gp_ntt *ntt) {
    (void)b;
    plan *p = out;
    const size_t n = p->n = (size_t)1 << ntt->log_n;
    const gp_fr root = ntt->inverse ? gp_fr_pow(ntt->root.fr, n - 1) : ntt->root.fr;
    const gp_fr shift = ntt->inverse ? gp_fr_one() : ntt->shift.fr;
    p->inverse = ntt->inverse;
    p->on_coset = !gp_fr_equal(ntt->shift.fr, gp_fr_one());
    p->pass_count = (unsigned)gp_max(2, gp_div_up(ntt->log_n, MAX_LOG_ROWS));
    for (unsigned i = 0, done = 0; i < p->pass_count; i++) {
        const unsigned log_rows = (unsigned)gp_div_up(ntt->log_n - done, p->pass_count - i);
        const size_t blocks = n >> (done + log_rows);
        p->passes[i] = (pass){log_rows, done, gp_fr_pow(root, blocks), gp_fr_pow(shift, blocks)};
        done += log_rows;
    }

    const pass *first = &p->passes[0], *last = &p->passes[p->pass_count - 1];
    const size_t rows = (size_t)1 << first->log_rows; /* no pass has more */
    for (size_t half = 1; half < rows; half *= 2)
        fill_powers(p->roots + half, half, gp_fr_pow(first->root, rows / (2 * half)));
    for (size_t t = 0; t < rows; t++)
        p->reversed[t] = (uint16_t)reverse_bits(t, first->log_rows);
    if (ntt->inverse) {
        p->inverse_n = gp_fr_inv(gp_fr_from_u64(n));
        p->unshift = gp_fr_inv(ntt->shift.fr);
        fill_powers(p->row_scale, rows, gp_fr_pow(p->unshift, (size_t)1 << last->log_width));
    } else {
        p->fold = gp_fr_pow(shift, n);
        fill_powers(p->row_scale, rows, first->shift);
    }
}

/* (x, y) = (x + t, x - t), for t < 2p; x and y stay below 4p + e (Harvey's butterfly). */
LANE_INLINE void butterfly(vec *x, vec *y, vec t) {
    const vec a = loose_trim(*x, 2);
    *x = loose_add(a, t);
    *y = loose_sub(a, t, 2);
}

/* From bit-reversed to natural order, depth first so that most levels work in the nearest cache. */
static void transform(vec *strip, size_t rows, const gp_fr *roots) {
    size_t half = 1;
    if (rows > CACHED_ROWS) {
        half = rows / 2;
        transform(strip, half, roots);
        transform(strip + half, half, roots);
    }
    for (; half < rows; half *= 2) {
        for (vec *x = strip; x < strip + rows; x += 2 * half)
            butterfly(x, x + half, v_canonical(x[half]));
        for (size_t i = 1; i < half; i++) {
            const vec root = v_splat(&roots[half + i]);
            for (vec *x = strip + i; x < strip + rows; x += 2 * half)
                butterfly(x, x + half, v_mul(root, v_carry(x[half])));
        }
    }
}

/* Coefficients from `first` on of the input modulo X^n - fold, below 3p. */
LANE_INLINE vec load_folded(const plan *p, const gp_fr *in, size_t length, size_t first) {
    size_t i = first;
    while (i + p->n < length)
        i += p->n;
    vec sum = v_load_before(in, i, length);
    while (i > first) {
        i -= p->n;
        sum = v_add(v_mul(sum, v_splat(&p->fold)), v_load_before(in, i, length));
    }
    return sum;
}

/* Transforms each column of the input into a run of `out`, with the runs in bit-reversed order. */
static void first_pass(const plan *p, gp_fr *out, const gp_fr *in, size_t length, size_t column) {
    const size_t rows = (size_t)1 << p->passes[0].log_rows, columns = p->n / rows;
    vec strip[MAX_ROWS];
    for (size_t t = 0; t < rows; t++) {
        const size_t i = t * columns + column, ahead = i + PREFETCH_ROWS * columns;
        if (ahead + LANES <= length) v_prefetch(in + ahead);
        const vec a = load_folded(p, in, length, i);
        strip[p->reversed[t]] =
            p->on_coset && !p->inverse ? v_mul(a, v_splat(&p->row_scale[t])) : a;
    }
    transform(strip, rows, p->roots);

    gp_fr *to[LANES], unused[MAX_ROWS];
    for (size_t lane = 0; lane < LANES; lane++)
        to[lane] =
            lane < columns ? out + reverse_bits(column + lane, gp_log2_up(columns)) * rows : unused;
    for (size_t t = 0; t < rows; t++) {
        v_scatter(to, v_carry(strip[t]));
        for (size_t lane = 0; lane < LANES; lane++)
            to[lane]++;
    }
}

/* One strip, in place, with row t first scaled by factor * ratio^t; both are below 2p. */
static void join_strip(const plan *p, const pass *s, gp_fr *top, vec factor, vec ratio) {
    const size_t rows = (size_t)1 << s->log_rows, width = (size_t)1 << s->log_width;
    const unsigned spare_bits = p->passes[0].log_rows - s->log_rows;
    vec strip[MAX_ROWS];
    for (size_t t = 0; t < rows; t++) {
        if (t + PREFETCH_ROWS < rows && width >= LANES)
            v_prefetch(top + (p->reversed[t + PREFETCH_ROWS] >> spare_bits) * width);
        const size_t row = p->reversed[t] >> spare_bits;
        strip[row] = v_mul(factor, v_load_before(top + row * width, 0, width)); /* < 2.6p */
        factor = v_mul(factor, ratio);
    }
    transform(strip, rows, p->roots);

    const bool last = rows * width == p->n, scaled = last && p->inverse && p->on_coset;
    for (size_t t = 0; t < rows; t++) {
        if (t + PREFETCH_ROWS < rows && width >= LANES)
            v_prefetch(top + (t + PREFETCH_ROWS) * width);
        const vec a = scaled ? v_mul(v_splat(&p->row_scale[t]), v_carry(strip[t])) : strip[t];
        v_store_before(top + t * width, 0, width, last ? v_canonical(a) : v_carry(a));
    }
}

/* Columns [first, end) of a later pass, counted through all its blocks. */
static void join_columns(const plan *p, const pass *s, gp_fr *data, size_t first, size_t end) {
    const size_t width = (size_t)1 << s->log_width;
    const bool scaled = p->inverse && s == &p->passes[p->pass_count - 1];
    const gp_fr scale = scaled ? p->inverse_n : gp_fr_one();
    const gp_fr unshift = scaled ? p->unshift : gp_fr_one();
    const gp_fr factor_step = gp_fr_pow(unshift, LANES), ratio_step = gp_fr_pow(s->root, LANES);
    while (first < end) {
        gp_fr *block = data + (first / width * width << s->log_rows);
        size_t j = first % width;
        vec factor = v_powers(gp_fr_mul(scale, gp_fr_pow(unshift, j)), unshift);
        vec ratio = v_powers(gp_fr_mul(s->shift, gp_fr_pow(s->root, j)), s->root);
        for (; j < width && first < end; j += LANES, first += LANES) {
            join_strip(p, s, block + j, factor, ratio);
            factor = v_mul(factor, v_splat(&factor_step));
            ratio = v_mul(ratio, v_splat(&ratio_step));
        }
    }
}

static void run_column(const plan *p, gp_fr *out, const gp_fr *in, size_t length) {
#pragma omp parallel if (p->n >= MIN_THREADED_SIZE)
    for (const pass *s = p->passes; s < p->passes + p->pass_count; s++) {
        const size_t columns = p->n >> s->log_rows;
        const size_t tasks = (size_t)omp_get_num_threads() * TASKS_PER_THREAD;
        const size_t task = gp_round_up(gp_div_up(columns, tasks), LANES);
#pragma omp for schedule(dynamic)
        for (size_t first = 0; first < columns; first += task) {
            const size_t end = gp_min(columns, first + task);
            if (s > p->passes)
                join_columns(p, s, out, first, end);
            else
                for (size_t column = first; column < end; column += LANES)
                    first_pass(p, out, in, length, column);
        }
    }
}

static void run_ntt(gp_backend *b, void *out, const void *in, size_t length, size_t columns,
                    const gp_ntt *ntt, const void *prepared) {
    (void)b;
    for (size_t c = 0; c < columns; c++)
        run_column(prepared, (gp_fr *)out + (c << ntt->log_n), (const gp_fr *)in + c * length,
                   length);
}

void LEVEL(gp_cpu_set_ntt)(gp_kernels *kernels) {
    kernels->twiddles_size = twiddles_size;
    kernels->twiddles = twiddles;
    kernels->ntt = run_ntt;
}
