/* The entries of gp_sumcheck_kernels, and what they share. */
#ifndef GP_CUDA_SUMCHECK_ENTRIES_CUH
#define GP_CUDA_SUMCHECK_ENTRIES_CUH

#include "../context.cuh"

#include "../babybear.cuh"
#include "gpuprove/sumcheck_kernels.h"

namespace gp::sumcheck {

extern const gp_sumcheck_kernels KERNELS;

void add_fractions(gp_backend *b, gp_bb *const *out, const gp_fractions *in);
void fraction_rounds(gp_backend *b, gp_bb4 *host, const gp_fraction_rounds *rounds);

constexpr unsigned BLOCK = Context::BLOCK, WARP = 32;

inline Bb4 plain(gp_bb4 a) {
    return {{{a.c[0]}, {a.c[1]}, {a.c[2]}, {a.c[3]}}};
}

inline Bb4 montgomery(gp_bb4 a) {
    return plain(gp_bb4_to_montgomery(a));
}

inline Bb4Factor factor(gp_bb4 a) {
    const Bb4 b = montgomery(a), wrapped = montgomery(gp_bb4_scale(a, GP_BB4_NON_RESIDUE));
    return {{wrapped.c[1], wrapped.c[2], wrapped.c[3], b.c[0], b.c[1], b.c[2], b.c[3]}};
}

/* In Montgomery form. Its coordinates beyond those given are zero. */
struct Point {
    Bb4 at[GP_MAX_VARIABLES];

    static Point of(const gp_bb4 *coordinates, unsigned count) {
        Point out = {};
        for (unsigned i = 0; i < count; i++)
            out.at[i] = montgomery(coordinates[i]);
        return out;
    }

    /* `value` times eq of the coordinates from `first` to before `end`, and the bits of `corner`.
     */
    GP_DEVICE_FN Bb4 times_eq(Bb4 value, unsigned first, unsigned end, size_t corner) const {
#pragma unroll 1
        for (unsigned i = first; i < end; i++, corner >>= 1) {
            const Bb4 at_1 = value * at[i];
            value = corner & 1 ? at_1 : value - at_1;
        }
        return value;
    }
};

} // namespace gp::sumcheck
#endif
