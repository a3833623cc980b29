/* Poseidon2 over Goldilocks, a state to a thread. With f = 2^32, f^2 = f - 1 and f^3 = -1.
 *
 * The linear layers work on halves that never carry into each other. Reductions leave out the
 * carries that few values have, and note whether a value came near one; about one permutation in
 * 15,000 is then done again, exactly. */
#ifndef GP_CUDA_MATRIX_POSEIDON2_GOLDILOCKS_CUH
#define GP_CUDA_MATRIX_POSEIDON2_GOLDILOCKS_CUH

#include "gpuprove/poseidon2_constants.h"
#include "words.cuh"

namespace gp {

/* low + f high. */
struct Halves {
    uint64_t low, high;

    __host__ __device__ static constexpr Halves of(Word a) {
        return {a.low, a.high};
    }

    /* Below 3f, and worth 2f more. */
    static GP_WORD_FN Halves of(Product a) {
        return {integer_of({a.low.low, 2}) - a.high.low - a.high.high,
                uint64_t(a.low.high) + a.high.low};
    }

    /* Each below 3f again, and worth f more. */
    GP_WORD_FN Halves shrunk() const {
        const Word l = word_of(low), h = word_of(high);
        return {integer_of({sub_cc(l.low, h.high), subc(0, ~0u)}),
                uint64_t(l.high) + h.low + h.high};
    }

    /* For halves below 2^62. */
    GP_WORD_FN Word reduced() const {
        const Word l = word_of(low), h = word_of(high);
        return reduce_raised({l.low, add_cc(l.high, h.low), addc(h.high, 1)});
    }

    /* This times 2^shift, plus b. Doubles take results below 2^53, whose bits are an integer's. */
    template <bool BY_DOUBLES>
    GP_WORD_FN Halves plus(Halves b, unsigned shift = 0) const {
        const auto half = [&](uint64_t x, uint64_t y) -> uint64_t {
            if (!BY_DOUBLES) return (x << shift) + y;
            return __double_as_longlong(
                fma(__longlong_as_double(x), double(1 << shift), __longlong_as_double(y)));
        };
        return {half(low, b.low), half(high, b.high)};
    }
};

struct GoldilocksConstants {
    static constexpr int WIDTH = GP_GL_WIDTH, HALF = GP_HALF_FULL_ROUNDS;
    /* A round's constants are moved before the linear layer that precedes them. They also take
     * back what Halves' methods add. */
    Halves full[2 * HALF + 1][WIDTH] = {}, partial[GP_GL_PARTIAL_ROUNDS] = {},
                           after_partial[WIDTH] = {};
    uint32_t square_of_f = UINT32_MAX;

    struct Value {
        __uint128_t of;

        constexpr Value(__uint128_t a = 0) : of(a % GP_GOLDILOCKS_P) {}
        constexpr Halves halves() const {
            return Halves::of(word_of(uint64_t(of)));
        }
        constexpr Value operator+(Value b) const {
            return of + b.of;
        }
        constexpr Value operator-(Value b) const {
            return of + GP_GOLDILOCKS_P - b.of;
        }
        constexpr Value operator/(unsigned small) const {
            __uint128_t multiple = of;
            while (multiple % small)
                multiple += GP_GOLDILOCKS_P;
            return multiple / small;
        }
    };
    static constexpr uint64_t F = uint64_t(1) << 32;

    /* What the full rounds' layer takes to `count` values and zeros, less `added`. */
    static constexpr void unmix(Halves *out, const gp_gl *values, int count, Value added) {
        Value x[WIDTH] = {};
        for (int i = 0; i < count; i++)
            x[i] = values[i];
        for (Value *s = x; s < x + WIDTH; s += 4) {
            const Value d = s[0] - s[1], c = s[2] - s[3], a = (s[1] - c) / 4, b = (s[3] - d) / 4;
            s[1] = (c - b) / 2;
            s[3] = (d - a) / 2;
            s[0] = a - s[1];
            s[2] = b - s[3];
        }
        for (int i = 0; i < WIDTH; i++)
            out[i] = (x[i] - (x[i % 4] + x[i % 4 + 4] + x[i % 4 + 8]) / 4 - added).halves();
    }

