/* Tables of powers in any field: geometric sequences, and the NTT's twiddles. */
#ifndef GP_CUDA_POWERS_CUH
#define GP_CUDA_POWERS_CUH

#include "context.cuh"

namespace gp {

template <class F>
__device__ __noinline__ F power(F base, uint64_t exponent) {
    F out = F::one();
    for (; exponent; exponent >>= 1, base = base * base)
        if (exponent & 1) out = out * base;
    return out;
}

/* Entry k of row r is first * ratio^k * (row_first * row_ratio^k)^j, where j is r with its
 * log_rows bits reversed. The table is stored in strips of 2^log_width columns, each row by row. */
template <class F>
struct PowerTable {
    size_t columns;
    F first, ratio;
    unsigned log_rows;
    F row_first, row_ratio;
    unsigned log_width;
};

/* A row is written by `lanes` threads, each taking every lanes-th entry. */
template <class Entry, class F>
__global__ void write_powers(Entry *out, PowerTable<F> table, size_t lanes) {
    const size_t row = thread_index() / lanes, lane = thread_index() % lanes;
    if (row >> table.log_rows) return;
    const unsigned j = reverse_bits(unsigned(row), table.log_rows);
    const F ratio = table.ratio * power(table.row_ratio, j), step = power(ratio, lanes);
    F value = table.first * power(table.row_first, j) * power(ratio, lane);
    for (size_t k = lane; k < table.columns; k += lanes, value = value * step) {
        const size_t strip = k >> table.log_width << table.log_width;
        out[(strip << table.log_rows) + (row << table.log_width) + k - strip] =
            Entry(value.reduced());
    }
}

/* With 64 entries to a thread, its exponentiations cost about what its entries do. */
template <class Entry, class F>
void fill_powers(Context &c, Entry *out, const PowerTable<F> &table) {
    const size_t lanes = gp_min(table.columns, gp_round_up(gp_div_up(table.columns, 64), 128));
    c.for_each(lanes << table.log_rows, write_powers<Entry, F>, out, table, lanes);
}

} // namespace gp
#endif
