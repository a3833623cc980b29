/* Encodes columns of BabyBear values: their blocks alone, or all the way to cosets in two passes.
 *
 * A step takes the highest digit j of a coefficient's index that is left, and gives the next digit
 * of the row's number, from the lowest. The digits so far decide a point y; a thread scales its 16
 * or 32 values by the powers of y that j stands for, and transforms them. The first pass takes
 * the digits that lie far apart, and leaves small cosets; the second takes one of those whole. */
#include "entries.cuh"
#include "loose.cuh"

namespace gp::matrix {
namespace {

template <unsigned SIZE>
struct alignas(SIZE < 4 ? 4 * SIZE : 16) Run {
    uint32_t of[SIZE];
};

/* What encode_blocks makes of one block, times its size and loose. */
template <unsigned LOG>
GP_DEVICE_FN void encode_block(uint32_t *x) {
    constexpr unsigned SIZE = 1 << LOG;
    uint32_t values[SIZE];
    transform<LOG>(values, x);
#pragma unroll
    for (unsigned i = 0; i < SIZE; i++)
        x[i] = values[(SIZE - i) % SIZE];
#pragma unroll
    for (unsigned bit = 1; bit < SIZE; bit *= 2)
#pragma unroll
        for (unsigned i = 0; i < SIZE; i++) {
            if (i & bit) continue;
            x[i] = bb_below_twice(x[i]).word;
            x[i | bit] = bb_below_twice(x[i | bit]).word + x[i];
        }
}

template <unsigned LOG>
__global__ void encode_alone(Run<1 << LOG> *out, const Run<1 << LOG> *in, size_t count) {
    if (thread_index() >= count) return;
    Run<1 << LOG> x = in[thread_index()];
    encode_block<LOG>(x.of);
#pragma unroll
    for (uint32_t &word : x.of)
        word = bb_below_twice(times_constant<bb_inverse(1 << LOG)>(word)).word;
    out[thread_index()] = x;
}

/* Calls `work` with a number from LEAST to MOST as a constant. */
template <unsigned LEAST, unsigned MOST, class Work>
void with_constant(unsigned number, Work work) {
    if (number == MOST)
        work(std::integral_constant<unsigned, MOST>());
    else if constexpr (MOST > LEAST)
        with_constant<LEAST, MOST - 1>(number, work);
}

/* The powers of the root of order 2^27, by three digits of the exponent, in Montgomery form. */
struct Roots {
    static constexpr unsigned LOG = GP_BB_TWO_ADICITY / 3;
    Bb of[3][1 << LOG] = {};