    constexpr GoldilocksConstants() {
        const gp_gl *middle = GP_GL_CONSTANTS + HALF * WIDTH, *rest = middle + GP_GL_PARTIAL_ROUNDS;
        for (int r = 0; r < HALF; r++) {
            unmix(full[r], GP_GL_CONSTANTS + r * WIDTH, WIDTH, r ? 2 * F : 0);
            unmix(full[HALF + 1 + r], rest + (r + 1) * WIDTH, r + 1 < HALF ? WIDTH : 0, 2 * F);
        }
        unmix(full[HALF], middle, 1, 2 * F);

        Value excess[WIDTH] = {};
        for (int r = 0; r < GP_GL_PARTIAL_ROUNDS; r++) {
            Value total;
            for (int i = 1; i < WIDTH; i++)
                total = total + (excess[i] = excess[i] + (r % 2 ? 0 : F));
            const Value first = (Value(middle[r + 1]) - total) / ((1 << GP_GL_SHIFTS[0]) + 1);
            partial[r] = (first - 2 * F).halves();
            for (int i = 1; i < WIDTH; i++)
                excess[i] = Value(excess[i].of << GP_GL_SHIFTS[i]) + total + first;
        }
        for (int i = 1; i < WIDTH; i++)
            after_partial[i] = (Value(rest[i]) - excess[i] - F).halves();
    }
};

/* Not const, or the compiler would split each product by f^2 in two. */
static __constant__ GoldilocksConstants GOLDILOCKS_CONSTANTS;

/* Cards with fast doubles run the linear layers on them. */
template <bool BY_DOUBLES, bool EXACT>
struct GoldilocksRounds {
    static constexpr int WIDTH = GP_GL_WIDTH;
    /* Every result was right, and below p, if no noted word came this near to f. */
    static constexpr uint32_t MARGIN = 512;
    Halves s[WIDTH];
    uint32_t most = 0;

    GP_WORD_FN void note(uint32_t a, uint32_t b) {
        most = __vimax3_u32(most, a, b);
    }

    GP_WORD_FN bool sure() const {
        return most < 0 - MARGIN;
    }

    /* 4. The high word is f - 1 if the result is wrong, and the caller notes it. */
    static GP_WORD_FN Word reduced(Product a) {
        if (EXACT) return Halves::of(a).reduced() - Word{0, 2};
        Word out = a.low;
        mad_cc(out.low, out.high, a.high.low, GOLDILOCKS_CONSTANTS.square_of_f);
        const uint32_t high = addc(out.high, 0), top = addc(a.high.high, 0);
        return {sub_cc(out.low, top), subc(high, 0)};
    }

    /* 3, for halves below MARGIN f / 2. */
    GP_WORD_FN Word reduced(Halves a) {
        if (EXACT) return a.reduced();
        const Word l = word_of(a.low), h = word_of(a.high);
        const Word out = {l.low - h.high, h.low + l.high + h.high};
        note(out.low, h.low);
        return out;
    }

    /* a^7 + addend + 2f */
    GP_WORD_FN Halves seventh_power(Word a, Halves addend) {
        const Word second = reduced(square(a)), third = reduced(product(second, a)),
                   fourth = reduced(square(second));
        note(third.high, fourth.high);
        note(second.high, 0);
        return Halves::of(product(third, fourth, addend.low, addend.high));
    }

    static GP_WORD_FN Halves sum(Halves a, Halves b, unsigned shift = 0) {
        return a.plus<BY_DOUBLES>(b, shift);
    }

    /* A row's factors add up to at most 64. The 4 x 4 matrix is by the Poseidon2 paper's
     * appendix B. */
    GP_WORD_FN void mix() {
#pragma unroll
        for (int j = 0; j < 4; j++) {
            const Halves column = sum(sum(s[j], s[j + 4]), s[j + 8]);
#pragma unroll
            for (int i = j; i < WIDTH; i += 4)
                s[i] = sum(s[i], column);
        }
#pragma unroll
        for (int i = 0; i < WIDTH; i += 4) {
            const Halves a = sum(s[i], s[i + 1]), b = sum(s[i + 2], s[i + 3]),
                         c = sum(s[i + 1], b, 1), d = sum(s[i + 3], a, 1);
            s[i + 1] = sum(a, c, 2);
            s[i + 3] = sum(b, d, 2);
            s[i] = sum(d, s[i + 1]);
            s[i + 2] = sum(c, s[i + 3]);
        }
    }

