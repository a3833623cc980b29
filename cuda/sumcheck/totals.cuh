/* Sums over a whole launch, which reach the host without another. */
#ifndef GP_CUDA_SUMCHECK_TOTALS_CUH
#define GP_CUDA_SUMCHECK_TOTALS_CUH

#include "../reply.cuh"
#include "entries.cuh"

namespace gp::sumcheck {

/* Each coefficient gathers in a counter of the context, whose top bits
 * count its terms. The thread that adds the last posts the sum, and leaves the counter zero. */
struct Totals {
    static constexpr unsigned SUM_BITS = 48;
    unsigned long long *counters;
    Reply reply;

    static Totals start(Context &c) {
        return {c.totals, expect_reply(c)};
    }

    /* Adds a warp's sums to the totals from `first` on, as `warps` < 2^16 do in all.
     * Every thread calls it, and it overwrites shared memory. */
    template <unsigned COUNT>
    GP_DEVICE_FN void add(unsigned first, const Bb4 (&sums)[COUNT], unsigned warps) const {
        const unsigned lane = threadIdx.x % WARP, place = 4 * first + lane;
        Bb *room =
            reinterpret_cast<Bb *>(gp_shared_memory) + threadIdx.x / WARP * COUNT * 4 * (WARP + 1);
#pragma unroll
        for (unsigned i = 0; i < COUNT * 4; i++)
            room[i * (WARP + 1) + lane] = sums[i / 4].c[i % 4];
        __syncthreads();
        if (lane >= COUNT * 4) return;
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
