/* Cuts an NTT into passes, and makes their twiddles. */
#include "ntt_pass.cuh"
#include "powers.cuh"

namespace gp {
namespace {

constexpr unsigned MAX_PASSES = 4;
/* A pass whose twiddles would be more than this takes each as the product of two. */
constexpr unsigned MAX_LOG_TWIDDLES = 20;

/* The odd number such that the transform's root of order 2^k is 2^(192 / 2^k * twist), for k <= 5.
 */
unsigned find_twist(const gp_ntt &ntt) {
    const unsigned k = unsigned(gp_min(ntt.log_n, LOG_SHIFT_POINTS));
    const gp_element root = gp_element_pow(GP_GOLDILOCKS, ntt.root, uint64_t(1) << (ntt.log_n - k));
    const gp_element two = gp_element_from_u64(GP_GOLDILOCKS, 2);
    unsigned twist = 1;
    while (twist < SHIFT_POINTS &&
           gp_element_pow(GP_GOLDILOCKS, two, (192 >> k) * twist).word != root.word)
        twist += 2;
    return ntt.inverse ? SHIFT_POINTS - twist : twist;
}

template <class F>
struct Plan {
    using Factor = typename F::Factor;
    Pass<F> passes[MAX_PASSES];
    unsigned count;
    size_t bytes;

    /* Without `tables`, only the size means anything. */
    Plan(const gp_ntt &ntt, const void *tables)
        : count(unsigned(gp_max(gp_div_up(ntt.log_n, Shape<F>::MAX_LOG_ROWS), 1))) {
        static_assert(Shape<F>::MAX_LOG_ROWS >= 2 * Shape<F>::LOG_HELD,
                      "later passes are never tiny");
        const bool coset = !gp_element_equal(F::ID, ntt.shift, gp_element_one(F::ID));
        Carver carver(tables);
        for (unsigned i = 0, log_span = 0; i < count; log_span += passes[i++].log_rows) {
            Pass<F> &pass = passes[i];
            pass = {ntt.log_n, log_span, unsigned(gp_div_up(ntt.log_n - log_span, count - i))};
            const size_t rows = size_t(1) << pass.log_rows;
            const bool split = log_span + pass.log_rows > MAX_LOG_TWIDDLES;
            pass.log_fine = !split           ? log_span
                            : sizeof(F) < 32 ? gp_log2_up(Shape<F>::LANES)
                                             : log_span / 2 + 1;
            if (i > 0) pass.fine = carver.take<F>(rows << pass.log_fine);
            if (i > 0 ? split : ntt.inverse ? count == 1 : coset)
                pass.coarse = carver.take<Factor>(rows << (log_span - pass.log_fine));
            if (ntt.inverse && coset && i + 1 == count) pass.after = carver.take<Factor>(rows);
            pass.roots = carver.take<Factor>(BY_SHIFTS<F> ? rows : rows / 2);
            pass.twist = !BY_SHIFTS<F> ? 1 : i ? passes[0].twist : find_twist(ntt);
        }
        bytes = carver.size();
    }
};

/* The inverse is the forward transform by 1 / root, with result i scaled by 1 / (n * shift^i). For
 * i = row * span + k, the last pass takes in the part for k with its twiddles, the rest after. */
template <class F>
void fill_tables(Context &c, const Pass<F> &pass, const gp_ntt &ntt) {
    const auto raised = [](gp_element a, unsigned log_exponent) {
        return F(gp_element_pow(F::ID, a, uint64_t(1) << log_exponent));
    };
    const unsigned above = pass.log_n - pass.log_span - pass.log_rows;
    const bool scales = ntt.inverse && above == 0;
    const gp_element one = gp_element_one(F::ID),
                     n = gp_element_from_u64(F::ID, uint64_t(1) << pass.log_n);
    const gp_element root =
        gp_element_pow(F::ID, ntt.root, ntt.inverse ? (uint64_t(1) << pass.log_n) - 1 : 1);
    const gp_element ratio = scales ? gp_element_inv(F::ID, ntt.shift) : one;
    F first(scales ? gp_element_inv(F::ID, n) : one),
        row_first = raised(ntt.inverse ? one : ntt.shift, above);

    if (pass.fine) {
        fill_powers(c, pass.fine,
                    PowerTable<F>{size_t(1) << pass.log_fine, first, F(ratio), pass.log_rows,
                                  row_first, raised(root, above), gp_log2_up(Shape<F>::LANES)});
        first = row_first = F(one);
    }
    if (pass.coarse)
        fill_powers(c, pass.coarse,
                    PowerTable<F>{size_t(1) << (pass.log_span - pass.log_fine), first,
                                  raised(ratio, pass.log_fine), pass.log_rows, row_first,
                                  raised(root, above + pass.log_fine)});
    const size_t rows = size_t(1) << pass.log_rows;
    if (pass.after)
        fill_powers(c, pass.after, PowerTable<F>{rows, F(one), raised(ratio, pass.log_span)});
    const F row_root = raised(root, pass.log_n - pass.log_rows);
    if (!BY_SHIFTS<F>)
        fill_powers(c, pass.roots, PowerTable<F>{rows / 2, F(one), row_root});
    else if (rows > SHIFT_POINTS)
        fill_powers(c, pass.roots,
                    PowerTable<F>{rows / SHIFT_POINTS, F(one), F(one), LOG_SHIFT_POINTS, F(one),
                                  row_root, pass.log_rows - LOG_SHIFT_POINTS});
}

/* An index is a row, a middle and a column. Reversing its bits moves a middle's square tile to the
 * reversed middle, transposed; so a block swaps two tiles, and reads and writes whole rows. */
template <class F>
__global__ void swap_tiles(F *data, unsigned log_n, unsigned log_side) {
    const unsigned log_middles = log_n - 2 * log_side, side = 1 << log_side, pitch = side + 1;
    const unsigned middle = blockIdx.x & ((1U << log_middles) - 1);
    const unsigned middles[2] = {middle, reverse_bits(middle, log_middles)};
    if (middles[1] < middle) return;
    data += size_t(blockIdx.x >> log_middles) << log_n;
    const SharedArray<F> tiles = {2 * side * pitch};
    const auto place = [&](unsigned tile, unsigned i) {
        return data + (size_t(i >> log_side) << (log_n - log_side)) + (middles[tile] << log_side) +
               (i & (side - 1));
    };
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < side * side; i += blockDim.x) {
        const F pair[2] = {*place(0, i), *place(1, i)};
        const unsigned at =
            reverse_bits(i & (side - 1), log_side) * pitch + reverse_bits(i >> log_side, log_side);
        tiles.store(at, pair[1]);
        tiles.store(side * pitch + at, pair[0]);
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < side * side; i += blockDim.x) {
        *place(0, i) = tiles.load(i + (i >> log_side));
        *place(1, i) = tiles.load(side * pitch + i + (i >> log_side));
    }
}

template <class F>
void reverse_order(Context &c, F *data, size_t columns, unsigned log_n) {
    const unsigned log_side = unsigned(gp_min(log_n / 2, sizeof(F) < 32 ? 5 : 4));
    const size_t side = size_t(1) << log_side;
    c.launch(swap_tiles<F>, dim3(unsigned(columns << (log_n - 2 * log_side))), Context::BLOCK,
             2 * side * (side + 1) * sizeof(F), data, log_n, log_side);
}

/* Chosen on an H100. A large table of twiddles leaves L2 no room for tiles to wait in. */
template <class F>
void plan_caching(const Context &c, Pass<F> &pass, size_t tile_bytes) {
    const bool large = sizeof(F) << (pass.log_rows + pass.log_fine) > 4 << 20;
    const size_t ahead_bytes = size_t(c.multiprocessors) * (pass.log_span ? 52 << 10 : 32 << 10);
    pass.log_stripes = large && BY_SHIFTS<F> ? 2 : 0;
    pass.ahead = large ? INT32_MAX : unsigned(ahead_bytes / tile_bytes);
}

template <class F, unsigned LOG_ROWS = sizeof(F) < 32 ? Shape<F>::MAX_LOG_ROWS : 0>
void run_pass(Context &c, F *out, size_t count, const Source<F> &source, Pass<F> pass) {
    using Tile = Shape<F, LOG_ROWS>;
    constexpr size_t ROW_BYTES = (Tile::LANES + Tile::PADDING) * sizeof(F);
    static_assert(ROW_BYTES << (LOG_ROWS ? LOG_ROWS : Tile::FIXED_FROM - 1) <=
                      Context::LEAST_SHARED_LIMIT,
                  "a tile fits any card");
    if (LOG_ROWS && pass.log_rows != LOG_ROWS)
        return run_pass<F, (LOG_ROWS > Tile::FIXED_FROM ? LOG_ROWS - 1 : 0)>(c, out, count, source,
                                                                             pass);
    plan_caching(c, pass, Tile::LANES * sizeof(F) << pass.log_rows);
    const size_t lanes = count >> pass.log_rows, rows = size_t(1) << pass.log_rows;
    const dim3 grid(unsigned(gp_div_up(lanes >> pass.log_stripes, Tile::LANES)),
                    1U << pass.log_stripes);
    const unsigned threads = unsigned(Tile::LANES * gp_div_up(rows, Rows<F>::HELD));
    const size_t shared_bytes = rows * ROW_BYTES;
    if (pass.log_span == 0)
        c.launch(first_pass<F, LOG_ROWS>, grid, threads, shared_bytes, out, source, pass, lanes);
    else
        c.launch(later_pass<F, LOG_ROWS>, grid, threads, shared_bytes, out, pass);
}

} // namespace

