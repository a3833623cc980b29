/* Tables of eq, halving, and the table of all. */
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

} // namespace

const gp_sumcheck_kernels KERNELS = {eq, halve, add_fractions, fraction_rounds};

} // namespace gp::sumcheck
