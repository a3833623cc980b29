/* Copies between pageable host memory and the card. Several threads fill or drain one slot of a
 * pinned ring while the copy engine works on another, which is five times the driver's own speed.
 */
#include <chrono>

#include "reply.cuh"

namespace gp {
namespace {

/* The driver stages a copy of up to 64 KiB itself, in practice without waiting for the stream. */
constexpr size_t DIRECT_BYTES = 64 << 10;
/* How long the host watches for a reply. */
constexpr std::chrono::microseconds WATCH{200};

char *slot_memory(const Queue &queue, size_t turn) {
    return queue.ring + turn % Queue::SLOTS * Queue::SLOT_BYTES;
}

void to_device(Context &c, Queue &queue, void *out, const void *host, size_t bytes,
               gp_spacing spacing) {
    for (size_t at = 0; at < bytes && c.error == cudaSuccess; at += Queue::SLOT_BYTES) {
        const size_t size = gp_min(Queue::SLOT_BYTES, bytes - at);
        const char *from = static_cast<const char *>(host) + at * spacing.stride;
        char *to = static_cast<char *>(out) + at;
        if (size <= DIRECT_BYTES) {
            char dense[DIRECT_BYTES];
            gp_strided_copy(dense, 1, from, spacing.stride, size / spacing.size, spacing.size);
            c.check(cudaMemcpyAsync(to, dense, size, cudaMemcpyHostToDevice, queue.stream));
            continue;
        }
        char *slot = slot_memory(queue, queue.turn);
        const cudaEvent_t drained = queue.events[queue.turn++ % Queue::SLOTS];
        c.check(cudaEventSynchronize(drained));
        gp_strided_copy(slot, 1, from, spacing.stride, size / spacing.size, spacing.size);
        c.check(cudaMemcpyAsync(to, slot, size, cudaMemcpyHostToDevice, queue.stream));
        c.check(cudaEventRecord(drained, queue.stream));
    }
}

void to_host(Context &c, Queue &queue, void *host, const void *in, size_t bytes,
             gp_spacing spacing) {
    const size_t pieces = gp_div_up(bytes, Queue::SLOT_BYTES);
    const auto size = [&](size_t i) {
        return gp_min(Queue::SLOT_BYTES, bytes - i * Queue::SLOT_BYTES);
    };
    for (size_t queued = 0, done = 0; done < pieces && c.error == cudaSuccess; done++) {
        for (; queued < gp_min(pieces, done + Queue::SLOTS); queued++) {
            c.check(cudaMemcpyAsync(slot_memory(queue, queued),
                                    static_cast<const char *>(in) + queued * Queue::SLOT_BYTES,
                                    size(queued), cudaMemcpyDeviceToHost, queue.stream));
            c.check(cudaEventRecord(queue.events[queued % Queue::SLOTS], queue.stream));
        }
        c.check(cudaEventSynchronize(queue.events[done % Queue::SLOTS]));
        gp_strided_copy(static_cast<char *>(host) + done * Queue::SLOT_BYTES * spacing.stride,
                        spacing.stride, slot_memory(queue, done), 1, size(done) / spacing.size,
                        spacing.size);
    }
}

__global__ void send_words(Reply reply, const uint32_t *__restrict__ in, unsigned count) {
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
        reply.words[i] = in[i];
    reply.post();
}

/* A kernel starts sooner than the copy engine does, and a flag is seen sooner than an event. */
void few_to_host(Context &c, void *host, const void *in, size_t bytes, gp_spacing spacing) {
    const unsigned count = unsigned(bytes / sizeof(uint32_t));
    const Reply reply = expect_reply(c);
    c.launch(send_words, 1, min(count, 1024u), 0, reply, static_cast<const uint32_t *>(in), count);
    if (await_reply(c, reply))
        gp_strided_copy(host, spacing.stride, reply.words, 1, bytes / spacing.size, spacing.size);
}

} // namespace

bool open_replies(Context &c) {
    void *totals = nullptr;
    const size_t bytes = Context::TOTALS * sizeof *c.totals;
    if (!c.check(cudaMallocHost(&c.reply, Context::REPLY_BYTES + sizeof c.replies)) ||
        !c.check(cudaMalloc(&totals, bytes)))
        return false;
    memset(c.reply + Context::REPLY_BYTES, 0, sizeof c.replies);
    c.totals = static_cast<unsigned long long *>(totals);
    return c.check(cudaMemsetAsync(totals, 0, bytes, c.stream));
}

void close_replies(Context &c) {
    if (c.totals) cudaFree(c.totals);
    if (c.reply) cudaFreeHost(c.reply);
}

Reply expect_reply(Context &c) {
    return {reinterpret_cast<uint32_t *>(c.reply),
            reinterpret_cast<uint32_t *>(c.reply + Context::REPLY_BYTES), ++c.replies};
}

/* A kernel that fails posts nothing, so a long wait is left to the driver. */
bool await_reply(Context &c, const Reply &reply) {
    const auto start = std::chrono::steady_clock::now();
    while (c.error == cudaSuccess && __atomic_load_n(reply.flag, __ATOMIC_ACQUIRE) != reply.serial)
        if (std::chrono::steady_clock::now() - start > WATCH)
            return c.check(cudaStreamSynchronize(c.stream));
    return c.error == cudaSuccess;
}

bool open_queue(Context &c, Queue &queue) {
    if (queue.ring || c.error != cudaSuccess) return c.error == cudaSuccess;
    c.check(cudaStreamCreateWithFlags(&queue.stream, cudaStreamNonBlocking));
    for (cudaEvent_t &event : queue.events)
        c.check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    return c.check(cudaMallocHost(&queue.ring, Queue::SLOTS * Queue::SLOT_BYTES));
}

void close_queue(Queue &queue) {
    for (cudaEvent_t event : queue.events)
        if (event) cudaEventDestroy(event);
    if (queue.ring) cudaFreeHost(queue.ring);
    if (queue.stream) cudaStreamDestroy(queue.stream);
}

void upload(gp_backend *b, void *out, const void *host, size_t bytes, gp_spacing spacing) {
    Context &c = enter(b);
    to_device(c, c, out, host, bytes, spacing);
}

void download(gp_backend *b, void *host, const void *in, size_t bytes, gp_spacing spacing) {
    Context &c = enter(b);
    const bool words = (reinterpret_cast<uintptr_t>(in) | bytes) % sizeof(uint32_t) == 0;
    if (words && bytes && bytes <= Context::REPLY_BYTES)
        few_to_host(c, host, in, bytes, spacing);
    else
        to_host(c, c, host, in, bytes, spacing);
}

void upload_ahead(gp_backend *b, void *out, const void *host, size_t bytes, gp_spacing spacing) {
    Context &c = enter(b);
    if (!open_queue(c, c.ahead)) return;
    to_device(c, c.ahead, out, host, bytes, spacing);
    c.check(cudaStreamSynchronize(c.ahead.stream));
}

void download_behind(gp_backend *b, void *host, const void *in, size_t bytes, gp_spacing spacing) {
    Context &c = enter(b);
    if (open_queue(c, c.behind)) to_host(c, c.behind, host, in, bytes, spacing);
}

} // namespace gp
