/* Graphs over BabyBear, compiled and interpreted, against their expressions evaluated row by row.
 */
#include "quartics.h"

#include "math/graph/compile.h"

enum { COLUMNS = 12, PARAMETERS = 6, MOST_TERMS = 4000, MOST_OUTPUTS = 12, PLANES = 5 };
static const uint32_t INPUTS[] = {0, 1, GP_POINTS};

/* Even parameters lie in the base field. */
typedef struct {
    gp_graph *graph;
    bool rotates;
    gp_bb4 parameters[PARAMETERS];
    gp_op terms[MOST_TERMS];
    gp_node nodes[MOST_TERMS];
    uint32_t count, outputs[MOST_OUTPUTS];
} model;

static uint32_t term(model *m, gp_op op) {
    gp_graph *g = m->graph;
    assert_true(m->count < MOST_TERMS);
    m->terms[m->count] = op;
    gp_node *node = &m->nodes[m->count];
    if (op.kind == GP_OP_LITERAL)
        *node = gp_node_constant(g, op.a);
    else if (op.kind == GP_OP_UNIFORM)
        *node = (op.a % 2 ? gp_node_parameter : gp_node_base_parameter)(g, op.a);
    else if (op.kind == GP_OP_LOAD)
        *node = gp_node_cell(g, (gp_cell){op.a, op.b, op.c});
    else
        *node = (op.kind == GP_OP_ADD   ? gp_node_add
                 : op.kind == GP_OP_SUB ? gp_node_sub
                                        : gp_node_mul)(g, m->nodes[op.a], m->nodes[op.b]);
    return m->count++;
}

#define JOIN(kind, a, b) term(m, (gp_op){GP_OP_##kind, a, b})

static uint32_t random_leaf(model *m, bool extended) {
    static const gp_bb SPECIAL[] = {0, 1, 2, GP_BABYBEAR_P - 1};
    const uint32_t kind = (uint32_t)random_below(12);
    if (kind < 2) return JOIN(LITERAL, kind ? SPECIAL[random_below(4)] : random_quartic().c[0], 0);
    if (kind == 2) return JOIN(UNIFORM, 2 * (uint32_t)random_below(PARAMETERS / 2) + extended, 0);
    gp_op cell = {GP_OP_LOAD, INPUTS[random_below(GP_COUNT(INPUTS))], .c = m->rotates && kind == 3};
    cell.b = (uint32_t)random_below(COLUMNS);
    return term(m, cell);
}

/* Some parts are used twice, some are exclusive ors, and some are sums that double as they go. */
static uint32_t random_term(model *m, size_t size, bool extended) {
    if (!size) return random_leaf(m, extended);
    const size_t kind = random_below(12), left = random_below(size);
    const uint32_t a = random_term(m, left, extended),
                   b = random_term(m, size - 1 - left, extended);
    if (kind == 0) return JOIN(MUL, JOIN(SUB, a, b), a);
    if (kind == 1) return JOIN(ADD, JOIN(ADD, a, a), b);
    if (kind > 3) return kind < 6 ? JOIN(ADD, a, b) : kind < 8 ? JOIN(SUB, a, b) : JOIN(MUL, a, b);
    const uint32_t sum = JOIN(ADD, a, b);
    return JOIN(SUB, sum, JOIN(MUL, a, JOIN(ADD, b, b)));
}

static uint32_t weighted_terms(model *m, size_t count) {
    uint32_t sum = JOIN(LITERAL, 0, 0);
    while (count--) {
        const uint32_t value = random_term(m, random_below(8), !random_below(8));
        const uint32_t weight = JOIN(UNIFORM, 2 * (uint32_t)random_below(PARAMETERS / 2) + 1, 0);
        sum = JOIN(ADD, sum, JOIN(MUL, value, weight));
    }
    return sum;
}

/* Linear layers that keep more values alive than an interpreter has fast places. */
static uint32_t crowd(model *m) {
    uint32_t state[16];
    for (size_t i = 0; i < GP_COUNT(state); i++)
        state[i] = random_term(m, 1, false);
    for (int layer = 0; layer < 3; layer++) {
        uint32_t total = state[0];
        for (size_t i = 1; i < GP_COUNT(state); i++)
            total = JOIN(ADD, total, state[i]);
        for (size_t i = 0; i < GP_COUNT(state); i++)
            state[i] = layer == 1 ? JOIN(MUL, total, state[i]) : JOIN(SUB, total, state[i]);
    }
    return JOIN(MUL, state[0], state[1]);
}

