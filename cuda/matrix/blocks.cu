/* Extends and folds blocks of rows. A thread takes one block of one column, in its registers if the
 * size is a usual one. */
#include "../batch.cuh"
#include "entries.cuh"

#include "../babybear.cuh"

namespace gp::matrix {
namespace {

constexpr unsigned MOST_PLACES = 1 << GP_MAX_LOG_PERIOD;
constexpr unsigned ANY = 0; /* in place of a size's logarithm */

template <unsigned LOG>
struct Block {
    unsigned any_log;
    Bb at[LOG == ANY ? MOST_PLACES : 1 << LOG];

    GP_DEVICE_FN unsigned log() const {
        return LOG == ANY ? any_log : LOG;
    }
    GP_DEVICE_FN unsigned size() const {
        return 1u << log();
    }

    GP_DEVICE_FN void load(const gp_blocks &job, size_t column, size_t block) {
        const uint32_t cell = job.cells[column], rotation = GP_ROTATION_OF(cell);
        const gp_bb *in = job.sources[GP_SOURCE_OF(cell)] + GP_COLUMN_OF(cell) * job.height;
        const uint32_t first = uint32_t(job.first + (block << log())),
                       mask = uint32_t(job.height) - 1;
        if (LOG == ANY || job.log_spread) {
#pragma unroll
            for (uint32_t i = 0; i < size(); i++)
                at[i] = {in[(first + i + rotation) << job.log_spread & mask]};
            return;
        }
        const Bb next = {rotation ? in[(first + size()) & mask] : 0};
#pragma unroll
        for (unsigned i = 0; i < size(); i++)
            if (i % 4 == 0) {
                const Bb4 four = *reinterpret_cast<const Bb4 *>(in + first + i);
                memcpy(at + i, &four, sizeof four);
            }
#pragma unroll
        for (unsigned i = 0; i < size(); i++)
            if (rotation) at[i] = i + 1 < size() ? at[i + 1] : next;
    }

    /* To coefficients times the size, in bit-reversed order. */
    GP_DEVICE_FN void interpolate(const gp_bb *inverse_roots) {
#pragma unroll
        for (unsigned level = 0; level < log(); level++)
#pragma unroll
            for (unsigned pair = 0; pair < size() / 2; pair++) {
                const unsigned half = size() / 2 >> level, k = pair % half, i = 2 * pair - k;
                const Bb a = at[i], b = at[i + half];
                at[i] = a + b;
                at[i + half] =
                    k ? Bb{a.word + BB_P - b.word} * Bb{inverse_roots[k << level]} : a - b;
            }
    }

    GP_DEVICE_FN void evaluate(const gp_bb *roots) {
#pragma unroll
        for (unsigned step = 0; step < log(); step++)
#pragma unroll
            for (unsigned pair = 0; pair < size() / 2; pair++) {
                const unsigned half = 1u << step, k = pair % half, i = 2 * pair - k;
                const Bb a = at[i],
                         b = k ? at[i + half] * Bb{roots[k << (log() - 1 - step)]} : at[i + half];
                at[i] = a + b;
                at[i + half] = a - b;
            }
    }

