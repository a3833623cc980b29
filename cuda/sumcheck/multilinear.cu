/* Tables of eq, halving, the rounds of a product, and the table of all. */
#include "../batch.cuh"
#include "entries.cuh"

namespace gp::sumcheck {
namespace {

GP_DEVICE_FN Bb4 load(const gp_bb *in, size_t rows, size_t r) {
    return {{{in[r]}, {in[rows + r]}, {in[2 * rows + r]}, {in[3 * rows + r]}}};
}

GP_DEVICE_FN void store(gp_bb *out, size_t rows, size_t r, Bb4 a) {
#pragma unroll
    for (unsigned i = 0; i < 4; i++)
        out[i * rows + r] = a.c[i].word;
}

/* A thread takes every value of this many highest bits, at one product for each. */
constexpr unsigned OWN_BITS = 4;

__host__ __device__ inline unsigned shared_bits(const gp_eq_table &table) {
    return table.count > OWN_BITS ? table.count - OWN_BITS : 0;
}

__global__ void write_eq(const __grid_constant__ Batch<gp_eq_table> batch,
                         const __grid_constant__ Point point, Bb4 scale) {
    size_t r;
    const gp_eq_table table = batch.find(r);
    const unsigned low = shared_bits(table), own = table.count - low;
    if (r >> low) return;
    Bb4 values[1 << OWN_BITS] = {point.times_eq(scale, table.first, table.first + low, r)};
#pragma unroll
    for (unsigned bit = 0; bit < OWN_BITS; bit++) {
        if (bit >= own) break;
        const Bb4Factor x = factor_of(point.at[table.first + low + bit]);
#pragma unroll
        for (unsigned i = 0; i < 1u << bit; i++) {
            values[i + (1 << bit)] = values[i] * x;
            values[i] = values[i] - values[i + (1 << bit)];
        }
    }
#pragma unroll
    for (size_t i = 0; i < 1 << OWN_BITS; i++)
        if (i >> own == 0) store(table.out, size_t(1) << table.count, r + (i << low), values[i]);
}

void eq(gp_backend *b, const gp_eq_table *tables, size_t count, const gp_bb4 *point, gp_bb4 scale) {
    unsigned coordinates = 0;
    for (size_t i = 0; i < count; i++)
        if (tables[i].count) coordinates = max(coordinates, tables[i].first + tables[i].count);
    launch_batches(
        enter(b), tables, count,
        [](const gp_eq_table &table) { return size_t(1) << shared_bits(table); }, write_eq, 0,
        Point::of(point, coordinates), plain(scale));
}

__global__ void halve_rows(const __grid_constant__ Batch<gp_halving> batch,
                           const __grid_constant__ Bb4Factor x) {
    size_t i;
    const gp_halving h = batch.find(i);
    const size_t rows = size_t(1) << h.log_rows, r = i & (rows - 1), start = 4 * (i - r);
    if (i >> h.log_rows >= h.columns) return;
    const gp_bb *in = h.in + 2 * start;
    store(h.out + start, rows, r,
          line(load(in, 2 * rows, 2 * r), load(in, 2 * rows, 2 * r + 1), x));
}

void halve(gp_backend *b, const gp_halving *halvings, size_t count, gp_bb4 x) {
    launch_batches(
        enter(b), halvings, count, [](const gp_halving &h) { return h.columns << h.log_rows; },
        halve_rows, 0, factor(x));
}

GP_DEVICE_FN Bb4 load(const gp_factors &in, unsigned column, size_t r) {
    return r < in.length ? load(in.cells + column * 4 * in.rows, in.rows, r) : Bb4{};
}

/* Rows 2r and 2r + 1 of a column of `summed`, which is made from `in` if that has cells. */
GP_DEVICE_FN void pair_of(Bb4 (&pair)[2], const gp_factors &summed, const gp_factors &in,
                          unsigned column, size_t r, const Bb4Factor &x) {
#pragma unroll
    for (unsigned i = 0; i < 2; i++)
        pair[i] =
            in.cells ? line(load(in, column, 4 * r + 2 * i), load(in, column, 4 * r + 2 * i + 1), x)
                     : load(summed, column, 2 * r + i);
#pragma unroll
    for (unsigned i = 0; i < 2; i++)
        if (in.cells && 2 * r + i < summed.length)
            store(summed.cells + column * 4 * summed.rows, summed.rows, 2 * r + i, pair[i]);
}

constexpr unsigned PRODUCT_BLOCKS = 5; /* on a multiprocessor */

__global__ void __launch_bounds__(BLOCK, PRODUCT_BLOCKS)
    sum_products(Totals totals, gp_factors summed, gp_factors in,
                 const __grid_constant__ Bb4Factor x) {
    Bb4 sums[GP_MAX_FACTORS] = {};
    for (size_t r = thread_index(); 2 * r < summed.length; r += size_t(gridDim.x) * BLOCK) {
        Bb4 terms[GP_MAX_FACTORS] = {};
#pragma unroll 1
        for (unsigned column = 0; column < summed.count; column++) {
            Bb4 pair[2];
            pair_of(pair, summed, in, column, r, x);
            const Bb4 slope = pair[1] - pair[0];
#pragma unroll
            for (unsigned i = 0; i < GP_MAX_FACTORS; i++, pair[1] = pair[1] + slope) {
                if (i >= summed.count) break;
                terms[i] = column ? terms[i] * pair[1] : pair[1];
            }
        }
#pragma unroll
        for (unsigned i = 0; i < GP_MAX_FACTORS; i++)
            sums[i] = sums[i] + terms[i];
    }
    totals.add(0, sums, summed.count, gridDim.x * (BLOCK / WARP));
}

void product_round(gp_backend *b, gp_bb4 *host, const gp_factors *folded, const gp_factors *in,
                   gp_bb4 x) {
    Context &c = enter(b);
    const gp_factors summed = folded ? *folded : *in;
    const size_t blocks =
        gp_min(summed.length / (2 * BLOCK) + 1, size_t(c.multiprocessors) * PRODUCT_BLOCKS);
    const Totals totals = Totals::start(c);
    c.launch(sum_products, unsigned(blocks), BLOCK, Totals::SHARED_BYTES<GP_MAX_FACTORS>, totals,
             summed, folded ? *in : gp_factors{}, factor(x));
    totals.take(c, host, in->count);
    for (unsigned i = 0; i < in->count; i++)
        host[i] = gp_bb4_scale(host[i], gp_bb_pow(GP_BB_RADIX, in->count - 1));
}

} // namespace

const gp_sumcheck_kernels KERNELS = {eq,          halve,         product_round,  prefix_sums,
                                     interpolate, add_fractions, fraction_rounds};

} // namespace gp::sumcheck
