/* Poseidon2 over BabyBear, a state to a thread, in two kinds of arithmetic. */
#ifndef GP_CUDA_MATRIX_POSEIDON2_BABYBEAR_CUH
#define GP_CUDA_MATRIX_POSEIDON2_BABYBEAR_CUH

#include "gpuprove/poseidon2_constants.h"
#include "loose.cuh"

namespace gp {

constexpr int BB_WIDTH = GP_BB_WIDTH, BB_HALF = GP_HALF_FULL_ROUNDS;
/* From the first constant of one half's full rounds to the other's. */
constexpr int BB_HALF_PITCH = BB_HALF * BB_WIDTH + GP_BB_PARTIAL_ROUNDS;

GP_DEVICE_FN double twice_plus(double a, double b) {
    return fma(a, 2.0, b);
}

GP_DEVICE_FN Bb twice_plus(Bb a, Bb b) {
    return a + a + b;
}

/* The circulant of 2M, M, M, M, where M is that of 2, 3, 1, 1. A row sums to 35. */
template <class T>
GP_DEVICE_FN void mix_full(T (&x)[BB_WIDTH]) {
#pragma unroll
    for (int i = 0; i < BB_WIDTH; i += 4) {
        const T a = x[i] + x[i + 1], b = x[i + 2] + x[i + 3], all = a + b;
        const T c = all + x[i + 1], d = all + x[i + 3];
        x[i + 3] = twice_plus(x[i], d);
        x[i + 1] = twice_plus(x[i + 2], c);
        x[i] = c + a;
        x[i + 2] = d + b;
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const T sum = (x[i] + x[i + 4]) + (x[i + 8] + x[i + 12]);
#pragma unroll
        for (int j = i; j < BB_WIDTH; j += 4)
            x[j] = x[j] + sum;
    }
}

/* Just below 1 / p, so that a quotient is never too large. */
constexpr double OVER_P = (1 - 0x1p-51) / BB_P;

/* A constant, and its ratio to p. */
struct Ratio {
    double over_p = 0;
    uint32_t word = 0;

    constexpr Ratio() = default;
    constexpr Ratio(uint32_t a) : over_p(a * OVER_P), word(a) {}
};

constexpr uint32_t bb_diagonal(int i) {
    return bb_product(BB_P + GP_BB_FACTORS[i], bb_inverse(1 << GP_BB_SHIFTS[i]));
}

/* Ten entries of the diagonal make pairs d, -d. The first three are -2, 1 and 2. */
constexpr int BB_PAIRS = 5, BB_SINGLES = 3;
#define GP_BB_PAIRS                                                                                \
    {                                                                                              \
        {3, 6}, {4, 7}, {5, 8}, {9, 13}, {                                                         \
            12, 15                                                                                 \
        }                                                                                          \
    }
#define GP_BB_SINGLES                                                                              \
    { 10, 11, 14 }

struct DoubleConstants {
    static constexpr double UNIT = 0x1p-1074;
    double opening[2][BB_WIDTH] = {}; /* of each half's first round, plus 2p in the second */
    uint32_t ahead[2 * BB_HALF][BB_WIDTH] =
        {}; /* of the next round, moved before this one's layer */
    double partial[GP_BB_PARTIAL_ROUNDS] = {}; /* of the next round, plus 3p */
    Ratio singles[BB_SINGLES], pairs[BB_PAIRS], squares[BB_PAIRS], over_twice[BB_PAIRS],
        half = (BB_P + 1) / 2;

    constexpr DoubleConstants() {
        for (int h = 0; h < 2; h++)
            for (int i = 0; i < BB_WIDTH; i++) {
                const gp_bb *first = GP_BB_CONSTANTS + h * BB_HALF_PITCH;
                opening[h][i] = (2.0 * h * BB_P + first[i]) * UNIT;
                for (int r = 1; r <= BB_HALF; r++)
                    ahead[h * BB_HALF + r - 1][i] =
                        unmixed(first + r * BB_WIDTH, r < BB_HALF ? BB_WIDTH : !h, i);
            }
        for (int r = 1; r <= GP_BB_PARTIAL_ROUNDS; r++)
            partial[r - 1] =
                (3.0 * BB_P +
                 (r < GP_BB_PARTIAL_ROUNDS ? GP_BB_CONSTANTS[BB_HALF * BB_WIDTH + r] : 0)) *
                UNIT;
        constexpr int PAIRS[][2] = GP_BB_PAIRS, SINGLES[] = GP_BB_SINGLES;
        for (int i = 0; i < BB_SINGLES; i++)
            singles[i] = bb_diagonal(SINGLES[i]);
        for (int i = 0; i < BB_PAIRS; i++) {
            const uint32_t d = bb_diagonal(PAIRS[i][0]);
            pairs[i] = d;
            squares[i] = bb_product(d, d);
            over_twice[i] = bb_inverse(bb_product(d, 2));
        }
    }