    /* Halves start below 2^34, and gain an element's shift in each of two rounds. */
    template <int ROUNDS, int I = 0>
    GP_WORD_FN void scale(Halves total) {
        constexpr unsigned SHIFT = GP_GL_SHIFTS[I];
        s[I] = s[I].template plus<(BY_DOUBLES && 34 + ROUNDS * SHIFT <= 52)>(total, SHIFT);
        if constexpr (I + 1 < WIDTH) scale<ROUNDS, I + 1>(total);
    }

    template <int ROUNDS>
    GP_WORD_FN void partial_round(Halves constant) {
        Halves total = s[1];
#pragma unroll
        for (int i = 2; i < WIDTH; i++)
            total = sum(total, s[i]);
        s[0] = seventh_power(ROUNDS == 1 ? s[0].reduced() : reduced(s[0]), constant);
        scale<ROUNDS>(sum(total, s[0]));
    }

    GP_WORD_FN void shrink() {
#pragma unroll
        for (int i = 1; i < WIDTH; i++)
            s[i] = s[i].shrunk();
    }

    GP_WORD_FN void partial_rounds() {
#pragma unroll 1
        for (int round = 0; round < GP_GL_PARTIAL_ROUNDS; round += 2) {
            shrink();
            partial_round<1>(GOLDILOCKS_CONSTANTS.partial[round]);
            partial_round<2>(GOLDILOCKS_CONSTANTS.partial[round + 1]);
        }
        shrink();
        s[0] = Halves::of(s[0].reduced());
#pragma unroll
        for (int i = 1; i < WIDTH; i++)
            s[i] = sum(s[i], GOLDILOCKS_CONSTANTS.after_partial[i]);
    }

    GP_WORD_FN void permute(Word *out, const Word *in) {
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            s[i] = Halves::of(in[i]).plus<false>(GOLDILOCKS_CONSTANTS.full[0][i]);
        mix();
#pragma unroll 1
        for (int round = 0; round < 2 * GP_HALF_FULL_ROUNDS; round++) {
            if (round == GP_HALF_FULL_ROUNDS) partial_rounds();
#pragma unroll
            for (int i = 0; i < WIDTH; i++) {
                s[i] = seventh_power(reduced(s[i]), GOLDILOCKS_CONSTANTS.full[round + 1][i]);
                if (i % 4 == 3) hold_order(); /* or registers spill: 3% on an H100 */
            }
            mix();
        }
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            out[i] = reduced(s[i]);
    }
};

template <bool BY_DOUBLES>
struct GoldilocksSponge {
    static constexpr unsigned RATE = GP_GL_RATE, PADDING = 0;
    Word x[GP_GL_WIDTH];

    GP_WORD_FN void permute() {
        const GoldilocksSponge before = *this;
        GoldilocksRounds<BY_DOUBLES, false> hasty;
        hasty.permute(x, before.x);
        if (!hasty.sure()) GoldilocksRounds<BY_DOUBLES, true>().permute(x, before.x);
    }

    GP_WORD_FN void absorb(const Word (&values)[RATE]) {
#pragma unroll
        for (unsigned i = 0; i < RATE; i++)
            x[i] = values[i];
        permute();
    }

    struct alignas(16) Digest {
        Word words[4];
    };

    GP_WORD_FN void join(const Digest &left, const Digest &right) {
#pragma unroll
        for (unsigned i = 0; i < 4; i++) {
            x[i] = left.words[i];
            x[4 + i] = right.words[i];
        }
        permute();
    }

    GP_WORD_FN Digest digest() const {
        return {{x[0], x[1], x[2], x[3]}};
    }

    GP_WORD_FN uint32_t lowest_bits() const {
        return x[0].low;
    }
};

} // namespace gp
#endif
