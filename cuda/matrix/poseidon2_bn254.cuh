/* Poseidon2 over BN254, a state to a thread. */
#ifndef GP_CUDA_MATRIX_POSEIDON2_BN254_CUH
#define GP_CUDA_MATRIX_POSEIDON2_BN254_CUH

#include "../field.cuh"
#include "gpuprove/poseidon2_constants.h"
#include "words.cuh"

namespace gp {

template <int COUNT>
struct Bn254Constants {
    LazyFr of[COUNT];

    constexpr Bn254Constants(const gp_fr (&constants)[COUNT]) : of() {
        for (int i = 0; i < COUNT; i++)
            of[i] = LazyFr(constants[i]);
    }
};

static __constant__ const Bn254Constants BOOJUM_CONSTANTS(GP_FR_CONSTANTS),
    SWIRL_CONSTANTS(GP_BB_FR_CONSTANTS);
static __constant__ const Bn254Constants PAIR_CONSTANTS(GP_PAIR_CONSTANTS);

template <int WIDTH>
GP_DEVICE_FN void mix(LazyFr (&x)[WIDTH], bool full) {
    const LazyFr sum = WIDTH == 2 ? x[0] + x[1] : x[0] + x[1] + x[WIDTH - 1];
    if (!full) x[WIDTH - 1] = x[WIDTH - 1] + x[WIDTH - 1];
#pragma unroll
    for (LazyFr &element : x)
        element = element + sum;
}

/* A full round turns the state once for each element, so that the code has only one fifth power. */
template <int WIDTH, int COUNT>
GP_DEVICE_FN void permute(LazyFr (&x)[WIDTH], const Bn254Constants<COUNT> &constants) {
    constexpr int HALF = WIDTH * (WIDTH == 2 ? GP_PAIR_ROUNDS.half_full : GP_FR_ROUNDS.half_full);
    mix(x, true);
#pragma unroll 1
    for (int i = 0, turns = 0; i < COUNT; i++) {
        const LazyFr a = x[0] + constants.of[i];
        x[0] = a.squared().squared() * a;
        const bool full = i < HALF || i >= COUNT - HALF;
        if (full) {
            const LazyFr first = x[0];
#pragma unroll
            for (int j = 0; j < WIDTH; j++)
                x[j] = j + 1 < WIDTH ? x[(j + 1) % WIDTH] : first;
            turns = turns + 1 < WIDTH ? turns + 1 : 0;
        }
        if (!turns) mix(x, full);
    }
}

GP_DEVICE_FN LazyFr from_integer(const LazyFr &a) {
    constexpr Limbs r2(FrParams::modulus().r2);
    return LazyFr(r2) * a;
}

/* Boojum's. */
struct Bn254Sponge {
    static constexpr unsigned RATE = GP_FR_RATE * GP_FR_PACKED, PADDING = 1;
    using Digest = LazyFr;
    LazyFr x[GP_FR_WIDTH];

    GP_DEVICE_FN void absorb(const Word (&values)[RATE]) {
#pragma unroll
        for (int i = 0; i < GP_FR_RATE; i++) {
            LazyFr packed;
            memcpy(packed.limb, values + i * GP_FR_PACKED, GP_FR_PACKED * sizeof(Word));
            x[i] = from_integer(packed);
        }
        permute(x, BOOJUM_CONSTANTS);
    }

    GP_DEVICE_FN void join(const Digest &left, const Digest &right) {
        x[0] = left;
        x[1] = right;
        permute(x, BOOJUM_CONSTANTS);
    }

    GP_DEVICE_FN Digest digest() const {
        return x[0].reduced();
    }

    GP_DEVICE_FN uint32_t lowest_bits() const {
        return x[0].plain().limb[0];
    }
};

/* SWIRL's, with the members of a BabyBearSponge. */
struct PackingSponge {
    static constexpr unsigned RATE = GP_FR_RATE * GP_BB_PACKED;
    using Digest = LazyFr;
    LazyFr x[GP_FR_WIDTH];

    template <class Reader>
    static GP_DEVICE_FN LazyFr packed(Reader read) {
        LazyFr out;
#pragma unroll
        for (unsigned i = 0; i < GP_BB_PACKED; i++) {
            const uint32_t value = read(i);
            if (i) out.limb[i - 1] |= value << (32 - i);
            out.limb[i] = value >> i;
        }
        return from_integer(out);
    }

    GP_DEVICE_FN void absorb(const gp_bb *in, size_t stride, unsigned count) {
#pragma unroll
        for (unsigned first = 0; first < RATE; first += GP_BB_PACKED)
            if (first < count)
                x[first / GP_BB_PACKED] = packed(
                    [&](unsigned i) { return first + i < count ? in[(first + i) * stride] : 0; });
        permute(x, SWIRL_CONSTANTS);
    }

    GP_DEVICE_FN void join(const Digest &left, const Digest &right) {
        LazyFr pair[] = {left, right};
        permute(pair, PAIR_CONSTANTS);
        x[0] = pair[0];
    }

    GP_DEVICE_FN Digest digest() const {
        return x[0].reduced();
    }

    GP_DEVICE_FN Digest capacity() const {
        return x[GP_FR_RATE].reduced();
    }

    GP_DEVICE_FN void resume(const Digest &capacity) {
        x[GP_FR_RATE] = capacity;
    }

    GP_DEVICE_FN uint32_t attempt(const gp_puzzle &puzzle, uint32_t nonce) {
        const LazyFr added =
            packed([&](unsigned i) { return i == puzzle.place % GP_BB_PACKED ? nonce : 0; });
#pragma unroll
        for (unsigned i = 0; i < GP_FR_WIDTH; i++) {
            x[i] = LazyFr(puzzle.elements[i]);
            if (i == puzzle.place / GP_BB_PACKED) x[i] = x[i] + added;
        }
        permute(x, SWIRL_CONSTANTS);
        const Limbs value = x[GP_FR_RATE - 1].plain();
        uint64_t rest = 0;
#pragma unroll
        for (int i = 7; i >= 0; i--)
            rest = (rest << 32 | value.limb[i]) % GP_BABYBEAR_P;
        return uint32_t(rest);
    }
};

} // namespace gp
#endif