    /* Element i of what mix_full takes to `count` values and zeros. */
    static constexpr uint32_t unmixed(const gp_bb *values, int count, int i) {
        constexpr int INVERSE[4] = {-4, 3, -11, 17}; /* 35 / M */
        uint64_t sum = 0;
        for (int j = 0; j < count; j++)
            sum += bb_product(values[j],
                              BB_P + INVERSE[(j + BB_WIDTH - i) % 4] * (i / 4 == j / 4 ? 4 : -1));
        return bb_product(sum, bb_inverse(5 * 35));
    }
};

/* Not const, or each double would be put together from two immediates at every use. */
static __constant__ DoubleConstants DOUBLE_CONSTANTS;

/* For cards with fast doubles. A plain integer below 2^52 has the bits of a subnormal double, so
 * the FP64 unit adds such integers exactly, and a product of one with b / p is the quotient of its
 * product with b. The remainder then takes two 32-bit multiplications, where Montgomery's product
 * takes the time of five, and no sum is ever reduced. A short value is below 1.01p. */
struct ByDoubles {
    using Element = double;

    static GP_DEVICE_FN double from(uint32_t a) {
        return __hiloint2double(0, a);
    }

    static GP_DEVICE_FN uint32_t low(double a) {
        return __double2loint(a);
    }

    /* Of a number with that low word, given a quotient below 2^32, whose zero high word it keeps.
     */
    static GP_DEVICE_FN double rest(uint32_t a, double quotient) {
        return __hiloint2double(__double2hiint(quotient), a - low(quotient) * BB_P);
    }

    static GP_DEVICE_FN double shortened(double a) {
        return rest(low(a), __dmul_rz(a, OVER_P));
    }

    static GP_DEVICE_FN uint32_t plain(double a) {
        return bb_below_twice(low(shortened(a))).word;
    }

    /* 16: a short x^7, plus `addend`, for x < 2^37.1. 1 / p has no room above a subnormal's
     * exponent, so the first quotient is the square of x / sqrt(p), at the foot of a mantissa. */
    static GP_DEVICE_FN double seventh_power(double x, uint32_t addend) {
        constexpr double OVER_ROOT = 0x1.75e974687c32ap+1022; /* 2^1038 / sqrt(p), rounded down */
        const double root = __dmul_rz(x, OVER_ROOT);
        const uint32_t square = low(x) * low(x) - low(__fma_rz(root, root, 0x1p-20)) * BB_P;
        const double ratio =
            __fma_rz(__hiloint2double(0x43300000, square), OVER_P, -0x1p52 * OVER_P);
        const double cube = from(low(x) * square - low(__dmul_rz(x, ratio)) * BB_P);
        const double fifth = rest(low(cube) * square, __dmul_rz(cube, ratio));
        return rest(low(fifth) * square + addend, __dmul_rz(fifth, ratio));
    }

    /* The low word of a short a * b, for a < 2^39. */
    static GP_DEVICE_FN uint32_t times(double a, const Ratio &b, uint32_t addend = 0) {
        return low(a) * b.word + addend - low(__dmul_rz(a, b.over_p)) * BB_P;
    }

    /* For a < 2^32, whose registers it keeps. */
    static GP_DEVICE_FN void scale_and_add(double &a, const Ratio &b, double addend) {
        a = __hiloint2double(__double2hiint(a), times(a, b, low(addend)));
    }

