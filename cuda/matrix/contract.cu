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
/* A thread's outputs, which share their weights, and the terms of each that it loads at once. */
constexpr unsigned OUTPUTS = 4, DEPTH = 4;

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

/* One thread's work: the terms from `first` to before `end`, `step` apart. */
struct Share {
    const Task &t;
    unsigned outputs[OUTPUTS], first, end, step;
    Bb4 totals[OUTPUTS];

    /* COUNT terms from j on, whose cells lie `pitch` apart. */
    template <unsigned COUNT>
    GP_DEVICE_FN void add_terms(Bb4Sum (&sums)[OUTPUTS], const gp_bb *in,
                                const unsigned (&offsets)[OUTPUTS], size_t pitch,
                                unsigned j) const {
        const unsigned mask = t.delayed ? unsigned(t.terms) - 1 : UINT32_MAX;
        Bb cells[COUNT][OUTPUTS];
#pragma unroll
        for (unsigned d = 0; d < COUNT; d++, in += pitch)
#pragma unroll
            for (unsigned i = 0; i < OUTPUTS; i++)
                cells[d][i] = {in[offsets[i]]};
#pragma unroll
        for (unsigned d = 0; d < COUNT; d++) {
            const Bb4 weight = load(t.weights, (j + d * step - t.delayed) & mask);
#pragma unroll
            for (unsigned i = 0; i < OUTPUTS; i++)
#pragma unroll
                for (int k = 0; k < GP_BB4_DEGREE; k++) {
                    BbSum &sum = sums[i].c[k];
                    sum = add_product(sum, weight.c[k], cells[d][i]);
                    if (d % 2 || d + 1 == COUNT) sum = trimmed(sum);
                }
        }
    }

    /* The parts of `in` go through Horner's rule. */
    GP_DEVICE_FN void weigh() {
        const size_t per_term = t.along ? 1 : t.outputs, per_output = t.along ? t.terms : 1,
                     pitch = step * per_term;
        unsigned offsets[OUTPUTS];
#pragma unroll
        for (unsigned i = 0; i < OUTPUTS; i++)
            offsets[i] = (outputs[i] - outputs[0]) * unsigned(per_output);
#pragma unroll 1
        for (int part = t.in.stride ? GP_BB4_DEGREE - 1 : 0; part >= 0; part--) {
            const gp_bb *in =
                t.in.cells + part * t.in.stride + outputs[0] * per_output + first * per_term;
            Bb4Sum sums[OUTPUTS];
#pragma unroll
            for (unsigned i = 0; i < OUTPUTS; i++) {
                const Bb *c = totals[i].c;
                sums[i] = sum_of(Bb4{{times_non_residue(c[3]), c[0], c[1], c[2]}});
            }
            unsigned j = first;
#pragma unroll 1
            for (; j + (DEPTH - 1) * step < end; j += DEPTH * step, in += DEPTH * pitch)
                add_terms<DEPTH>(sums, in, offsets, pitch, j);
#pragma unroll 1
            for (; j < end; j += step, in += pitch)
                add_terms<1>(sums, in, offsets, pitch, j);
#pragma unroll
            for (unsigned i = 0; i < OUTPUTS; i++)
                totals[i] = reduce(sums[i]);
        }
    }

    GP_DEVICE_FN void add_up() {
#pragma unroll 2
        for (unsigned j = first; j < end; j += step)
#pragma unroll
            for (unsigned i = 0; i < OUTPUTS; i++)
                totals[i] = totals[i] + load(t.in, j * t.outputs + outputs[i]);
    }
};

/* Outputs beyond the last repeat it. */
__global__ void __launch_bounds__(THREADS, 3) run_tasks(const __grid_constant__ Tasks tasks) {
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
        tile * OUTPUTS * width + (t.along ? threadIdx.x >> t.log_lanes : threadIdx.x & (width - 1));
    const unsigned first = split * t.split_terms;
    Share share = {t, {}, first + lane, min(first + t.split_terms, unsigned(t.terms)), lanes, {}};
#pragma unroll
    for (unsigned i = 0; i < OUTPUTS; i++)
        share.outputs[i] = min(output + i * width, unsigned(t.outputs) - 1);
    if (output < t.outputs) t.weights.cells ? share.weigh() : share.add_up();

    const SharedArray<Bb4> sums = {OUTPUTS * THREADS};
    for (unsigned half = lanes / 2; half; half /= 2) {
#pragma unroll
        for (unsigned i = 0; i < OUTPUTS && lane >= half && lane < 2 * half; i++)
            sums.store(i * THREADS + threadIdx.x, share.totals[i]);
        __syncthreads();
#pragma unroll
        for (unsigned i = 0; i < OUTPUTS && lane < half; i++)
            share.totals[i] = share.totals[i] + sums.load(i * THREADS + threadIdx.x +
                                                          (t.along ? half : half * width));
    }
#pragma unroll
    for (unsigned i = 0; i < OUTPUTS; i++) {
        if (lane || output + i * width >= t.outputs) return;
        const size_t row = split * t.outputs + output + i * width;
        const Bb4 sum = t.adds ? share.totals[i] + load(t.out, row) : share.totals[i];
#pragma unroll
        for (int k = 0; k < GP_BB4_DEGREE; k++)
            t.out.cells[k * t.out.stride + row] = sum.c[k].word;
    }
}

Task task_for(const gp_contraction &c, unsigned log_lanes) {
    return {c, 0, unsigned(gp_div_up(c.outputs, OUTPUTS * THREADS >> log_lanes)), log_lanes,
            unsigned(c.terms)};
}

struct Plan {
    Tasks first = {}, second = {};
    size_t bytes;

    /* A thread should have about LOAD cells of each output, and a large contraction BLOCKS blocks.
     * Lanes along a row cost a sum each, but eight read a whole sector. */
    Plan(const gp_contraction *list, size_t count, void *scratch) {
        constexpr size_t LOAD = 16, BLOCKS = 2048;
        Carver carver(scratch);
        for (const gp_contraction *c = list; c < list + count; c++) {
            if (!c->outputs) continue;
            const size_t cells = c->terms * (c->in.stride ? GP_BB4_DEGREE : 1);
            const unsigned spare =
                LOG_THREADS -
                unsigned(gp_min(gp_log2_up(gp_div_up(c->outputs, OUTPUTS)), LOG_THREADS));
            const unsigned wanted =
                c->along ? gp_log2_up(gp_min(gp_div_up(c->terms, DEPTH), c->terms > 512 ? 32 : 8))
                         : 0;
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
        enter(b).launch(run_tasks, dim3(tasks->blocks), THREADS, OUTPUTS * THREADS * sizeof(Bb4),
                        *tasks);
}

} // namespace gp::matrix