    constexpr Roots() {
        for (unsigned digit = 0; digit < 3; digit++) {
            const uint32_t root = bb_root(GP_BB_TWO_ADICITY - digit * LOG, 1);
            for (unsigned i = 0; i < 1 << LOG; i++)
                of[digit][i] = {i ? bb_product(of[digit][i - 1].word, root) : BB_R};
        }
    }
};

__device__ const Roots ROOTS;

GP_DEVICE_FN Bb root_power(uint32_t exponent) {
    const auto factor = [&](unsigned digit) {
        return ROOTS.of[digit][(exponent >> digit * Roots::LOG) % (1 << Roots::LOG)];
    };
    return factor(0) * factor(1) * factor(2);
}

/* Points are exponents of that root. */
struct Points {
    uint32_t first, per_coset, per_row;
};

constexpr unsigned LOG_HELD = 5, HELD = 1 << LOG_HELD; /* a thread's values */
constexpr unsigned LOG_RUN = GP_MAX_LOG_SPLIT_BLOCK, RUN = 1 << LOG_RUN;

GP_DEVICE_FN uint32_t *shared_words() {
    return reinterpret_cast<uint32_t *>(gp_shared_memory);
}

/* x[j] is in[j * step] times factors[j * factor_step], and is then transformed. */
template <unsigned LOG, bool FIRST_IS_ONE = true>
GP_DEVICE_FN void take_step(uint32_t *x, const uint32_t *in, unsigned step, const uint32_t *factors,
                            unsigned factor_step) {
#pragma unroll
    for (unsigned j = 0; j < 1 << LOG; j++)
        x[j] = j || !FIRST_IS_ONE ? loose_product(in[j * step], Bb{factors[j * factor_step]}) : *in;
    transform<LOG>(x, x);
}

template <unsigned LOG>
GP_DEVICE_FN void put(uint32_t *out, size_t step, const uint32_t *x) {
#pragma unroll
    for (unsigned k = 0; k < 1 << LOG; k++)
        out[k * step] = x[k];
}

/* The first pass's tile: 2^LOG_ROWS rows of a cache line, or half of one. */
template <unsigned LOG_ROWS>
struct Tile {
    static constexpr unsigned ROWS = 1 << LOG_ROWS, LANES = LOG_ROWS < 10 ? 32 : 16,
                              PITCH = LANES + 4;
    static constexpr unsigned LOG_FIRST = LOG_ROWS / 2, LOG_SECOND = LOG_ROWS - LOG_FIRST;
    static constexpr unsigned FIRST = 1 << LOG_FIRST, SECOND = 1 << LOG_SECOND;
    static constexpr unsigned THREADS = ROWS * LANES / HELD, WORDS = ROWS * PITCH + FIRST + ROWS;
};

template <unsigned LOG = LOG_RUN>
GP_DEVICE_FN void encode_run(uint32_t *x, unsigned log_block) {
    if (log_block == LOG) {
#pragma unroll
        for (unsigned first = 0; first < RUN; first += 1 << LOG)
            encode_block<LOG>(x + first);
    } else if constexpr (LOG > 1) {
        encode_run<LOG - 1>(x, log_block);
    }
}

/* Neighbouring blocks take the same cells to different cosets, and so share them in L2. */
template <unsigned LOG_ROWS, class T = Tile<LOG_ROWS>>
__global__ void __launch_bounds__(T::THREADS, 1024 / T::THREADS)
    split_columns(uint32_t *out, const uint32_t *in, gp_encoding e, Points points, Bb scale) {
    const unsigned coset = blockIdx.x % unsigned(e.count), tile = blockIdx.x / unsigned(e.count);
    const unsigned length = 1U << (e.log_n - LOG_ROWS);
    const size_t start = (size_t(blockIdx.y) << e.log_n) + tile * T::LANES;
    uint32_t *const cells = shared_words(), *const firsts = cells + T::ROWS * T::PITCH,
                    *const seconds = firsts + T::FIRST;
    const unsigned run_row = threadIdx.x / (T::LANES / RUN),
                   run_lane = threadIdx.x % (T::LANES / RUN) * RUN;
    Run<RUN> runs[HELD / RUN];
#pragma unroll
    for (unsigned i = 0; i < HELD / RUN; i++)
        runs[i] = *reinterpret_cast<const Run<RUN> *>(
            in + start + (run_row + i * T::ROWS / 2) * length + run_lane);

    const uint32_t point = points.first + coset * points.per_coset;
    if (threadIdx.x < T::FIRST)
        firsts[threadIdx.x] = (root_power(point * length * T::SECOND * threadIdx.x) * scale).word;
    for (unsigned i = threadIdx.x; i < T::ROWS; i += T::THREADS)
        seconds[i] =
            root_power((point + i / T::SECOND * points.per_row) * length * (i % T::SECOND)).word;
#pragma unroll
    for (unsigned i = 0; i < HELD / RUN; i++) {
        encode_run(runs[i].of, e.log_block);
        *reinterpret_cast<Run<RUN> *>(cells + (run_row + i * T::ROWS / 2) * T::PITCH + run_lane) =
            runs[i];
    }
    __syncthreads();

    const unsigned lane = threadIdx.x % T::LANES, member = threadIdx.x / T::LANES;
    uint32_t x[HELD];
#pragma unroll
    for (unsigned i = 0; i < HELD / T::FIRST; i++) {
        uint32_t *const own = cells + (member + i * (T::THREADS / T::LANES)) * T::PITCH + lane;
        take_step<T::LOG_FIRST, false>(x, own, T::SECOND * T::PITCH, firsts, 1);
        put<T::LOG_FIRST>(own, T::SECOND * T::PITCH, x);
    }
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < HELD / T::SECOND; i++) {
        const unsigned k = member + i * (T::THREADS / T::LANES);
        take_step<T::LOG_SECOND>(x, cells + k * T::SECOND * T::PITCH + lane, T::PITCH,
                                 seconds + k * T::SECOND, 1);
        put<T::LOG_SECOND>(out + coset * e.pitch + start + k * length + lane, T::FIRST * length, x);
    }
}

/* The second pass's: a small coset, by digits of 32, 2^LOG_MIDDLE and 16. After the first step a
 * warp's threads differ in the lowest. */
template <unsigned LOG_MIDDLE>
struct Chunk {
    static constexpr unsigned MIDDLE = 1 << LOG_MIDDLE, THREADS = MIDDLE * RUN, PITCH = THREADS + 1;
    static constexpr unsigned LENGTH = HELD * THREADS, WORDS = HELD * (PITCH + 1 + MIDDLE);
};

/* In place. */
template <unsigned LOG_MIDDLE, class C = Chunk<LOG_MIDDLE>>
__global__ void __launch_bounds__(C::THREADS, 1024 / C::THREADS)
    finish_cosets(uint32_t *data, gp_encoding e, Points points) {
    const unsigned chunks = (1U << e.log_n) / C::LENGTH, coset = blockIdx.x / chunks,
                   chunk = blockIdx.x % chunks;
    data += coset * e.pitch + (size_t(blockIdx.y) << e.log_n) + chunk * C::LENGTH + threadIdx.x;
    uint32_t *const cells = shared_words(), *const firsts = cells + HELD * C::PITCH,
                    *const middles = firsts + HELD;
    uint32_t x[HELD];
#pragma unroll
    for (unsigned j = 0; j < HELD; j++)
        x[j] = data[j * C::THREADS];

    const uint32_t point = points.first + coset * points.per_coset + chunk * points.per_row,
                   per_row = chunks * points.per_row;
    if (threadIdx.x < HELD) firsts[threadIdx.x] = root_power(point * C::THREADS * threadIdx.x).word;
    for (unsigned i = threadIdx.x; i < HELD * C::MIDDLE; i += C::THREADS)
        middles[i] = root_power((point + i % HELD * per_row) * RUN * (i / HELD)).word;
    __syncthreads();
    take_step<LOG_HELD>(x, x, 1, firsts, 1);
    put<LOG_HELD>(cells + threadIdx.x, C::PITCH, x);
    __syncthreads();

    const unsigned k = threadIdx.x % HELD, member = threadIdx.x / HELD;
#pragma unroll
    for (unsigned i = 0; i < HELD / C::MIDDLE; i++) {
        uint32_t *const own = cells + k * C::PITCH + member + i * (C::THREADS / HELD);
        take_step<LOG_MIDDLE>(x, own, RUN, middles + k, HELD);
        put<LOG_MIDDLE>(own, RUN, x);
    }
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < HELD / RUN; i++) {
        const unsigned row = threadIdx.x + i * C::THREADS;
        uint32_t powers[RUN] = {0, root_power(point + row * per_row).word};
#pragma unroll
        for (unsigned j = 2; j < RUN; j++)
            powers[j] = (Bb{powers[j / 2]} * Bb{powers[j - j / 2]}).word;
        take_step<LOG_RUN>(x, cells + k * C::PITCH + row / HELD * RUN, 1, powers, 1);
#pragma unroll
        for (unsigned j = 0; j < RUN; j++)
            data[(i + j * (HELD / RUN)) * C::THREADS] = bb_below_twice(x[j]).word;
    }
}

} // namespace

