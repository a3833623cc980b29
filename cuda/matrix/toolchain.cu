/* NVRTC and the driver's modules. Both libraries are opened at their first use, so the program
 * needs neither to start, nor their headers to be built. */
#include <dlfcn.h>
#include <memory>

#include "routine_headers.h"
#include "toolchain.cuh"

namespace gp::matrix {
namespace {

using std::string;

/* Their enumerations are ints, with 0 for success, and their handles are pointers. */
template <class... Arguments>
int call(void *library, const char *name, Arguments... arguments) {
    void *function = library ? dlsym(library, name) : nullptr;
    if (!function) throw std::runtime_error(string(name) + " is missing from CUDA's libraries");
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

void *nvrtc() {
    static const string name = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
    static void *const on_path = dlopen(name.c_str(), RTLD_LAZY);
    static void *const library =
        on_path ? on_path : dlopen((GP_CUDA_LIBRARIES "/" + name).c_str(), RTLD_LAZY);
    if (library) return library;
    throw std::runtime_error("this circuit's gates are compiled by NVRTC, but " + name +
                             " cannot be loaded; install it from the CUDA Toolkit, name its folder "
                             "in LD_LIBRARY_PATH, or use --devices cpu");
}

void *driver() {
    static void *const library = dlopen("libcuda.so.1", RTLD_LAZY);
    return library;
}

constexpr int HEADERS = 5, OPTIONS = 2;
const char *const HEADER_NAMES[HEADERS] = {"cstdint", "carry.cuh", "words.cuh", "../babybear.cuh",
                                           "course.cuh"};
const char *const HEADER_TEXTS[HEADERS] = {
    "using uint32_t = unsigned; using uint64_t = unsigned long long;", CARRY_TEXT, WORDS_TEXT,
    BABYBEAR_TEXT, COURSE_TEXT};
const char *const OPTION_TEXTS[OPTIONS] = {"--std=c++17", "--device-int128"};

/* nvrtcGetCUBIN or nvrtcGetProgramLog. */
string fetch(void *program, const string &getter) {
    size_t size = 0;
    call(nvrtc(), (getter + "Size").c_str(), program, &size);
    string out(size, '\0');
    if (size) call(nvrtc(), getter.c_str(), program, out.data());
    return out;
}

} // namespace

string describe_compiler(int capability) {
    int major = 0, minor = 0;
    call(nvrtc(), "nvrtcVersion", &major, &minor);
    string out = "NVRTC " + std::to_string(major) + "." + std::to_string(minor) + " sm_" +
                 std::to_string(capability);
    for (const char *option : OPTION_TEXTS)
        out += option;
    for (const char *text : HEADER_TEXTS)
        out += text;
    return out;
}

string compile(const string &source, int capability) {
    void *program = nullptr;
    if (call(nvrtc(), "nvrtcCreateProgram", &program, source.c_str(), "routine.cu", HEADERS,
             HEADER_TEXTS, HEADER_NAMES))
        throw std::bad_alloc();
    const auto destroy = [](void *p) { call(nvrtc(), "nvrtcDestroyProgram", &p); };
    const std::unique_ptr<void, decltype(destroy)> owner(program, destroy);
    const string target = "--gpu-architecture=sm_" + std::to_string(capability);
    const char *const options[] = {OPTION_TEXTS[0], OPTION_TEXTS[1], target.c_str()};
    if (!call(nvrtc(), "nvrtcCompileProgram", program, OPTIONS + 1, options))
        return fetch(program, "nvrtcGetCUBIN");
    const string log = fetch(program, "nvrtcGetProgramLog");
    throw std::runtime_error("NVRTC cannot compile for sm_" + std::to_string(capability) + ": " +
                             log.substr(0, log.find('\n')));
}

Module load(const string &code) {
    Module out = {};
    int error = call(driver(), "cuModuleLoadData", &out.handle, code.data());
    if (!error) error = call(driver(), "cuModuleGetFunction", &out.kernel, out.handle, "routine");
    if (!error) return out;
    if (out.handle) unload(out);
    throw std::runtime_error(string("a compiled kernel cannot be loaded: ") +
                             cudaGetErrorString(cudaError_t(error)));
}

void unload(Module module) {
    call(driver(), "cuModuleUnload", module.handle);
}

/* The driver numbers its errors as the runtime does. */
cudaError_t launch(Module module, dim3 grid, cudaStream_t stream, Arguments &arguments) {
    void *parameters[] = {&arguments};
    return cudaError_t(call(driver(), "cuLaunchKernel", module.kernel, grid.x, grid.y, 1u,
                            ROUTINE_THREADS, 1u, 1u, 0u, stream, parameters,
                            static_cast<void **>(nullptr)));
}

} // namespace gp::matrix
