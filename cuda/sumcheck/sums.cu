/* Sums and differences along columns, in place. A pass takes four bits of the row's number, and a
 * thread the 16 rows that differ in those. */
#include "entries.cuh"

namespace gp::sumcheck {
namespace {

constexpr unsigned PASS_BITS = 4;

enum Step {
    DIFFERENCES, /* in each of the bits */
    GATHER,      /* each row adds those before it, so that the last has the whole sum */
    HAND_DOWN,   /* the others add the row before the first, which is complete by now */
};

struct Pass {
    unsigned log_rows, low, bits; /* it takes the bits from `low` on */
    size_t threads;
};

/* Prefix sums visit only the rows whose lower bits are all set. */
template <Step STEP>
__global__ void run_pass(Bb *cells, Pass pass) {
    const size_t t = thread_index(), mask = (size_t(1) << pass.low) - 1;
    if (t >= pass.threads) return;
    const size_t first = STEP == DIFFERENCES ? (t & ~mask) << pass.bits | (t & mask)
                                             : t << (pass.low + pass.bits) | mask;
    const unsigned count = (1u << pass.bits) - (STEP == HAND_DOWN);
    if (STEP == HAND_DOWN && (first & ((size_t(1) << pass.log_rows) - 1)) == mask) return;
    const Bb before = STEP == HAND_DOWN ? cells[first - mask - 1] : Bb{};
    Bb x[1 << PASS_BITS];
#pragma unroll
    for (size_t i = 0; i < GP_COUNT(x); i++) {
        x[i] = i < count ? cells[first + (i << pass.low)] : Bb{};
        x[i] = x[i] + (STEP == GATHER && i ? x[i - 1] : before);
    }
#pragma unroll
    for (unsigned bit = 1; STEP == DIFFERENCES && bit < GP_COUNT(x); bit *= 2)
#pragma unroll
        for (unsigned i = 0; i < GP_COUNT(x); i++)
            if (i & bit) x[i] = x[i] - x[i ^ bit];
#pragma unroll
    for (size_t i = 0; i < GP_COUNT(x); i++)
        if (i < count) cells[first + (i << pass.low)] = x[i];
}

template <Step STEP>
void launch_pass(Context &c, gp_bb *cells, unsigned log_rows, size_t columns, unsigned low) {
    const unsigned bits = min(PASS_BITS, log_rows - low);
    const size_t threads = columns << (log_rows - bits - (STEP == DIFFERENCES ? 0 : low));
    c.for_each(threads, run_pass<STEP>, reinterpret_cast<Bb *>(cells),
               Pass{log_rows, low, bits, threads});
}

} // namespace

void prefix_sums(gp_backend *b, gp_bb *cells, unsigned log_rows, size_t columns) {
    Context &c = enter(b);
    unsigned low = 0;
    for (; low < log_rows; low += PASS_BITS)
        launch_pass<GATHER>(c, cells, log_rows, columns, low);
    for (; low > PASS_BITS; low -= PASS_BITS)
        launch_pass<HAND_DOWN>(c, cells, log_rows, columns, low - 2 * PASS_BITS);
}

void interpolate(gp_backend *b, gp_bb *cells, unsigned log_rows, size_t columns) {
    Context &c = enter(b);
    for (unsigned low = 0; low < log_rows; low += PASS_BITS)
        launch_pass<DIFFERENCES>(c, cells, log_rows, columns, low);
}

} // namespace gp::sumcheck
