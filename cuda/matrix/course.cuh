/* How a thread follows a gp_course over BabyBear, in a compiled routine or in the interpreter.
 * Routines are compiled with this text, so it includes nothing of the host's. */
#ifndef GP_CUDA_MATRIX_COURSE_CUH
#define GP_CUDA_MATRIX_COURSE_CUH

#include "../babybear.cuh"

namespace gp {

/* A gp_routine_data. Its last source is the output. */
struct Course {
    void *sources[8];
    const Bb *weights;
    uint64_t layer_stride, plane;
    uint32_t rows, layers, log_spread, log_period, log_step;
};

/* first[rows * column]. In plain C++ a routine with many stores takes NVRTC half a minute. */
GP_BB_FN Bb load_cell(const Bb *first, uint32_t rows, uint32_t column) {
#ifdef __CUDA_ARCH__
    Bb out;
    asm volatile("{.reg .u64 at; mad.wide.u32 at, %2, %3, %1; ld.global.nc.u32 %0, [at];}"
                 : "=r"(out.word)
                 : "l"(first), "r"(rows), "r"(4 * column));
    return out;
#else
    return first[uint64_t(rows) * column];
#endif
}

GP_BB_FN void store_cell(Bb *first, uint32_t rows, uint32_t column, Bb value) {
#ifdef __CUDA_ARCH__
    asm volatile("{.reg .u64 at; mad.wide.u32 at, %2, %3, %1; st.global.u32 [at], %0;}"
                 :
                 : "r"(value.word), "l"(first), "r"(rows), "r"(4 * column));
#else
    first[uint64_t(rows) * column] = value;
#endif
}

/* A thread beyond the last row reads some other, stores nothing, and weighs nothing. */
struct Row {
    const Course &course;
    uint32_t row, layer;

    GP_BB_FN Bb cell(uint32_t source, uint32_t column, uint32_t rotation) const {
        const Bb *cells = static_cast<const Bb *>(course.sources[source]) +
                          course.layer_stride * layer +
                          ((row + rotation) << course.log_spread & (course.rows - 1));
        return load_cell(cells, course.rows, column);
    }

    GP_BB_FN void store(uint32_t column, uint32_t plane, Bb value) const {
        Bb *cells = static_cast<Bb *>(course.sources[7]) + course.plane * plane + row;
        store_cell(cells, course.rows, column, from_montgomery(value));
    }

    GP_BB_FN Bb4 weight() const {
        if (row >= course.rows) return {};
        const Bb *at = course.weights + (uint64_t(row >> course.log_period) << course.log_step);
        return {{at[0], at[course.plane], at[2 * course.plane], at[3 * course.plane]}};
    }

    /* The block's threads all call it, in groups of `span` that each have one layer and whole
     * periods. `room` is shared, with an element for each thread. */
    GP_BB_FN void add_up(uint32_t output, Bb4 value, uint32_t span, Bb4 *room) const {
        const uint32_t own = threadIdx.x & (span - 1), count = 4u << course.log_period;
        room[threadIdx.x] = value * weight();
        __syncthreads();
        const Bb *words = room[threadIdx.x - own].c;
        unsigned long long *sums = static_cast<unsigned long long *>(course.sources[7]) +
                                   (output * course.layers + layer) * count;
        for (uint32_t i = own; i < count && row - own < course.rows; i += span) {
            unsigned long long sum = 0;
#pragma unroll 8
            for (uint32_t j = i; j < 4 * span; j += count)
                sum += words[j].word;
            atomicAdd(&sums[i], sum);
        }
        __syncthreads();
    }
};

/* The assembler moves nothing across this, so that it does not fetch cells until it spills. */
GP_BB_FN void keep_order() {
#ifdef __CUDA_ARCH__
    asm volatile("pmevent 1;");
#endif
}

/* 1: p - a, which may be a factor or join a sum although it is p for zero. */
GP_BB_FN Bb complement(Bb a) {
    return {BB_P - a.word};
}

/* 1: for a trimmed sum. */
GP_BB_FN BbSum add_word(BbSum sum, Bb a) {
    return {uint64_t(uint32_t(sum.all >> 32) + a.word) << 32 | uint32_t(sum.all)};
}

} // namespace gp
#endif
