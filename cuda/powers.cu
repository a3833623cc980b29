#include "powers.cuh"

namespace gp {
namespace {

/* Enough for a thread's two exponentiations to cost about what its entries do. */
constexpr size_t ENTRIES_PER_THREAD = 64;

/* A row is written by `lanes` threads, each taking every lanes-th entry. */
template <class Entry>
__global__ void write_powers(Entry *out, PowerTable table, size_t lanes) {
    const size_t row = thread_index() / lanes, lane = thread_index() % lanes;
    if (row >> table.log_rows) return;
    const unsigned j = reverse_bits(unsigned(row), table.log_rows);
    const Fr ratio = Fr(table.ratio) * Fr(table.row_ratio).pow(j), step = ratio.pow(lanes);
    Fr value = Fr(table.first) * Fr(table.row_first).pow(j) * ratio.pow(lane);
    for (size_t k = lane; k < table.columns; k += lanes, value = value * step)
        out[row * table.columns + k] = Entry(value);
}

template <class Entry>
void fill(Context &c, Entry *out, const PowerTable &table) {
    const size_t lanes =
        gp_min(table.columns, gp_round_up(gp_div_up(table.columns, ENTRIES_PER_THREAD), 128));
    c.for_each(lanes << table.log_rows, write_powers<Entry>, out, table, lanes);
}

} // namespace

void fill_powers(Context &c, Fr *out, const PowerTable &table) {
    fill(c, out, table);
}

void fill_powers(Context &c, FrFactor *out, const PowerTable &table) {
    fill(c, out, table);
}

void powers(gp_backend *b, gp_fr *out, size_t n, gp_fr first, gp_fr ratio) {
    fill_powers(enter(b), on_device(out), {n, first, ratio});
}

} // namespace gp
