/* Graphs, compiled and run, against their values computed as they are built. */
#include "matrices.h"

#include "math/graph/compile.h"

enum { INPUTS = 2, COLUMNS = 40, PARAMETERS = 4, MAX_TERMS = 20000, MAX_OUTPUTS = 16 };

/* A term is a node and its value on every row. */
static struct {
    gp_graph *graph;
    size_t rows;
    const gp_gl *sources[GP_SOURCES];
    gp_ext parameters[PARAMETERS];
    gp_node nodes[MAX_TERMS];
    gp_ext *values;
    size_t count;
    gp_gl *expected;
} model;

typedef size_t term;

static void begin(size_t rows) {
    gp_graph_free(model.graph);
    assert_int_equal(gp_graph_new(&model.graph), GP_OK);
    model.rows = rows;
    model.count = 0;
    model.values = host_buffer(MAX_TERMS * rows * sizeof *model.values);
    model.expected = host_buffer(MAX_OUTPUTS * rows * sizeof(gp_ext));
    for (size_t i = 0; i < GP_OUTPUT; i++)
        model.sources[i] = i < INPUTS || i == GP_POINTS ? random_words(rows * COLUMNS) : NULL;
    for (size_t i = 0; i < PARAMETERS; i++)
        model.parameters[i] = random_ext();
}

#define VALUE(t) model.values[(t)*model.rows + r]
#define RETURN_TERM(node, value)                                                                   \
    do {                                                                                           \
        assert_true(model.count < MAX_TERMS);                                                      \
        model.nodes[model.count] = node;                                                           \
        for (size_t r = 0; r < model.rows; r++)                                                    \
            VALUE(model.count) = value;                                                            \
        return model.count++;                                                                      \
    } while (0)

static term constant(gp_gl value) {
    RETURN_TERM(gp_node_constant(model.graph, value), gp_ext_of(value, 0));
}

static term parameter(size_t index) {
    RETURN_TERM(gp_node_parameter(model.graph, index), model.parameters[index]);
}

static gp_ext cell_value(gp_cell cell, size_t r) {
    const gp_gl *at =
        model.sources[cell.input] + cell.column * model.rows + (r + cell.rotation) % model.rows;
    return gp_ext_of(*at, cell.extended ? at[model.rows] : 0);
}

static term load(gp_cell cell) {
    RETURN_TERM(gp_node_cell(model.graph, cell), cell_value(cell, r));
}

static term point(void) {
    RETURN_TERM(gp_node_point(model.graph), cell_value((gp_cell){GP_POINTS}, r));
}

enum { VANISHING = 12345 };

static term vanishing(void) {
    RETURN_TERM(gp_node_vanishing(model.graph), gp_ext_of(VANISHING, 0));
}

