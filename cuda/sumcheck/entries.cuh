/* The entries of gp_sumcheck_kernels, and what they share. */
#ifndef GP_CUDA_SUMCHECK_ENTRIES_CUH
#define GP_CUDA_SUMCHECK_ENTRIES_CUH

#include "../reply.cuh"

#include "../babybear.cuh"
#include "gpuprove/sumcheck_kernels.h"

namespace gp::sumcheck {

extern const gp_sumcheck_kernels KERNELS;

void prefix_sums(gp_backend *b, gp_bb *cells, unsigned log_rows, size_t columns);
void interpolate(gp_backend *b, gp_bb *cells, unsigned log_rows, size_t columns);
void add_fractions(gp_backend *b, gp_bb *const *out, const gp_fractions *in);
void fraction_rounds(gp_backend *b, gp_bb4 *host, const gp_fraction_rounds *rounds);

constexpr unsigned BLOCK = Context::BLOCK, WARP = 32;

inline Bb4 plain(gp_bb4 a) {
    return {{{a.c[0]}, {a.c[1]}, {a.c[2]}, {a.c[3]}}};
}

inline Bb4 montgomery(gp_bb4 a) {
    return plain(gp_bb4_to_montgomery(a));
}

inline Bb4Factor factor(gp_bb4 a) {
    const Bb4 b = montgomery(a), wrapped = montgomery(gp_bb4_scale(a, GP_BB4_NON_RESIDUE));
    return {{wrapped.c[1], wrapped.c[2], wrapped.c[3], b.c[0], b.c[1], b.c[2], b.c[3]}};
}

/* In Montgomery form. Its coordinates beyond those given are zero. */
struct Point {
    Bb4 at[GP_MAX_VARIABLES];

    static Point of(const gp_bb4 *coordinates, unsigned count) {
        Point out = {};
        for (unsigned i = 0; i < count; i++)
            out.at[i] = montgomery(coordinates[i]);
        return out;
    }

    /* `value` times eq of the coordinates from `first` to before `end`, and the bits of `corner`.
     */
    GP_DEVICE_FN Bb4 times_eq(Bb4 value, unsigned first, unsigned end, size_t corner) const {
#pragma unroll 1
        for (unsigned i = first; i < end; i++, corner >>= 1) {
            const Bb4 at_1 = value * at[i];
            value = corner & 1 ? at_1 : value - at_1;
        }
        return value;
    }
};

/* Sums over a whole launch. Each coefficient gathers in a counter of the context, whose top bits
 * count its terms. The thread that adds the last posts the sum, and leaves the counter zero. */
struct Totals {
    static constexpr unsigned SUM_BITS = 48;
    unsigned long long *counters;
    Reply reply;

    template <unsigned COUNT>
    static constexpr size_t SHARED_BYTES = size_t(BLOCK / WARP) * COUNT * 4 * (WARP + 1) *
                                           sizeof(Bb);

    static Totals start(Context &c) {
        return {c.totals, expect_reply(c)};
    }

    /* Adds a warp's first `count` sums to the totals from `first` on, as `warps` < 2^16 do in all.
     * Every thread calls it, and it overwrites SHARED_BYTES. */
    template <unsigned COUNT>
    GP_DEVICE_FN void add(unsigned first, const Bb4 (&sums)[COUNT], unsigned count,
                          unsigned warps) const {
        const unsigned lane = threadIdx.x % WARP, place = 4 * first + lane;
        Bb *room =
            reinterpret_cast<Bb *>(gp_shared_memory) + threadIdx.x / WARP * COUNT * 4 * (WARP + 1);
#pragma unroll
        for (unsigned i = 0; i < COUNT * 4; i++)
            room[i * (WARP + 1) + lane] = sums[i / 4].c[i % 4];
        __syncthreads();
        if (lane >= count * 4) return;
        unsigned long long term = 0;
#pragma unroll
        for (unsigned i = 0; i < WARP; i++)
            term += room[lane * (WARP + 1) + i].word;
        term = term % BB_P + (1ull << SUM_BITS);
        const unsigned long long total = atomicAdd(counters + place, term) + term;
        if (total >> SUM_BITS != warps) return;
        reply.post(place, uint32_t(total % (1ull << SUM_BITS) % BB_P));
        counters[place] = 0;
    }

    /* Waits for the first `count`. */
    void take(Context &c, gp_bb4 *host, unsigned count) const {
        uint32_t words[Context::TOTALS];
        if (await_reply(c, words, reply, count * 4)) memcpy(host, words, count * sizeof *host);
    }
};

} // namespace gp::sumcheck
#endif
