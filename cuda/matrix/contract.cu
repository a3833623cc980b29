/* Contractions of every shape, many to a launch.
 *
 * A block takes a tile of outputs, with some lanes for each that share its terms. Neighbouring
 * threads are whichever of the two read neighbouring cells. If that makes too few blocks, the terms
 * are split among several, and a second launch adds up their sums. */
#include "entries.cuh"

#include "../babybear.cuh"

namespace gp::matrix {
namespace {

constexpr unsigned LOG_THREADS = 8, THREADS = 1 << LOG_THREADS;
constexpr unsigned DEPTH = 4; /* the terms that a thread loads at once */

/* Without weights it adds the rows of `in`. Split s writes its outputs after those before. */
struct Task : gp_contraction {
    unsigned first_block, tiles, log_lanes;
    unsigned split_terms;
};

struct Tasks {
    Task of[GP_MAX_CONTRACTIONS];
    unsigned count, blocks;

    void add(Task task, size_t splits) {
        task.first_block = blocks;
        blocks += unsigned(task.tiles * splits);
        of[count++] = task;
    }
};

GP_DEVICE_FN Bb4 load(gp_rows rows, size_t row) {
    const gp_bb *in = rows.cells + row;
    return {{{in[0]}, {in[rows.stride]}, {in[2 * rows.stride]}, {in[3 * rows.stride]}}};
}

/* The terms from `first` to `end`, `step` apart. The parts of `in` go through Horner's rule. */
GP_DEVICE_FN Bb4 weighted_sum(const Task &t, unsigned output, unsigned first, unsigned end,
                              unsigned step) {
    const size_t pitch = t.along ? 1 : t.outputs;
    const unsigned mask = t.delayed ? unsigned(t.terms) - 1 : UINT32_MAX;
    Bb4 total = {};
#pragma unroll 1
    for (int part = t.in.stride ? GP_BB4_DEGREE - 1 : 0; part >= 0; part--) {
        const gp_bb *in =
            t.in.cells + part * t.in.stride + (t.along ? output * t.terms : output) + first * pitch;
        Bb4Sum sum =
            sum_of(Bb4{{times_non_residue(total.c[3]), total.c[0], total.c[1], total.c[2]}});
        unsigned j = first;
#pragma unroll 2
        for (; j + (DEPTH - 1) * step < end; j += DEPTH * step, in += DEPTH * step * pitch) {
            Bb cells[DEPTH];
#pragma unroll
            for (unsigned d = 0; d < DEPTH; d++)
                cells[d] = {in[d * step * pitch]};
#pragma unroll
            for (unsigned d = 0; d < DEPTH; d++)
                sum =
                    add_product(sum, load(t.weights, (j + d * step - t.delayed) & mask), cells[d]);
        }
#pragma unroll 1
        for (; j < end; j += step, in += step * pitch)
            sum = add_product(sum, load(t.weights, (j - t.delayed) & mask), Bb{*in});
        total = reduce(sum);
    }
    return total;
}

GP_DEVICE_FN Bb4 plain_sum(const Task &t, unsigned output, unsigned first, unsigned end,
                           unsigned step) {
    Bb4 total = {};
#pragma unroll 4
    for (unsigned j = first; j < end; j += step)
        total = total + load(t.in, j * t.outputs + output);
    return total;
}

__global__ void __launch_bounds__(THREADS, 4) run_tasks(const __grid_constant__ Tasks tasks) {
    unsigned index = 0;
    for (unsigned step = GP_MAX_CONTRACTIONS / 2; step; step /= 2)
        if (index + step < tasks.count && tasks.of[index + step].first_block <= blockIdx.x)
            index += step;
    const Task &t = tasks.of[index];
    const unsigned split = (blockIdx.x - t.first_block) / t.tiles,
                   tile = (blockIdx.x - t.first_block) % t.tiles;
    const unsigned lanes = 1U << t.log_lanes, width = THREADS >> t.log_lanes;
    const unsigned lane =
        t.along ? threadIdx.x & (lanes - 1) : threadIdx.x >> (LOG_THREADS - t.log_lanes);
    const unsigned output =
        tile * width + (t.along ? threadIdx.x >> t.log_lanes : threadIdx.x & (width - 1));
    const unsigned first = split * t.split_terms,
                   end = min(first + t.split_terms, unsigned(t.terms));
    Bb4 sum = {};
    if (output < t.outputs)
        sum = t.weights.cells ? weighted_sum(t, output, first + lane, end, lanes)
                              : plain_sum(t, output, first + lane, end, lanes);

    const SharedArray<Bb4> sums = {THREADS};
    for (unsigned half = lanes / 2; half; half /= 2) {
        if (lane >= half && lane < 2 * half) sums.store(threadIdx.x, sum);
        __syncthreads();
        if (lane < half) sum = sum + sums.load(threadIdx.x + (t.along ? half : half * width));
    }
    if (lane || output >= t.outputs) return;
    const size_t row = split * t.outputs + output;
    if (t.adds) sum = sum + load(t.out, row);
#pragma unroll
    for (int k = 0; k < GP_BB4_DEGREE; k++)
        t.out.cells[k * t.out.stride + row] = sum.c[k].word;
}

Task task_for(const gp_contraction &c, unsigned log_lanes) {
    return {c, 0, unsigned(gp_div_up(c.outputs, THREADS >> log_lanes)), log_lanes,
            unsigned(c.terms)};
}

struct Plan {
    Tasks first = {}, second = {};
    size_t bytes;

