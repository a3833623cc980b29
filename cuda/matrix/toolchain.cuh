/* From a routine to a kernel that runs. The emulator has its own toolchain.cu. */
#ifndef GP_CUDA_MATRIX_TOOLCHAIN_CUH
#define GP_CUDA_MATRIX_TOOLCHAIN_CUH

#include <algorithm>
#include <stdexcept>
#include <string>

#include "entries.cuh"

#include "course.cuh"

namespace gp::matrix {

/* source.cu and source_babybear.cu */

constexpr unsigned ROUTINE_THREADS = 256;

/* The kernel's one parameter is the start of this, up to the last uniform that it uses. Those are
 * in Montgomery form. */
union Arguments {
    struct {
        void *sources[GP_SOURCES];
        uint64_t rows;
        gp_gl uniforms[GP_MAX_UNIFORMS + 1];
    } goldilocks;
    struct {
        Course course;
        gp_bb uniforms[GP_MAX_UNIFORMS + 2];
    } babybear;
};

inline Course course_of(const gp_routine_data &data) {
    static_assert(GP_OUTPUT == 7 && GP_SOURCES == 8);
    const gp_course &course = data.course;
    Course out = {{},
                  reinterpret_cast<const Bb *>(course.weights),
                  course.layer_stride,
                  course.plane,
                  uint32_t(data.rows),
                  uint32_t(course.layers),
                  course.log_spread,
                  course.log_period,
                  course.log_step};
    std::copy_n(data.sources, int(GP_SOURCES), out.sources);
    return out;
}

/* The kernel "routine", for a thread to a row and a row of blocks to a layer. Only numbers come
 * from the routine. It includes the headers of headers.h.in. */
std::string source_of(const gp_routine &routine);
std::string babybear_source_of(const gp_routine &routine);

/* toolchain.cu. Failures throw std::runtime_error. */

/* All but the source that machine code depends on: compiler, options, headers and card. */
std::string describe_compiler(int capability);
/* May be called from several threads at once. */
std::string compile(const std::string &source, int capability);

struct Module {
    void *handle, *kernel;
};

/* These act on the current card. */
Module load(const std::string &code);
void unload(Module module);
cudaError_t launch(Module module, dim3 grid, cudaStream_t stream, Arguments &arguments);

} // namespace gp::matrix
#endif
