/* Encodes blocks of BabyBear values. A thread holds one in its registers. */
#include "entries.cuh"

#include "../babybear.cuh"

namespace gp::matrix {
namespace {

template <unsigned SIZE>
struct alignas(SIZE < 4 ? 4 * SIZE : 16) Block {
    Bb of[SIZE];
};

/* In Montgomery form: w^-i for i below half a block, and 1 / its size. */
struct Factors {
    Bb roots[1 << GP_MAX_LOG_BLOCK >> 1], scale;
};

template <unsigned LOG_SIZE, unsigned SIZE = 1 << LOG_SIZE>
__global__ void encode(Block<SIZE> *out, const Block<SIZE> *in, size_t count, Factors factors) {
    if (thread_index() >= count) return;
    const Block<SIZE> values = in[thread_index()];
    Block<SIZE> x;
#pragma unroll
    for (unsigned i = 0; i < SIZE; i++)
        x.of[i] = values.of[reverse_bits(i, LOG_SIZE)] * factors.scale;
#pragma unroll
    for (unsigned half = 1; half < SIZE; half *= 2)
#pragma unroll
        for (unsigned i = 0; i < SIZE; i++) {
            if (i & half) continue;
            const Bb high = x.of[i | half];
            const Bb product = i % half ? high * factors.roots[i % half * (SIZE / 2 / half)] : high;
            x.of[i | half] = x.of[i] - product;
            x.of[i] = x.of[i] + product;
        }
#pragma unroll
    for (unsigned bit = 1; bit < SIZE; bit *= 2)
#pragma unroll
        for (unsigned i = 0; i < SIZE; i++)
            if (i & bit) x.of[i] = x.of[i] + x.of[i ^ bit];
    out[thread_index()] = x;
}

template <unsigned LOG_SIZE = GP_MAX_LOG_BLOCK>
void launch(Context &c, gp_bb *out, const gp_bb *in, size_t n, unsigned log_block,
            const Factors &factors) {
    using Whole = Block<1 << LOG_SIZE>;
    if (log_block == LOG_SIZE)
        c.for_each(n >> LOG_SIZE, encode<LOG_SIZE>, reinterpret_cast<Whole *>(out),
                   reinterpret_cast<const Whole *>(in), n >> LOG_SIZE, factors);
    else if constexpr (LOG_SIZE > 0)
        launch<LOG_SIZE - 1>(c, out, in, n, log_block, factors);
}

} // namespace

void encode_blocks(gp_backend *b, gp_bb *out, const gp_bb *in, size_t n, unsigned log_block) {
    const gp_bb root = gp_bb_inv(gp_bb_root(log_block));
    Factors factors = {{{BB_R}}, {gp_bb_mul(gp_bb_inv(1U << log_block), BB_R)}};
    for (size_t i = 1; i < GP_COUNT(factors.roots); i++)
        factors.roots[i] = {gp_bb_mul(factors.roots[i - 1].word, root)};
    launch(enter(b), out, in, n, log_block, factors);
}

} // namespace gp::matrix