#define BINARY(name)                                                                               \
    static term name(term a, term b) {                                                             \
        RETURN_TERM(gp_node_##name(model.graph, model.nodes[a], model.nodes[b]),                   \
                    gp_ext_##name(VALUE(a), VALUE(b)));                                            \
    }
BINARY(add)
BINARY(sub)
BINARY(mul)

static term inverse(term a) {
    RETURN_TERM(gp_node_inverse(model.graph, model.nodes[a]), gp_ext_inv(VALUE(a)));
}

static void output(term t) {
    gp_gl *out = model.expected + model.graph->output_count * GP_EXT_DEGREE * model.rows;
    for (size_t r = 0; r < model.rows; r++)
        for (size_t k = 0; k < GP_EXT_DEGREE; k++)
            out[k * model.rows + r] = VALUE(t).c[k];
    gp_graph_output(model.graph, model.nodes[t]);
}

static void run_routines(gp_routine_data data, void *scratch) {
    const gp_graph *graph = model.graph;
    for (size_t i = 0; i < graph->routine_count; data.uniforms += graph->routines[i++].uniforms)
        MATRIX(run, &graph->routines[i], &data, scratch);
}

/* Returns the scratch. */
static void *prepare(size_t budget) {
    CHECK(gp_graph_compile(model.graph, budget) == GP_OK, "%s", gp_error());
    gp_graph_bind(model.graph, model.parameters, VANISHING);
    MATRIX(prepare, model.graph->routines, model.graph->routine_count);
    size_t bytes = 0;
    for (size_t i = 0; i < model.graph->routine_count; i++)
        bytes = gp_max(bytes, MATRIX(run_size, &model.graph->routines[i]));
    return device_scratch(bytes);
}

static gp_ext read_cell(void *row, gp_cell cell) {
    return cell_value(cell, *(size_t *)row);
}

static void check_on_host(size_t row) {
    gp_ext found[MAX_OUTPUTS];
    const gp_graph_place place = {
        model.parameters, cell_value((gp_cell){GP_POINTS}, row), {{VANISHING}}, read_cell, &row};
    assert_int_equal(gp_graph_evaluate(found, model.graph, &place), GP_OK);
    for (size_t c = 0; c < model.graph->output_count * GP_EXT_DEGREE; c++)
        CHECK(found[c / GP_EXT_DEGREE].c[c % GP_EXT_DEGREE] == model.expected[c * model.rows + row],
              "the host's column %zu is wrong", c);
}

static void check(size_t budget) {
    void *scratch = prepare(budget);
    const size_t count = model.graph->output_count * GP_EXT_DEGREE * model.rows;
    gp_routine_data data = {
        {[GP_OUTPUT] = device_output(count * sizeof(gp_gl))}, model.rows, model.graph->words};
    for (size_t i = 0; i < GP_OUTPUT; i++)
        if (model.sources[i])
            data.sources[i] = (gp_gl *)device_words(model.sources[i], model.rows * COLUMNS);
    run_routines(data, scratch);
    expect_elements(data.sources[GP_OUTPUT], model.expected, count, sizeof(gp_gl));
    check_on_host(random_below(model.rows));
    end_check();
}

static term random_leaf(bool extended) {
    static const gp_gl SMALL[] = {0, 1, 2, 7, 1 << 14, (1 << 30) - 1, 1 << 30, (1 << 30) + 1};
    const size_t kind = random_below(16);
    const gp_gl small = SMALL[random_below(GP_COUNT(SMALL))];
    if (kind < 4)
        return constant(kind == 0 ? random_word(true) : kind == 1 ? gp_gl_neg(small) : small);
    if (kind < 6 && extended) return parameter(random_below(PARAMETERS));
    if (kind == 6) return random_below(2) ? point() : vanishing();
    gp_cell cell = {(uint32_t)random_below(INPUTS), .extended = extended && kind > 12};
    cell.column = (uint32_t)random_below(COLUMNS - 1);
    cell.rotation = kind == 7 ? (uint32_t)random_bits() : kind == 8;
    return load(cell);
}

/* Some of its parts are recent terms, and so shared. */
static term random_term(size_t size, bool extended) {
    if (!size)
        return model.count && !random_below(5)
                   ? model.count - 1 - random_below(gp_min(model.count, 20))
                   : random_leaf(extended);
    const size_t kind = random_below(32), left = random_below(size);
    if (kind == 0) return inverse(random_term(size - 1, extended));
    const term a = random_term(left, extended), b = random_term(size - 1 - left, extended);
    return (kind < 14 ? add : kind < 18 ? sub : mul)(a, b);
}

/* Each routine of the CUDA back end takes a compiler's run. */
static size_t rounds(void) {
    return strncmp(backend->name, "CPU", 3) ? (options.quick ? 1 : 6) : options.quick ? 12 : 60;
}

static void test_random(void) {
    for (size_t round = 0; round < 3 * rounds(); round++) {
        const size_t rows = (size_t)1 << (round % 3 ? 7 + random_below(3) : random_below(7));
        begin_check("round %zu, %zu rows", round, rows);
        begin(rows);
        for (size_t i = 0; i < MAX_OUTPUTS; i++)
            output(random_term(random_below(i % 2 ? 40 : 6), round % 3));
        check(round % 3 == 2 ? 1500 : GP_ROUTINE_COST);
    }
}

/* Sums with small factors, whose bounds grow until they must be reduced. */
static void test_linear(void) {
    begin_check("linear layers");
    begin(256);
    term state[4];
    for (uint32_t i = 0; i < GP_COUNT(state); i++)
        state[i] = load((gp_cell){0, i});
    for (size_t round = 0; round < 24; round++) {
        const term total = sub(add(add(state[0], state[1]), state[2]), state[3]);
        for (size_t i = 0; i < GP_COUNT(state); i++) {
            const gp_gl factor = ((gp_gl)1 << random_below(i == 0 ? 31 : 15)) - random_below(2);
            state[i] = add(mul(state[i], constant(factor)), total);
        }
    }
    for (size_t i = 0; i < GP_COUNT(state); i++)
        output(state[i]);
    check(GP_ROUTINE_COST);
}

/* Dense matrices: by turns one of blocks, and one of ones but for its diagonal. */
static void test_dense(void) {
    enum { WIDTH = 12 };
    begin_check("dense matrices");
    begin(64);
    term state[WIDTH], powers[WIDTH];
    for (uint32_t i = 0; i < WIDTH; i++)
        state[i] = load((gp_cell){0, i});
    for (size_t round = 0; round < 4; round++) {
        for (size_t i = 0; i < WIDTH; i++)
            powers[i] = round % 2 && i ? state[i] : mul(state[i], state[i]);
        for (size_t i = 0; i < WIDTH; i++) {
            state[i] = constant(random_word(false));
            const gp_gl diagonal = i % 2 ? random_word(false) : 2 + i;
            for (size_t j = 0; j < WIDTH; j++) {
                const gp_gl in_block = (1 + (i + 3 * j) % 4) << (i / 4 == j / 4);
                const gp_gl factor = round % 2 == 0 ? in_block : i == j ? diagonal : 1;
                state[i] = add(state[i], mul(powers[j], constant(factor)));
            }
        }
    }
    for (size_t i = 0; i < WIDTH; i++)
        output(state[i]);
    check(SIZE_MAX / 4);
    CHECK(model.graph->routines->count < 500, "it takes %zu steps, of 850 as written",
          model.graph->routines->count);
}

static term weighted_sum(const term *weights, const term *terms, size_t count) {
    gp_node nodes[2][COLUMNS];
    term sum = constant(0);
    for (size_t i = 0; i < count; i++) {
        nodes[0][i] = model.nodes[weights[i]];
        nodes[1][i] = model.nodes[terms[i]];
        sum = add(sum, mul(weights[i], terms[i]));
    }
    RETURN_TERM(gp_node_weighted_sum(model.graph, nodes[0], nodes[1], count), VALUE(sum));
}

/* A hash's partial rounds, each of which ties one element to a column; then any terms at all. */
static void test_weights(void) {
    enum { WIDTH = 12, ROUNDS = COLUMNS - WIDTH };
    begin_check("weights on linear layers");
    begin(64);
    term state[WIDTH], weights[ROUNDS], terms[ROUNDS];
    for (uint32_t i = 0; i < WIDTH; i++)
        state[i] = load((gp_cell){0, i});
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const term cell = load((gp_cell){0, WIDTH + round});
        weights[round] = round ? mul(weights[round - 1], parameter(0)) : constant(1);
        terms[round] = sub(state[0], cell);
        state[0] = mul(cell, add(cell, constant(round)));
        term total = constant(random_word(false));
        for (size_t i = 0; i < WIDTH; i++)
            total = (i == 5 ? sub : add)(total, state[i]);
        for (size_t i = 0; i < WIDTH; i++)
            state[i] = add(mul(constant(random_word(false)), state[i]), total);
    }
    output(weighted_sum(weights, terms, ROUNDS));
    check(SIZE_MAX / 4);
    CHECK(model.graph->routines->count < 600, "it takes %zu steps, of 1,400 as written",
          model.graph->routines->count);

    for (size_t round = 0; round < rounds(); round++) {
        begin_check("weights on random terms");
        begin(64);
        for (size_t i = 0; i < 3; i++) {
            weights[i] = parameter(i);
            terms[i] = random_term(random_below(8), round % 2);
            for (size_t k = random_below(40); k > 0; k--)
                terms[i] = sub(mul(terms[i], parameter(3)), terms[random_below(i + 1)]);
        }
        output(weighted_sum(weights, terms, 3));
        check(GP_ROUTINE_COST);
    }
}

