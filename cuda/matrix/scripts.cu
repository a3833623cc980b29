/* Interprets scripts. A block takes one piece for a few rows, so one launch spreads the longest
 * script over the whole card, however few its rows. */
#include <vector>

#include "toolchain.cuh"

namespace gp::matrix {
namespace {

constexpr unsigned THREADS = 128, LOG_WARP = 5;

/* A thread takes one layer, or up to three of lines, which then share all but the arithmetic. That
 * is less work, but a longer wait, so it takes a task with this many rows times pieces. */
constexpr unsigned MOST_WAYS = 3;
constexpr size_t WIDE_WORK = 1 << 16;

__host__ __device__ constexpr unsigned resident_blocks(unsigned ways) {
    return ways == 1 ? 8 : 6;
}

/* In shared memory. Any others are in the scratch. */
__host__ __device__ constexpr unsigned fast_places(unsigned ways) {
    return ways == 1 ? 11 : 5;
}

/* Neighbouring groups of 2^log_span threads take the same rows in other layers. */
struct Task {
    Course course;
    const uint4 *instructions, *uniforms;
    const uint32_t *ends;
    uint32_t pieces, log_span, ways;
    bool lines, sums, scaled;
};

struct Tasks {
    const Task *at;
    const uint32_t *first_items; /* and after the last task, their number */
    uint32_t *next_item;         /* that no block has taken */
    uint32_t count;
    Bb4 *slow_places;
};

template <unsigned WAYS>
struct Values {
    Bb4 at[WAYS];
};

#define FOR_WAYS(w) _Pragma("unroll") for (unsigned w = 0; w < WAYS; w++) if (!w || w < ways)

template <bool LINES, unsigned WAYS>
class Machine {
  public:
    GP_DEVICE_FN Machine(const Task &task_, Row row, Bb4 *slow_places)
        : task(task_), at(row), fast(shared() + THREADS + threadIdx.x),
          slow(slow_places + thread_index()), uniforms(task.uniforms), rows(task.course.rows),
          ways(task.ways), first_lines(lines_of(0)) {}

    GP_DEVICE_FN void run(uint32_t piece) {
        const uint32_t first = piece ? __ldg(task.ends + piece - 1) : 0;
        const uint4 *next = task.instructions + first;
        uint4 ahead = __ldg(next);
        /* The last is followed by other words of the script. */
        for (uint32_t left = __ldg(task.ends + piece) - first; left; left--) {
            const uint4 instruction = ahead;
            ahead = __ldg(++next);
            step(instruction);
        }
    }

  private:
    using Value = Values<WAYS>;
    static constexpr unsigned FAST = fast_places(WAYS);

    const Task &task;
    const Row at; /* in its first layer */
    Bb4 *const fast, *const slow;
    const uint4 *const uniforms;
    const uint32_t rows, ways;
    const uint2 *const first_lines;
    Value latest = {};

    /* The first THREADS elements are for adding up. */
    static GP_DEVICE_FN Bb4 *shared() {
        return reinterpret_cast<Bb4 *>(gp_shared_memory);
    }

    GP_DEVICE_FN Bb4 &fast_place(uint32_t i, unsigned way) const {
        return fast[(i * WAYS + way) * THREADS];
    }

    GP_DEVICE_FN Bb4 &slow_place(uint32_t i, unsigned way) const {
        return slow[size_t((i - FAST) * WAYS + way) * (gridDim.x * THREADS)];
    }

    GP_DEVICE_FN const uint2 *lines_of(uint32_t source) const {
        return static_cast<const uint2 *>(task.course.sources[source]) + (at.row & (rows - 1));
    }

    GP_DEVICE_FN void load_cell(Value &out, uint32_t operand) const {
        const uint32_t source = GP_SOURCE_OF(operand), column = GP_COLUMN_OF(operand);
        if constexpr (!LINES) {
            const Bb value = at.cell(source, column, GP_ROTATION_OF(operand));
            out.at[0] = {{task.scaled ? value : to_montgomery(value)}};
        } else {
            load_line(out, (source ? lines_of(source) : first_lines) + uint64_t(4 * rows) * column);
        }
    }

