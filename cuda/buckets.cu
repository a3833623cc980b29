/* A counting sort in two levels: by the high half of the bucket's number, then by all of it. At
 * either level a tile's items fall in a narrow range of bins. So a block counts them in shared
 * memory, claims room with one global atomic per bin, and writes runs. Equal digits cost nothing
 * extra. */
#include <cub/device/device_scan.cuh>

#include "buckets.cuh"

namespace gp {
namespace {

constexpr unsigned THREADS = 512, ITEMS_PER_THREAD = 16;
constexpr uint32_t LOCAL_BINS = 2048, NO_BUCKET = UINT32_MAX;
constexpr unsigned MAX_FINE_BITS = 10, LARGE_TILE_BITS = 21;
constexpr size_t MAX_WINDOW_GROUPS = 1U << (MAX_WINDOW_BITS - 1 - MAX_FINE_BITS);
constexpr size_t MAX_GROUPS = (253 / MAX_WINDOW_BITS + 1) * MAX_WINDOW_GROUPS;
static_assert(MAX_WINDOW_GROUPS <= LOCAL_BINS, "a window's groups fit");
static_assert(MAX_GROUPS * sizeof(uint32_t) <= Context::LEAST_SHARED_LIMIT, "all fit any card");

/* Calls take(w, digit) for each window, with the digit's sign in the bit NEGATIVE. A scalar above r
 * / 2 is negated, so that small negative ones have few digits too. */
template <class Take>
GP_DEVICE_FN void cut_digits(const Fr &scalar, const Windows &windows, Take take) {
    Limbs k = scalar.plain(), negated = Fr::modulus();
    negated.subtract(k);
    const bool flip = Limbs(negated).subtract(k);
    if (flip) k = negated;

    const uint32_t full = 1U << windows.bits;
    uint32_t carry = 0;
    for (unsigned w = 0; w < windows.count; w++) {
        const uint32_t digit = (k.limb[0] & (full - 1)) + carry;
        carry = digit > full / 2;
        take(w, (carry ? full - digit : digit) | (carry != flip ? NEGATIVE : 0));
#pragma unroll
        for (int j = 0; j < 8; j++)
            k.limb[j] = __funnelshift_r(k.limb[j], j < 7 ? k.limb[j + 1] : 0, windows.bits);
    }
}

GP_DEVICE_FN void clear_counts(uint32_t *counts, uint32_t bins) {
    for (uint32_t bin = threadIdx.x; bin < bins; bin += blockDim.x)
        counts[bin] = 0;
    __syncthreads();
}

GP_DEVICE_FN void add_counts(uint32_t *totals, const uint32_t *counts, uint32_t bins) {
    __syncthreads();
    for (uint32_t bin = threadIdx.x; bin < bins; bin += blockDim.x)
        if (counts[bin]) atomicAdd(&totals[bin], counts[bin]);
}

/* A level gives the items of a block's tile, as (bucket, entry); says which bin a bucket is in and
 * the lowest bin of the tile; and stores items at their places. */

__device__ uint32_t tile_start() {
    return blockIdx.x * blockDim.x * ITEMS_PER_THREAD;
}

/* Rows of the grid are windows. */
struct ByGroup {
    uint32_t *digits;
    uint32_t n;
    Windows windows;
    unsigned fine_bits;
    uint2 *out;
    uint32_t *cursors;

    __device__ uint32_t size() const {
        return n;
    }
    __device__ uint32_t bucket(unsigned w, uint32_t digit) const {
        const uint32_t magnitude = digit & ~NEGATIVE;
        return magnitude ? (windows.table_stride ? 0 : w * windows.set_size()) + magnitude - 1
                         : NO_BUCKET;
    }
    __device__ uint2 item(uint32_t i) const {
        const uint32_t digit = digits[size_t(blockIdx.y) * n + i];
        return {bucket(blockIdx.y, digit),
                (blockIdx.y * windows.table_stride + i) | (digit & NEGATIVE)};
    }
    __device__ uint32_t bin(uint32_t bucket) const {
        return bucket >> fine_bits;
    }
    __device__ uint32_t lowest_bin() const {
        return bin(bucket(blockIdx.y, 1));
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
        return grouped[tile_start()].x >> fine_bits << fine_bits;
    }
    __device__ void store(uint32_t place, uint2 item) const {
        out[place] = item.y;
    }
};

/* Followed by room to stage a tile. */
struct alignas(uint2) Shared {
    uint32_t counts[LOCAL_BINS]; /* then where each bin starts in `staged` */
    uint32_t moves[LOCAL_BINS];  /* from a place in `staged` to one in the output */
    uint32_t total;

