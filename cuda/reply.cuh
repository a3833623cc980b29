/* Small results, which one block writes straight to the host's memory while the host watches. */
#ifndef GP_CUDA_REPLY_CUH
#define GP_CUDA_REPLY_CUH

#include "context.cuh"

namespace gp {

struct Reply {
    uint32_t *words;
    volatile uint32_t *flag;
    uint32_t serial;

    /* Every thread calls it, after writing its words. */
    GP_DEVICE_FN void post() const {
        __threadfence_system();
        __syncthreads();
        if (threadIdx.x == 0) *flag = serial;
    }
};

/* Room for the reply of the next kernel. */
Reply expect_reply(Context &c);
/* Waits until it is posted. False if the back end has failed. */
bool await_reply(Context &c, const Reply &reply);

} // namespace gp
#endif