    GP_DEVICE_FN void load_line(Value &out, const uint2 *pairs) const {
        Bb4 slope;
#pragma unroll
        for (uint32_t k = 0; k < 4; k++, pairs += rows) {
            const uint2 pair = __ldg(pairs);
            out.at[0].c[k] = {pair.y};
            slope.c[k] = Bb{pair.y} - Bb{pair.x};
        }
#pragma unroll 1
        for (uint32_t k = at.layer; k; k--)
            out.at[0] = out.at[0] + slope;
#pragma unroll
        for (unsigned w = 1; w < WAYS; w++)
            out.at[w] = out.at[w - 1] + slope;
    }

    /* `out` already holds the latest result. */
    GP_DEVICE_FN void fetch(Value &out, uint32_t operand) const {
        const uint32_t kind = GP_KIND_OF(operand), number = GP_NUMBER_OF(operand);
        if (kind == GP_LATEST) return;
        if (kind == GP_CELL) {
            load_cell(out, operand);
        } else if (kind == GP_UNIFORM) {
            const uint4 words = __ldg(uniforms + number);
#pragma unroll
            for (unsigned w = 0; w < WAYS; w++)
                out.at[w] = {{{words.x}, {words.y}, {words.z}, {words.w}}};
        } else if (number < FAST) {
            FOR_WAYS (w)
                out.at[w] = fast_place(number, w);
        } else {
            FOR_WAYS (w)
                out.at[w] = slow_place(number, w);
        }
    }

    GP_DEVICE_FN void store(const Value &a, uint32_t planes, uint32_t column,
                            uint32_t plane) const {
        if (LINES || task.sums) {
            FOR_WAYS (w)
                Row{at.course, at.row, at.layer + w}.add_up(column, a.at[w], 1u << task.log_span,
                                                            shared());
        } else if (at.row < rows) {
#pragma unroll
            for (uint32_t k = 0; k < 4; k++)
                if (k < planes) at.store(column, plane + k, a.at[0].c[k]);
        }
    }

    GP_DEVICE_FN void step(uint4 words) {
        const uint32_t action = words.x & 0xff, base = words.x >> 8 & 0xff, place = words.x >> 16;
        Value b = latest;
        if (action == GP_DO_STORE) {
            fetch(b, words.y);
            return store(b, place, words.z, words.w);
        }
        fetch(b, words.z);
        if (action < GP_DO_MUL) {
            fetch(latest, words.y);
            if (action == GP_DO_ADD) {
                FOR_WAYS (w)
                    latest.at[w] = latest.at[w] + b.at[w];
            } else {
                FOR_WAYS (w)
                    latest.at[w] = latest.at[w] - b.at[w];
            }
        } else {
            Value c = latest;
            if (action != GP_DO_MUL) fetch(c, words.w);
            fetch(latest, words.y);
            if (base >= (LINES ? GP_ALWAYS : GP_IF_CELLS_DO)) {
                FOR_WAYS (w)
                    latest.at[w] = latest.at[w] * b.at[w].c[0];
            } else {
                FOR_WAYS (w)
                    latest.at[w] = latest.at[w] * b.at[w];
            }
            if (action == GP_DO_MUL_ADD) {
                FOR_WAYS (w)
                    latest.at[w] = latest.at[w] + c.at[w];
            } else if (action == GP_DO_MUL_SUB) {
                FOR_WAYS (w)
                    latest.at[w] = latest.at[w] - c.at[w];
            }
        }
        if (place > FAST) {
            FOR_WAYS (w)
                slow_place(place - 1, w) = latest.at[w];
        } else if (place) {
            FOR_WAYS (w)
                fast_place(place - 1, w) = latest.at[w];
        }
    }
};

GP_DEVICE_FN uint32_t take(uint32_t *next) {
    if (!threadIdx.x) gp_shared_memory->x = atomicAdd(next, 1u);
    __syncthreads();
    const uint32_t out = gp_shared_memory->x;
    __syncthreads();
    return out;
}

template <unsigned WAYS>
__global__ void __launch_bounds__(THREADS, resident_blocks(WAYS)) interpret_pieces(Tasks tasks) {
    const uint32_t items = __ldg(tasks.first_items + tasks.count);
    for (uint32_t item = blockIdx.x; item < items;
         item = gridDim.x < items ? take(tasks.next_item) : items) {
        uint32_t found = 0;
        for (uint32_t end = tasks.count; end - found > 1;) {
            const uint32_t middle = (found + end) / 2;
            (__ldg(tasks.first_items + middle) <= item ? found : end) = middle;
        }
        const Task &task = tasks.at[found];
        const uint32_t own = item - __ldg(tasks.first_items + found), bits = task.log_span;
        const uint32_t thread = own / task.pieces * THREADS + threadIdx.x, group = thread >> bits;
        const uint32_t layers = task.course.layers / task.ways;
        const Row row = {task.course, (group / layers << bits) + (thread - (group << bits)),
                         group % layers * task.ways};
        if (WAYS > 1 || task.lines)
            Machine<true, WAYS>(task, row, tasks.slow_places).run(own % task.pieces);
        else
            Machine<false, 1>(task, row, tasks.slow_places).run(own % task.pieces);
    }
}

Task task_of(const gp_task &task, bool all_lines) {
    const gp_script &script = task.script;
    const gp_course &course = task.data.course;
    unsigned ways = all_lines && task.data.rows * script.pieces >= WIDE_WORK ? MOST_WAYS : 1;
    while (course.layers % ways)
        ways--;
    return {course_of(task.data),
            reinterpret_cast<const uint4 *>(script.instructions),
            reinterpret_cast<const uint4 *>(script.uniforms),
            script.ends,
            uint32_t(script.pieces),
            std::min(gp_log2_up(task.data.rows), std::max(course.log_period, LOG_WARP)),
            ways,
            task.lines,
            gp_is_sum(script.kind),
            script.kind == GP_BB_SCALED_SUM};
}

/* A launch, and its scratch: the tasks, their first items, the next, and the slow places. The
 * shortest traces come last in a list, and go first, so that the others' work hides their wait. */
struct Launch {
    std::vector<Task> tasks;
    std::vector<uint32_t> first_items = {0};
    unsigned ways = 1;
    size_t fast, slow, blocks;

