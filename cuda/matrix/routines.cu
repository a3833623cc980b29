/* Finds each routine's kernel: loaded already, in the cache on disk, or by compiling it. */
#include <algorithm>
#include <cstdio>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include "gpuprove/cache.h"
#include "toolchain.cuh"

namespace gp {

/* By their routines' kinds, and then bytes. */
struct Modules {
    std::map<std::string, matrix::Module, std::less<>> of_kind[GP_BB_SCALED_SUM + 1];
};

namespace matrix {
namespace {

using std::string;

std::string_view bytes_of(const gp_routine &routine) {
    return {reinterpret_cast<const char *>(routine.steps), routine.count * sizeof(gp_op)};
}

string code_for(const gp_routine &routine, int capability) {
    const string source = source_of(routine), key = describe_compiler(capability) + source;
    size_t size = 0;
    const std::unique_ptr<char, void (*)(void *)> cached(
        static_cast<char *>(gp_cache_find(key.data(), key.size(), &size)), free);
    if (cached) return {cached.get(), size};
    string code = compile(source, capability);
    gp_cache_store(key.data(), key.size(), code.data(), code.size());
    return code;
}

/* On every core, the longest first. Back ends take turns, so that the later ones find the cache
 * filled. */
std::vector<string> codes_for(std::vector<const gp_routine *> &routines, int capability) {
    static std::mutex turn;
    const std::lock_guard<std::mutex> own(turn);
    std::sort(routines.begin(), routines.end(), [](auto a, auto b) { return a->count > b->count; });
    std::vector<string> codes(routines.size());
    std::atomic<size_t> next(0);
    const auto work = [&] {
        for (size_t i; (i = next++) < routines.size();)
            codes[i] = code_for(*routines[i], capability);
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < gp_min(routines.size(), std::thread::hardware_concurrency()))
        helpers.push_back(std::async(std::launch::async, work));
    work();
    for (std::future<void> &helper : helpers)
        helper.get();
    return codes;
}

void load_missing(Context &c, const gp_routine *routines, size_t count) {
    if (!c.modules) c.modules = new Modules;
    std::vector<const gp_routine *> missing;
    for (const gp_routine *routine = routines; routine < routines + count; routine++) {
        const auto same = [&](auto other) {
            return other->kind == routine->kind && bytes_of(*other) == bytes_of(*routine);
        };
        if (!c.modules->of_kind[routine->kind].count(bytes_of(*routine)) &&
            std::none_of(missing.begin(), missing.end(), same))
            missing.push_back(routine);
    }
    if (missing.empty()) return;
    const std::vector<string> codes = codes_for(missing, c.capability);
    for (size_t i = 0; i < missing.size(); i++)
        c.modules->of_kind[missing[i]->kind].emplace(bytes_of(*missing[i]), load(codes[i]));
}

} // namespace

void prepare(gp_backend *b, const gp_routine *routines, size_t count) {
    Context &c = enter(b);
    try {
        if (c.error == cudaSuccess) load_missing(c, routines, count);
    } catch (const std::exception &failure) {
        snprintf(c.reason, sizeof c.reason, "%s", failure.what());
        c.check(cudaErrorInvalidValue);
    }
}

void run(gp_backend *b, const gp_routine *routine, const gp_routine_data *data, void *) {
    prepare(b, routine, 1);
    Context &c = enter(b);
    if (c.error != cudaSuccess) return;
    Arguments arguments;
    dim3 grid(unsigned(gp_div_up(data->rows, ROUTINE_THREADS)));
    const uint64_t *end = data->uniforms + routine->uniforms;
    if (routine->kind == GP_GL_MAP) {
        auto &own = arguments.goldilocks;
        std::copy_n(data->sources, int(GP_SOURCES), own.sources);
        own.rows = data->rows;
        *std::transform(data->uniforms, end, own.uniforms, montgomery) = 0;
    } else {
        auto &own = arguments.babybear;
        own.course = course_of(*data);
        grid.y = own.course.layers;
        const auto scaled = [](uint64_t a) { return gp_bb_from_u64(a << 32); };
        std::fill_n(std::transform(data->uniforms, end, own.uniforms, scaled), 2, 0);
    }
    c.check(launch(c.modules->of_kind[routine->kind].find(bytes_of(*routine))->second, grid,
                   c.stream, arguments));
}

void unload_all(Context &c) {
    if (!c.modules) return;
    cudaStreamSynchronize(c.stream);
    for (const auto &modules : c.modules->of_kind)
        for (const auto &entry : modules)
            unload(entry.second);
    delete c.modules;
}

} // namespace matrix
} // namespace gp
