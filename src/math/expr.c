#include "math/expr.h"

static gp_term append(gp_builder *builder, gp_expr_node node) {
    if (builder->count == GP_MAX_NODES) {
        builder->full = true;
        return (gp_term){builder, 0};
    }
    builder->nodes[builder->count] = node;
    return (gp_term){builder, builder->count++};
}

gp_term gp_term_constant(gp_builder *builder, gp_fr value) {
    return append(builder, (gp_expr_node){GP_NODE_CONSTANT, .constant = value});
}

gp_term gp_term_leaf(gp_builder *builder, gp_leaf leaf) {
    return append(builder, (gp_expr_node){GP_NODE_LEAF, .leaf = leaf});
}

static bool is_constant(gp_term term, gp_fr value) {
    const gp_expr_node *node = &term.builder->nodes[term.node];
    return node->kind == GP_NODE_CONSTANT && gp_fr_equal(node->constant, value);
}

static gp_term combine(gp_node_kind kind, gp_fr (*fold)(gp_fr, gp_fr), gp_fr neutral, gp_term a,
                       gp_term b) {
    const gp_expr_node *left = &a.builder->nodes[a.node], *right = &a.builder->nodes[b.node];
    if (left->kind == GP_NODE_CONSTANT && right->kind == GP_NODE_CONSTANT)
        return gp_term_constant(a.builder, fold(left->constant, right->constant));
    if (is_constant(b, neutral)) return a;
    if (is_constant(a, neutral) && kind != GP_NODE_SUB) return b;
    return append(a.builder, (gp_expr_node){kind, .left = a.node, .right = b.node});
}

gp_term gp_add(gp_term a, gp_term b) {
    return combine(GP_NODE_ADD, gp_fr_add, gp_fr_zero(), a, b);
}

gp_term gp_sub(gp_term a, gp_term b) {
    return combine(GP_NODE_SUB, gp_fr_sub, gp_fr_zero(), a, b);
}

gp_term gp_mul(gp_term a, gp_term b) {
    return combine(GP_NODE_MUL, gp_fr_mul, gp_fr_one(), a, b);
}

gp_term gp_plus(gp_term a, gp_fr constant) {
    return gp_add(a, gp_term_constant(a.builder, constant));
}

gp_term gp_times(gp_term a, gp_fr constant) {
    return gp_mul(a, gp_term_constant(a.builder, constant));
}

gp_term gp_from_plain(gp_term a) {
    return gp_times(a, gp_fr_from_limbs(GP_FR.r2));
}

typedef struct {
    const gp_expr_node *nodes;
    gp_program *program;
    gp_leaf *leaves;
    unsigned uses[GP_MAX_NODES]; /* reads still to come */
    bool placed[GP_MAX_NODES];   /* whether the node is in a column, constant or slot */
    uint16_t place[GP_MAX_NODES];
    unsigned busy_slots; /* a bit each */
    bool too_large;
} compiler;

static bool is_operation(const gp_expr_node *node) {
    return node->kind >= GP_NODE_ADD;
}

static bool is_operand(const compiler *c, unsigned node) {
    return !is_operation(&c->nodes[node]) || c->placed[node];
}

/* The next free index of an array that holds `limit`. */
static uint16_t claim(compiler *c, unsigned *count, unsigned limit) {
    if (*count < limit) return (uint16_t)(*count)++;
    c->too_large = true;
    return 0;
}

static void emit(compiler *c, gp_step_op op, gp_operand_kind kind, uint16_t operand) {
    c->program->steps[claim(c, &c->program->step_count, GP_MAX_STEPS)] =
        (gp_step){(uint8_t)op, (uint8_t)kind, operand};
}

static void save(compiler *c, unsigned node) {
    const unsigned slot = (unsigned)__builtin_ctz(~c->busy_slots | 1U << GP_MAX_SLOTS);
    if (slot == c->program->slot_count) claim(c, &c->program->slot_count, GP_MAX_SLOTS);
    c->busy_slots |= 1U << slot;
    c->placed[node] = true;
    c->place[node] = (uint16_t)slot;
    emit(c, GP_STEP_SAVE, GP_OPERAND_SLOT, c->place[node]);
}

/* Emits a step that reads `node`, an operand. */
static void apply(compiler *c, gp_step_op op, unsigned node) {
    const gp_expr_node *n = &c->nodes[node];
    gp_program *program = c->program;
    if (is_operation(n)) {
        emit(c, op, GP_OPERAND_SLOT, c->place[node]);
        if (--c->uses[node] == 0) c->busy_slots &= ~(1U << c->place[node]);
    } else if (n->kind == GP_NODE_LEAF) {
        if (!c->placed[node]) c->place[node] = claim(c, &program->column_count, GP_MAX_COLUMNS);
        c->leaves[c->place[node]] = n->leaf;
        emit(c, op, GP_OPERAND_COLUMN, c->place[node]);
    } else {
        if (!c->placed[node]) c->place[node] = claim(c, &program->constant_count, GP_MAX_CONSTANTS);
        program->constants[c->place[node]] = n->constant;
        emit(c, op, GP_OPERAND_CONSTANT, c->place[node]);
    }
    c->placed[node] = true;
}

static void load(compiler *c, unsigned node);

/* Brings an operation's result into the accumulator. Sums and products are built by adding to the
 * left, so the left side goes first, which keeps one slot busy however long they are. */
static void compute(compiler *c, unsigned node) {
    const gp_expr_node *n = &c->nodes[node];
    const gp_step_op op = n->kind == GP_NODE_ADD   ? GP_STEP_ADD
                          : n->kind == GP_NODE_SUB ? GP_STEP_SUB
                                                   : GP_STEP_MUL;
    if (is_operand(c, n->right)) {
        load(c, n->left);
        apply(c, op, n->right);
        return;
    }
    if (!is_operand(c, n->left)) {
        compute(c, n->left);
        save(c, n->left);
    }
    load(c, n->right);
    apply(c, op == GP_STEP_SUB ? GP_STEP_RSUB : op, n->left);
}

/* Reads `node` into the accumulator, keeping it in a slot if it will be read again. */
static void load(compiler *c, unsigned node) {
    if (is_operand(c, node)) {
        apply(c, GP_STEP_LOAD, node);
        return;
    }
    compute(c, node);
    if (--c->uses[node] > 0) save(c, node);
}

gp_status gp_compile(gp_program *program, gp_leaf leaves[GP_MAX_COLUMNS], gp_term term) {
    gp_builder *builder = term.builder;
    compiler c = {builder->nodes, program, leaves, .too_large = builder->full};
    builder->count = 0;
    builder->full = false;

    *program = (gp_program){0};
    c.uses[term.node] = 1;
    for (unsigned node = term.node; node > 0; node--) {
        if (!c.uses[node] || !is_operation(&c.nodes[node])) continue;
        c.uses[c.nodes[node].left]++;
        c.uses[c.nodes[node].right]++;
    }
    load(&c, term.node);
    return c.too_large ? GP_FAIL(GP_DEVICE, "an expression is too large for one kernel") : GP_OK;
}
