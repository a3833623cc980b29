/* Interprets scripts, each instruction for a block of rows. */
#include "cpu/matrix/course.h"

typedef struct {
    block planes[GP_BB4_DEGREE];
} value;

typedef struct {
    stretch rows;
    value latest, fetched[3], *places;
    const gp_task *task;
    int registers; /* of a block, that hold any rows */
} machine;

static void load_line(block *out, const machine *m, const gp_bb *column) {
    const gp_bb *pairs = column + 2 * m->rows.first;
    const size_t count = gp_min(m->rows.end - m->rows.first, ROWS);
    block before = {0};
    *out = before;
    for (size_t i = 0; i < count; i++) {
        before.row[i] = pairs[2 * i];
        out->row[i] = pairs[2 * i + 1];
    }
    for (int i = 0; i < m->registers; i++) {
        const words slope = words_sub(out->part[i], before.part[i]);
        for (size_t k = 0; k < m->rows.layer; k++)
            out->part[i] = words_add(out->part[i], slope);
    }
}

static const value *fetch(machine *m, uint32_t operand, value *room) {
    const gp_task *task = m->task;
    if (GP_KIND_OF(operand) == GP_LATEST) return &m->latest;
    if (GP_KIND_OF(operand) == GP_KEPT) return &m->places[GP_NUMBER_OF(operand)];
    if (GP_KIND_OF(operand) == GP_UNIFORM) {
        FOR_PARTS (k)
            for (int i = 0; i < m->registers; i++)
                room->planes[k].part[i] = splat(task->script.uniforms[GP_NUMBER_OF(operand)].c[k]);
    } else if (task->lines) {
        const gp_bb *cells = task->data.sources[GP_SOURCE_OF(operand)];
        for (size_t k = 0; k < GP_BB4_DEGREE; k++)
            load_line(&room->planes[k], m,
                      cells + (GP_COLUMN_OF((size_t)operand) * GP_BB4_DEGREE + k) * 2 *
                                  task->data.rows);
    } else {
        *room = (value){0};
        load_cell(room->planes, &m->rows, GP_SOURCE_OF(operand), GP_COLUMN_OF(operand),
                  GP_ROTATION_OF(operand));
    }
    return room;
}

static void compute(machine *m, gp_instruction instruction) {
    const gp_action action = instruction.action;
    const value *a = fetch(m, instruction.a, &m->fetched[0]);
    const value *b = fetch(m, instruction.b, &m->fetched[1]);
    const value *c = action >= GP_DO_MUL_ADD ? fetch(m, instruction.c, &m->fetched[2]) : b;
    for (int i = 0; i < m->registers; i++) {
        quartic out = quartic_at(a->planes, i);
        if (instruction.base >= (m->task->lines ? GP_ALWAYS : GP_IF_CELLS_DO))
            out = quartic_scale(out, b->planes->part[i]);
        else if (action >= GP_DO_MUL)
            out = quartic_mul(out, quartic_at(b->planes, i));
        if (action == GP_DO_ADD || action == GP_DO_MUL_ADD)
            out = quartic_add(out, quartic_at(c->planes, i));
        else if (action != GP_DO_MUL)
            out = quartic_sub(out, quartic_at(c->planes, i));
        FOR_PARTS (k)
            m->latest.planes[k].part[i] = out.c[k];
    }
    if (instruction.place) m->places[instruction.place - 1] = m->latest;
}

static void run_pieces(machine *m, size_t first, size_t end) {
    const gp_script *script = &m->task->script;
    for (size_t i = first ? script->ends[first - 1] : 0; i < script->ends[end - 1]; i++) {
        const gp_instruction instruction = script->instructions[i];
        if (instruction.action != GP_DO_STORE) {
            compute(m, instruction);
            continue;
        }
        const value *a = fetch(m, instruction.a, m->fetched);
        for (uint32_t k = 0; k < instruction.place; k++)
            store_cell(&m->rows, instruction.b, instruction.c + k, &a->planes[k]);
    }
}

static size_t most_places(const gp_task *tasks, size_t count) {
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = gp_max(most, tasks[i].script.places);
    return most;
}

static size_t interpret_size(gp_backend *b, const gp_task *tasks, size_t count) {
    (void)b;
    return most_threads() * most_places(tasks, count) * sizeof(value);
}

/* A thread takes a stretch of rows, and this many pieces. */
enum { PIECES = 16 };

static void interpret(gp_backend *b, const gp_task *tasks, size_t count, void *scratch) {
    (void)b;
    const size_t places = most_places(tasks, count);
#pragma omp parallel
    {
        machine m = {.places = (value *)scratch + (size_t)omp_get_thread_num() * places};
        for (m.task = tasks; m.task < tasks + count; m.task++) {
            const gp_routine_data *data = &m.task->data;
            const size_t pieces = m.task->script.pieces, groups = gp_div_up(pieces, PIECES);
            m.registers = (int)gp_div_up(gp_min(data->rows, ROWS), WORDS);
#pragma omp for schedule(dynamic) nowait
            for (size_t i = 0; i < stretch_count(data) * groups; i++) {
                const size_t first = i % groups * PIECES;
                start_stretch(&m.rows, data, m.task->script.kind, i / groups);
                for (; m.rows.first < m.rows.end; m.rows.first += ROWS) {
                    start_block(&m.rows);
                    run_pieces(&m, first, gp_min(first + PIECES, pieces));
                }
                end_stretch(&m.rows);
            }
        }
    }
}

void LEVEL(gp_cpu_set_scripts)(gp_matrix_kernels *kernels) {
    kernels->interpret_size = interpret_size;
    kernels->interpret = interpret;
}
