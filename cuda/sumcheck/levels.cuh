/* Runs of neighbouring nodes of a tree of fractions, in one thread's registers. */
#ifndef GP_CUDA_SUMCHECK_LEVELS_CUH
#define GP_CUDA_SUMCHECK_LEVELS_CUH

#include <type_traits>

#include "entries.cuh"

namespace gp::sumcheck {

template <class Numerator>
struct Fraction {
    Numerator p;
    Bb4 q;
};

using Leaf = Fraction<Bb>;
using Node = Fraction<Bb4>;

/* 32 wide. */
GP_DEVICE_FN Node operator+(const Leaf &a, const Leaf &b) {
    Node out = {{}, a.q * b.q};
#pragma unroll
    for (unsigned i = 0; i < 4; i++)
        out.p.c[i] = reduce_trimmed(add_product(add_product({}, a.p, b.q.c[i]), b.p, a.q.c[i]));
    return out;
}

/* 56 wide. */
GP_DEVICE_FN Node operator+(const Node &a, const Node &b) {
    const Bb4Factor right = factor_of(b.q);
    return {reduce(add_product(product(a.p, right), b.p, factor_of(a.q))), a.q * right};
}

/* Column c of a fraction. */
GP_DEVICE_FN Bb &cell(Leaf &a, unsigned c) {
    return c ? a.q.c[c - 1] : a.p;
}

GP_DEVICE_FN Bb &cell(Node &a, unsigned c) {
    return c < 4 ? a.p.c[c] : a.q.c[c - 4];
}

/* What one instruction moves of a run of N. */
template <unsigned N>
struct alignas(N < 4 ? 4 * N : 16) Piece {
    static constexpr unsigned SIZE = N < 4 ? N : 4;
    Bb cells[SIZE];
};

/* Run `index` of N nodes, if the level has it. */
template <unsigned N>
GP_DEVICE_FN void store_run(gp_bb *out, size_t rows, size_t index, Node (&nodes)[N]) {
    if (index * N >= rows) return;
#pragma unroll
    for (unsigned c = 0; c < 8; c++) {
        Piece<N> piece;
#pragma unroll
        for (unsigned i = 0; i < N; i++)
            piece.cells[i] = cell(nodes[i], c);
        reinterpret_cast<Piece<N> *>(out + c * rows)[index] = piece;
    }
}

/* N nodes of a level, as memory holds them. Loading does not wait; using them does. */
template <gp_fraction_kind KIND, unsigned N>
struct Run {
    using Stored = std::conditional_t<KIND == GP_NODES, Node, Leaf>;
    static constexpr unsigned ROWS = KIND == GP_LEAVES_PARENTS ? 2 * N : N;
    static constexpr unsigned COLUMNS = KIND == GP_NODES ? 8 : 5, SIZE = Piece<ROWS>::SIZE;
    static_assert(GP_FRACTION_RUN % ROWS == 0);
    Stored stored[ROWS];

    GP_DEVICE_FN void load(const gp_fractions &in, size_t index) {
        if (index * ROWS >= in.rows) return pad(in.padding);
        const gp_bb *column = in.cells + index * ROWS;
#pragma unroll
        for (unsigned c = 0; c < COLUMNS; c++, column += in.rows)
#pragma unroll
            for (unsigned first = 0; first < ROWS; first += SIZE) {
                const Piece<ROWS> piece = *reinterpret_cast<const Piece<ROWS> *>(column + first);
#pragma unroll
                for (unsigned i = 0; i < SIZE; i++)
                    cell(stored[first + i], c) = piece.cells[i];
            }
    }

    GP_DEVICE_FN void pad(const gp_bb4 &q) {
#pragma unroll
        for (unsigned i = 0; i < ROWS; i++)
            stored[i] = {{}, {{{q.c[0]}, {q.c[1]}, {q.c[2]}, {q.c[3]}}}};
    }

    GP_DEVICE_FN auto operator[](unsigned i) const {
        if constexpr (KIND == GP_LEAVES_PARENTS)
            return stored[2 * i] + stored[2 * i + 1];
        else
            return stored[i];
    }
};

} // namespace gp::sumcheck
#endif
