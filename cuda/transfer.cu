/* Copies between pageable host memory and the card. Several threads fill or drain a pinned ring
 * while the copy engine works on another part of it, which is five times the driver's own speed. */
#include <chrono>

#include "reply.cuh"

namespace gp {
namespace {

/* The driver stages a small copy itself, in practice without waiting for the stream. */
constexpr size_t DIRECT_BYTES = 16 << 10;
/* Up to this, a kernel fetches a job's own upload. The copy engine would first finish the whole of
 * an upload that runs ahead: 50 ms behind a 3 GB witness, on an H100. */
constexpr size_t FETCHED_BYTES = 4 << 20;
constexpr size_t REPLY_BYTES = Context::REPLY_WORDS * sizeof(uint64_t);
/* How long the host watches for a reply. */
constexpr std::chrono::microseconds WATCH{200};

/* Each fills two slots in turn, and never waits for another. Eight fill PCIe 5. */
constexpr size_t LANES = Queue::SLOTS / 2;
/* A download takes the ring in fewer and larger pieces, and shares each among all threads. */
constexpr size_t PIECES = 4, PIECE_BYTES = Queue::SLOTS * Queue::SLOT_BYTES / PIECES;

__global__ void fetch_words(uint32_t *__restrict__ out, const uint32_t *__restrict__ pinned,
                            unsigned count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = pinned[i];
}

struct Upload {
    Context &c;
    Queue &queue;
    char *out;
    const char *host;
    size_t bytes;
    gp_spacing spacing;

    void send(char *room, size_t at, size_t size) const {
        gp_strided_copy(room, 1, host + at * spacing.stride, spacing.stride, size / spacing.size,
                        spacing.size);
        const bool words = (reinterpret_cast<uintptr_t>(out) | bytes) % sizeof(uint32_t) == 0;
        const unsigned count = unsigned(size / sizeof(uint32_t));
        if (&queue == &c && words && bytes > DIRECT_BYTES && bytes <= FETCHED_BYTES)
            c.for_each(count, fetch_words, reinterpret_cast<uint32_t *>(out + at),
                       reinterpret_cast<const uint32_t *>(room), count);
        else
            c.check(cudaMemcpyAsync(out + at, room, size, cudaMemcpyHostToDevice, queue.stream));
    }

    static void run_lane(void *upload, size_t lane) {
        const Upload &u = *static_cast<Upload *>(upload);
        Context &c = enter(&u.c);
        for (size_t i = lane; i * Queue::SLOT_BYTES < u.bytes && c.error == cudaSuccess;
             i += LANES) {
            const size_t at = i * Queue::SLOT_BYTES, slot = (u.queue.turn + i) % Queue::SLOTS;
            c.check(cudaEventSynchronize(u.queue.events[slot]));
            u.send(u.queue.ring + slot * Queue::SLOT_BYTES, at,
                   gp_min(Queue::SLOT_BYTES, u.bytes - at));
            c.check(cudaEventRecord(u.queue.events[slot], u.queue.stream));
        }
    }
};

void to_device(Context &c, Queue &queue, void *out, const void *host, size_t bytes,
               gp_spacing spacing) {
    Upload upload = {c,     queue,  static_cast<char *>(out), static_cast<const char *>(host),
                     bytes, spacing};
    if (!bytes || c.error != cudaSuccess) return;
    if (bytes <= DIRECT_BYTES) {
        char dense[DIRECT_BYTES];
        return upload.send(dense, 0, bytes);
    }
    const size_t slots = gp_div_up(bytes, Queue::SLOT_BYTES);
    gp_in_parallel(gp_min(slots, LANES), Upload::run_lane, &upload);
    queue.turn += slots;
}

void to_host(Context &c, Queue &queue, void *host, const void *in, size_t bytes,
             gp_spacing spacing) {
    const size_t pieces = gp_div_up(bytes, PIECE_BYTES);
    const auto size = [&](size_t i) { return gp_min(PIECE_BYTES, bytes - i * PIECE_BYTES); };
    const auto room = [&](size_t i) { return queue.ring + i % PIECES * PIECE_BYTES; };
    for (size_t queued = 0, done = 0; done < pieces && c.error == cudaSuccess; done++) {
        for (; queued < gp_min(pieces, done + PIECES); queued++) {
            c.check(cudaMemcpyAsync(room(queued),
                                    static_cast<const char *>(in) + queued * PIECE_BYTES,
                                    size(queued), cudaMemcpyDeviceToHost, queue.stream));
            c.check(cudaEventRecord(queue.events[queued % PIECES], queue.stream));
        }
        c.check(cudaEventSynchronize(queue.events[done % PIECES]));
        gp_strided_copy(static_cast<char *>(host) + done * PIECE_BYTES * spacing.stride,
                        spacing.stride, room(done), 1, size(done) / spacing.size, spacing.size);
    }
}

__global__ void send_words(Reply reply, const uint32_t *in, size_t count) {
    if (const size_t i = thread_index(); i < count) reply.post(i, in[i]);
}

/* A kernel starts sooner than the copy engine does, and its words are seen sooner than an event. */
void few_to_host(Context &c, void *host, const void *in, size_t bytes, gp_spacing spacing) {
    uint32_t words[Context::REPLY_WORDS];
    const size_t count = bytes / sizeof *words;
    const Reply reply = expect_reply(c);
    c.for_each(count, send_words, reply, static_cast<const uint32_t *>(in), count);
    if (await_reply(c, words, reply, count))
        gp_strided_copy(host, spacing.stride, words, 1, bytes / spacing.size, spacing.size);
}

} // namespace

bool open_replies(Context &c) {
    void *totals = nullptr;
    const size_t bytes = Context::TOTALS * sizeof *c.totals;
    if (!c.check(cudaMallocHost(&c.reply, REPLY_BYTES)) || !c.check(cudaMalloc(&totals, bytes)))
        return false;
    c.totals = static_cast<unsigned long long *>(totals);
    return c.check(cudaMemsetAsync(totals, 0, bytes, c.stream));
}

void close_replies(Context &c) {
    if (c.totals) cudaFree(c.totals);
    if (c.reply) cudaFreeHost(c.reply);
}

/* Serial numbers run from 1, in slots that have been cleared. */
Reply expect_reply(Context &c) {
    if (c.replies == UINT32_MAX) c.replies = 0;
    if (!c.replies) memset(c.reply, 0, REPLY_BYTES);
    return {reinterpret_cast<uint64_t *>(c.reply), ++c.replies};
}

/* A kernel that fails posts nothing, so a long wait is left to the driver. */
bool await_reply(Context &c, uint32_t *host, const Reply &reply, size_t count) {
    const auto start = std::chrono::steady_clock::now();
    bool finished = false;
    for (size_t i = 0; i < count && c.error == cudaSuccess;) {
        const uint64_t slot = reply.slots[i];
        if (slot >> 32 == reply.serial)
            host[i++] = uint32_t(slot);
        else if (finished)
            c.check(cudaErrorLaunchFailure);
        else if (std::chrono::steady_clock::now() - start > WATCH)
            finished = c.check(cudaStreamSynchronize(c.stream));
    }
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
    if (words && bytes && bytes <= Context::REPLY_WORDS * sizeof(uint32_t))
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
