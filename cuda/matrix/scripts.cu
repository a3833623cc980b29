/* Interprets scripts. A block takes one piece for a few rows, so one launch spreads the longest
 * script over the whole card, however few its rows. */
#include <vector>

#include "toolchain.cuh"

namespace gp::matrix {
namespace {

constexpr unsigned THREADS = 128, RESIDENT_BLOCKS = 8, LOG_WARP = 5;
/* In shared memory. Any others are in the scratch. */
constexpr unsigned FAST_PLACES = 11;

/* Neighbouring groups of 2^log_span threads take the same rows in each layer, and share the cache.
 */
struct Task {
    Course course;
    const uint4 *instructions;
    const Bb4 *uniforms;
    const uint32_t *ends;
    uint32_t pieces, log_span;
    bool lines, sums, scaled;
};

struct Tasks {
    const Task *at;
    const uint32_t *first_items; /* and after the last task, their number */
    uint32_t count;
    Bb4 *slow_places;
};

GP_DEVICE_FN bool is_base(Bb4 a) {
    return !(a.c[1].word | a.c[2].word | a.c[3].word);
}

/* Literals, and all that comes of a trace's own cells, lie in the base field. */
GP_DEVICE_FN Bb4Sum add_any_product(Bb4 sum, Bb4 a, Bb4 b) {
    if (is_base(b)) return add_product(sum_of(sum), a, b.c[0]);
    if (is_base(a)) return add_product(sum_of(sum), b, a.c[0]);
    return add_product(sum_of(sum), a, factor_of(b));
}

template <bool LINES>
class Machine {
  public:
    GP_DEVICE_FN Machine(const Task &task_, Row row, Bb4 *slow_places)
        : task(task_), at(row), slow(slow_places + thread_index()), uniforms(task.uniforms),
          rows(task.course.rows), first_lines(lines_of(0)) {}

    GP_DEVICE_FN void run(uint32_t piece) {
        const uint4 *next = task.instructions + (piece ? task.ends[piece - 1] : 0);
        uint32_t left = task.ends[piece] - uint32_t(next - task.instructions);
        /* The last is followed by other words of the script. */
        for (uint4 ahead = *next; left; left--) {
            const uint4 instruction = ahead;
            ahead = *++next;
            step(instruction.x & 0xffff, instruction.x >> 16, instruction);
        }
    }

  private:
    const Task &task;
    const Row at;
    Bb4 *const slow;
    const Bb4 *const uniforms;
    const uint32_t rows;
    const uint2 *const first_lines;
    Bb4 latest = {};

    /* The first THREADS elements are for adding up. */
    static GP_DEVICE_FN Bb4 *shared() {
        return reinterpret_cast<Bb4 *>(gp_shared_memory);
    }

    GP_DEVICE_FN Bb4 &fast_place(uint32_t i) const {
        return shared()[(1 + i) * THREADS + threadIdx.x];
    }

    GP_DEVICE_FN Bb4 &slow_place(uint32_t i) const {
        return slow[size_t(i - FAST_PLACES) * gridDim.x * THREADS];
    }

    GP_DEVICE_FN const uint2 *lines_of(uint32_t source) const {
        return static_cast<const uint2 *>(task.course.sources[source]) + (at.row & (rows - 1));
    }

    GP_DEVICE_FN Bb4 cell(uint32_t operand) const {
        const uint32_t source = GP_SOURCE_OF(operand), column = GP_COLUMN_OF(operand);
        if (!LINES) {
            const Bb value = at.cell(source, column, GP_ROTATION_OF(operand));
            return {{task.scaled ? value : to_montgomery(value)}};
        }
        const uint2 *pairs =
            (source ? lines_of(source) : first_lines) + uint64_t(4 * rows) * column;
        Bb4 before, out;
#pragma unroll
        for (uint32_t k = 0; k < 4; k++) {
            const uint2 pair = pairs[uint64_t(rows) * k];
            before.c[k] = {pair.x};
            out.c[k] = {pair.y};
        }
        if (!at.layer) return out;
        const Bb4 slope = out - before;
#pragma unroll 1
        for (uint32_t k = 0; k < at.layer; k++)
            out = out + slope;
        return out;
    }

    GP_DEVICE_FN Bb4 fetch(uint32_t operand) const {
        const uint32_t number = GP_NUMBER_OF(operand);
        if (GP_KIND_OF(operand) == GP_LATEST) return latest;
        if (GP_KIND_OF(operand) == GP_CELL) return cell(operand);
        if (GP_KIND_OF(operand) == GP_UNIFORM) return uniforms[number];
        if (number < FAST_PLACES) return fast_place(number);
        return slow_place(number);
    }

    GP_DEVICE_FN void store(Bb4 a, uint32_t planes, uint32_t column, uint32_t plane) const {
        if (task.sums) return at.add_up(column, a, 1u << task.log_span, shared());
#pragma unroll
        for (uint32_t k = 0; k < 4; k++)
            if (k < planes && at.row < rows) at.store(column, plane + k, a.c[k]);
    }