    /* The mean of a pair becomes d^2 times the one before, plus the sum; so a pair costs as much as
     * one element. `means` are the present ones, and the next replace `earlier`. */
    static GP_DEVICE_FN void partial_round(double (&x)[BB_WIDTH], const double (&means)[BB_PAIRS],
                                           double (&earlier)[BB_PAIRS], int r) {
        constexpr int SINGLES[] = GP_BB_SINGLES;
        const double first = seventh_power(x[0], 0);
        double paired = means[0], others = x[1] + x[2];
#pragma unroll
        for (int i = 1; i < BB_PAIRS; i++)
            paired += means[i];
#pragma unroll
        for (int i : SINGLES)
            others += x[i];
        const double sum = shortened(twice_plus(paired, others) + first);
        x[0] = fma(first, -2.0, DOUBLE_CONSTANTS.partial[r]) + sum;
        x[1] += sum;
        x[2] = twice_plus(x[2], sum);
#pragma unroll
        for (int i = 0; i < BB_SINGLES; i++)
            scale_and_add(x[SINGLES[i]], DOUBLE_CONSTANTS.singles[i], sum);
#pragma unroll
        for (int i = 0; i < BB_PAIRS; i++)
            scale_and_add(earlier[i], DOUBLE_CONSTANTS.squares[i], sum);
    }

    /* Element 2 grows to 2^51 on the way. All end between -2p and 2^37. */
    static GP_DEVICE_FN void partial_rounds(double (&x)[BB_WIDTH]) {
        constexpr int PAIRS[][2] = GP_BB_PAIRS, SINGLES[] = GP_BB_SINGLES;
        double even[BB_PAIRS], odd[BB_PAIRS];
#pragma unroll
        for (int i : SINGLES)
            x[i] = shortened(x[i]);
#pragma unroll
        for (int i = 0; i < BB_PAIRS; i++) {
            const double plus = x[PAIRS[i][0]], minus = x[PAIRS[i][1]];
            even[i] = from(times(plus + minus, DOUBLE_CONSTANTS.half));
            odd[i] = from(times(plus - minus + 72.0 * BB_P * DoubleConstants::UNIT,
                                DOUBLE_CONSTANTS.over_twice[i]));
        }
#pragma unroll 1
        for (int r = 0;; r += 2) {
            partial_round(x, even, odd, r);
            if (r + 1 == GP_BB_PARTIAL_ROUNDS) break;
            partial_round(x, odd, even, r + 1);
        }
        x[1] = shortened(x[1]);
        x[2] = shortened(x[2]);
#pragma unroll
        for (int i = 0; i < BB_PAIRS; i++) {
            const double gap = from(times(even[i], DOUBLE_CONSTANTS.pairs[i]));
            x[PAIRS[i][0]] = odd[i] + gap;
            x[PAIRS[i][1]] = odd[i] - gap;
        }
    }

    /* Takes short values. */
    static GP_DEVICE_FN void permute(double (&x)[BB_WIDTH]) {
        mix_full(x);
#pragma unroll 1
        for (int half = 0; half < 2; half++) {
#pragma unroll
            for (int i = 0; i < BB_WIDTH; i++)
                x[i] += DOUBLE_CONSTANTS.opening[half][i];
#pragma unroll 1
            for (int r = half * BB_HALF; r < (half + 1) * BB_HALF; r++) {
#pragma unroll
                for (int i = 0; i < BB_WIDTH; i++)
                    x[i] = seventh_power(x[i], DOUBLE_CONSTANTS.ahead[r][i]);
                mix_full(x);
            }
            if (!half) partial_rounds(x);
        }
    }
};

struct MontgomeryConstants {
    Bb of[GP_BB_CONSTANT_COUNT];

    constexpr MontgomeryConstants() : of() {
        for (int i = 0; i < GP_BB_CONSTANT_COUNT; i++)
            of[i] = {bb_product(GP_BB_CONSTANTS[i], BB_R)};
    }
};

static __constant__ const MontgomeryConstants MONTGOMERY_CONSTANTS;

/* For the other cards, in Montgomery form. */
struct ByIntegers {
    using Element = Bb;

    static GP_DEVICE_FN Bb from(uint32_t a) {
        return to_montgomery(Bb{a});
    }

    static GP_DEVICE_FN Bb shortened(Bb a) {
        return a;
    }

    static GP_DEVICE_FN uint32_t plain(Bb a) {
        return from_montgomery(a).word;
    }

