/* The CUDA back end's state, and what its kernels' drivers share. */
#ifndef GP_CUDA_CONTEXT_CUH
#define GP_CUDA_CONTEXT_CUH

#include <cuda_runtime.h>

#include "gpuprove/backend.h"
#include "gpuprove/util.h"

/* Every kernel's shared memory is sized at launch. */
extern __shared__ uint4 gp_shared_memory[];

namespace gp {

/* Uploads pass through a small ring of pinned memory, as pinning costs 0.7 ms per MiB. */
constexpr size_t RING_SLOTS = 4, RING_SLOT_BYTES = size_t(4) << 20;

struct Context : gp_backend {
    int ordinal, multiprocessors;
    cudaStream_t stream;
    char *ring;
    cudaEvent_t ring_events[RING_SLOTS];
    size_t ring_turn;
    cudaError_t error; /* the first */

    /* Keeps the first failure; returns whether there has been none. */
    bool check(cudaError_t result) {
        if (error == cudaSuccess) error = result;
        return error == cudaSuccess;
    }

    template <class... Parameters, class... Arguments>
    void launch(void (*kernel)(Parameters...), dim3 grid, unsigned threads, size_t shared_bytes,
                Arguments... arguments) {
        if (error != cudaSuccess || grid.x == 0) return;
        if (shared_bytes > 48 << 10)
            check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       int(shared_bytes)));
        const cudaLaunchConfig_t config = {grid, dim3(threads), shared_bytes, stream, nullptr, 0};
        check(cudaLaunchKernelEx(&config, kernel, arguments...));
    }

    /* At least `count` threads. */
    template <class Kernel, class... Arguments>
    void for_each(size_t count, Kernel kernel, Arguments... arguments) {
        launch(kernel, dim3(unsigned(gp_div_up(count, BLOCK))), BLOCK, 0, arguments...);
    }

    static constexpr unsigned BLOCK = 128;
};

/* Makes the back end's card the calling thread's current one. */
inline Context &enter(gp_backend *b) {
    Context &context = *static_cast<Context *>(b);
    context.check(cudaSetDevice(context.ordinal));
    return context;
}

__device__ inline size_t thread_index() {
    return size_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

/* Cuts a buffer into aligned arrays. Over a null buffer it measures the room that they need. */
class Carver {
  public:
    explicit Carver(const void *buffer = nullptr) : start(reinterpret_cast<uintptr_t>(buffer)) {}

    template <class T>
    T *take(size_t count) {
        T *array = reinterpret_cast<T *>(start + used);
        used += gp_round_up(count * sizeof(T), GP_ALIGNMENT);
        return array;
    }

    size_t size() const {
        return used;
    }

  private:
    uintptr_t start;
    size_t used = 0;
};

/* The entries of gp_kernels. */
void download(gp_backend *b, void *host, const void *in, size_t bytes);
void clear(gp_backend *b, void *out, size_t bytes);
void map(gp_backend *b, gp_fr *out, size_t n, const gp_program *program);
void powers(gp_backend *b, gp_fr *out, size_t n, gp_fr first, gp_fr ratio);
size_t twiddles_size(gp_backend *b, const gp_ntt *ntt);
void twiddles(gp_backend *b, void *out, const gp_ntt *ntt);
void ntt(gp_backend *b, void *out, const void *in, size_t length, size_t columns, const gp_ntt *ntt,
         const void *twiddles);
size_t scan_size(gp_backend *b, size_t n);
void invert(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch);
void grand_product(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch);
void evaluate(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch);
void divide(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch);
size_t link_size(gp_backend *b, size_t rows, size_t columns, size_t wires);
void link(gp_backend *b, uint32_t *out, const uint32_t *hints, size_t rows, size_t columns,
          size_t wires, void *scratch);
size_t msm_size(gp_backend *b, const gp_msm *msm);
void msm(gp_backend *b, gp_xyzz *host, const gp_msm *msm, void *scratch);
unsigned table_bits(gp_backend *b, size_t count);
void fill_table(gp_backend *b, const gp_bases *bases);
void multiples(gp_backend *b, gp_g1 *out, const gp_fr *scalars, size_t n, const gp_g1 *comb);

} // namespace gp
#endif