    GP_DEVICE_FN void step(uint32_t action, uint32_t place, uint4 operands) {
        const Bb4 a = fetch(operands.y);
        if (action == GP_DO_STORE) return store(a, place, operands.z, operands.w);
        const Bb4 b = fetch(operands.z);
        if (action == GP_DO_ADD) {
            latest = a + b;
        } else if (action == GP_DO_SUB) {
            latest = a - b;
        } else {
            Bb4 c = {};
            if (action != GP_DO_MUL) c = fetch(operands.w);
            if (action == GP_DO_MUL_SUB) c = Bb4{} - c;
            latest = reduce(add_any_product(c, a, b));
        }
        if (place > FAST_PLACES)
            slow_place(place - 1) = latest;
        else if (place)
            fast_place(place - 1) = latest;
    }
};

__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS) interpret_pieces(Tasks tasks) {
    for (uint32_t item = blockIdx.x; item < tasks.first_items[tasks.count]; item += gridDim.x) {
        uint32_t found = 0;
        for (uint32_t end = tasks.count; end - found > 1;) {
            const uint32_t middle = (found + end) / 2;
            (tasks.first_items[middle] <= item ? found : end) = middle;
        }
        const Task &task = tasks.at[found];
        const uint32_t own = item - tasks.first_items[found], bits = task.log_span;
        const uint32_t thread = own / task.pieces * THREADS + threadIdx.x, group = thread >> bits;
        const uint32_t layers = task.course.layers;
        const Row row = {task.course, (group / layers << bits) + (thread - (group << bits)),
                         group % layers};
        if (task.lines)
            Machine<true>(task, row, tasks.slow_places).run(own % task.pieces);
        else
            Machine<false>(task, row, tasks.slow_places).run(own % task.pieces);
    }
}

/* A launch, and its scratch: the tasks, their first items, and the slow places. */
struct Launch {
    std::vector<uint32_t> first_items = {0};
    size_t places = 0, blocks;

    Launch(const Context &c, const gp_task *tasks, size_t count) {
        for (const gp_task *task = tasks; task < tasks + count; task++) {
            const size_t tiles = gp_div_up(task->data.rows * task->data.course.layers, THREADS);
            first_items.push_back(uint32_t(first_items.back() + tiles * task->script.pieces));
            places = gp_max(places, task->script.places);
        }
        blocks = first_items.back();
        if (places > FAST_PLACES)
            blocks = gp_min(blocks, size_t(c.multiprocessors) * RESIDENT_BLOCKS);
    }

    size_t list_bytes() const {
        return gp_round_up(first_items.size() * (sizeof(Task) + sizeof(uint32_t)), GP_ALIGNMENT);
    }
};

Task task_of(const gp_task &task) {
    const gp_script &script = task.script;
    const unsigned log_period = gp_is_sum(script.kind) ? task.data.course.log_period : 0;
    return {course_of(task.data),
            reinterpret_cast<const uint4 *>(script.instructions),
            reinterpret_cast<const Bb4 *>(script.uniforms),
            script.ends,
            uint32_t(script.pieces),
            std::min(gp_log2_up(task.data.rows), std::max(log_period, LOG_WARP)),
            task.lines,
            gp_is_sum(script.kind),
            script.kind == GP_BB_SCALED_SUM};
}

} // namespace

size_t interpret_size(gp_backend *b, const gp_task *tasks, size_t count) {
    const Launch launch(*static_cast<Context *>(b), tasks, count);
    const size_t slow = launch.places - gp_min(launch.places, FAST_PLACES);
    return launch.list_bytes() + slow * launch.blocks * THREADS * sizeof(Bb4);
}

void interpret(gp_backend *b, const gp_task *tasks, size_t count, void *scratch) {
    Context &c = enter(b);
    const Launch launch(c, tasks, count);
    if (!launch.blocks) return;
    std::vector<char> list(launch.list_bytes());
    for (size_t i = 0; i < count; i++) {
        const Task task = task_of(tasks[i]);
        memcpy(&list[i * sizeof task], &task, sizeof task);
    }
    memcpy(&list[count * sizeof(Task)], launch.first_items.data(), (count + 1) * sizeof(uint32_t));
    upload(b, scratch, list.data(), list.size(), GP_DENSE);
    const Task *at = static_cast<const Task *>(scratch);
    c.launch(interpret_pieces, unsigned(launch.blocks), THREADS,
             (1 + gp_min(launch.places, FAST_PLACES)) * THREADS * sizeof(Bb4),
             Tasks{at, reinterpret_cast<const uint32_t *>(at + count), uint32_t(count),
                   reinterpret_cast<Bb4 *>(static_cast<char *>(scratch) + list.size())});
}

} // namespace gp::matrix
