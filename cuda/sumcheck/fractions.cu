/* A tree of fractions, and the rounds of its layers. A byte of memory takes as long as two or three
 * wide multiplications, so each pass does much: three levels, or two rounds and the fold before
 * them. */
#include "levels.cuh"
#include "totals.cuh"

namespace gp::sumcheck {
namespace {

struct Levels {
    gp_bb *cells[GP_TREE_STEP];
    size_t rows[GP_TREE_STEP];
};

template <unsigned LEVEL, class Below>
GP_DEVICE_FN void add_upwards(const Levels &out, size_t root, const Below &below) {
    Node nodes[1 << (GP_TREE_STEP - 1 - LEVEL)];
#pragma unroll
    for (unsigned i = 0; i < GP_COUNT(nodes); i++)
        nodes[i] = below[2 * i] + below[2 * i + 1];
    store_run(out.cells[LEVEL], out.rows[LEVEL], root, nodes);
    if constexpr (LEVEL + 1 < GP_TREE_STEP) add_upwards<LEVEL + 1>(out, root, nodes);
}

/* A thread takes a whole subtree. */
template <gp_fraction_kind KIND>
__global__ void __launch_bounds__(BLOCK, 4) add_subtrees(Levels out, gp_fractions in) {
    Run<KIND, 1 << GP_TREE_STEP> run;
    run.load(in, thread_index());
    add_upwards<0>(out, thread_index(), run);
}

/* A block takes a tile of one pair to a thread at a time, and its tiles lie a grid apart. */
constexpr unsigned LOG_GROUPS = 5;
static_assert(BLOCK == 4 << LOG_GROUPS && WARP == 1 << LOG_GROUPS);

struct Rounds {
    gp_fractions in;
    gp_bb *folded;
    size_t rows;   /* of the level that is summed */
    Totals totals; /* without counters, it only folds */
    unsigned tiles, variables;
    Bb4Factor corners[3]; /* eq of the challenges, at 1, 2 and 3 */
    Bb4Factor lambda;
    Point point;
};

/* Four values' multilinear extension at the challenges: 52 wide, or 16 from BabyBear. */
GP_DEVICE_FN Bb4 bound(const Bb4Factor (&corners)[3], Bb4 a, Bb4 b, Bb4 c, Bb4 d) {
    const Bb4Sum first = product(b - a, corners[0]);
    return a + reduce(add_product(add_product(first, c - a, corners[1]), d - a, corners[2]));
}

GP_DEVICE_FN Bb4 bound(const Bb4Factor (&corners)[3], Bb a, Bb b, Bb c, Bb d) {
    const Bb4Sum first = add_product({}, value_of(corners[0]), b - a);
    Bb4 out = reduce(
        add_product(add_product(first, value_of(corners[1]), c - a), value_of(corners[2]), d - a));
    out.c[0] = out.c[0] + a;
    return out;
}

template <class Fraction>
struct Pair {
    Fraction sides[2];
};

template <gp_fraction_kind KIND>
GP_DEVICE_FN auto pair_of(const Run<KIND, 2> &run, const Rounds &, size_t) {
    return Pair<decltype(run[0])>{{run[0], run[1]}};
}

/* Folds, and keeps the result. */
template <gp_fraction_kind KIND>
GP_DEVICE_FN Pair<Node> pair_of(const Run<KIND, 8> &run, const Rounds &r, size_t x) {
    Pair<Node> pair;
#pragma unroll
    for (unsigned i = 0; i < 2; i++) {
        const auto a = run[i], b = run[i + 2], c = run[i + 4], d = run[i + 6];
        pair.sides[i] = {bound(r.corners, a.p, b.p, c.p, d.p),
                         bound(r.corners, a.q, b.q, c.q, d.q)};
    }
    store_run(r.folded, r.rows, x, pair.sides);
    return pair;
}

/* A tile's weight w, and lambda w. */
struct alignas(16) Weights {
    Bb4Factor plain, batched;
};

/* Each thread takes one of the block's tiles, from `first` on. */
GP_DEVICE_FN void weigh_tiles(Weights *out, const Rounds &r, unsigned first) {
    if (const size_t own = first + size_t(threadIdx.x) * gridDim.x; own < r.tiles) {
        const Bb4 w = r.point.times_eq({{{BB_R}}}, LOG_GROUPS, r.variables, own);
        out[threadIdx.x] = {factor_of(w), factor_of(w * r.lambda)};
    }
    __syncthreads();
}

/* A tile's summands a q1 + q0 p1, for a = p0 + lambda q0, with a and q0 weighted. A value of pair
 * 4g + k is at [k][g], staggered over the banks. */
template <class Numerator>
struct Tile {
    static constexpr unsigned WIDTH = WARP + 2;
    Bb4 a[4][WIDTH], q0[4][WIDTH], q1[4][WIDTH];
    Numerator p1[4][sizeof(Numerator) == 4 ? WARP + 8 : WIDTH];