    static constexpr size_t bytes(unsigned threads) {
        return sizeof(Shared) + threads * ITEMS_PER_THREAD * sizeof(uint2);
    }
};

static_assert(Shared::bytes(THREADS) <= Context::LEAST_SHARED_LIMIT, "a small tile fits any card");

/* No load is conditional, so all are in flight at once. */
template <class Level>
GP_DEVICE_FN void load_tile(uint2 items[ITEMS_PER_THREAD], const Level &level, uint32_t size) {
    const uint32_t first = tile_start() + threadIdx.x;
#pragma unroll
    for (unsigned j = 0; j < ITEMS_PER_THREAD; j++)
        items[j] = level.item(min(first + j * blockDim.x, size - 1));
#pragma unroll
    for (unsigned j = 0; j < ITEMS_PER_THREAD; j++)
        if (first + j * blockDim.x >= size) items[j].x = NO_BUCKET;
}

/* Also counts the groups, with all their bins in shared memory. */
__global__ void __launch_bounds__(THREADS) write_digits(ByGroup level, const Fr *scalars) {
    uint32_t *counts = reinterpret_cast<uint32_t *>(gp_shared_memory);
    const uint32_t groups = level.bin(level.windows.buckets());
    clear_counts(counts, groups);
    for (size_t i = thread_index(); i < level.n; i += gridDim.x * THREADS)
        cut_digits(Fr(scalars[i]), level.windows, [&](unsigned w, uint32_t digit) {
            level.digits[size_t(w) * level.n + i] = digit;
            const uint32_t bucket = level.bucket(w, digit);
            if (bucket != NO_BUCKET) atomicAdd(&counts[level.bin(bucket)], 1);
        });
    add_counts(level.cursors, counts, groups);
}

/* Only where buckets are nearly empty does a tile reach beyond its local bins; those items go to
 * the global counters one by one. */
__global__ void __launch_bounds__(THREADS) count_buckets(ByBucket level) {
    uint32_t *counts = reinterpret_cast<uint32_t *>(gp_shared_memory);
    const uint32_t size = level.size();
    if (tile_start() >= size) return;
    const uint32_t lowest = level.lowest_bin();
    uint2 items[ITEMS_PER_THREAD];
    load_tile(items, level, size);
    clear_counts(counts, LOCAL_BINS);
#pragma unroll
    for (const uint2 &item : items) {
        if (item.x == NO_BUCKET) continue;
        if (item.x - lowest < LOCAL_BINS)
            atomicAdd(&counts[item.x - lowest], 1);
        else
            atomicAdd(&level.cursors[item.x], 1);
    }
    add_counts(level.cursors + lowest, counts, LOCAL_BINS);
}

/* Moves each cursor from its bin's start to its end. */
template <class Level>
__global__ void __launch_bounds__(2 * THREADS) place_items(Level level) {
    Shared &shared = *reinterpret_cast<Shared *>(gp_shared_memory);
    uint2 *staged = reinterpret_cast<uint2 *>(&shared + 1);
    const uint32_t size = level.size();
    if (tile_start() >= size) return;
    const uint32_t lowest = level.lowest_bin();
    if (threadIdx.x == 0) shared.total = 0;
    uint2 items[ITEMS_PER_THREAD];
    load_tile(items, level, size);
    clear_counts(shared.counts, LOCAL_BINS);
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
    for (unsigned bin = threadIdx.x; bin < LOCAL_BINS; bin += blockDim.x) {
        const uint32_t count = shared.counts[bin];
        if (!count) continue;
        shared.counts[bin] = atomicAdd(&shared.total, count);
        shared.moves[bin] = atomicAdd(&level.cursors[lowest + bin], count) - shared.counts[bin];
    }
    __syncthreads();
#pragma unroll
    for (const uint2 &item : items)
        if (item.x != NO_BUCKET)
            staged[atomicAdd(&shared.counts[level.bin(item.x) - lowest], 1)] = item;
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < shared.total; i += blockDim.x) {
        const uint2 item = staged[i];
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

/* Turns the counts into cursors first. Time goes by the number of runs written, so with the most
 * bins it pays to have one large tile on a multiprocessor in place of two. */
template <class Level>
void BucketSort::place(Context &c, Level level, uint32_t bins, size_t items, unsigned rows) {
    if (c.error == cudaSuccess)
        c.check(cub::DeviceScan::ExclusiveSum(scan_room, scan_bytes, level.cursors, level.cursors,
                                              int(bins), c.stream));
    const bool large =
        windows.bits >= LARGE_TILE_BITS && Shared::bytes(2 * THREADS) <= c.shared_limit;
    const unsigned threads = large ? 2 * THREADS : THREADS;
    c.launch(place_items<Level>, dim3(unsigned(gp_div_up(items, threads * ITEMS_PER_THREAD)), rows),
             threads, Shared::bytes(threads), level);
}

/* The digits are done with before the entries are written, so they share memory. */
void BucketSort::run(Context &c, const Fr *scalars, size_t n) {
    const uint32_t groups = windows.buckets() >> fine_bits;
    const ByGroup first = {entries, uint32_t(n), windows, fine_bits, grouped, group_ends};
    clear(&c, group_ends, groups * sizeof(uint32_t));
    c.launch(write_digits, dim3(unsigned(gp_min(gp_div_up(n, THREADS), 4 * c.multiprocessors))),
             THREADS, groups * sizeof(uint32_t), first, scalars);
    place(c, first, groups, n, windows.count);

    const size_t items = n * windows.count;
    const ByBucket second = {grouped, group_ends + groups - 1, fine_bits, entries, ends};
    clear(&c, ends, windows.buckets() * sizeof(uint32_t));
    c.launch(count_buckets, dim3(unsigned(gp_div_up(items, THREADS * ITEMS_PER_THREAD))), THREADS,
             sizeof(Shared::counts), second);
    place(c, second, windows.buckets(), items, 1);
}

} // namespace gp