size_t twiddles_size(gp_backend *, const gp_ntt *ntt) {
    return in_field(ntt->field,
                    [&](auto zero) { return Plan<decltype(zero)>(*ntt, nullptr).bytes; });
}

void twiddles(gp_backend *b, void *out, const gp_ntt *ntt) {
    in_field(ntt->field, [&](auto zero) {
        const Plan<decltype(zero)> plan(*ntt, out);
        for (unsigned i = 0; i < plan.count; i++)
            fill_tables(enter(b), plan.passes[i], *ntt);
    });
}

void ntt(gp_backend *b, void *out, const void *in, size_t length, size_t columns, const gp_ntt *ntt,
         const void *twiddles) {
    Context &c = enter(b);
    in_field(ntt->field, [&](auto zero) {
        using F = decltype(zero);
        const size_t n = size_t(1) << ntt->log_n;
        const Plan<F> plan(*ntt, twiddles);
        const Source<F> source = {static_cast<const F *>(in), length,
                                  F(gp_element_pow(F::ID, ntt->shift, length > n ? n : 0)),
                                  ntt->reversed_in};
        for (unsigned i = 0; i < plan.count; i++)
            run_pass(c, static_cast<F *>(out), columns * n, source, plan.passes[i]);
        if (ntt->reversed_out) reverse_order(c, static_cast<F *>(out), columns, ntt->log_n);
    });
}

void reverse(gp_backend *b, void *data, gp_field field, unsigned log_n, size_t columns) {
    in_field(field, [&](auto zero) {
        reverse_order(enter(b), static_cast<decltype(zero) *>(data), columns, log_n);
    });
}

} // namespace gp
