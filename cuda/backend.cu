/* Opening a card, its memory, and the kernel table. */
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <new>
#include <nvtx3/nvToolsExt.h>

#include "matrix/entries.cuh"
#include "sumcheck/entries.cuh"

namespace gp {

void clear(gp_backend *b, void *out, size_t bytes) {
    Context &c = enter(b);
    if (c.error == cudaSuccess && bytes) c.check(cudaMemsetAsync(out, 0, bytes, c.stream));
}

namespace {

/* Left for the kernels' code and stacks, which the driver allocates as they are first used. */
constexpr size_t DRIVER_BYTES = size_t(192) << 20;
/* All that the driver takes, which is 535 MiB on an H100. */
constexpr size_t OVERHEAD_BYTES = size_t(640) << 20;

gp_status sync(gp_backend *b) {
    Context &c = enter(b);
    c.check(cudaStreamSynchronize(c.stream));
    for (; c.open_ranges; c.open_ranges--)
        nvtxRangePop();
    if (c.error == cudaSuccess) return GP_OK;
    return GP_FAIL(GP_DEVICE, "%s failed: %s", c.name,
                   c.reason[0] ? c.reason : cudaGetErrorString(c.error));
}

void label(gp_backend *b, const char *name) {
    nvtxRangePushA(name);
    static_cast<Context *>(b)->open_ranges++;
}

size_t available(gp_backend *b) {
    size_t free_bytes = 0, total = 0;
    enter(b).check(cudaMemGetInfo(&free_bytes, &total));
    return free_bytes;
}

size_t in_use(gp_backend *b) {
    size_t free_bytes = 0, total = 0;
    enter(b).check(cudaMemGetInfo(&free_bytes, &total));
    return total - free_bytes;
}

void *allocate(gp_backend *b, size_t bytes) {
    enter(b);
    void *memory = nullptr;
    if (cudaMalloc(&memory, gp_max(bytes, 1)) == cudaSuccess) return memory;
    cudaGetLastError(); /* or CUB would take it for its own */
    return nullptr;
}

void release(gp_backend *b, void *memory, size_t) {
    enter(b).check(cudaFree(memory));
}

void close(gp_backend *b) {
    Context &c = enter(b);
    matrix::unload_all(c);
    for (Queue *queue : {&c.ahead, &c.behind, static_cast<Queue *>(&c)})
        close_queue(*queue);
    close_replies(c);
    if (c.mark) cudaEventDestroy(c.mark);
    delete &c;
}

const gp_kernels KERNELS = {
    close,     sync,          available,       allocate,   release,   upload,        download,
    clear,     upload_ahead,  download_behind, follow,     fetch,     copy,          reverse,
    map,       powers,        twiddles_size,   twiddles,   ntt,       across,        scan_size,
    invert,    grand_product, evaluate,        divide,     link_size, link,          msm_size,
    msm_start, msm_finish,    table_bits,      fill_table, multiples, lagrange_size, lagrange,
};

__global__ void probe() {}

gp_status start(Context &c) {
    cudaDeviceProp card = {};
    c.check(cudaGetDeviceProperties(&card, c.ordinal));
    snprintf(c.name, sizeof c.name, "GPU %d (%s)", c.ordinal, card.name);
    c.capability = 10 * card.major + card.minor;
    c.multiprocessors = card.multiProcessorCount;
    c.shared_limit = card.sharedMemPerBlockOptin;
    if (c.check(cudaSetDevice(c.ordinal)) && open_queue(c, c) && open_replies(c))
        c.for_each(1, probe);
    if (c.error == cudaErrorNoKernelImageForDevice || c.error == cudaErrorUnsupportedPtxVersion)
        return GP_FAIL(GP_DEVICE,
                       "%s has compute capability %d.%d, but this program was built for %s; "
                       "rebuild it with -Dgpu_architectures=%d%d",
                       c.name, card.major, card.minor, GP_GPU_ARCHITECTURES, card.major,
                       card.minor);

    if (c.error == cudaSuccess) return GP_OK;
    if (c.error == cudaErrorMemoryAllocation)
        return GP_FAIL(GP_DEVICE,
                       "%s cannot be used: not enough memory is free for CUDA to start, which "
                       "needs about 512 MiB",
                       c.name);
    return GP_FAIL(GP_DEVICE, "%s cannot be used: %s", c.name, cudaGetErrorString(c.error));
}

} // namespace
} // namespace gp

/* The driver's other seven queues take 85 ms to open and close on an H100. */
void gp_cuda_forgo_overlap(void) {
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
}

gp_status gp_cuda_count(int *count) {
    const cudaError_t error = cudaGetDeviceCount(count);
    if (error == cudaSuccess) return GP_OK;
    *count = 0;
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (!driver) return GP_FAIL(GP_DEVICE, "no NVIDIA driver is installed");
    if (error == cudaErrorInsufficientDriver)
        return GP_FAIL(GP_DEVICE,
                       "the NVIDIA driver supports CUDA %d.%d, but this program needs %d",
                       driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    return GP_FAIL(GP_DEVICE, "%s", cudaGetErrorString(error));
}

gp_status gp_cuda_open(gp_backend **out, int ordinal) {
    *out = nullptr;
    int count = 0;
    if (gp_cuda_count(&count) != GP_OK)
        return GP_FAIL(GP_DEVICE, "GPU %d cannot be used: %s", ordinal, gp_error());
    if (ordinal >= count)
        return GP_FAIL(GP_DEVICE, "there is no GPU %d: this machine has %d, numbered from 0",
                       ordinal, count);

    gp::Context *context = new (std::nothrow) gp::Context{};
    if (!context) return GP_NO_MEMORY();
    context->kernels = &gp::KERNELS;
    context->matrix_kernels = &gp::matrix::KERNELS;
    context->sumcheck_kernels = &gp::sumcheck::KERNELS;
    context->in_use = gp::in_use;
    context->label = gp::label;
    context->overhead = gp::OVERHEAD_BYTES;
    context->margin = gp::DRIVER_BYTES;
    context->ordinal = ordinal;
    const gp_status status = gp::start(*context);
    if (status == GP_OK)
        *out = context;
    else
        gp::close(context);
    return status;
}