static model *new_model(gp_routine_kind kind, bool interpreted, bool rotates) {
    model *m = host_buffer(sizeof *m);
    assert_int_equal(gp_graph_new_of(&m->graph, kind, interpreted), GP_OK);
    m->rotates = rotates;
    for (size_t i = 0; i < PARAMETERS; i++)
        m->parameters[i] = i % 2 ? random_quartic() : gp_bb4_of(random_quartic().c[0]);
    return m;
}

static void output(model *m, uint32_t t, gp_target target) {
    m->outputs[m->graph->output_count] = t;
    gp_graph_output_to(m->graph, m->nodes[t], target);
}

/* `task` has the host's arrays. */
static gp_bb4 cell_value(const gp_task *task, gp_op cell, size_t row, size_t layer) {
    const gp_routine_data *data = &task->data;
    const gp_bb *cells = data->sources[cell.a];
    const size_t rows = data->rows;
    gp_bb4 value;
    if (task->lines) {
        const gp_bb *column = cells + (size_t)cell.b * GP_BB4_DEGREE * 2 * rows;
        value = gp_bb4_line(quartic_at(column, 2 * rows, 2 * row),
                            quartic_at(column, 2 * rows, 2 * row + 1), gp_bb4_of((gp_bb)layer + 1));
    } else {
        value = gp_bb4_of(cells[layer * data->course.layer_stride + cell.b * rows +
                                ((row + cell.c) << data->course.log_spread) % rows]);
    }
    static gp_bb unscale;
    if (!unscale) unscale = gp_bb_inv(GP_BB_RADIX);
    return task->lines || task->script.kind == GP_BB_SCALED_SUM ? gp_bb4_scale(value, unscale)
                                                                : value;
}

static const gp_bb4 *evaluate(const model *m, const gp_task *task, size_t row, size_t layer) {
    static gp_bb4 values[MOST_TERMS];
    for (size_t i = 0; i < m->count; i++) {
        const gp_op op = m->terms[i];
        if (gp_operand_count(op))
            values[i] = (op.kind == GP_OP_ADD   ? gp_bb4_add
                         : op.kind == GP_OP_SUB ? gp_bb4_sub
                                                : gp_bb4_mul)(values[op.a], values[op.b]);
        else
            values[i] = op.kind == GP_OP_LOAD      ? cell_value(task, op, row, layer)
                        : op.kind == GP_OP_UNIFORM ? m->parameters[op.a]
                                                   : gp_bb4_of(op.a);
    }
    return values;
}

/* Compiles the graph, and gives both tasks random inputs. */
static void prepare(gp_task *device, gp_task *host, const model *m, size_t budget) {
    gp_graph *graph = m->graph;
    CHECK(gp_graph_compile(graph, budget) == GP_OK, "%s", gp_error());
    gp_graph_bind(graph, m->parameters, 0);
    MATRIX(prepare, graph->routines, graph->routine_count);
    host->script.kind = graph->kind;
    *device = *host;
    if (graph->interpreted) {
        uint32_t *words = host_buffer(gp_script_words(graph) * sizeof *words);
        gp_script_write(words, graph);
        device->script = gp_script_at(device_u32s(words, gp_script_words(graph)), graph);
    }
    const size_t count =
        host->data.rows * COLUMNS * (host->lines ? 2 * GP_BB4_DEGREE : host->data.course.layers);
    for (size_t i = 0; i < GP_COUNT(INPUTS); i++) {
        host->data.sources[INPUTS[i]] = random_elements(GP_BABYBEAR, count);
        device->data.sources[INPUTS[i]] = (void *)device_u32s(host->data.sources[INPUTS[i]], count);
    }
}

static void interpret(const gp_task *tasks, size_t count) {
    MATRIX(interpret, tasks, count, device_scratch(MATRIX(interpret_size, tasks, count)));
}

static void run(const gp_graph *graph, const gp_task *task) {
    if (graph->interpreted) interpret(task, 1);
    gp_routine_data data = task->data;
    data.uniforms = graph->words;
    for (const gp_routine *r = graph->routines; r < graph->routines + graph->routine_count; r++) {
        MATRIX(run, r, &data, device_scratch(MATRIX(run_size, r)));
        data.uniforms += r->uniforms;
    }
}