/* Gates under selectors, each repeated along the row, and a copy argument. */
static term quotient(size_t gates, uint32_t columns) {
    const term alpha = parameter(0), beta = parameter(1), gamma = parameter(2);
    term power = constant(1), total = constant(0);
    for (size_t gate = 0; gate < gates; gate++) {
        term sum = constant(0);
        for (uint32_t c = 0; c + 4 <= columns; c += 4, power = mul(power, alpha)) {
            const term a = load((gp_cell){0, c + gate % 4}), b = load((gp_cell){0, c + 1});
            const term left = mul(mul(a, b), load((gp_cell){1, (uint32_t)gate}));
            const term right =
                mul(load((gp_cell){0, c + 2}), load((gp_cell){1, (uint32_t)gate + 1}));
            const term value = mul(power, sub(add(left, right), load((gp_cell){0, c + 3})));
            sum = (gate == 1 ? sub : add)(sum, value);
        }
        total = add(total, mul(sum, sub(constant(1), load((gp_cell){1, (uint32_t)gate + 2}))));
    }
    for (uint32_t first = 0; first + 8 <= columns; first += 8, power = mul(power, alpha)) {
        term next = load((gp_cell){1, first / 4, 1, true});
        term previous = load((gp_cell){1, first / 4, 0, true});
        for (uint32_t c = first; c < first + 8; c++) {
            const term shared = add(mul(load((gp_cell){0, c}), beta), gamma);
            next = mul(next, add(shared, load((gp_cell){1, c})));
            previous = mul(previous, add(shared, mul(constant(7 + c), point())));
        }
        total = add(total, mul(power, sub(next, previous)));
    }
    return mul(total, inverse(vanishing()));
}

