/* The CUDA back end's state, and what its kernels' drivers share. */
#ifndef GP_CUDA_CONTEXT_CUH
#define GP_CUDA_CONTEXT_CUH

#include <atomic>
#include <bitset>
#include <cstring>
#include <cuda_runtime.h>

#include "gpuprove/backend.h"
#include "gpuprove/util.h"

#define GP_DEVICE_FN __device__ __forceinline__

/* Every kernel's shared memory is sized at launch. */
extern __shared__ uint4 gp_shared_memory[];

namespace gp {

/* A stream, and a ring of pinned memory for its transfers. The ring is small, as pinning costs
 * 0.7 ms per MiB. */
struct Queue {
    static constexpr size_t SLOTS = 16, SLOT_BYTES = size_t(1) << 20;
    cudaStream_t stream;
    char *ring;
    cudaEvent_t events[SLOTS];
    size_t turn;
};

struct Context : gp_backend, Queue {
    int ordinal, capability, multiprocessors, open_ranges;
    size_t shared_limit;            /* of one block, in bytes */
    cudaEvent_t mark;               /* the point in `stream` that another back end last followed */
    std::bitset<64> peers;          /* the cards whose memory it has asked to reach directly */
    Queue ahead, behind;            /* each opened at its first use */
    std::atomic<cudaError_t> error; /* the first */
    char reason[512];               /* for it, if CUDA's own words would not do */
    struct Modules *modules;        /* compiled at run time */
    char *reply;                    /* pinned, with a slot for each of REPLY_WORDS */
    uint32_t replies;               /* so far */
    unsigned long long *totals;     /* TOTALS of them, which are zero between calls */

    /* Keeps the first failure; returns whether there has been none. */
    bool check(cudaError_t result) {
        cudaError_t none = cudaSuccess;
        if (result != cudaSuccess) error.compare_exchange_strong(none, result);
        return error == cudaSuccess;
    }

    template <class... Parameters, class... Arguments>
    void launch(void (*kernel)(Parameters...), dim3 grid, unsigned threads, size_t shared_bytes,
                Arguments... arguments) {
        if (error != cudaSuccess || grid.x == 0) return;
        if (shared_bytes > 48 << 10)
            check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       int(shared_limit)));
        const cudaLaunchConfig_t config = {grid, dim3(threads), shared_bytes, stream, nullptr, 0};
        check(cudaLaunchKernelEx(&config, kernel, arguments...));
    }

    /* At least `count` threads. */
    template <class Kernel, class... Arguments>
    void for_each(size_t count, Kernel kernel, Arguments... arguments) {
        launch(kernel, dim3(unsigned(gp_div_up(count, BLOCK))), BLOCK, 0, arguments...);
    }

    static constexpr unsigned BLOCK = 128;
    /* No supported card has a smaller `shared_limit`. */
    static constexpr size_t LEAST_SHARED_LIMIT = 99 << 10;
    static constexpr size_t REPLY_WORDS = 4096, TOTALS = 32;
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

GP_DEVICE_FN unsigned reverse_bits(unsigned value, unsigned bits) {
    return bits ? __brev(value) >> (32 - bits) : 0;
}

/* An array of `count` elements in shared memory. Those of 32 bytes are cut in halves that lie
 * apart, so that neighbouring threads use neighbouring banks. */
template <class T>
struct SharedArray {
    unsigned count;

    GP_DEVICE_FN T load(unsigned i) const {
        if constexpr (sizeof(T) < 32) {
            return reinterpret_cast<const T *>(gp_shared_memory)[i];
        } else {
            const uint4 low = gp_shared_memory[i], high = gp_shared_memory[count + i];
            T out;
            memcpy(out.limb, &low, sizeof low);
            memcpy(out.limb + 4, &high, sizeof high);
            return out;
        }
    }

    GP_DEVICE_FN void store(unsigned i, const T &a) const {
        if constexpr (sizeof(T) < 32) {
            reinterpret_cast<T *>(gp_shared_memory)[i] = a;
        } else {
            gp_shared_memory[i] = uint4{a.limb[0], a.limb[1], a.limb[2], a.limb[3]};
            gp_shared_memory[count + i] = uint4{a.limb[4], a.limb[5], a.limb[6], a.limb[7]};
        }
    }
};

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

bool open_queue(Context &c, Queue &queue);
void close_queue(Queue &queue);
bool open_replies(Context &c);
void close_replies(Context &c);

/* The entries of gp_kernels. */
void upload(gp_backend *b, void *out, const void *host, size_t bytes, gp_spacing spacing);
void upload_ahead(gp_backend *b, void *out, const void *host, size_t bytes, gp_spacing spacing);
void download_behind(gp_backend *b, void *host, const void *in, size_t bytes, gp_spacing spacing);
void download(gp_backend *b, void *host, const void *in, size_t bytes, gp_spacing spacing);
void clear(gp_backend *b, void *out, size_t bytes);
void follow(gp_backend *b, gp_backend *other);
void fetch(gp_backend *b, void *out, gp_backend *other, const void *in, size_t bytes);
void copy(gp_backend *b, const gp_copy *copies, size_t count, size_t size);
void reverse(gp_backend *b, void *data, gp_field field, unsigned log_n, size_t columns);
void map(gp_backend *b, gp_fr *out, size_t n, const gp_program *program);
void powers(gp_backend *b, gp_fr *out, size_t n, gp_fr first, gp_fr ratio);
size_t twiddles_size(gp_backend *b, const gp_ntt *ntt);
void twiddles(gp_backend *b, void *out, const gp_ntt *ntt);
void ntt(gp_backend *b, void *out, const void *in, size_t length, size_t columns, const gp_ntt *ntt,
         const void *twiddles);
void across(gp_backend *b, void *out, const void *in, size_t length, size_t width,
            const gp_across *across);
size_t scan_size(gp_backend *b, size_t n);
void invert(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch);
void grand_product(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch);
void evaluate(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch);
void divide(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch);
size_t link_size(gp_backend *b, size_t rows, size_t columns, size_t wires);
void link(gp_backend *b, uint32_t *out, const uint32_t *hints, size_t rows, size_t columns,
          size_t wires, bool forward, void *scratch);
size_t msm_size(gp_backend *b, const gp_msm *msm);
void msm_start(gp_backend *b, const gp_msm *msm, void *scratch);
void msm_finish(gp_backend *b, gp_xyzz *host, const gp_msm *msm, void *scratch);
unsigned table_bits(gp_backend *b, size_t count);
void fill_table(gp_backend *b, const gp_bases *bases);
void multiples(gp_backend *b, gp_g1 *out, const gp_fr *scalars, size_t n, const gp_g1 *comb);
size_t lagrange_size(gp_backend *b, unsigned log_n);
void lagrange(gp_backend *b, gp_g1 *out, const gp_g1 *in, unsigned log_n, gp_fr root,
              void *scratch);

} // namespace gp
#endif
