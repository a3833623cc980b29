/* The inverse NTT of points: radix 2, a kernel to a stage, as the scalar multiplications are all
 * that counts. */
#include "curve.cuh"
#include "powers.cuh"

namespace gp {
namespace {

constexpr unsigned DIGIT_BITS = 3, DIGITS = 85, MULTIPLES = 1 << (DIGIT_BITS - 1);

__device__ __noinline__ void add_to(Xyzz &sum, const Xyzz &other, bool negative) {
    Xyzz addend = other;
    if (negative) addend.y = addend.y.negated();
    sum.add(addend);
}

/* By Booth's digits, from -4 to 4, so that all threads of a warp add at the same steps. */
__device__ __noinline__ void multiply(Xyzz &point, const Fr &scalar) {
    Xyzz multiples[MULTIPLES];
    for (unsigned i = 0; i < MULTIPLES; i++) {
        if (i > 0) multiples[i] = multiples[i - 1];
        add_to(multiples[i], point, false);
    }
    Limbs bits = scalar.plain().shifted_left(256 - DIGITS * DIGIT_BITS);
    point = {};
#pragma unroll 1
    for (unsigned i = 0; i < DIGITS; i++, bits = bits.shifted_left(DIGIT_BITS)) {
        Xyzz doubled = point;
#pragma unroll 1
        for (unsigned j = 0; j < DIGIT_BITS; j++)
            doubled.twice();
        point = doubled;
        const int digit = ((int32_t(bits.limb[7]) >> (31 - DIGIT_BITS)) + 1) >> 1;
        if (digit) add_to(point, multiples[abs(digit) - 1], digit < 0);
    }
}

__global__ void spread(Xyzz *work, const Affine *in, unsigned log_n) {
    if (thread_index() >> log_n) return;
    Xyzz point;
    point.add(Affine(in[thread_index()]));
    work[reverse_bits(unsigned(thread_index()), log_n)] = point;
}

/* The butterflies whose root is one come first, so whole warps skip their product. */
__global__ void __launch_bounds__(Context::BLOCK, 3)
    join_halves(Xyzz *work, unsigned log_n, unsigned stage, Fr root) {
    if (thread_index() >> (log_n - 1)) return;
    const unsigned log_groups = log_n - 1 - stage;
    const size_t k = thread_index() >> log_groups, group = thread_index() - (k << log_groups);
    Xyzz *low = work + (group << (stage + 1)) + k, *high = low + (size_t(1) << stage);
    Xyzz scaled = *high;
    if (k) multiply(scaled, power(root, k << log_groups));
    *high = *low;
    add_to(*high, scaled, true);
    add_to(*low, scaled, false);
}

__global__ void __launch_bounds__(Context::BLOCK, 3)
    finish(Affine *out, const Xyzz *work, size_t n, Fr scale) {
    if (thread_index() >= n) return;
    Xyzz point = work[thread_index()];
    multiply(point, scale);
    out[thread_index()] = point.to_affine();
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
    c.for_each(n, spread, work, reinterpret_cast<const Affine *>(in), log_n);
    for (unsigned stage = 0; stage < log_n; stage++)
        c.for_each(n / 2, join_halves, work, log_n, stage, Fr(gp_fr_inv(root)));
    c.for_each(n, finish, reinterpret_cast<Affine *>(out), work, n,
               Fr(gp_fr_inv(gp_fr_from_u64(n))));
}

} // namespace gp