/* Each routine of the CUDA back end takes a compiler's run. */
static size_t rounds(bool interpreted) {
    if (!interpreted && strncmp(backend->name, "CPU", 3) != 0) return options.quick ? 1 : 4;
    return options.quick ? 8 : 24;
}

static void check_map(bool interpreted, unsigned log_rows, size_t budget) {
    const size_t rows = (size_t)1 << log_rows, plane = MOST_OUTPUTS / 2 * rows;
    gp_task device, host = {.data = {.rows = rows, .course = {1, .plane = plane}}};
    host.data.course.log_spread = random_below(3) ? 0 : (unsigned)random_below(log_rows + 1);
    begin_check("interpreted %d, 2^%u rows, spread %u, budget %zu", interpreted, log_rows,
                host.data.course.log_spread, budget);
    model *m = new_model(GP_BB_MAP, interpreted, true);
    for (uint32_t i = 0; i < MOST_OUTPUTS; i++) {
        const uint32_t t = i == 4   ? crowd(m)
                           : i == 7 ? m->outputs[0]
                                    : random_term(m, random_below(12), i % 2);
        output(m, t, (gp_target){i / 2, i % 2, i % 2});
    }
    prepare(&device, &host, m, budget);
    gp_bb *expected = host_buffer(PLANES * plane * sizeof *expected);
    for (size_t row = 0; row < rows; row++) {
        const gp_bb4 *values = evaluate(m, &host, row, 0);
        for (size_t i = 0; i < MOST_OUTPUTS; i += 2) {
            expected[i / 2 * rows + row] = values[m->outputs[i]].c[0];
            set_quartic(expected + plane, plane, i / 2 * rows + row, values[m->outputs[i + 1]]);
        }
    }
    device.data.sources[GP_OUTPUT] = device_output(PLANES * plane * sizeof *expected);
    run(m->graph, &device);
    expect_elements(device.data.sources[GP_OUTPUT], expected, PLANES * plane, sizeof *expected);
    gp_graph_free(m->graph);
    end_check();
}

static void test_maps(void) {
    for (int interpreted = 0; interpreted < 2; interpreted++)
        for (size_t round = 0; round < rounds(interpreted); round++)
            check_map(interpreted, (unsigned)(9 + 7 * round) % 10, round % 2 ? 300 : 3000);
}

static size_t sum_count(const gp_task *task) {
    return GP_MAX_SUMS * task->data.course.layers << task->data.course.log_period;
}

/* One output is long, one zero, and one the same on all rows. */
static model *prepare_sum(gp_task *device, gp_task *host, gp_routine_kind kind, bool interpreted,
                          size_t terms, size_t budget) {
    model *m = new_model(kind, interpreted, !host->lines);
    const uint32_t selected = weighted_terms(m, terms / 4), selector = random_term(m, 2, false);
    const uint32_t sum = JOIN(MUL, selected, selector), rest = weighted_terms(m, terms);
    const uint32_t outputs[GP_MAX_SUMS] = {crowd(m), JOIN(SUB, rest, sum), JOIN(LITERAL, 0, 0),
                                           JOIN(UNIFORM, 1, 0)};
    for (uint32_t i = 0; i < GP_MAX_SUMS; i++)
        output(m, outputs[i], (gp_target){i, 0, true});
    gp_course *course = &host->data.course;
    course->plane = (host->data.rows >> course->log_period << course->log_step) + 3;
    course->weights = random_elements(GP_BABYBEAR, GP_BB4_DEGREE * course->plane);
    prepare(device, host, m, budget);
    device->data.course.weights = device_u32s(course->weights, GP_BB4_DEGREE * course->plane);
    const size_t bytes = sum_count(host) * GP_BB4_DEGREE * sizeof(uint64_t);
    KERNEL(clear, device->data.sources[GP_OUTPUT] = device_output(bytes), bytes);
    return m;
}

