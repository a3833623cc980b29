/* A counting sort in two levels: by the high half of the bucket's number, then by all of it. At
 * either level a tile's items fall in a narrow range of bins. So a block counts them in shared
 * memory, claims room with one global atomic per bin, and writes runs. Equal digits cost nothing
 * extra. */
#include <cub/device/device_scan.cuh>

#include "buckets.cuh"

namespace gp {
namespace {

constexpr unsigned THREADS = 512, ITEMS_PER_THREAD = 16, TILE = THREADS * ITEMS_PER_THREAD;
constexpr uint32_t LOCAL_BINS = 2048, NO_BUCKET = UINT32_MAX;
constexpr unsigned MAX_FINE_BITS = 10;
static_assert(1U << (MAX_WINDOW_BITS - 1 - MAX_FINE_BITS) <= LOCAL_BINS, "a window's groups fit");

/* A scalar above r / 2 is negated, so that small negative ones have few digits too. */
__global__ void write_digits(uint32_t *digits, const Fr *scalars, uint32_t n, Windows windows) {
    const size_t i = thread_index();
    if (i >= n) return;
    Limbs k = Fr(scalars[i]).plain(), negated = Fr::modulus();
    negated.subtract(k);
    const bool flip = Limbs(negated).subtract(k);
    if (flip) k = negated;

    const uint32_t full = 1U << windows.bits;
    uint32_t carry = 0;
    for (unsigned w = 0; w < windows.count; w++) {
        const uint32_t digit = (k.limb[0] & (full - 1)) + carry;
        carry = digit > full / 2;
        digits[size_t(w) * n + i] = (carry ? full - digit : digit) | (carry != flip ? NEGATIVE : 0);
#pragma unroll
        for (int j = 0; j < 8; j++)
            k.limb[j] = __funnelshift_r(k.limb[j], j < 7 ? k.limb[j + 1] : 0, windows.bits);
    }
}

/* A level gives the items of a block's tile, as (bucket, entry); says which bin a bucket is in and
 * the lowest bin of the tile; and stores items at their places. */

/* Rows of the grid are windows. */
struct ByGroup {
    const uint32_t *digits;
    uint32_t n;
    Windows windows;
    unsigned fine_bits;
    uint2 *out;
    uint32_t *cursors;

    __device__ uint32_t size() const {
        return n;
    }
    __device__ uint32_t first_bucket() const {
        return windows.table_stride ? 0 : blockIdx.y * windows.set_size();
    }
    __device__ uint2 item(uint32_t i) const {
        const uint32_t digit = digits[size_t(blockIdx.y) * n + i], magnitude = digit & ~NEGATIVE;
        return {magnitude ? first_bucket() + magnitude - 1 : NO_BUCKET,
                (blockIdx.y * windows.table_stride + i) | (digit & NEGATIVE)};
    }
    __device__ uint32_t bin(uint32_t bucket) const {
        return bucket >> fine_bits;
    }
    __device__ uint32_t lowest_bin() const {
        return bin(first_bucket());
    }
    __device__ void store(uint32_t place, uint2 item) const {
        out[place] = item;
    }
};

struct ByBucket {
    const uint2 *grouped;
    const uint32_t *total;
    unsigned fine_bits;
    uint32_t *out;
    uint32_t *cursors;

