/* Allocations, which know their card, and copies. */
#include <csignal>
#include <map>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

#include "state.h"

using namespace emulator;

namespace {

constexpr size_t MEMORY_BYTES = size_t(4) << 30;

struct Allocation {
    int card;
    size_t bytes, closable_bytes;
};

std::map<char *, Allocation, std::less<>> allocations;
int open_card;
struct sigaction earlier_action;

void protect(char *start, const Allocation &allocation, bool open) {
    if (!allocation.closable_bytes) return;
    require(!mprotect(start, allocation.closable_bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE),
            "mprotect failed");
}

/* Any other fault recurs, under the earlier handler. */
void explain_fault(int, siginfo_t *fault, void *) {
    require(card_of(fault->si_addr, 0) < 0, "a card's memory must be touched only by its own work");
    sigaction(SIGSEGV, &earlier_action, nullptr);
}

void watch_faults() {
    struct sigaction action = {}, replaced;
    action.sa_sigaction = explain_fault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &replaced);
    if (replaced.sa_sigaction != explain_fault) earlier_action = replaced;
}

/* A lone card's allocations are exact, so that AddressSanitizer sees their ends. */
cudaError_t allocate(void **out, size_t bytes, int card) {
    const Turn own(turn);
    const size_t page = size_t(sysconf(_SC_PAGESIZE));
    const size_t closable = card >= 0 && card_count() > 1 ? (bytes / page + 1) * page : 0;
    if (bytes > MEMORY_BYTES || posix_memalign(out, closable ? page : 256, max(bytes, closable)))
        return fail(cudaErrorMemoryAllocation);
    char *start = static_cast<char *>(*out);
    protect(start, allocations[start] = {card, bytes, closable}, card == open_card);
    if (closable) watch_faults();
    return cudaSuccess;
}

/* It waits for one card only. */
cudaError_t release(void *memory, bool pinned) {
    const Turn own(turn);
    if (!memory) return cudaSuccess;
    const auto found = allocations.find(memory);
    require(found != allocations.end() && (found->second.card == PINNED) == pinned,
            "memory must be freed once, by the call that matches its allocation");
    finish_card(pinned ? current_card : found->second.card);
    protect(found->first, found->second, true);
    allocations.erase(found);
    free(memory);
    return cudaSuccess;
}

/* Pageable memory is staged, or filled, before the call returns. */
void copy_with_pageable(void *out, const void *in, size_t bytes, bool upload, cudaStream_t stream) {
    const char *from = static_cast<const char *>(in);
    if (upload)
        return enqueue(stream, [=, staged = std::vector<char>(from, from + bytes)] {
            std::copy(staged.begin(), staged.end(), static_cast<char *>(out));
        });
    enqueue(stream, [=] { memcpy(out, in, bytes); });
    finish(stream);
}

} // namespace

int emulator::card_of(const void *start, size_t bytes) {
    const auto after = allocations.upper_bound(start);
    if (after == allocations.begin()) return PAGEABLE;
    const auto &[first, allocation] = *std::prev(after);
    return uintptr_t(start) - uintptr_t(first) + bytes <= allocation.bytes ? allocation.card
                                                                           : PAGEABLE;
}

void emulator::open_pages(int card) {
    if (card == open_card) return;
    for (const auto &[start, allocation] : allocations)
        if (allocation.card == card || allocation.card == open_card)
            protect(start, allocation, allocation.card == card);
    open_card = card;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total) {
    const bool full = size_t(current_card) == setting("EMULATED_FULL_CARD", SIZE_MAX);
    *free_bytes = full ? 0 : setting("EMULATED_FREE_BYTES", MEMORY_BYTES);
    *total = MEMORY_BYTES;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **out, size_t bytes) {
    return allocate(out, bytes, current_card);
}

cudaError_t cudaMallocHost(char **out, size_t bytes) {
    return allocate(reinterpret_cast<void **>(out), bytes, PINNED);
}

cudaError_t cudaFree(void *memory) {
    return release(memory, false);
}

cudaError_t cudaFreeHost(void *memory) {
    return release(memory, true);
}

cudaError_t cudaMemcpyAsync(void *out, const void *in, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    const Turn own(turn);
    const bool upload = kind == cudaMemcpyHostToDevice;
    const int host = card_of(upload ? in : out, bytes);
    require(host < 0 && card_of(upload ? out : in, bytes) == card_of(stream),
            "a copy must go in its direction, between the host and its stream's card");
    if (host == PINNED)
        enqueue(stream, [=] { memcpy(out, in, bytes); });
    else
        copy_with_pageable(out, in, bytes, upload, stream);
    return cudaSuccess;
}

/* As it does without peer access, the copy passes through the host. */
cudaError_t cudaMemcpyPeerAsync(void *out, int out_card, const void *in, int in_card, size_t bytes,
                                cudaStream_t stream) {
    const Turn own(turn);
    const auto are_in_place = [=] {
        return card_of(out, bytes) == out_card && card_of(in, bytes) == in_card;
    };
    require(are_in_place(), "a peer copy must name the cards that hold its memory");
    enqueue(stream, [=] {
        require(are_in_place(), "a peer copy's memory must not be freed before it has run");
        open_pages(in_card);
        const char *from = static_cast<const char *>(in);
        const std::vector<char> staged(from, from + bytes);
        open_pages(out_card);
        std::copy(staged.begin(), staged.end(), static_cast<char *>(out));
    });
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *out, int value, size_t bytes, cudaStream_t stream) {
    const Turn own(turn);
    require(card_of(out, bytes) == card_of(stream), "a memset must stay on its stream's card");
    enqueue(stream, [=] { memset(out, value, bytes); });
    return cudaSuccess;
}
