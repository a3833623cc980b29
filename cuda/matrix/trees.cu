/* Leaves, nodes and proofs of work, for any sponge. A thread hashes one. */
#include <type_traits>

#include "entries.cuh"
#include "poseidon2_babybear.cuh"
#include "poseidon2_bn254.cuh"
#include "poseidon2_goldilocks.cuh"

namespace gp::matrix {
namespace {

bool has_fast_doubles(const Context &c) {
    return c.capability == 80 || c.capability == 90 || c.capability == 100;
}

template <class Work>
void with_boojum_sponge(const Context &c, gp_hash hash, Work work) {
    if (gp_is_bn254(hash))
        work(Bn254Sponge());
    else if (has_fast_doubles(c))
        work(GoldilocksSponge<true>());
    else
        work(GoldilocksSponge<false>());
}

template <class Work>
void with_swirl_sponge(const Context &c, gp_hash hash, Work work) {
    if (gp_is_bn254(hash))
        work(PackingSponge());
    else if (has_fast_doubles(c))
        work(BabyBearSponge<ByDoubles>());
    else
        work(BabyBearSponge<ByIntegers>());
}

template <class Work>
void with_sponge(const Context &c, gp_hash hash, Work work) {
    if (gp_hash_field(hash) == GP_BABYBEAR)
        with_swirl_sponge(c, hash, work);
    else
        with_boojum_sponge(c, hash, work);
}

template <class Sponge, class Reader>
GP_DEVICE_FN Sponge absorbed(unsigned width, Reader read) {
    Sponge sponge = {};
#pragma unroll 1
    for (unsigned start = 0; start < width + Sponge::PADDING; start += Sponge::RATE) {
        Word values[Sponge::RATE];
#pragma unroll
        for (unsigned i = 0; i < Sponge::RATE; i++)
            values[i] = start + i < width ? read(start + i)
                                          : Word{start + i == width ? Sponge::PADDING : 0, 0};
        sponge.absorb(values);
    }
    return sponge;
}

/* Told that four blocks will do, the compiler interleaves a round's powers. */
template <class Sponge>
constexpr int BLOCKS = std::is_same_v<Sponge, BabyBearSponge<ByDoubles>> ? 4 : 0;
template <bool BY_DOUBLES>
constexpr int BLOCKS<GoldilocksSponge<BY_DOUBLES>> = 4;
#define GP_HASH_BOUNDS __launch_bounds__(Context::BLOCK, BLOCKS<Sponge>)

/* Rows are read in their order, and a digest fills a sector wherever it goes. */
template <class Sponge>
__global__ void GP_HASH_BOUNDS digest_rows(typename Sponge::Digest *out, gp_leaves leaves) {
    const size_t row = thread_index();
    if (row >> leaves.log_rows) return;
    const Word *in = reinterpret_cast<const Word *>(leaves.values) + row;
    const unsigned bits = leaves.log_group;
    out[reverse_bits(unsigned(row), leaves.log_rows)] =
        absorbed<Sponge>(unsigned(leaves.width), [&](unsigned i) {
            return in[size_t((i >> bits << bits) + reverse_bits(i, bits)) << leaves.log_rows];
        }).digest();
}

/* Neighbouring threads read neighbouring rows. Each keeps the nodes that wait for a sibling. */
template <class Sponge>
__global__ void GP_HASH_BOUNDS digest_subtrees(typename Sponge::Digest *out, gp_cosets cosets) {
    const unsigned log_groups = cosets.log_rows - cosets.log_split - cosets.log_group,
                   above = cosets.log_group - cosets.level;
    const unsigned index = unsigned(thread_index()),
                   coset = index >> (cosets.log_rows - cosets.level);
    const unsigned group = index % (1U << log_groups),
                   member = (index >> log_groups) % (1U << above);
    if (coset >= cosets.count) return;
    const size_t stride = size_t(1) << cosets.log_rows;
    const unsigned first_row = (((index - group) << cosets.level) + group) % unsigned(stride);
    auto *const capacities =
        reinterpret_cast<typename Sponge::Digest *>(cosets.capacities) + coset * stride;
    typename Sponge::Digest waiting[GP_MAX_LOG_GROUP + 1];
#pragma unroll 1
    for (unsigned row = 0; !(row >> cosets.level); row++) {
        const unsigned at = first_row + (row << log_groups);
        const gp_bb *in = cosets.values + coset * cosets.pitch + at;
        Sponge sponge = {};
        if (cosets.begin) sponge.resume(capacities[at]);
#pragma unroll 1
        for (int left = int(cosets.end - cosets.begin); left > 0;
             left -= Sponge::RATE, in += Sponge::RATE * stride)
            sponge.absorb(in, stride, left);
        if (cosets.end < cosets.width) {
            capacities[at] = sponge.capacity();
            continue;
        }
        unsigned level = 0;
#pragma unroll 1
        for (; row >> level & 1; level++)
            sponge.join(waiting[level], sponge.digest());
        waiting[level] = sponge.digest();
    }
    const unsigned chunk = first_row >> (cosets.log_rows - cosets.log_split);
    const size_t leaf =
        (((group << cosets.log_split) + chunk) << cosets.log_cosets) + cosets.first + coset;
    if (cosets.end == cosets.width) out[(leaf << above) + member] = waiting[cosets.level];
}

/* A block goes on above its own nodes. */
template <class Sponge>
__global__ void GP_HASH_BOUNDS digest_pairs(typename Sponge::Digest *tree, size_t n,
                                            unsigned levels) {
#pragma unroll 1
    for (unsigned level = 0; level < levels; level++, tree += n, n /= 2) {
        if (level) __syncthreads();
        const size_t share = blockDim.x >> level, i = blockIdx.x * share + threadIdx.x;
        if (threadIdx.x >= share || i >= n / 2) continue;
        Sponge sponge = {};
        sponge.join(tree[2 * i], tree[2 * i + 1]);
        tree[n + i] = sponge.digest();
    }
}

template <class Sponge>
GP_DEVICE_FN auto attempt(const gp_puzzle &puzzle, uint64_t nonce)
    -> decltype(Sponge().lowest_bits()) {
    return absorbed<Sponge>(
               GP_SEED_LENGTH + 2,
               [&](unsigned k) {
                   return k < GP_SEED_LENGTH
                              ? word_of(puzzle.seed[k])
                              : Word{uint32_t(k == GP_SEED_LENGTH ? nonce : nonce >> 32), 0};
               })
        .lowest_bits();
}

template <class Sponge>
GP_DEVICE_FN auto attempt(const gp_puzzle &puzzle, uint64_t nonce)
    -> decltype(Sponge().attempt(puzzle, 0)) {
    return Sponge().attempt(puzzle, uint32_t(nonce));
}

/* The grid moves through the nonces as one, so it stops soon after a solution. */
template <class Sponge>
__global__ void GP_HASH_BOUNDS try_nonces(uint32_t *out, gp_puzzle puzzle, uint64_t first,
                                          uint32_t count) {
    const volatile uint32_t *least = out;
#pragma unroll 1
    for (size_t i = thread_index(); i < count && i < *least; i += gridDim.x * blockDim.x)
        if (attempt<Sponge>(puzzle, first + i) % (uint64_t(1) << puzzle.bits) == 0)
            atomicMin(out, uint32_t(i));
}

} // namespace

void hash_leaves(gp_backend *b, gp_digest *out, const gp_leaves *leaves) {
    Context &c = enter(b);
    with_boojum_sponge(c, leaves->hash, [&](auto sponge) {
        using Sponge = decltype(sponge);
        c.for_each(size_t(1) << leaves->log_rows, digest_rows<Sponge>,
                   reinterpret_cast<typename Sponge::Digest *>(out), *leaves);
    });
}

void hash_cosets(gp_backend *b, gp_digest *out, const gp_cosets *cosets) {
    Context &c = enter(b);
    with_swirl_sponge(c, cosets->hash, [&](auto sponge) {
        using Sponge = decltype(sponge);
        c.for_each(cosets->count << cosets->log_rows >> cosets->level, digest_subtrees<Sponge>,
                   reinterpret_cast<typename Sponge::Digest *>(out), *cosets);
    });
}

/* Levels too small to fill the card share launches. */
void hash_nodes(gp_backend *b, gp_digest *tree, size_t n, unsigned levels, gp_hash hash) {
    Context &c = enter(b);
    with_sponge(c, hash, [&](auto sponge) {
        using Digest = typename decltype(sponge)::Digest;
        while (levels) {
            const bool small = n / 2 <= size_t(2) * c.multiprocessors * Context::BLOCK;
            const unsigned step =
                small ? unsigned(gp_min(levels, gp_log2_up(2 * Context::BLOCK))) : 1;
            c.for_each(n / 2, digest_pairs<decltype(sponge)>, reinterpret_cast<Digest *>(tree), n,
                       step);
            tree += 2 * (n - (n >> step));
            n >>= step;
            levels -= step;
        }
    });
}

void grind(gp_backend *b, uint32_t *out, const gp_puzzle *puzzle, uint64_t first, uint32_t count) {
    Context &c = enter(b);
    if (c.error == cudaSuccess) c.check(cudaMemsetAsync(out, 0xff, sizeof *out, c.stream));
    with_sponge(c, puzzle->hash, [&](auto sponge) {
        c.for_each(gp_min(count, size_t(4) * c.multiprocessors * Context::BLOCK),
                   try_nonces<decltype(sponge)>, out, *puzzle, first, count);
    });
}

} // namespace gp::matrix