    __device__ uint32_t size() const {
        return *total;
    }
    __device__ uint2 item(uint32_t i) const {
        return grouped[i];
    }
    __device__ uint32_t bin(uint32_t bucket) const {
        return bucket;
    }
    __device__ uint32_t lowest_bin() const {
        return grouped[blockIdx.x * TILE].x >> fine_bits << fine_bits;
    }
    __device__ void store(uint32_t place, uint2 item) const {
        out[place] = item.y;
    }
};

struct Shared {
    uint32_t counts[LOCAL_BINS]; /* then where each bin starts in `staged` */
    uint32_t moves[LOCAL_BINS];  /* from a place in `staged` to one in the output */
    uint32_t total;
    uint2 staged[TILE];
};

template <class Level>
GP_DEVICE_FN void start_tile(uint2 items[ITEMS_PER_THREAD], Shared &shared, const Level &level,
                             uint32_t size) {
    /* No load is conditional, so all are in flight at once. */
    const uint32_t first = blockIdx.x * TILE + threadIdx.x;
#pragma unroll
    for (unsigned j = 0; j < ITEMS_PER_THREAD; j++)
        items[j] = level.item(min(first + j * THREADS, size - 1));
#pragma unroll
    for (unsigned j = 0; j < ITEMS_PER_THREAD; j++)
        if (first + j * THREADS >= size) items[j].x = NO_BUCKET;
    for (unsigned bin = threadIdx.x; bin < LOCAL_BINS; bin += THREADS)
        shared.counts[bin] = 0;
    __syncthreads();
}

/* Only where buckets are nearly empty does a tile reach beyond its local bins; those items go to
 * the global counters one by one. */
template <class Level>
__global__ void __launch_bounds__(THREADS) count_items(Level level) {
    Shared &shared = *reinterpret_cast<Shared *>(gp_shared_memory);
    const uint32_t size = level.size();
    if (blockIdx.x * TILE >= size) return;
    const uint32_t lowest = level.lowest_bin();
    uint2 items[ITEMS_PER_THREAD];
    start_tile(items, shared, level, size);
#pragma unroll
    for (const uint2 &item : items) {
        if (item.x == NO_BUCKET) continue;
        const uint32_t bin = level.bin(item.x);
        if (bin - lowest < LOCAL_BINS)
            atomicAdd(&shared.counts[bin - lowest], 1);
        else
            atomicAdd(&level.cursors[bin], 1);
    }
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < LOCAL_BINS; bin += THREADS)
        if (shared.counts[bin]) atomicAdd(&level.cursors[lowest + bin], shared.counts[bin]);
}

/* Moves each cursor from its bin's start to its end. */
template <class Level>
__global__ void __launch_bounds__(THREADS, 2) place_items(Level level) {
    Shared &shared = *reinterpret_cast<Shared *>(gp_shared_memory);
    const uint32_t size = level.size();
    if (blockIdx.x * TILE >= size) return;
    const uint32_t lowest = level.lowest_bin();
    if (threadIdx.x == 0) shared.total = 0;
    uint2 items[ITEMS_PER_THREAD];
    start_tile(items, shared, level, size);
#pragma unroll
    for (uint2 &item : items) {
        if (item.x == NO_BUCKET) continue;
        const uint32_t bin = level.bin(item.x);
        if (bin - lowest < LOCAL_BINS) {
            atomicAdd(&shared.counts[bin - lowest], 1);
        } else {
            level.store(atomicAdd(&level.cursors[bin], 1), item);
            item.x = NO_BUCKET;
        }
    }
    __syncthreads();

    /* Bins may be staged in any order, so a counter does in place of a prefix sum. */
    for (unsigned bin = threadIdx.x; bin < LOCAL_BINS; bin += THREADS) {
        const uint32_t count = shared.counts[bin];
        if (!count) continue;
        shared.counts[bin] = atomicAdd(&shared.total, count);
        shared.moves[bin] = atomicAdd(&level.cursors[lowest + bin], count) - shared.counts[bin];
    }
    __syncthreads();
#pragma unroll
    for (const uint2 &item : items)
        if (item.x != NO_BUCKET)
            shared.staged[atomicAdd(&shared.counts[level.bin(item.x) - lowest], 1)] = item;
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < shared.total; i += THREADS) {
        const uint2 item = shared.staged[i];
        level.store(i + shared.moves[level.bin(item.x) - lowest], item);
    }
}

} // namespace

BucketSort::BucketSort(Context &c, Carver &carver, Windows windows_, size_t most)
    : entries(carver.take<uint32_t>(most * windows_.count)),
      ends(carver.take<uint32_t>(windows_.buckets())), windows(windows_),
      fine_bits(unsigned(gp_min(windows_.bits / 2, MAX_FINE_BITS))),
      grouped(carver.take<uint2>(most * windows_.count)),
      group_ends(carver.take<uint32_t>(windows_.buckets() >> fine_bits)) {
    c.check(cub::DeviceScan::ExclusiveSum(nullptr, scan_bytes, ends, ends, int(windows.buckets())));
    scan_room = carver.take<char>(scan_bytes);
}

template <class Level>
void BucketSort::run_level(Context &c, Level level, dim3 grid, uint32_t bins) {
    clear(&c, level.cursors, bins * sizeof(uint32_t));
    c.launch(count_items<Level>, grid, THREADS, sizeof(Shared::counts), level);
    if (c.error == cudaSuccess)
        c.check(cub::DeviceScan::ExclusiveSum(scan_room, scan_bytes, level.cursors, level.cursors,
                                              int(bins), c.stream));
    c.launch(place_items<Level>, grid, THREADS, sizeof(Shared), level);
}

/* The digits are done with before the entries are written, so they share memory. */
void BucketSort::run(Context &c, const Fr *scalars, size_t n) {
    const uint32_t groups = windows.buckets() >> fine_bits;
    c.for_each(n, write_digits, entries, scalars, uint32_t(n), windows);
    run_level(c, ByGroup{entries, uint32_t(n), windows, fine_bits, grouped, group_ends},
              dim3(unsigned(gp_div_up(n, TILE)), windows.count), groups);
    run_level(c, ByBucket{grouped, group_ends + groups - 1, fine_bits, entries, ends},
              dim3(unsigned(gp_div_up(n * windows.count, TILE))), windows.buckets());
}

} // namespace gp
