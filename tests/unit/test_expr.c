#include "unit.h"

#include "math/expr.h"

/* A term, and its value by direct evaluation. */
typedef struct {
    gp_term term;
    gp_fr value;
} known;

static gp_builder builder;
static gp_program program;
static gp_leaf leaves[GP_MAX_COLUMNS];
/* A leaf's offset names its value here. */
static gp_fr leaf_values[2 * GP_MAX_NODES];
static size_t leaf_count;

static known leaf(void) {
    const size_t i = leaf_count++ % GP_COUNT(leaf_values);
    leaf_values[i] = random_fr();
    return (known){gp_term_leaf(&builder, (gp_leaf){.offset = (ptrdiff_t)i}), leaf_values[i]};
}

static known constant(gp_fr value) {
    return (known){gp_term_constant(&builder, value), value};
}

static known add(known a, known b) {
    return (known){gp_add(a.term, b.term), gp_fr_add(a.value, b.value)};
}

static known sub(known a, known b) {
    return (known){gp_sub(a.term, b.term), gp_fr_sub(a.value, b.value)};
}

static known mul(known a, known b) {
    return (known){gp_mul(a.term, b.term), gp_fr_mul(a.value, b.value)};
}

static gp_fr *operand_of(gp_step step, gp_fr *slots) {
    if (step.kind == GP_OPERAND_SLOT) {
        assert_true(step.operand < program.slot_count);
        return &slots[step.operand];
    }
    assert_int_not_equal(step.op, GP_STEP_SAVE);
    const bool column = step.kind == GP_OPERAND_COLUMN;
    assert_true(step.operand < (column ? program.column_count : program.constant_count));
    return column ? &leaf_values[leaves[step.operand].offset] : &program.constants[step.operand];
}

static gp_fr run_program(void) {
    gp_fr accumulator = random_fr(), slots[GP_MAX_SLOTS];
    for (unsigned i = 0; i < GP_MAX_SLOTS; i++)
        slots[i] = random_fr();
    assert_int_equal(program.steps[0].op, GP_STEP_LOAD);
    for (unsigned i = 0; i < program.step_count; i++) {
        const gp_step_op op = program.steps[i].op;
        gp_fr *x = operand_of(program.steps[i], slots);
        if (op == GP_STEP_LOAD) accumulator = *x;
        if (op == GP_STEP_ADD) accumulator = gp_fr_add(accumulator, *x);
        if (op == GP_STEP_SUB) accumulator = gp_fr_sub(accumulator, *x);
        if (op == GP_STEP_RSUB) accumulator = gp_fr_sub(*x, accumulator);
        if (op == GP_STEP_MUL) accumulator = gp_fr_mul(accumulator, *x);
        if (op == GP_STEP_SAVE) *x = accumulator;
    }
    return accumulator;
}

/* Whether the term fits a program; if so, that must give its value. */
static bool compiles(known x) {
    if (gp_compile(&program, leaves, x.term) != GP_OK) {
        assert_non_null(strstr(gp_error(), "too large"));
        return false;
    }
    assert_same(run_program(), x.value);
    return true;
}

static known random_operand(void) {
    if (random_below(3)) return leaf();
    return constant(random_below(2) ? gp_fr_from_u64(random_below(2)) : random_fr());
}

static void random_graphs(void) {
    static known (*const operations[])(known, known) = {add, sub, mul};
    enum { TRIALS = 1000, MOST = 60 };
    unsigned compiled = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        known nodes[MOST];
        const size_t count = 1 + random_below(MOST), reach = 1 + random_below(12);
        for (size_t i = 0; i < count; i++) {
            if (i == 0 || !random_below(3)) {
                nodes[i] = random_operand();
                continue;
            }
            const known a = nodes[i - 1 - random_below(gp_min(i, reach))];
            const known b = nodes[i - 1 - random_below(gp_min(i, reach))];
            nodes[i] = operations[random_below(GP_COUNT(operations))](a, b);
        }
        compiled += compiles(nodes[count - 1]);
    }
    assert_true(compiled > TRIALS * 9 / 10);
}

static void sharing(void) {
    known x = leaf();
    for (int i = 0; i < 20; i++)
        x = mul(x, x);
    assert_true(compiles(x));
    unsigned products = 0;
    for (unsigned i = 0; i < program.step_count; i++)
        products += program.steps[i].op == GP_STEP_MUL;
    assert_int_equal(products, 20);
    assert_int_equal(program.column_count, 1);
    assert_int_equal(program.slot_count, 1);
}

static void folding(void) {
    const known k = constant(random_fr()), zero = sub(k, k), one = constant(gp_fr_one());
    assert_true(compiles(sub(mul(one, add(zero, mul(leaf(), one))), zero)));
    assert_int_equal(program.step_count, 1);
    assert_true(compiles(sub(constant(gp_fr_zero()), leaf())));
}

static known with_columns(unsigned count) {
    known sum = leaf();
    while (--count)
        sum = add(sum, leaf());
    return sum;
}

static known with_constants(unsigned count) {
    known sum = leaf();
    while (count--)
        sum = add(sum, constant(random_fr()));
    return sum;
}

static known with_steps(unsigned count) {
    const known x = leaf();
    known power = x;
    while (--count)
        power = mul(power, x);
    return power;
}

static known with_slots(unsigned count) {
    known x = with_columns(2);
    while (count--)
        x = sub(with_columns(2), x);
    return x;
}

static known with_nodes(unsigned count) {
    while (--count)
        leaf();
    return leaf();
}

/* A refusal also leaves the builder fit for the next expression. */
static void check_limit(known (*make)(unsigned), unsigned limit) {
    assert_false(compiles(make(limit + 1)));
    assert_true(compiles(make(limit)));
}

static void limits(void) {
    check_limit(with_columns, GP_MAX_COLUMNS);
    check_limit(with_constants, GP_MAX_CONSTANTS);
    check_limit(with_steps, GP_MAX_STEPS);
    check_limit(with_slots, GP_MAX_SLOTS);
    check_limit(with_nodes, GP_MAX_NODES);
}

const test_case EXPR_CASES[] = {
    {"expressions: random graphs", random_graphs},
    {"expressions: a shared term is computed once", sharing},
    {"expressions: constants are folded", folding},
    {"expressions: at and beyond each limit", limits},
    {0},
};