    /* A thread should have about LOAD cells, and a large contraction BLOCKS blocks. */
    Plan(const gp_contraction *list, size_t count, void *scratch) {
        constexpr size_t LOAD = 32, BLOCKS = 2048;
        Carver carver(scratch);
        for (const gp_contraction *c = list; c < list + count; c++) {
            if (!c->outputs) continue;
            const size_t cells = c->terms * (c->in.stride ? GP_BB4_DEGREE : 1);
            const unsigned spare =
                LOG_THREADS - unsigned(gp_min(gp_log2_up(c->outputs), LOG_THREADS));
            const unsigned wanted =
                c->along ? unsigned(gp_min(gp_log2_up(gp_div_up(cells, LOAD / 2)), 5)) : 0;
            Task task = task_for(*c, unsigned(gp_max(spare, wanted)));
            size_t splits = gp_min((cells >> task.log_lanes) / LOAD, BLOCKS / task.tiles);
            if (splits < 2) {
                first.add(task, 1);
                continue;
            }
            task.split_terms =
                unsigned(gp_round_up(gp_div_up(c->terms, splits), size_t(1) << task.log_lanes));
            splits = gp_div_up(c->terms, task.split_terms);
            task.out = {carver.take<gp_bb>(GP_BB4_DEGREE * splits * c->outputs),
                        splits * c->outputs};
            task.adds = false;
            first.add(task, splits);
            const gp_contraction rest = {c->out, task.out, {},    c->outputs,
                                         splits, false,    false, c->adds};
            second.add(task_for(rest, unsigned(gp_min(gp_log2_up(gp_div_up(splits, 2 * DEPTH)),
                                                      LOG_THREADS))),
                       1);
        }
        bytes = carver.size();
    }
};

} // namespace

size_t contract_size(gp_backend *, const gp_contraction *list, size_t count) {
    return Plan(list, count, nullptr).bytes;
}

void contract(gp_backend *b, const gp_contraction *list, size_t count, void *scratch) {
    const Plan plan(list, count, scratch);
    for (const Tasks *tasks : {&plan.first, &plan.second})
        enter(b).launch(run_tasks, dim3(tasks->blocks), THREADS, THREADS * sizeof(Bb4), *tasks);
}

} // namespace gp::matrix
