/* Makes points: the rows of an MSM's table, and multiples of one base. */
#include "context.cuh"
#include "curve.cuh"

namespace gp {
namespace {

constexpr unsigned THREADS = 64, ROWS_PER_INVERSION = 12;

/* Doubles in Jacobian coordinates. A row's z is the last row's times a ratio, so the inverse of the
 * last z gives all the others. Infinity stays (0, 0) throughout. */
__global__ void __launch_bounds__(THREADS)
    double_rows(Affine *table, size_t stride, unsigned rows, unsigned bits) {
    if (thread_index() >= stride) return;
    table += thread_index();
    const SharedArray<Fq> ratios = {ROWS_PER_INVERSION * THREADS};
    Affine point = table[0];
    Fq z = Fq::one();
    for (unsigned row = 0; row < rows; row++) {
        Fq ratio = Fq::one(), square, cube;
#pragma unroll 1
        for (unsigned bit = 0; bit < bits; bit++) {
            ratio = ratio * (point.y + point.y);
            double_numerators(point.x, point.y, square, cube);
        }
        table[(row + 1) * stride] = point;
        ratios.store(row * THREADS + threadIdx.x, ratio);
        z = z * ratio;
    }
    Fq inverse = z.inverse();
    for (unsigned row = rows; row-- > 0;) {
        const Affine scaled = table[(row + 1) * stride];
        const Fq square = inverse.squared();
        table[(row + 1) * stride] = {(scaled.x * square).reduced(),
                                     (scaled.y * square * inverse).reduced()};
        inverse = inverse * ratios.load(row * THREADS + threadIdx.x);
    }
}

__global__ void sum_comb_entries(Affine *out, const Fr *scalars, size_t n, const Affine *comb) {
    if (thread_index() >= n) return;
    const Limbs k = Fr(scalars[thread_index()]).plain();
    Xyzz sum;
#pragma unroll 1
    for (unsigned byte = 0; byte < 32; byte++)
        sum.add(Affine(comb[256 * byte + (k.limb[byte / 4] >> 8 * (byte % 4) & 255)]));
    out[thread_index()] = sum.to_affine();
}

} // namespace

void fill_table(gp_backend *b, const gp_bases *bases) {
    Context &c = enter(b);
    const unsigned rows = bases->window_bits ? gp_msm_windows(bases->window_bits) : 1;
    for (unsigned row = 0; row + 1 < rows; row += ROWS_PER_INVERSION)
        c.launch(double_rows, dim3(unsigned(gp_div_up(bases->count, THREADS))), THREADS,
                 sizeof(Fq) * ROWS_PER_INVERSION * THREADS,
                 reinterpret_cast<Affine *>(bases->points) + row * bases->count, bases->count,
                 unsigned(gp_min(rows - 1 - row, ROWS_PER_INVERSION)), bases->window_bits);
}

void multiples(gp_backend *b, gp_g1 *out, const gp_fr *scalars, size_t n, const gp_g1 *comb) {
    enter(b).for_each(n, sum_comb_entries, reinterpret_cast<Affine *>(out), on_device(scalars), n,
                      reinterpret_cast<const Affine *>(comb));
}

} // namespace gp
