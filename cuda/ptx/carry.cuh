/* PTX's extended-precision instructions. They share one carry flag, so each is volatile to keep its
 * place in a chain. Names end in _cc if they set the flag, and have a c after the verb if they read
 * it. ptxas joins each low and high product into one 64-bit multiply-add. */
#ifndef GP_CUDA_CARRY_CUH
#define GP_CUDA_CARRY_CUH

#include <cstdint>

namespace gp {

#define GP_CARRY_OP(name, instruction)                                                             \
    __device__ __forceinline__ uint32_t name(uint32_t a, uint32_t b) {                             \
        uint32_t out;                                                                              \
        asm volatile(instruction ".u32 %0, %1, %2;" : "=r"(out) : "r"(a), "r"(b));                 \
        return out;                                                                                \
    }

GP_CARRY_OP(add_cc, "add.cc")
GP_CARRY_OP(addc_cc, "addc.cc")
GP_CARRY_OP(addc, "addc")
GP_CARRY_OP(sub_cc, "sub.cc")
GP_CARRY_OP(subc_cc, "subc.cc")
GP_CARRY_OP(subc, "subc")

/* (low, high) += a * b */
__device__ __forceinline__ void mad_cc(uint32_t &low, uint32_t &high, uint32_t a, uint32_t b) {
    asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                 : "+r"(low), "+r"(high)
                 : "r"(a), "r"(b));
}

__device__ __forceinline__ void madc_cc(uint32_t &low, uint32_t &high, uint32_t a, uint32_t b) {
    asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                 : "+r"(low), "+r"(high)
                 : "r"(a), "r"(b));
}

} // namespace gp
#endif
