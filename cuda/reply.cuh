/* Small results, which a kernel writes straight to the host's memory while the host watches. Each
 * word travels with the reply's serial number, so none waits for a fence across the bus. */
#ifndef GP_CUDA_REPLY_CUH
#define GP_CUDA_REPLY_CUH

#include "context.cuh"

namespace gp {

struct Reply {
    volatile uint64_t *slots;
    uint32_t serial;

    GP_DEVICE_FN void post(size_t i, uint32_t word) const {
        slots[i] = uint64_t(serial) << 32 | word;
    }
};

/* Room for the reply of the next kernel. */
Reply expect_reply(Context &c);
/* Waits for its first `count` words. False if the back end has failed. */
bool await_reply(Context &c, uint32_t *host, const Reply &reply, size_t count);

} // namespace gp
#endif
