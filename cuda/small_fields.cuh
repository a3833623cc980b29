/* Goldilocks and BabyBear on the device, with the operators of field.cuh. Elements are always below
 * the modulus. Products are Montgomery's and constants are made in Montgomery form, so plain data
 * times a constant stays plain. */
#ifndef GP_CUDA_SMALL_FIELDS_CUH
#define GP_CUDA_SMALL_FIELDS_CUH

#include "context.cuh"

#include "babybear.cuh"
#include "matrix/words.cuh"

namespace gp {

struct Goldilocks : Word {
    using Factor = Goldilocks;
    static constexpr gp_field ID = GP_GOLDILOCKS;

    __host__ __device__ constexpr Goldilocks(Word a = {}) : Word(a) {}
    explicit Goldilocks(const gp_element &a)
        : Word(word_of(uint64_t((__uint128_t(a.word) << 64) % GP_GOLDILOCKS_P))) {}

    static GP_DEVICE_FN Goldilocks one() {
        return word_of(UINT32_MAX);
    }
    GP_DEVICE_FN Goldilocks reduced() const {
        return *this;
    }

    friend GP_DEVICE_FN Goldilocks operator+(Goldilocks a, Goldilocks b) {
        return Word(a) + Word(b);
    }
    friend GP_DEVICE_FN Goldilocks operator-(Goldilocks a, Goldilocks b) {
        return Word(a) - Word(b);
    }
    friend GP_DEVICE_FN Goldilocks operator*(Goldilocks a, Goldilocks b) {
        return Word(a) * Word(b);
    }
};

struct BabyBear : Bb {
    using Factor = BabyBear;
    static constexpr gp_field ID = GP_BABYBEAR;

    __host__ __device__ constexpr BabyBear(Bb a = {}) : Bb(a) {}
    explicit BabyBear(const gp_element &a) : Bb{uint32_t((a.word << 32) % BB_P)} {}

    static GP_DEVICE_FN BabyBear one() {
        return Bb{BB_R};
    }
    GP_DEVICE_FN BabyBear reduced() const {
        return *this;
    }

    friend GP_DEVICE_FN BabyBear operator+(BabyBear a, BabyBear b) {
        return Bb(a) + Bb(b);
    }
    friend GP_DEVICE_FN BabyBear operator-(BabyBear a, BabyBear b) {
        return Bb(a) - Bb(b);
    }
    friend GP_DEVICE_FN BabyBear operator*(BabyBear a, BabyBear b) {
        return Bb(a) * Bb(b);
    }
};

} // namespace gp
#endif
