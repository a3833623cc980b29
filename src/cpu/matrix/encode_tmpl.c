/* Encodes columns of BabyBear values: their blocks alone, or all the way to cosets. */
#include "cpu/babybear.h"
#include "cpu/matrix/kernels.h"

enum { MAX_BLOCK = 1 << GP_MAX_LOG_BLOCK, PARALLEL_CELLS = 1 << 14 };

/* A block in each lane, from bit-reversed values; roots[i] is w^-i. */
static void encode_lanes(words *x, size_t size, const gp_bb *roots, gp_bb scale) {
    for (size_t half = 1; half < size; half *= 2)
        for (size_t start = 0; start < size; start += 2 * half)
            for (size_t i = 0, step = size / 2 / half; i < half; i++) {
                words *low = x + start + i;
                const words product = i ? words_mul(low[half], splat(roots[i * step])) : low[half];
                low[half] = words_sub(*low, product);
                *low = words_add(*low, product);
            }
    for (size_t bit = 1; bit < size; bit *= 2)
        for (size_t i = bit; i < size; i = (i + 1) | bit)
            x[i] = words_add(x[i], x[i - bit]);
    for (size_t i = 0; i < size; i++)
        x[i] = words_mul(x[i], splat(scale));
}

static void encode_blocks(gp_backend *b, gp_bb *out, const gp_bb *in, size_t n,
                          unsigned log_block) {
    (void)b;
    const size_t size = (size_t)1 << log_block;
    const gp_bb root = gp_bb_inv(gp_bb_root(log_block)),
                scale = gp_bb_mul(gp_bb_inv((gp_bb)size), GP_BB_RADIX);
    gp_bb roots[MAX_BLOCK], reversed[MAX_BLOCK];
    gp_bb_powers(roots, size, GP_BB_RADIX, root);
    for (size_t i = 0; i < size; i++)
        reversed[i] = (gp_bb)gp_reverse_bits(i, log_block);
#pragma omp parallel for if (n > PARALLEL_CELLS)
    for (size_t first = 0; first < n; first += WORDS * size) {
        const size_t count = gp_min(n - first, WORDS * size);
        words x[MAX_BLOCK];
        memset(x, 0, size * sizeof *x);
        for (size_t i = 0; i < count; i++)
            x[reversed[i & (size - 1)]][i >> log_block] = in[first + i];
        encode_lanes(x, size, roots, scale);
        for (size_t i = 0; i < count; i++)
            out[first + i] = x[i & (size - 1)][i >> log_block];
    }
}

static gp_ntt ntt_of(const gp_encoding *e, size_t coset) {
    return (gp_ntt){GP_BABYBEAR,
                    {.word = gp_bb_root(e->log_n)},
                    {.word = gp_bb_pow(gp_bb_root(e->log_rows), coset)},
                    e->log_n};
}

/* A column, and the twiddles. */
static size_t encode_size(gp_backend *b, const gp_encoding *e) {
    const gp_ntt ntt = ntt_of(e, 0);
    return (sizeof(gp_bb) << e->log_n) + b->kernels->twiddles_size(b, &ntt);
}

static void split_rows(gp_bb *out, const gp_bb *in, unsigned log_n, unsigned log_split) {
    const size_t chunks = (size_t)1 << log_split, length = (size_t)1 << (log_n - log_split);
#pragma omp parallel for
    for (size_t first = 0; first < length; first += WORDS)
        for (size_t chunk = 0; chunk < chunks; chunk++)
            for (size_t r = first; r < first + WORDS; r++)
                out[chunk * length + r] = in[r * chunks + chunk];
}

static void encode(gp_backend *b, gp_bb *out, const gp_bb *in, const gp_encoding *e,
                   void *scratch) {
    const size_t n = (size_t)1 << e->log_n;
    gp_bb *values = scratch, *twiddles = values + n;
    for (size_t first = 0; first < e->columns * n; first += n) {
        gp_bb *coefficients = out + (e->count - 1) * e->pitch + first;
        encode_blocks(b, coefficients, in + first, n, e->log_block);
        for (size_t coset = 0; coset < e->count; coset++) {
            const gp_ntt ntt = ntt_of(e, e->first + coset);
            b->kernels->twiddles(b, twiddles, &ntt);
            b->kernels->ntt(b, values, coefficients, n, 1, &ntt, twiddles);
            split_rows(out + coset * e->pitch + first, values, e->log_n,
                       gp_log_split(e->log_n, e->log_block));
        }
    }
}

void LEVEL(gp_cpu_set_encode)(gp_matrix_kernels *kernels) {
    kernels->encode_blocks = encode_blocks;
    kernels->encode_size = encode_size;
    kernels->encode = encode;
}