static void expect_sums(const model *m, const gp_task *device, const gp_task *host) {
    const gp_course *course = &host->data.course;
    const size_t period = (size_t)1 << course->log_period, count = sum_count(host);
    gp_bb4 *expected = host_buffer(count * sizeof *expected);
    for (size_t layer = 0; layer < course->layers; layer++)
        for (size_t row = 0; row < host->data.rows; row++) {
            const gp_bb4 *values = evaluate(m, host, row, layer);
            const gp_bb4 weight =
                quartic_at(course->weights, course->plane, row / period << course->log_step);
            for (size_t i = 0; i < GP_MAX_SUMS; i++) {
                gp_bb4 *sum = &expected[(i * course->layers + layer) * period + row % period];
                *sum = gp_bb4_mul_add(values[m->outputs[i]], weight, *sum);
            }
        }
    uint64_t *found = host_buffer(count * GP_BB4_DEGREE * sizeof *found);
    KERNEL(download, found, device->data.sources[GP_OUTPUT], count * GP_BB4_DEGREE * sizeof *found,
           GP_DENSE);
    expect_sync();
    for (size_t i = 0; i < count * GP_BB4_DEGREE; i++)
        CHECK(found[i] % GP_BABYBEAR_P == expected[i / 4].c[i % 4], "word %zu of the sums is wrong",
              i);
    gp_graph_free(m->graph);
}

static void check_sum(bool interpreted, gp_routine_kind kind, unsigned log_rows, size_t budget) {
    const size_t rows = (size_t)1 << log_rows;
    gp_task device,
        host = {.data = {.rows = rows, .course = {1 + random_below(3), COLUMNS * rows}}};
    gp_course *course = &host.data.course;
    course->log_spread = random_below(3) ? 0 : (unsigned)random_below(log_rows + 1);
    course->log_period = (unsigned)random_below(gp_min(log_rows, GP_MAX_LOG_PERIOD) + 1);
    course->log_step = (unsigned)random_below(2);
    begin_check("interpreted %d, 2^%u rows, %zu layers, period 2^%u, budget %zu", interpreted,
                log_rows, course->layers, course->log_period, budget);
    const model *m = prepare_sum(&device, &host, kind, interpreted, 32, budget);
    run(m->graph, &device);
    expect_sums(m, &device, &host);
    end_check();
}

static void test_sums(void) {
    for (int interpreted = 0; interpreted < 2; interpreted++)
        for (size_t round = 0; round < rounds(interpreted); round++)
            check_sum(interpreted, random_below(2) ? GP_BB_SUM : GP_BB_SCALED_SUM,
                      (unsigned)(9 + 7 * round) % 12, round % 2 ? 3000 : 600);
}

/* With enough rows and pieces, a GPU's thread takes several layers. */
static void test_lines(void) {
    enum { TASKS = 6 };
    for (int tall = 0; tall < 2; tall++) {
        begin_check("tall %d", tall);
        gp_task devices[TASKS], hosts[TASKS];
        const model *models[TASKS];
        for (size_t i = 0; i < TASKS; i++) {
            const size_t rows =
                tall && (i == 2 || i == 3) ? 1024 : (size_t)1 << (i ? random_below(8) : 0);
            hosts[i] = (gp_task){.data = {.rows = rows, .course = {1 + i, .log_step = 1}}, true};
            models[i] = prepare_sum(&devices[i], &hosts[i], GP_BB_SCALED_SUM, true,
                                    rows < 1024 ? 16 : 80, 1);
        }
        interpret(devices, TASKS);
        for (size_t i = 0; i < TASKS; i++)
            expect_sums(models[i], &devices[i], &hosts[i]);
        end_check();
    }
}

const test_case PASS_CASES[] = {
    {"passes_maps", test_maps},
    {"passes_sums", test_sums},
    {"passes_lines", test_lines},
    {0},
};

/* 2^log_n rows of COLUMNS in each input. The script has about 1,000 instructions. */
static void bench_passes(void) {
    FOR_BENCH_SIZES(log_n, 22) {
        const size_t rows = (size_t)1 << log_n;
        begin_check("2^%u rows", log_n);
        gp_bb *cells = device_cells(rows * COLUMNS * 2 * GP_BB4_DEGREE);
        model *m = new_model(GP_BB_SCALED_SUM, true, false);
        output(m, weighted_terms(m, 200), (gp_target){0, 0, true});
        gp_task task, host = {.data = {.rows = 1, .course = {3}}, true};
        prepare(&task, &host, m, GP_PIECE_COST);
        task.data = (gp_routine_data){
            {cells, cells, [GP_POINTS] = cells, device_output(3 * sizeof(gp_bb4) * 2)},
            rows,
            .course = {3, .plane = rows, cells}};
        void *scratch = device_scratch(MATRIX(interpret_size, &task, 1));
        TIMED("200 terms on lines, at 3 points", log_n, MATRIX(interpret, &task, 1, scratch));
        gp_graph_free(m->graph);
        end_check();
    }
}

const test_case PASS_BENCH_CASES[] = {{"passes", bench_passes}, {0}};