static void test_split(void) {
    for (size_t round = 0; round < rounds(); round++) {
        const size_t budget = rounds() > 6 ? 1 + random_below(1000) : 1000;
        begin_check("a budget of %zu", budget);
        begin(64);
        const term sum = quotient(4, COLUMNS);
        output(sum);
        output(add(sum, random_leaf(true)));
        check(budget);
        assert_true(model.graph->routine_count > 2);
    }
}

const test_case ROUTINE_CASES[] = {
    {"matrix_weights", test_weights},        {"matrix_routines_random", test_random},
    {"matrix_routines_linear", test_linear}, {"matrix_routines_dense", test_dense},
    {"matrix_routines_split", test_split},   {0},
};

static void bench_routines(void) {
    FOR_BENCH_SIZES(log_n, 22) {
        const size_t n = (size_t)1 << log_n;
        begin_check("2^%u rows", log_n);
        begin(1);
        output(quotient(10, COLUMNS));
        void *scratch = prepare(GP_ROUTINE_COST);
        gp_routine_data data = {
            {device_noise(n * COLUMNS, log_n), device_noise(n * COLUMNS, log_n)},
            n,
            model.graph->words};
        data.sources[GP_POINTS] = device_noise(n, log_n);
        data.sources[GP_OUTPUT] = device_output(n * sizeof(gp_ext));
        TIMED("run, 100 gates and 40 copies", log_n, run_routines(data, scratch));
        end_check();
    }
}

const test_case ROUTINE_BENCH_CASES[] = {{"matrix_routines", bench_routines}, {0}};
