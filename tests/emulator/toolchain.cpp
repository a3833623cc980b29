/* In place of cuda/matrix/toolchain.cu: the host's compiler makes a routine a shared library. */
#include <dlfcn.h>
#include <fstream>
#include <iterator>
#include <memory>
#include <sys/mman.h>
#include <unistd.h>

#include "matrix/toolchain.cuh"
#include "routine_headers.h"

namespace gp::matrix {
namespace {

using std::string;

/* Little, as the emulator's own header would take most of the compiler's time. */
const char PROLOGUE[] = R"(
#include <cstdint>
#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __shared__ static
static struct { unsigned x, y; } blockIdx, threadIdx;
static void (*barrier)();
static void __syncthreads() {
    const unsigned own = threadIdx.x;
    barrier();
    threadIdx.x = own;
}
static void atomicAdd(unsigned long long *sum, unsigned long long a) { *sum += a; }
static uint32_t min(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t __funnelshift_l(uint32_t low, uint32_t high, unsigned shift) {
    return uint32_t((uint64_t(high) << 32 | low) << shift % 32 >> 32);
}
)";

const char EPILOGUE[] = R"(
extern "C" __attribute__((visibility("default")))
void run_thread(const Arguments *in, unsigned block, unsigned layer, unsigned thread,
                void (*wait)()) {
    blockIdx = {block, layer}, threadIdx.x = thread, barrier = wait;
    routine(*in);
}
)";

/* A file without a name, which a child process inherits. */
struct MemoryFile {
    int descriptor = memfd_create("routine", 0);
    string path = "/dev/fd/" + std::to_string(descriptor);

    explicit MemoryFile(const string &contents) {
        std::ofstream(path, std::ios::binary) << contents;
    }
    ~MemoryFile() {
        close(descriptor);
    }
};

/* Libraries are told apart by their paths, so the file stays open. */
struct Library : MemoryFile {
    using MemoryFile::MemoryFile;
    void *handle = dlopen(path.c_str(), RTLD_NOW);
};

} // namespace

string describe_compiler(int) {
    return string(GP_EMULATOR_COMPILER) + PROLOGUE + EPILOGUE + CARRY_TEXT + WORDS_TEXT +
           BABYBEAR_TEXT + COURSE_TEXT;
}

string compile(const string &source, int) {
    if (getenv("EMULATED_NO_COMPILER")) throw std::runtime_error("there is no compiler");
    const MemoryFile in(PROLOGUE + source + EPILOGUE), out("");
    if (system((GP_EMULATOR_COMPILER " -x c++ " + in.path + " -o " + out.path).c_str()))
        throw std::runtime_error("a routine cannot be compiled");
    std::ifstream code(out.path, std::ios::binary);
    return {std::istreambuf_iterator<char>(code), {}};
}

Module load(const string &code) {
    auto library = std::make_unique<Library>(code);
    if (!library->handle) throw std::runtime_error(dlerror());
    void *kernel = dlsym(library->handle, "run_thread");
    return {library.release(), kernel};
}

void unload(Module module) {
    const std::unique_ptr<Library> library(static_cast<Library *>(module.handle));
    dlclose(library->handle);
}

cudaError_t launch(Module module, dim3 grid, cudaStream_t stream, Arguments &arguments) {
    const auto kernel =
        reinterpret_cast<void (*)(const Arguments *, unsigned, unsigned, unsigned, void (*)())>(
            module.kernel);
    return emulator::launch(
        {grid, dim3(ROUTINE_THREADS), 0, stream}, module.kernel,
        {arguments.goldilocks.sources[GP_OUTPUT]},
        [=] { kernel(&arguments, blockIdx.x, blockIdx.y, threadIdx.x, __syncthreads); });
}

} // namespace gp::matrix
