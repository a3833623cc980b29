/* The matrix kernels that take too little time to need vectors, and the table of all. */
#include "cpu/matrix/kernels.h"

enum { CHUNK = 4096 };

static gp_gl look_up(const gp_lookup_table *table, unsigned log_length, size_t index) {
    if (!table->values) return index;
    if (!table->factors) return index < table->length ? table->values[index] : 0;
    return gp_gl_mul(table->values[index & (table->length - 1)],
                     table->factors[index >> log_length]);
}

static void gather(gp_backend *b, gp_gl *out, const uint32_t *indices, size_t rows, size_t columns,
                   const gp_lookup_table *table) {
    (void)b;
    const size_t n = rows * columns;
    const unsigned log_length = gp_log2_up(table->length);
#pragma omp parallel for if (n > CHUNK)
    for (size_t i = 0; i < n; i++)
        out[i] = look_up(table, log_length, indices[i]);
}

static void pick(gp_backend *b, void *out, const void *in, const uint64_t *starts, size_t count,
                 size_t width, size_t stride, size_t size) {
    (void)b;
    for (size_t i = 0; i < count; i++)
        gp_strided_copy((char *)out + i * width * size, 1, (const char *)in + starts[i] * size,
                        stride, width, size);
}

static void powers(gp_backend *b, gp_gl *out, size_t n, size_t columns, gp_ext first,
                   gp_ext ratio) {
    (void)b;
#pragma omp parallel for if (n > CHUNK)
    for (size_t start = 0; start < n; start += CHUNK) {
        gp_ext value = gp_ext_mul(first, gp_ext_pow(ratio, start));
        for (size_t r = start; r < gp_min(n, start + CHUNK); r++) {
            for (size_t k = 0; k < columns; k++)
                out[k * n + r] = value.c[k];
            value = ratio.c[1] ? gp_ext_mul(value, ratio) : gp_ext_scale(value, ratio.c[0]);
        }
    }
}

static size_t grand_product_size(gp_backend *b, size_t n) {
    (void)b;
    return gp_div_up(n, CHUNK) * sizeof(gp_ext);
}

/* `product` times a chunk's rows; `out`, if any, takes the products on the way. */
static gp_ext multiply_chunk(gp_gl *out, const gp_gl *in, size_t n, size_t chunk, gp_ext product) {
    for (size_t r = chunk * CHUNK; r < gp_min(n, (chunk + 1) * CHUNK); r++) {
        for (size_t k = 0; out && k < GP_EXT_DEGREE; k++)
            out[k * n + r] = product.c[k];
        product = gp_ext_mul(product, gp_ext_of(in[r], in[n + r]));
    }
    return product;
}

static void grand_product(gp_backend *b, gp_gl *out, const gp_gl *in, size_t n, void *scratch) {
    (void)b;
    const size_t chunks = gp_div_up(n, CHUNK);
    gp_ext *before = scratch;
#pragma omp parallel for if (chunks > 1)
    for (size_t i = 0; i < chunks; i++)
        before[i] = i ? multiply_chunk(NULL, in, n, i - 1, gp_ext_of(1, 0)) : gp_ext_of(1, 0);
    for (size_t i = 1; i < chunks; i++)
        before[i] = gp_ext_mul(before[i], before[i - 1]);
#pragma omp parallel for if (chunks > 1)
    for (size_t i = 0; i < chunks; i++)
        multiply_chunk(out, in, n, i, before[i]);
}

static size_t weigh_size(gp_backend *b, size_t rows, size_t columns) {
    (void)b, (void)rows, (void)columns;
    return 0;
}

/* The products' two words are summed apart, and reduced once. */
static gp_gl dot(const gp_gl *a, const gp_gl *b, size_t n) {
    __uint128_t low = 0, high = 0;
    for (size_t i = 0; i < n; i++) {
        const __uint128_t product = (__uint128_t)a[i] * b[i];
        low += (uint64_t)product;
        high += product >> 64;
    }
    return gp_gl_add(gp_gl_from_u128(low), gp_gl_mul(gp_gl_from_u128(high), UINT32_MAX));
}

static void weigh(gp_backend *b, gp_ext *out, const gp_gl *in, size_t rows, size_t columns,
                  const gp_gl *weights, void *scratch) {
    (void)b, (void)scratch;
#pragma omp parallel for if (rows * columns > CHUNK)
    for (size_t c = 0; c < columns; c++)
        for (size_t k = 0; k < GP_EXT_DEGREE; k++)
            out[c].c[k] = dot(in + c * rows, weights + k * rows, rows);
}

#define SET_LEVEL(out, level)                                                                      \
    (gp_cpu_set_routines_##level(&(out)->kernels), gp_cpu_set_scripts_##level(&(out)->kernels),    \
     gp_cpu_set_blocks_##level(&(out)->kernels), gp_cpu_set_encode_##level(&(out)->kernels),       \
     gp_cpu_set_contract_##level(&(out)->kernels),                                                 \
     (out)->hashes[GP_POSEIDON2_GOLDILOCKS] = &gp_cpu_hash_goldilocks_##level,                     \
     (out)->hashes[GP_POSEIDON2_BN254] = &gp_cpu_hash_bn254_##level,                               \
     (out)->hashes[GP_POSEIDON2_BABYBEAR] = &gp_cpu_hash_babybear_##level,                         \
     (out)->hashes[GP_POSEIDON2_BABYBEAR_BN254] = &gp_cpu_hash_babybear_bn254_##level)

void gp_cpu_set_matrix(gp_cpu_matrix_kernels *out, gp_cpu_level level) {
    out->kernels = (gp_matrix_kernels){.gather = gather,
                                       .pick = pick,
                                       .powers = powers,
                                       .grand_product_size = grand_product_size,
                                       .grand_product = grand_product,
                                       .weigh_size = weigh_size,
                                       .weigh = weigh};
    gp_cpu_set_trees(&out->kernels);
    if (level == GP_CPU_PORTABLE) SET_LEVEL(out, portable);
#ifdef __x86_64__
    if (level == GP_CPU_ADX) SET_LEVEL(out, adx);
    if (level == GP_CPU_IFMA) SET_LEVEL(out, ifma);
#endif
}