    /* The threads' blocks lie end to end from `out` on, but only `count` of them. They pass through
     * shared memory, so that a warp writes whole lines. */
    GP_DEVICE_FN void store(gp_bb *out, size_t count) const {
        if constexpr (LOG == ANY) {
            for (unsigned i = 0; i < size() && threadIdx.x < count; i++)
                out[threadIdx.x * size() + i] = at[i].word;
        } else {
            constexpr unsigned FOURS = 1 << (LOG - 2);
#pragma unroll
            for (unsigned i = 0; i < FOURS; i++)
                gp_shared_memory[threadIdx.x * (FOURS | 1) + i] = {
                    at[4 * i].word, at[4 * i + 1].word, at[4 * i + 2].word, at[4 * i + 3].word};
            __syncthreads();
#pragma unroll
            for (unsigned step = 0; step < FOURS; step++) {
                const unsigned i = step * BATCH_THREADS + threadIdx.x;
                if (i / FOURS < count)
                    reinterpret_cast<uint4 *>(out)[i] =
                        gp_shared_memory[i / FOURS * (FOURS | 1) + i % FOURS];
            }
            __syncthreads();
        }
    }
};

/* In Montgomery form. The scales take coefficients to a coset, and to that form too. */
struct Twiddles {
    gp_bb roots[MOST_PLACES / 2], inverse_roots[MOST_PLACES / 2];
    Bb scales[GP_MAX_COSETS][MOST_PLACES];
};

GP_DEVICE_FN unsigned log_blocks(const gp_blocks &job, unsigned log_n) {
    return 31 - __clz(int(job.rows)) - log_n;
}

template <unsigned LOG>
__global__ void __launch_bounds__(BATCH_THREADS)
    extend(const __grid_constant__ Batch<gp_blocks> batch, unsigned log_n,
           const __grid_constant__ Twiddles twiddles) {
    size_t thread;
    const gp_blocks &job = batch.find(thread);
    const unsigned bits = log_blocks(job, log_n);
    const size_t count = job.columns << bits, first = thread - threadIdx.x;
    Block<LOG> coefficients = {log_n}, values = {log_n};
    if (thread < count) coefficients.load(job, thread >> bits, thread & ((size_t(1) << bits) - 1));
    coefficients.interpolate(twiddles.inverse_roots);
#pragma unroll 1
    for (unsigned coset = 0; coset < job.cosets; coset++) {
#pragma unroll
        for (unsigned i = 0; i < values.size(); i++)
            values.at[i] = coefficients.at[i] * twiddles.scales[coset][i];
        values.evaluate(twiddles.roots);
        values.store(job.out + ((coset * count + first) << log_n), count - first);
    }
}

/* Times R^2. */
struct Weights {
    Bb4 at[MOST_PLACES];
};

template <unsigned LOG>
__global__ void __launch_bounds__(BATCH_THREADS)
    fold(const __grid_constant__ Batch<gp_blocks> batch, unsigned log_n,
         const __grid_constant__ Weights weights) {
    size_t thread;
    const gp_blocks &job = batch.find(thread);
    const unsigned bits = log_blocks(job, log_n);
    const size_t column = thread >> bits, block = thread - (column << bits);
    if (column >= job.columns) return;
    Block<LOG> values = {log_n};
    values.load(job, column, block);
    Bb4Sum sum = {};
#pragma unroll
    for (unsigned i = 0; i < values.size(); i++)
        sum = add_product(sum, weights.at[i], values.at[i]);
    const Bb4 out = reduce(sum);
#pragma unroll
    for (unsigned k = 0; k < 4; k++)
        job.out[((4 * column + k) << bits) + block] = out.c[k].word;
}

} // namespace

void extend_blocks(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n) {
    const size_t n = size_t(1) << log_n;
    Twiddles twiddles = {};
    gp_bb_powers(twiddles.roots, n / 2, BB_R, gp_bb_root(log_n));
    gp_bb_powers(twiddles.inverse_roots, n / 2, BB_R, gp_bb_inv(gp_bb_root(log_n)));
    const gp_bb scale = gp_bb_mul(BB_R_SQUARED, gp_bb_inv(gp_bb(n)));
    for (unsigned coset = 0; coset < GP_MAX_COSETS; coset++) {
        gp_bb powers[MOST_PLACES];
        gp_bb_powers(powers, n, scale, gp_block_coset(coset));
        for (size_t i = 0; i < n; i++)
            twiddles.scales[coset][gp_reverse_bits(i, log_n)] = {powers[i]};
    }
    launch_batches(
        enter(b), jobs, count, [&](const gp_blocks &job) { return job.columns * job.rows / n; },
        log_n == 4   ? extend<4>
        : log_n == 2 ? extend<2>
                     : extend<ANY>,
        5 * BATCH_THREADS * sizeof(uint4), log_n, twiddles);
}

void fold_blocks(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n,
                 const gp_bb4 *weights) {
    Weights scaled = {};
    for (size_t i = 0; i < size_t(1) << log_n; i++)
        for (int k = 0; k < GP_BB4_DEGREE; k++)
            scaled.at[i].c[k] = {gp_bb_mul(weights[i].c[k], BB_R_SQUARED)};
    launch_batches(
        enter(b), jobs, count,
        [&](const gp_blocks &job) { return job.columns * job.rows >> log_n; },
        log_n == 4   ? fold<4>
        : log_n == 2 ? fold<2>
                     : fold<ANY>,
        0, log_n, scaled);
}

} // namespace gp::matrix
