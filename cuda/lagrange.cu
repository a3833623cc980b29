/* The inverse NTT of points: radix 2, a kernel to a stage, as the scalar multiplications are all
 * that counts. */
#include "curve.cuh"
#include "gpuprove/endomorphism.h"
#include "powers.cuh"

namespace gp {
namespace {

__device__ __noinline__ void add_to(Xyzz &sum, const Xyzz &other, bool negative) {
    Xyzz addend = other;
    if (negative) addend.y = addend.y.negated();
    sum.add(addend);
}

__device__ gp_halves halves_of(const Fr &scalar) {
    const Limbs plain = scalar.plain();
    gp_u256 k;
    for (unsigned i = 0; i < 4; i++)
        k.limb[i] = uint64_t(plain.limb[2 * i + 1]) << 32 | plain.limb[2 * i];
    return gp_halve(k);
}

/* By fixed windows, so that all threads of a warp add at the same steps. */
__device__ __noinline__ void multiply(Xyzz &point, const Fr &scalar, const Fq &beta) {
    Xyzz multiples[GP_HALF_MULTIPLES];
    for (unsigned i = 0; i < GP_HALF_MULTIPLES; i++) {
        if (i > 0) multiples[i] = multiples[i - 1];
        add_to(multiples[i], point, false);
    }
    const gp_halves halves = halves_of(scalar);
    point = {};
#pragma unroll 1
    for (unsigned window = GP_HALF_WINDOWS; window-- > 0;) {
        for (int half = 0; half < 2; half++) {
            const int digit = gp_half_digit(halves.half[half], window);
            if (!digit) continue;
            Xyzz addend = multiples[abs(digit) - 1];
            if (half) addend.x = addend.x * beta;
            add_to(point, addend, (digit < 0) != half);
        }
        Xyzz doubled = point;
#pragma unroll 1
        for (unsigned bit = 0; window && bit < GP_HALF_WINDOW_BITS; bit++)
            doubled.twice();
        point = doubled;
    }
}

/* The first transform of each stage carries the 1 / n already, and its partner takes it in with the
 * twiddles. */
struct Factors {
    Fr root, inverse_n;
    Fq beta;
};

__global__ void __launch_bounds__(Context::BLOCK, 3)
    spread(Xyzz *work, const Affine *in, unsigned log_n, Factors factors) {
    if (thread_index() >> log_n) return;
    Xyzz point;
    point.add(Affine(in[thread_index()]));
    if (thread_index() == 0) multiply(point, factors.inverse_n, factors.beta);
    work[reverse_bits(unsigned(thread_index()), log_n)] = point;
}

/* The butterflies whose root is one come first, so whole warps skip their product. */
__global__ void __launch_bounds__(Context::BLOCK, 3)
    join_halves(Xyzz *work, unsigned log_n, unsigned stage, Factors factors) {
    if (thread_index() >> (log_n - 1)) return;
    const unsigned log_groups = log_n - 1 - stage;
    const size_t k = thread_index() >> log_groups, group = thread_index() - (k << log_groups);
    Xyzz *low = work + (group << (stage + 1)) + k, *high = low + (size_t(1) << stage);
    Xyzz scaled = *high;
    if (k || !group) {
        const Fr twiddle = power(factors.root, k << log_groups);
        multiply(scaled, group ? twiddle : twiddle * factors.inverse_n, factors.beta);
    }
    *high = *low;
    add_to(*high, scaled, true);
    add_to(*low, scaled, false);
}

__global__ void finish(Affine *out, const Xyzz *work, size_t n) {
    if (thread_index() < n) out[thread_index()] = Xyzz(work[thread_index()]).to_affine();
}

} // namespace

size_t lagrange_size(gp_backend *, unsigned log_n) {
    return sizeof(Xyzz) << log_n;
}

void lagrange(gp_backend *b, gp_g1 *out, const gp_g1 *in, unsigned log_n, gp_fr root,
              void *scratch) {
    Context &c = enter(b);
    const size_t n = size_t(1) << log_n;
    Xyzz *work = static_cast<Xyzz *>(scratch);
    const Factors factors = {Fr(gp_fr_inv(root)), Fr(gp_fr_inv(gp_fr_from_u64(n))),
                             Fq(gp_fq_from_u256(GP_CUBE_ROOT))};
    c.for_each(n, spread, work, reinterpret_cast<const Affine *>(in), log_n, factors);
    for (unsigned stage = 0; stage < log_n; stage++)
        c.for_each(n / 2, join_halves, work, log_n, stage, factors);
    c.for_each(n, finish, reinterpret_cast<Affine *>(out), work, n);
}

} // namespace gp
