/* cuda/ptx/carry.cuh in plain C++. No chain spans a barrier, so the threads share one flag. */
#ifndef GP_EMULATOR_CARRY_CUH
#define GP_EMULATOR_CARRY_CUH

#include <cstdint>

namespace gp {

inline bool carry_flag;

inline uint32_t set_carry(uint64_t wide) {
    carry_flag = wide >> 32;
    return uint32_t(wide);
}

inline uint32_t add_cc(uint32_t a, uint32_t b) {
    return set_carry(uint64_t(a) + b);
}

inline uint32_t addc_cc(uint32_t a, uint32_t b) {
    return set_carry(uint64_t(a) + b + carry_flag);
}

inline uint32_t addc(uint32_t a, uint32_t b) {
    return a + b + carry_flag;
}

inline uint32_t sub_cc(uint32_t a, uint32_t b) {
    return set_carry(uint64_t(a) - b);
}

inline uint32_t subc_cc(uint32_t a, uint32_t b) {
    return set_carry(uint64_t(a) - b - carry_flag);
}

inline uint32_t subc(uint32_t a, uint32_t b) {
    return a - b - carry_flag;
}

inline void madc_cc(uint32_t &low, uint32_t &high, uint32_t a, uint32_t b) {
    low = addc_cc(low, a * b);
    high = addc_cc(high, uint32_t(uint64_t(a) * b >> 32));
}

inline void mad_cc(uint32_t &low, uint32_t &high, uint32_t a, uint32_t b) {
    carry_flag = false;
    madc_cc(low, high, a, b);
}

} // namespace gp
#endif