    static GP_DEVICE_FN Bb seventh_power(Bb x) {
        const Bb square = x * x;
        return Bb{loose_product(loose_product(x.word, square), square)} * square;
    }

    /* The diagonal, from element I on. 1 / 2^shift is -(p - 1) / 2^shift. */
    template <int I = 0>
    static GP_DEVICE_FN void mix_partial(Bb (&x)[BB_WIDTH], Bb sum) {
        constexpr int FACTOR = GP_BB_FACTORS[I], SIZE = FACTOR < 0 ? -FACTOR : FACTOR;
        constexpr unsigned SHIFT = GP_BB_SHIFTS[I];
        const Bb a = x[I], twice = a + a;
        const Bb term =
            SHIFT       ? Bb{a.word >> SHIFT} - Bb{a.word % (1U << SHIFT) * ((BB_P - 1) >> SHIFT)}
            : SIZE == 1 ? a
            : SIZE == 2 ? twice
                        : twice + (SIZE == 3 ? a : twice);
        x[I] = FACTOR < 0 ? sum - term : sum + term;
        if constexpr (I + 1 < BB_WIDTH) mix_partial<I + 1>(x, sum);
    }

    static GP_DEVICE_FN void permute(Bb (&x)[BB_WIDTH]) {
        mix_full(x);
#pragma unroll 1
        for (int half = 0; half < 2; half++) {
#pragma unroll 1
            for (int r = 0; r < BB_HALF; r++) {
#pragma unroll
                for (int i = 0; i < BB_WIDTH; i++)
                    x[i] = seventh_power(
                        x[i] + MONTGOMERY_CONSTANTS.of[half * BB_HALF_PITCH + r * BB_WIDTH + i]);
                mix_full(x);
            }
#pragma unroll 1
            for (int r = 0; r < GP_BB_PARTIAL_ROUNDS && !half; r++) {
                x[0] = seventh_power(x[0] + MONTGOMERY_CONSTANTS.of[BB_HALF * BB_WIDTH + r]);
                Bb sum = x[BB_WIDTH - 1];
#pragma unroll
                for (int i = BB_WIDTH - 2; i >= 0; i--)
                    sum = sum + x[i];
                mix_partial(x, sum);
            }
        }
    }
};

template <class By>
struct BabyBearSponge {
    static constexpr unsigned RATE = GP_BB_RATE;
    struct alignas(16) Digest {
        uint32_t words[RATE];
    };
    typename By::Element x[BB_WIDTH];

    /* Up to RATE of `count` values, which lie `stride` apart. */
    GP_DEVICE_FN void absorb(const gp_bb *in, size_t stride, unsigned count) {
        if (count < RATE) shorten(0);
#pragma unroll
        for (unsigned i = 0; i < RATE; i++, in += stride)
            if (i < count) x[i] = By::from(*in);
        shorten(RATE);
        By::permute(x);
    }

    GP_DEVICE_FN void shorten(unsigned first) {
#pragma unroll
        for (unsigned i = 0; i < RATE; i++)
            x[first + i] = By::shortened(x[first + i]);
    }

    GP_DEVICE_FN void join(const Digest &left, const Digest &right) {
#pragma unroll
        for (unsigned i = 0; i < RATE; i++) {
            x[i] = By::from(left.words[i]);
            x[RATE + i] = By::from(right.words[i]);
        }
        By::permute(x);
    }

    GP_DEVICE_FN Digest digest(unsigned first = 0) const {
        Digest out;
#pragma unroll
        for (unsigned i = 0; i < RATE; i++)
            out.words[i] = By::plain(x[first + i]);
        return out;
    }

    GP_DEVICE_FN Digest capacity() const {
        return digest(RATE);
    }

    GP_DEVICE_FN void resume(const Digest &capacity) {
#pragma unroll
        for (unsigned i = 0; i < RATE; i++)
            x[RATE + i] = By::from(capacity.words[i]);
    }

    /* The lowest bits of what a nonce gives. */
    GP_DEVICE_FN uint32_t attempt(const gp_puzzle &puzzle, uint32_t nonce) {
#pragma unroll
        for (unsigned i = 0; i < BB_WIDTH; i++)
            x[i] = By::from(i == puzzle.place ? nonce : puzzle.words[i]);
        By::permute(x);
        return By::plain(x[RATE - 1]);
    }
};

} // namespace gp
#endif
