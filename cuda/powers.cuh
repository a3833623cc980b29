/* Tables of powers: geometric sequences, and the NTT's twiddles. */
#ifndef GP_CUDA_POWERS_CUH
#define GP_CUDA_POWERS_CUH

#include "context.cuh"
#include "field.cuh"

namespace gp {

GP_DEVICE_FN unsigned reverse_bits(unsigned value, unsigned bits) {
    return bits ? __brev(value) >> (32 - bits) : 0;
}

/* Entry k of row r is first * ratio^k * (row_first * row_ratio^k)^j, where j is r with its
 * log_rows bits reversed. */
struct PowerTable {
    size_t columns;
    gp_fr first, ratio;
    unsigned log_rows = 0;
    gp_fr row_first = gp_fr_one(), row_ratio = gp_fr_one();
};

void fill_powers(Context &c, Fr *out, const PowerTable &table);
void fill_powers(Context &c, FrFactor *out, const PowerTable &table);

} // namespace gp
#endif
