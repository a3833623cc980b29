/* The kernels that stream through columns, and the table of all. Data is plain and factors are in
 * Montgomery form, so that their products are plain. */
#include "entries.cuh"
#include "words.cuh"

namespace gp::matrix {
namespace {

Word *words(gp_gl *a) {
    return reinterpret_cast<Word *>(a);
}

const Word *words(const gp_gl *a) {
    return reinterpret_cast<const Word *>(a);
}

struct Extension {
    Word c[GP_EXT_DEGREE];

    static Extension plain(gp_ext a) {
        return {{word_of(a.c[0]), word_of(a.c[1])}};
    }

    static Extension factor(gp_ext a) {
        return {{word_of(montgomery(a.c[0])), word_of(montgomery(a.c[1]))}};
    }

    /* Row r of n, as a factor. */
    static GP_DEVICE_FN Extension factor(const Word *in, size_t n, size_t r) {
        return {{to_montgomery(in[r]), to_montgomery(in[n + r])}};
    }

    GP_DEVICE_FN void store(Word *out, size_t n, size_t r) const {
        out[r] = c[0];
        out[n + r] = c[1];
    }

    GP_DEVICE_FN Extension operator*(Extension b) const {
        const Word scaled = reduce(sum_of(b.c[1]) * GP_EXT_NON_RESIDUE);
        return {{reduce(add_product(products_of(c[0], b.c[0]), c[1], scaled)),
                 reduce(add_product(products_of(c[0], b.c[1]), c[1], b.c[0]))}};
    }
};

constexpr unsigned ROWS_PER_THREAD = 4, TILE_ROWS = ROWS_PER_THREAD * Context::BLOCK;

/* Neighbouring blocks take the same rows of different columns, and so share values in L2. */
__global__ void look_up(Word *__restrict__ out, const uint32_t *__restrict__ indices, size_t rows,
                        unsigned columns, const Word *__restrict__ values,
                        const Word *__restrict__ factors, size_t length, unsigned log_length) {
    const size_t start = blockIdx.x % columns * rows;
#pragma unroll
    for (unsigned k = 0; k < ROWS_PER_THREAD; k++) {
        const size_t row =
            size_t(blockIdx.x / columns) * TILE_ROWS + k * Context::BLOCK + threadIdx.x;
        if (row >= rows) continue;
        const size_t i = start + row, index = indices[i];
        if (factors)
            out[i] = values[index & (length - 1)] * to_montgomery(factors[index >> log_length]);
        else
            out[i] = !values ? word_of(index) : index < length ? values[index] : Word{0, 0};
    }
}

void gather(gp_backend *b, gp_gl *out, const uint32_t *indices, size_t rows, size_t columns,
            const gp_lookup_table *table) {
    enter(b).launch(look_up, dim3(unsigned(columns * gp_div_up(rows, TILE_ROWS))), Context::BLOCK,
                    0, words(out), indices, rows, unsigned(columns), words(table->values),
                    words(table->factors), table->length, gp_log2_up(table->length));
}

template <class T>
__global__ void copy_runs(void *out, const void *in, const uint64_t *starts, size_t n, size_t width,
                          size_t stride) {
    const size_t i = thread_index();
    if (i < n)
        static_cast<T *>(out)[i] =
            static_cast<const T *>(in)[starts[i / width] + i % width * stride];
}

void pick(gp_backend *b, void *out, const void *in, const uint64_t *starts, size_t count,
          size_t width, size_t stride, size_t size) {
    enter(b).for_each(count * width, size == sizeof(gp_gl) ? copy_runs<gp_gl> : copy_runs<gp_bb>,
                      out, in, starts, count * width, width, stride);
}

/* ratio^(2^k) for each k. */
struct Squares {
    Extension of[GP_MAX_TWO_ADICITY + 1];
};

/* Each of 2^log_lanes threads takes every such row. */
__global__ void write_series(Word *out, size_t n, size_t columns, Extension value,
                             const __grid_constant__ Squares squares, unsigned log_lanes) {
    const size_t lane = thread_index();
    if (lane >> log_lanes) return;
    for (unsigned k = 0; k < log_lanes; k++)
        if (lane >> k & 1) value = value * squares.of[k];
    for (size_t r = lane; r < n; r += size_t(1) << log_lanes) {
        out[r] = value.c[0];
        if (columns > 1) out[n + r] = value.c[1];
        value = value * squares.of[log_lanes];
    }
}

/* With 16 rows to a thread, its exponentiation costs about what its rows do. */
void powers(gp_backend *b, gp_gl *out, size_t n, size_t columns, gp_ext first, gp_ext ratio) {
    const unsigned log_lanes = gp_log2_up(gp_div_up(n, 16));
    Squares squares = {};
    for (unsigned k = 0; k <= log_lanes; k++, ratio = gp_ext_mul(ratio, ratio))
        squares.of[k] = Extension::factor(ratio);
    enter(b).for_each(size_t(1) << log_lanes, write_series, words(out), n, columns,
                      Extension::plain(first), squares, log_lanes);
}

constexpr size_t CHUNK = 16;

/* Multiplies through a chunk, from its row of `before` or else from 1. Writes the products on the
 * way to `out`, or the last one to `totals`. */
__global__ void multiply_chunks(Word *out, Word *totals, const Word *in, size_t n,
                                const Word *before) {
    const size_t chunk = thread_index(), chunks = (n + CHUNK - 1) / CHUNK;
    if (chunk >= chunks) return;
    Extension value = {{{1, 0}, {0, 0}}};
    if (before) value = {{before[chunk], before[chunks + chunk]}};
    for (size_t r = chunk * CHUNK; r < min(n, (chunk + 1) * CHUNK); r++) {
        if (out) value.store(out, n, r);
        value = value * Extension::factor(in, n, r);
    }
    if (totals) value.store(totals, chunks, chunk);
}

/* Without a context it only measures. */
void scan(Context *c, Word *out, const Word *in, size_t n, Carver &scratch) {
    const size_t chunks = gp_div_up(n, CHUNK);
    Word *const none = nullptr, *before = nullptr;
    if (chunks > 1) {
        Word *totals = scratch.take<Word>(chunks * GP_EXT_DEGREE);
        before = scratch.take<Word>(chunks * GP_EXT_DEGREE);
        if (c) c->for_each(chunks, multiply_chunks, none, totals, in, n, none);
        scan(c, before, totals, chunks, scratch);
    }
    if (c) c->for_each(chunks, multiply_chunks, out, none, in, n, before);
}

size_t grand_product_size(gp_backend *, size_t n) {
    Carver carver;
    scan(nullptr, nullptr, nullptr, n, carver);
    return carver.size();
}

void grand_product(gp_backend *b, gp_gl *out, const gp_gl *in, size_t n, void *scratch) {
    Carver carver(scratch);
    scan(&enter(b), words(out), words(in), n, carver);
}

/* A thread reads each weight once for this many columns. */
constexpr unsigned WEIGHED_AT_ONCE = 4;
constexpr size_t MAX_LANES = 4096, FEW_LANES = 64;

/* Part k of column c leaves its `lanes` partial sums from (c * GP_EXT_DEGREE + k) * lanes on. */
__global__ void weigh_rows(Word *__restrict__ out, const Word *__restrict__ in, size_t rows,
                           size_t columns, const Word *__restrict__ weights, size_t lanes) {
    const size_t lane = thread_index() % lanes, first = thread_index() / lanes * WEIGHED_AT_ONCE;
    if (first >= columns) return;
    Products sums[WEIGHED_AT_ONCE][GP_EXT_DEGREE] = {};
#pragma unroll 2
    for (size_t r = lane; r < rows; r += lanes) {
#pragma unroll
        for (unsigned c = 0; c < WEIGHED_AT_ONCE; c++) {
            const Word value = in[min(first + c, columns - 1) * rows + r];
#pragma unroll
            for (unsigned k = 0; k < GP_EXT_DEGREE; k++)
                sums[c][k] = add_product(sums[c][k], value, weights[k * rows + r]);
        }
    }
#pragma unroll
    for (unsigned i = 0; i < WEIGHED_AT_ONCE * GP_EXT_DEGREE; i++)
        if (first + i / GP_EXT_DEGREE < columns)
            out[(first * GP_EXT_DEGREE + i) * lanes + lane] =
                to_montgomery(reduce(sums[i / GP_EXT_DEGREE][i % GP_EXT_DEGREE]));
}

/* Sums each of `count` runs of `length` down to `lanes`. */
__global__ void sum_runs(Word *out, const Word *in, size_t count, size_t length, size_t lanes) {
    const size_t i = thread_index();
    if (i >= count * lanes) return;
    Sum sum = {};
    for (size_t r = i % lanes; r < length; r += lanes)
        sum = sum + sum_of(in[i / lanes * length + r]);
    out[i] = reduce(sum);
}

size_t lanes_for(size_t rows) {
    return gp_min(rows / 16 + 1, MAX_LANES);
}

size_t weigh_size(gp_backend *, size_t rows, size_t columns) {
    return columns * (lanes_for(rows) + FEW_LANES) * sizeof(gp_ext);
}

void weigh(gp_backend *b, gp_ext *out, const gp_gl *in, size_t rows, size_t columns,
           const gp_gl *weights, void *scratch) {
    Context &c = enter(b);
    const size_t lanes = lanes_for(rows), count = columns * GP_EXT_DEGREE;
    Word *many = static_cast<Word *>(scratch), *few = many + count * lanes;
    c.for_each(gp_div_up(columns, WEIGHED_AT_ONCE) * lanes, weigh_rows, many, words(in), rows,
               columns, words(weights), lanes);
    c.for_each(count * FEW_LANES, sum_runs, few, many, count, lanes, FEW_LANES);
    c.for_each(count, sum_runs, reinterpret_cast<Word *>(out), few, count, FEW_LANES, size_t(1));
}

size_t run_size(gp_backend *, const gp_routine *) {
    return 0;
}

} // namespace

const gp_matrix_kernels KERNELS = {
    gather,
    pick,
    powers,
    prepare,
    run_size,
    run,
    grand_product_size,
    grand_product,
    weigh_size,
    weigh,
    hash_leaves,
    hash_nodes,
    grind,
    interpret_size,
    interpret,
    extend_blocks,
    fold_blocks,
    hash_cosets,
    encode_blocks,
    encode_size,
    encode,
    contract_size,
    contract,
};

} // namespace gp::matrix
