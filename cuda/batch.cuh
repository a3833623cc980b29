/* Lists that a kernel takes as its parameter. */
#ifndef GP_CUDA_BATCH_CUH
#define GP_CUDA_BATCH_CUH

#include "context.cuh"

namespace gp {

constexpr unsigned BATCH_THREADS = Context::BLOCK;

/* Items of any sizes that share a launch, each with whole blocks. */
template <class Item>
struct Batch {
    static constexpr unsigned ROOM = sizeof(Item) <= 32 ? 64 : 16; /* parameters may take 4 KiB */
    Item items[ROOM];
    unsigned first_blocks[ROOM];

    /* This block's item, and the thread's number within it. */
    GP_DEVICE_FN const Item &find(size_t &thread) const {
        unsigned i = 0;
#pragma unroll
        for (unsigned step = ROOM / 2; step; step /= 2)
            if (first_blocks[i + step] <= blockIdx.x) i += step;
        thread = size_t(blockIdx.x - first_blocks[i]) * BATCH_THREADS + threadIdx.x;
        return items[i];
    }
};

template <class Item, class Threads, class Kernel, class... Arguments>
void launch_batches(Context &c, const Item *items, size_t count, Threads threads_of, Kernel kernel,
                    size_t shared_bytes, Arguments... arguments) {
    for (size_t first = 0; first < count; first += Batch<Item>::ROOM) {
        Batch<Item> batch = {};
        unsigned blocks = 0;
        for (unsigned i = 0; i < Batch<Item>::ROOM; i++) {
            batch.first_blocks[i] = blocks;
            if (first + i >= count) continue;
            batch.items[i] = items[first + i];
            blocks += unsigned(gp_div_up(threads_of(items[first + i]), BATCH_THREADS));
        }
        c.launch(kernel, blocks, BATCH_THREADS, shared_bytes, batch, arguments...);
    }
}

} // namespace gp
#endif
