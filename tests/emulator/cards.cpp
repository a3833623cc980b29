/* The machine, its errors, and launches. */
#include <cstdio>
#include <map>
#include <set>

#include "state.h"

using namespace emulator;

namespace {

constexpr size_t DEFAULT_SHARED_BYTES = 48 << 10;

const int driver = int(setting("EMULATED_DRIVER", CUDART_VERSION));
const int capability = int(setting("EMULATED_CAPABILITY", 90));
size_t launches_left = setting("EMULATED_LAUNCHES", SIZE_MAX);

thread_local cudaError_t last_error;
std::set<std::pair<int, int>> peers;
std::map<std::pair<int, const void *>, size_t> shared_allowed;

bool exists(int card) {
    return card >= 0 && card < card_count();
}

void check_launch(cudaStream_t stream, Pointers pointers) {
    require(card_of(stream) == current_card, "a kernel's stream must be the current card's");
    for (const void *pointer : pointers)
        require(!pointer || card_of(pointer, 0) == current_card || card_of(pointer, 0) == PINNED,
                "a kernel's pointers must be into its own card, or pinned");
}

} // namespace

size_t emulator::setting(const char *name, size_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, nullptr, 10) : otherwise;
}

int emulator::card_count() {
    static const int count = int(setting("EMULATED_CARDS", 1));
    return count;
}

void emulator::require(bool holds, const char *rule) {
    if (holds) return;
    fprintf(stderr, "emulator: %s\n", rule);
    abort();
}

cudaError_t emulator::fail(cudaError_t error) {
    return last_error = error;
}

cudaError_t emulator::allow_shared(const void *kernel, size_t bytes) {
    const Turn own(turn);
    if (bytes > SHARED_BYTES) return fail(cudaErrorInvalidValue);
    shared_allowed[{current_card, kernel}] = bytes;
    return cudaSuccess;
}

cudaError_t emulator::launch(const cudaLaunchConfig_t &config, const void *kernel,
                             Pointers pointers, Work thread) {
    const Turn own(turn);
    check_launch(config.stream, pointers);
    const size_t allowed =
        shared_allowed.try_emplace({current_card, kernel}, DEFAULT_SHARED_BYTES).first->second;
    require(config.dynamicSmemBytes <= allowed,
            "a kernel must be allowed its shared memory on each card");
    if (config.blockDim.x > MAX_THREADS) return fail(cudaErrorInvalidValue);
    if (capability < 80) return fail(cudaErrorNoKernelImageForDevice);
    if (!launches_left) return fail(cudaErrorLaunchFailure);
    launches_left--;
    enqueue(config.stream, [=] { run_grid(config, thread); });
    return cudaSuccess;
}

cudaError_t emulator::launch_library(cudaStream_t stream, Pointers pointers, Work work) {
    const Turn own(turn);
    check_launch(stream, pointers);
    enqueue(stream, work);
    return last_error;
}

const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorNoDevice        ? "no CUDA-capable device is detected"
           : error == cudaErrorLaunchFailure ? "unspecified launch failure"
                                             : "invalid value";
}

cudaError_t cudaGetLastError() {
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

cudaError_t cudaPeekAtLastError() {
    return last_error;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = driver;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = card_count();
    if (driver / 1000 < CUDART_VERSION / 1000) return fail(cudaErrorInsufficientDriver);
    return *count ? cudaSuccess : fail(cudaErrorNoDevice);
}

/* The cards differ, so that one's scratch sizes do not serve for another. */
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *card, int ordinal) {
    if (!exists(ordinal)) return fail(cudaErrorInvalidDevice);
    *card = {"emulator", capability / 10, capability % 10, 2 + ordinal, SHARED_BYTES};
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int ordinal) {
    if (!exists(ordinal)) return fail(cudaErrorInvalidDevice);
    current_card = ordinal;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    const Turn own(turn);
    if (flags) return fail(cudaErrorInvalidValue);
    if (!exists(peer) || peer == current_card || !setting("EMULATED_PEERS", 1))
        return fail(cudaErrorInvalidDevice);
    return peers.insert({current_card, peer}).second ? cudaSuccess
                                                     : fail(cudaErrorPeerAccessAlreadyEnabled);
}
