/* The NTT, by decimation in time, in a few passes of up to eight stages each.
 *
 * Between passes the output holds finished transforms of `span` points each, end to end, in the
 * bit-reversed order of the inputs' residues. A pass joins each R = 2^log_rows of them: it scales
 * entry k of the j-th by (shift' * root'^k)^j, and runs an R-point transform across them in shared
 * memory. So the coset costs one product, in the first pass, and the order is natural at both ends.
 * The roots within a tile are few, and are stored as Factors. */
#include "powers.cuh"

namespace gp {
namespace {

/* Eight columns make 256-byte accesses, and fill the shared-memory banks once per half. */
constexpr unsigned LOG_COLUMNS = 3, COLUMNS = 1 << LOG_COLUMNS;
constexpr unsigned MAX_LOG_ROWS = 8, MAX_PASSES = 4, MAX_THREADS = 256;
/* A pass whose twiddles would be more than this takes each as the product of two. */
constexpr unsigned MAX_LOG_TWIDDLES = 20;

struct Pass {
    unsigned log_n, log_span, log_rows;
    unsigned log_fine; /* column k takes fine[k % 2^log_fine] * coarse[k / 2^log_fine] */
    Fr *fine;          /* each table is null where it would be all ones */
    FrFactor *coarse;
    FrFactor *after; /* a factor for each row of the result */
    FrFactor *roots; /* the first R / 2 powers of the root of order R */
};

/* The first pass's input. */
struct Source {
    const Fr *data;
    size_t length;
    Fr wrap; /* the value of X^n on the coset */
};

struct Tile : SharedElements<Fr> {
    /* Swizzled, so that eight rows of a column also lie in different banks. */
    static GP_DEVICE_FN unsigned at(unsigned row, unsigned column) {
        return row * COLUMNS + (column ^ row % COLUMNS);
    }
};

/* Coefficient i modulo X^n - wrap. */
GP_DEVICE_FN Fr read_folded(const Source &source, size_t i, unsigned log_n) {
    if (i >= source.length) return Fr();
    size_t at = i + ((source.length - 1 - i) >> log_n << log_n);
    Fr sum = source.data[at];
#pragma unroll 1
    while (at > i)
        sum = sum * source.wrap + source.data[at -= size_t(1) << log_n];
    return sum;
}

GP_DEVICE_FN void butterfly(Fr &a, Fr &b) {
    const Fr difference = a - b;
    a = a + b;
    b = difference;
}

/* From bit-reversed rows to natural ones, two stages at a time. The root's index is the slowest
 * part of a thread's number, so most warps share their roots, and skip the products by one
 * together. */
GP_DEVICE_FN void transform_tile(const Tile &tile, const Pass &pass) {
    unsigned done = pass.log_rows % 2;
    if (done) {
        for (unsigned t = threadIdx.x; t < tile.count / 2; t += blockDim.x) {
            const unsigned i = Tile::at(t / COLUMNS * 2, t % COLUMNS);
            const unsigned j = Tile::at(t / COLUMNS * 2 + 1, t % COLUMNS);
            Fr a = tile.load(i), b = tile.load(j);
            butterfly(a, b);
            tile.store(i, a);
            tile.store(j, b);
        }
        __syncthreads();
    }
    for (; done < pass.log_rows; done += 2) {
        const unsigned log_groups = pass.log_rows - done - 2;
        for (unsigned t = threadIdx.x; t < tile.count / 4; t += blockDim.x) {
            const unsigned k = t / COLUMNS >> log_groups, group = t / COLUMNS - (k << log_groups);
            unsigned at[4];
            Fr x[4];
#pragma unroll
            for (unsigned i = 0; i < 4; i++) {
                at[i] = Tile::at(((4 * group + i) << done) + k, t % COLUMNS);
                x[i] = tile.load(at[i]);
            }
            if (k) {
                const FrFactor root = pass.roots[2 * k << log_groups];
                x[1] = x[1] * root;
                x[3] = x[3] * root;
            }
            butterfly(x[0], x[1]);
            butterfly(x[2], x[3]);
            if (k) x[2] = x[2] * FrFactor(pass.roots[k << log_groups]);
            x[3] = x[3] * FrFactor(pass.roots[(k + (1 << done)) << log_groups]);
            butterfly(x[0], x[2]);
            butterfly(x[1], x[3]);
#pragma unroll
            for (unsigned i = 0; i < 4; i++)
                tile.store(at[i], x[i]);
        }
        __syncthreads();
    }
}

GP_DEVICE_FN Fr result(const Tile &tile, const Pass &pass, unsigned row, unsigned column) {
    const Fr value = tile.load(Tile::at(row, column));
    return pass.after ? value * FrFactor(pass.after[row]) : value;
}

/* A column is the inputs of one residue modulo n / R, and becomes one stretch of the output. */
__global__ void __launch_bounds__(MAX_THREADS, 2) first_pass(Fr *out, Source source, Pass pass) {
    const Tile tile = {{gp_shared_memory, COLUMNS << pass.log_rows}};
    const unsigned log_residues = pass.log_n - pass.log_rows, first = blockIdx.x * COLUMNS;
    for (unsigned t = threadIdx.x; t < tile.count; t += blockDim.x) {
        const unsigned row = t / COLUMNS, column = t % COLUMNS;
        const size_t i =
            (size_t(reverse_bits(row, pass.log_rows)) << log_residues) + first + column;
        const Fr value = read_folded(source, i, pass.log_n);
        tile.store(Tile::at(row, column), pass.coarse ? value * FrFactor(pass.coarse[row]) : value);
    }
    __syncthreads();
    transform_tile(tile, pass);
    for (unsigned t = threadIdx.x; t < tile.count; t += blockDim.x) {
        const unsigned column = t >> pass.log_rows, row = t - (column << pass.log_rows);
        if ((first + column) >> log_residues) break;
        out[(size_t(reverse_bits(first + column, log_residues)) << pass.log_rows) + row] =
            result(tile, pass, row, column);
    }
}

/* In place. A column is entry k of R neighbouring transforms. */
__global__ void __launch_bounds__(MAX_THREADS, 2) later_pass(Fr *data, Pass pass) {
    const Tile tile = {{gp_shared_memory, COLUMNS << pass.log_rows}};
    const size_t index = size_t(blockIdx.x) * COLUMNS, group = index >> pass.log_span;
    const unsigned column = threadIdx.x % COLUMNS;
    const unsigned k = unsigned(index - (group << pass.log_span)) + column;
    data += (group << pass.log_span << pass.log_rows) + k;

    const unsigned log_coarse = pass.log_span - pass.log_fine, k_coarse = k >> pass.log_fine;
    for (unsigned row = threadIdx.x / COLUMNS; !(row >> pass.log_rows);
         row += blockDim.x / COLUMNS) {
        Fr value = data[size_t(row) << pass.log_span];
        value = value * Fr(pass.fine[((row - k_coarse) << pass.log_fine) + k]);
        if (pass.coarse) value = value * FrFactor(pass.coarse[(row << log_coarse) + k_coarse]);
        tile.store(Tile::at(row, column), value);
    }
    __syncthreads();
    transform_tile(tile, pass);
    for (unsigned row = threadIdx.x / COLUMNS; !(row >> pass.log_rows); row += blockDim.x / COLUMNS)
        data[size_t(row) << pass.log_span] = result(tile, pass, row, column);
}

struct Plan {
    Pass passes[MAX_PASSES];
    unsigned count;
    size_t bytes;
};

Plan make_plan(const gp_ntt &ntt, const void *tables) {
    Plan plan = {};
    /* Up to 2^16 points, two passes of the largest tiles would leave most of a card idle. */
    const unsigned most = ntt.log_n > 16 || ntt.log_n <= MAX_LOG_ROWS ? MAX_LOG_ROWS : 6;
    plan.count = unsigned(gp_max(gp_div_up(ntt.log_n, most), 1));
    const bool coset = !gp_fr_equal(ntt.shift.fr, gp_fr_one());
    Carver carver(tables ? tables : reinterpret_cast<void *>(GP_ALIGNMENT));
    for (unsigned i = 0, log_span = 0; i < plan.count; log_span += plan.passes[i++].log_rows) {
        Pass &pass = plan.passes[i];
        pass = {ntt.log_n, log_span, unsigned(gp_div_up(ntt.log_n - log_span, plan.count - i))};
        const size_t rows = size_t(1) << pass.log_rows;
        const bool split = log_span + pass.log_rows > MAX_LOG_TWIDDLES;
        pass.log_fine = split ? log_span / 2 + 1 : log_span;
        if (i > 0) pass.fine = carver.take<Fr>(rows << pass.log_fine);
        if (i > 0 ? split : ntt.inverse ? plan.count == 1 : coset)
            pass.coarse = carver.take<FrFactor>(rows << (log_span - pass.log_fine));
        if (ntt.inverse && coset && i + 1 == plan.count) pass.after = carver.take<FrFactor>(rows);
        pass.roots = carver.take<FrFactor>(rows / 2);
    }
    plan.bytes = carver.size();
    return plan;
}

gp_fr squared_times(gp_fr a, unsigned count) {
    return gp_fr_pow(a, uint64_t(1) << count);
}

} // namespace

size_t twiddles_size(gp_backend *, const gp_ntt *ntt) {
    return make_plan(*ntt, nullptr).bytes;
}

/* The inverse is the forward transform by 1 / root, with result i scaled by 1 / (n * shift^i). For
 * i = row * span + k, the last pass takes in the part for k with its twiddles, the rest after. */
void twiddles(gp_backend *b, void *out, const gp_ntt *ntt) {
    Context &c = enter(b);
    const Plan plan = make_plan(*ntt, out);
    const gp_fr one = gp_fr_one(), root = ntt->inverse ? gp_fr_inv(ntt->root.fr) : ntt->root.fr;
    for (unsigned i = 0; i < plan.count; i++) {
        const Pass &pass = plan.passes[i];
        const unsigned above = pass.log_n - pass.log_span - pass.log_rows;
        const size_t rows = size_t(1) << pass.log_rows;
        PowerTable table = {size_t(1) << pass.log_fine, one, one, pass.log_rows};
        table.row_ratio = squared_times(root, above);
        if (!ntt->inverse) {
            table.row_first = squared_times(ntt->shift.fr, above);
        } else if (above == 0) {
            table.first = gp_fr_inv(gp_fr_from_u64(uint64_t(1) << pass.log_n));
            table.ratio = gp_fr_inv(ntt->shift.fr);
        }

        if (pass.fine) {
            fill_powers(c, pass.fine, table);
            table.first = table.row_first = one;
        }
        if (pass.coarse)
            fill_powers(c, pass.coarse,
                        {size_t(1) << (pass.log_span - pass.log_fine), table.first,
                         squared_times(table.ratio, pass.log_fine), pass.log_rows, table.row_first,
                         squared_times(table.row_ratio, pass.log_fine)});
        if (pass.after)
            fill_powers(c, pass.after, {rows, one, squared_times(table.ratio, pass.log_span)});
        fill_powers(c, pass.roots,
                    {rows / 2, one, squared_times(root, pass.log_n - pass.log_rows)});
    }
}

void ntt(gp_backend *b, void *out, const void *in, size_t length, size_t columns, const gp_ntt *ntt,
         const void *twiddles) {
    Context &c = enter(b);
    if (ntt->field != GP_BN254 || ntt->reversed_in || ntt->reversed_out || columns != 1)
        c.check(cudaErrorInvalidValue);
    const Plan plan = make_plan(*ntt, twiddles);
    const size_t n = size_t(1) << ntt->log_n;
    for (unsigned i = 0; i < plan.count; i++) {
        const Pass &pass = plan.passes[i];
        const size_t tile = COLUMNS << pass.log_rows;
        const dim3 grid(unsigned(gp_div_up(n, tile)));
        const unsigned threads = unsigned(gp_min(gp_max(tile / 4, 32), MAX_THREADS));
        if (i == 0)
            c.launch(first_pass, grid, threads, tile * sizeof(Fr), static_cast<Fr *>(out),
                     Source{static_cast<const Fr *>(in), length, Fr(gp_fr_pow(ntt->shift.fr, n))},
                     pass);
        else
            c.launch(later_pass, grid, threads, tile * sizeof(Fr), static_cast<Fr *>(out), pass);
    }
}

} // namespace gp