void encode_blocks(gp_backend *b, gp_bb *out, const gp_bb *in, size_t n, unsigned log_block) {
    with_constant<0, GP_MAX_LOG_BLOCK>(log_block, [&](auto log) {
        using Whole = Run<1 << log()>;
        enter(b).for_each(n >> log(), encode_alone<log()>, reinterpret_cast<Whole *>(out),
                          reinterpret_cast<const Whole *>(in), n >> log());
    });
}

size_t encode_size(gp_backend *, const gp_encoding *) {
    return 0;
}

void encode(gp_backend *b, gp_bb *out, const gp_bb *in, const gp_encoding *e, void *) {
    Context &c = enter(b);
    const unsigned log_split = gp_log_split(e->log_n, e->log_block), columns = unsigned(e->columns);
    const uint32_t per_coset = 1U << (GP_BB_TWO_ADICITY - e->log_rows);
    const Points points = {uint32_t(e->first) * per_coset, per_coset,
                           1U << (GP_BB_TWO_ADICITY - e->log_n)};
    const Bb scale = {bb_product(bb_inverse(1U << e->log_block), BB_R)};
    const unsigned cells = unsigned(e->count << e->log_n);
    with_constant<6, 10>(log_split, [&](auto log) {
        using T = Tile<log()>;
        static_assert(T::WORDS * sizeof *out <= Context::LEAST_SHARED_LIMIT);
        c.launch(split_columns<log()>, dim3(cells / (HELD * T::THREADS), columns), T::THREADS,
                 T::WORDS * sizeof *out, out, in, *e, points, scale);
    });
    with_constant<4, 5>(e->log_n - log_split - LOG_HELD - LOG_RUN, [&](auto log) {
        using C = Chunk<log()>;
        static_assert(C::WORDS * sizeof *out <= Context::LEAST_SHARED_LIMIT);
        c.launch(finish_cosets<log()>, dim3(cells / C::LENGTH, columns), C::THREADS,
                 C::WORDS * sizeof *out, out, *e, points);
    });
}

} // namespace gp::matrix
