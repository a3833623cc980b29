#ifndef GP_EMULATOR_DEVICE_RADIX_SORT_CUH
#define GP_EMULATOR_DEVICE_RADIX_SORT_CUH

#include <cuda_runtime.h>
#include <numeric>
#include <vector>

namespace cub {

template <class T>
struct DoubleBuffer {
    T *d_buffers[2] = {};
    int selector = 0;
    T *Current() {
        return d_buffers[selector];
    }
};

namespace DeviceRadixSort {

inline cudaError_t SortPairs(void *room, size_t &bytes, DoubleBuffer<uint32_t> &keys,
                             DoubleBuffer<uint32_t> &values, int count, int, int bits,
                             cudaStream_t) {
    bytes = 1;
    if (!room) return cudaSuccess;
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
        return keys.Current()[a] << (32 - bits) < keys.Current()[b] << (32 - bits);
    });
    for (DoubleBuffer<uint32_t> *buffer : {&keys, &values}) {
        const uint32_t *in = buffer->Current();
        buffer->selector ^= 1;
        for (int i = 0; i < count; i++)
            buffer->Current()[i] = in[order[i]];
    }
    return cudaSuccess;
}

} // namespace DeviceRadixSort
} // namespace cub
#endif