    Launch(const Context &c, const gp_task *list, size_t count) {
        const bool lines =
            std::all_of(list, list + count, [](const gp_task &t) { return t.lines; });
        size_t places = 0;
        for (size_t i = count; i-- > 0;) {
            const Task &task = tasks.emplace_back(task_of(list[i], lines));
            const size_t tiles =
                gp_div_up(size_t(task.course.rows) * (task.course.layers / task.ways), THREADS);
            first_items.push_back(uint32_t(first_items.back() + tiles * task.pieces));
            places = gp_max(places, list[i].script.places);
            if (task.ways > 1) ways = MOST_WAYS;
        }
        fast = gp_min(places, fast_places(ways));
        slow = places - fast;
        blocks = first_items.back();
        if (slow) blocks = gp_min(blocks, size_t(c.multiprocessors) * resident_blocks(ways));
    }

    size_t list_bytes() const {
        return gp_round_up(first_items.size() * (sizeof(Task) + sizeof(uint32_t)), GP_ALIGNMENT);
    }
};

} // namespace

size_t interpret_size(gp_backend *b, const gp_task *tasks, size_t count) {
    const Launch launch(*static_cast<Context *>(b), tasks, count);
    return launch.list_bytes() + launch.slow * launch.ways * launch.blocks * THREADS * sizeof(Bb4);
}

void interpret(gp_backend *b, const gp_task *tasks, size_t count, void *scratch) {
    Context &c = enter(b);
    const Launch launch(c, tasks, count);
    if (!launch.blocks) return;
    std::vector<char> list(launch.list_bytes());
    memcpy(list.data(), launch.tasks.data(), count * sizeof(Task));
    uint32_t *items = reinterpret_cast<uint32_t *>(&list[count * sizeof(Task)]);
    *std::copy_n(launch.first_items.data(), count + 1, items) = uint32_t(launch.blocks);
    upload(b, scratch, list.data(), list.size(), GP_DENSE);
    Task *at = static_cast<Task *>(scratch);
    items = reinterpret_cast<uint32_t *>(at + count);
    c.launch(launch.ways > 1 ? interpret_pieces<MOST_WAYS> : interpret_pieces<1>,
             unsigned(launch.blocks), THREADS,
             (1 + launch.fast * launch.ways) * THREADS * sizeof(Bb4),
             Tasks{at, items, items + count + 1, uint32_t(count),
                   reinterpret_cast<Bb4 *>(static_cast<char *>(scratch) + list.size())});
}

} // namespace gp::matrix
