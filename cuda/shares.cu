#include "shares.cuh"

namespace gp {
namespace {

constexpr uint32_t FAN_IN = 4;

/* A thread's way through its share. */
struct Walk {
    const Shares &shares;
    uint32_t first, count, bucket = 0, end;
    Xyzz sum, *out;

    GP_DEVICE_FN Walk(const Shares &shares_, uint32_t thread, uint32_t size)
        : shares(shares_), first(thread * size), count(min(size, shares_.total() - first)) {
        seek(first);
        shares.head_buckets[thread] = bucket;
        if (first > shares.start(bucket)) out = &shares.heads[thread];
    }

    /* Makes `sum` that of entry i's bucket. */
    GP_DEVICE_FN void reach(uint32_t i) {
        if (i != end) return;
        *out = sum;
        sum.zz = Fq();
        bucket++;
        seek(i);
    }

  private:
    GP_DEVICE_FN void seek(uint32_t i) {
        end = shares.ends[bucket];
        for (uint32_t high = shares.bucket_count - 1; end <= i; end = shares.ends[++bucket]) {
            const uint32_t middle = (bucket + high) / 2;
            if (shares.ends[middle] <= i)
                bucket = middle;
            else
                high = middle;
        }
        out = &shares.buckets[bucket];
    }
};

/* One plain loop keeps a warp together while its threads change buckets at different times. Each
 * point is fetched during the addition before its own, and its entry during the one before that. */
__global__ void __launch_bounds__(Context::BLOCK, Shares::BLOCKS_PER_MULTIPROCESSOR)
    add_entries(const __grid_constant__ Shares shares, const Affine *__restrict__ points) {
    if (thread_index() * shares.size() >= shares.total()) return;
    Walk walk(shares, uint32_t(thread_index()), shares.size());
    const auto entry_at = [&](uint32_t i) {
        return shares.entries[walk.first + min(i, walk.count - 1)];
    };
    uint32_t entry = entry_at(0), next_entry = entry_at(1);
    Affine fetched = points[entry & ~NEGATIVE];
    for (uint32_t i = 0; i < walk.count; i++) {
        Affine point = fetched;
        if (entry & NEGATIVE && !point.is_infinity()) point.y = point.y.negated();
        walk.reach(walk.first + i);
        entry = next_entry;
        fetched = points[entry & ~NEGATIVE];
        next_entry = entry_at(i + 2);
        walk.sum.add(point);
    }
    *walk.out = walk.sum;
}

/* One level of a tree over each bucket's pieces, where piece 0 is the bucket itself. Pieces
 * `stride` apart are summed in groups, by the thread of each group's second. */
__global__ void __launch_bounds__(Context::BLOCK) join_pieces(Shares shares, uint32_t stride) {
    const uint32_t thread = uint32_t(thread_index()), size = shares.size();
    if (size_t(thread) * size >= shares.total()) return;
    const uint32_t bucket = shares.head_buckets[thread];
    const uint32_t piece = thread - shares.start(bucket) / size;
    if (piece % (stride * FAN_IN) != stride) return;

    const uint32_t last = min((shares.ends[bucket] - 1) / size, thread + (FAN_IN - 2) * stride);
    Xyzz *out = piece == stride ? &shares.buckets[bucket] : &shares.heads[thread - stride];
    Xyzz sum = *out;
#pragma unroll 1
    for (uint32_t other = thread; other <= last; other += stride)
        sum.add(Xyzz(shares.heads[other]));
    *out = sum;
}

} // namespace

void sum_shares(Context &c, const Shares &shares, const Affine *points) {
    c.for_each(shares.threads, add_entries, shares, points);
    for (uint32_t stride = 1; stride < shares.threads; stride *= FAN_IN)
        c.for_each(shares.threads, join_pieces, shares, stride);
}

} // namespace gp