    GP_DEVICE_FN void put(const Pair<Fraction<Numerator>> &pair, const Weights &w) {
        const unsigned k = threadIdx.x % 4, g = threadIdx.x / 4;
        const Bb4Sum batched = product(pair.sides[0].q, w.batched);
        if constexpr (std::is_same_v<Numerator, Bb>)
            a[k][g] = reduce(add_product(batched, value_of(w.plain), pair.sides[0].p));
        else
            a[k][g] = reduce(add_product(batched, pair.sides[0].p, w.plain));
        q0[k][g] = pair.sides[0].q * w.plain;
        q1[k][g] = pair.sides[1].q;
        p1[k][g] = pair.sides[1].p;
    }

    GP_DEVICE_FN void put_nothing() {
        const unsigned k = threadIdx.x % 4, g = threadIdx.x / 4;
        a[k][g] = q0[k][g] = q1[k][g] = {};
        p1[k][g] = {};
    }
};

template <class Numerator>
struct Shared {
    Tile<Numerator> tiles[2]; /* in turn, so that one barrier serves */
    Weights weights[BLOCK];   /* of the block's next tiles */
    Bb4 lanes[WARP];          /* the weights within a tile */
};

/* A lane takes a group, and a warp two places of the grid. With values v0 to v3, those are:
 *     warp 0: v1, v1 - v0      warp 2: v3, v3 - v2
 *     warp 1: v2, v2 - v0      warp 3: v3 - v1, (v3 - v1) - (v2 - v0) */
constexpr unsigned PLACES_OF_WARPS[] = {1, 2, 3, 6, 4, 5, 7, 8};

template <class T, unsigned WIDTH>
GP_DEVICE_FN void own_places(T (&out)[2], const T (&values)[4][WIDTH]) {
    const unsigned warp = threadIdx.x / WARP, g = threadIdx.x % WARP;
    T upper = values[min(warp + 1, 3u)][g], lower = values[warp & 2][g];
    if (warp == 3) {
        upper = upper - values[1][g];
        lower = lower - values[0][g];
    }
    out[0] = upper;
    out[1] = upper - lower;
}

template <class Right, unsigned LEFT_WIDTH, unsigned RIGHT_WIDTH>
GP_DEVICE_FN void add_places(Bb4LongSum (&sums)[2], const Bb4 (&left)[4][LEFT_WIDTH],
                             const Right (&right)[4][RIGHT_WIDTH]) {
    Bb4 a[2];
    Right b[2];
    own_places(a, left);
    own_places(b, right);
#pragma unroll
    for (unsigned i = 0; i < 2; i++)
        sums[i] = add_long_product(sums[i], a[i], b[i]);
}

/* How many blocks a multiprocessor has registers for. */
constexpr unsigned resident_blocks(bool folds) {
    return folds ? 3 : 5;
}

template <gp_fraction_kind KIND, bool FOLDS>
using NumeratorOf = std::conditional_t<KIND == GP_LEAVES && !FOLDS, Bb, Bb4>;

/* A group's weight is that of its tile times that of its lane, which waits until the end. */
template <gp_fraction_kind KIND, bool FOLDS>
__global__ void __launch_bounds__(BLOCK, resident_blocks(FOLDS))
    sum_groups(const __grid_constant__ Rounds r) {
    auto &shared = *reinterpret_cast<Shared<NumeratorOf<KIND, FOLDS>> *>(gp_shared_memory);
    size_t x = thread_index();
    Run<KIND, FOLDS ? 8 : 2> run;
    run.load(r.in, x);
    if (threadIdx.x >= BLOCK - WARP)
        shared.lanes[threadIdx.x % WARP] = r.point.times_eq({{{BB_R}}}, 0, LOG_GROUPS, threadIdx.x);

    Bb4LongSum sums[2] = {};
    for (unsigned turn = 0, next = blockIdx.x; next < r.tiles; turn = (turn + 1) % BLOCK) {
        if (turn == 0) weigh_tiles(shared.weights, r, next);
        auto &tile = shared.tiles[turn % 2];
        if (2 * x < r.rows)
            tile.put(pair_of(run, r, x), shared.weights[turn]);
        else
            tile.put_nothing();
        x += size_t(gridDim.x) * BLOCK;
        next += gridDim.x;
        run.load(r.in, x);
        __syncthreads();
        add_places(sums, tile.a, tile.q1);
        add_places(sums, tile.q0, tile.p1);
    }
    if (!r.totals.counters) return;
    const Bb4Factor w = factor_of(shared.lanes[threadIdx.x % WARP]);
    const Bb4 weighted[] = {reduce(sums[0]) * w, reduce(sums[1]) * w};
    __syncthreads();
    r.totals.add(threadIdx.x / WARP * 2, weighted, gridDim.x);
}

template <gp_fraction_kind KIND, bool FOLDS>
void launch_rounds(Context &c, const Rounds &r) {
    const size_t blocks = gp_min(r.tiles, size_t(c.multiprocessors) * resident_blocks(FOLDS));
    c.launch(sum_groups<KIND, FOLDS>, unsigned(blocks), BLOCK,
             sizeof(Shared<NumeratorOf<KIND, FOLDS>>), r);
}

template <class Work>
void with_kind(gp_fraction_kind kind, Work work) {
    if (kind == GP_NODES) work(std::integral_constant<gp_fraction_kind, GP_NODES>());
    if (kind == GP_LEAVES) work(std::integral_constant<gp_fraction_kind, GP_LEAVES>());
    if (kind == GP_LEAVES_PARENTS)
        work(std::integral_constant<gp_fraction_kind, GP_LEAVES_PARENTS>());
}

} // namespace

void add_fractions(gp_backend *b, gp_bb *const *out, const gp_fractions *in) {
    Levels levels;
    for (unsigned i = 0; i < GP_TREE_STEP; i++) {
        levels.cells[i] = out[i];
        levels.rows[i] = out[i] ? gp_fraction_rows(in, i + 1) : 0;
    }
    with_kind(in->kind, [&](auto kind) {
        enter(b).for_each(gp_fraction_rows(in, GP_TREE_STEP), add_subtrees<kind.value>, levels,
                          *in);
    });
}

void fraction_rounds(gp_backend *b, gp_bb4 *host, const gp_fraction_rounds *rounds) {
    Context &c = enter(b);
    const size_t rows = gp_fraction_rows(&rounds->level, rounds->folded ? 2 : 0);
    gp_bb4 corners[4];
    gp_eq_corners(corners, rounds->challenges, 2, gp_bb4_of(1));
    const Rounds r = {rounds->level,
                      rounds->folded,
                      rows,
                      host ? Totals::start(c) : Totals{},
                      unsigned(gp_max(gp_div_up(rows, 2 * BLOCK), 1)),
                      rounds->variables,
                      {factor(corners[1]), factor(corners[2]), factor(corners[3])},
                      factor(rounds->lambda),
                      Point::of(rounds->point, rounds->variables)};
    with_kind(r.in.kind, [&](auto kind) {
        (r.folded ? launch_rounds<kind.value, true> : launch_rounds<kind.value, false>)(c, r);
    });
    if (!host) return;
    gp_bb4 sums[GP_COUNT(PLACES_OF_WARPS)] = {};
    r.totals.take(c, sums, GP_COUNT(sums));
    for (unsigned i = 0; i < GP_COUNT(sums); i++)
        host[PLACES_OF_WARPS[i]] = sums[i];
}

} // namespace gp::sumcheck
