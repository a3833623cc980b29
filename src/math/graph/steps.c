#include "math/graph/steps.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "gpuprove/util.h"

static gp_node *entry_for(const gp_steps *steps, gp_op step) {
    for (size_t i = XXH3_64bits(&step, sizeof step);; i++) {
        gp_node *entry = &steps->table[i & (2 * steps->capacity - 1)];
        if (!*entry || !memcmp(&steps->at[*entry].step, &step, sizeof step)) return entry;
    }
}

static bool grow(gp_steps *steps) {
    const size_t capacity = gp_max(2 * steps->capacity, 256);
    gp_vertex *at = capacity < UINT32_MAX ? reallocarray(steps->at, capacity, sizeof *at) : NULL;
    if (!at) return false;
    steps->at = at;
    gp_node *table = calloc(2 * capacity, sizeof *table);
    if (!table) return false;
    free(steps->table);
    steps->table = table;
    steps->capacity = capacity;
    for (gp_node node = 1; node < steps->count; node++)
        *entry_for(steps, at[node].step) = node;
    return true;
}

gp_status gp_steps_open(gp_steps *steps, bool babybear) {
    steps->babybear = babybear;
    if (!grow(steps)) return GP_NO_MEMORY();
    steps->at[steps->count++] = (gp_vertex){.summands = 1};
    return GP_OK;
}

void gp_steps_close(gp_steps *steps) {
    free(steps->at);
    free(steps->table);
    free(steps->entries);
}

static gp_vertex vertex_of(const gp_steps *steps, gp_op step) {
    if (!gp_operand_count(step)) {
        const bool extended = step.kind == GP_OP_LOAD_EXTENDED;
        return (gp_vertex){step, extended || step.kind == GP_OP_LOAD,
                           extended || (step.kind == GP_OP_UNIFORM && !step.b), 0, 1};
    }
    const gp_vertex *a = &steps->at[step.a];
    const gp_vertex *b = gp_operand_count(step) == 2 ? &steps->at[step.b] : a;
    gp_vertex out = {step, a->varies || b->varies, a->extended || b->extended, 0, 1};
    if (out.varies) out.depth = (uint32_t)gp_max(a->depth, b->depth) + 1;
    if (out.varies && out.extended && (step.kind == GP_OP_ADD || step.kind == GP_OP_SUB))
        out.summands = (uint32_t)gp_min(a->summands + b->summands, GP_MANY_SUMMANDS);
    return out;
}

static gp_node intern(gp_steps *steps, gp_op step) {
    if (steps->count == steps->capacity && !steps->failed) steps->failed = !grow(steps);
    if (steps->failed) return GP_ZERO_NODE;
    gp_node *entry = entry_for(steps, step);
    if (!*entry) {
        *entry = (gp_node)steps->count++;
        steps->at[*entry] = vertex_of(steps, step);
    }
    return *entry;
}

gp_node gp_steps_literal(gp_steps *steps, uint64_t value) {
    if (!value) return GP_ZERO_NODE;
    return intern(steps, (gp_op){GP_OP_LITERAL, (uint32_t)value, (uint32_t)(value >> 32)});
}

static gp_ext apply_gl(gp_op step, gp_ext a, gp_ext b) {
    if (step.kind == GP_OP_INVERT) return gp_ext_inv(a);
    if (step.kind == GP_OP_MUL) return gp_ext_mul(a, b);
    return step.kind == GP_OP_ADD ? gp_ext_add(a, b) : gp_ext_sub(a, b);
}

static gp_bb4 apply_bb(gp_op step, gp_bb4 a, gp_bb4 b) {
    if (step.kind == GP_OP_MUL) return gp_bb4_mul(a, b);
    return step.kind == GP_OP_ADD ? gp_bb4_add(a, b) : gp_bb4_sub(a, b);
}

gp_value gp_op_apply(const gp_steps *steps, gp_op step, gp_value a, gp_value b) {
    if (steps->babybear) return (gp_value){.bb = apply_bb(step, a.bb, b.bb)};
    return (gp_value){.gl = apply_gl(step, a.gl, b.gl)};
}

static bool is_literal(gp_op step, uint64_t value) {
    return step.kind == GP_OP_LITERAL && gp_literal_of(step) == value;
}

gp_node gp_steps_add(gp_steps *steps, gp_op step) {
    if (step.kind == GP_OP_STORE || !gp_operand_count(step)) return intern(steps, step);
    if ((step.kind == GP_OP_ADD || step.kind == GP_OP_MUL) && step.a < step.b)
        step = (gp_op){step.kind, step.b, step.a};
    const gp_op a = steps->at[step.a].step, b = steps->at[step.b].step;
    if (a.kind == GP_OP_LITERAL && b.kind == GP_OP_LITERAL) {
        const gp_value value =
            gp_op_apply(steps, step, gp_value_of(gp_literal_of(a)), gp_value_of(gp_literal_of(b)));
        return gp_steps_literal(steps, gp_value_part(steps, value, 0));
    }
    if (step.kind == GP_OP_MUL) {
        if (is_literal(b, 0) || is_literal(a, 1)) return step.b;
        if (is_literal(b, 1)) return step.a;
    } else if (step.kind != GP_OP_INVERT) {
        if (is_literal(b, 0)) return step.a;
        if (step.kind == GP_OP_SUB && step.a == step.b) return GP_ZERO_NODE;
    }
    return intern(steps, step);
}

/* The operand to visit next, or else the node itself. */
static gp_node next_operand(const gp_steps *steps, gp_node node) {
    const gp_vertex *vertex = &steps->at[node];
    gp_node next = node;
    for (unsigned i = 0; i < gp_operand_count(vertex->step) && !gp_is_given(vertex); i++) {
        const gp_node operand = gp_operand(vertex->step, i);
        if (steps->at[operand].walk != steps->walk &&
            (next == node || steps->at[operand].depth >= steps->at[next].depth))
            next = operand;
    }
    return next;
}

/* Without recursion, as a file may hold a chain of any length. */
void gp_steps_walk(gp_steps *steps, gp_node root, gp_visitor *visit, void *context) {
    for (gp_node node = root; steps->at[root].walk != steps->walk;) {
        const gp_node next = next_operand(steps, node);
        if (next == node) {
            steps->at[node].walk = steps->walk;
            steps->visits++;
            visit(context, node);
            node = steps->at[node].parent;
        } else {
            steps->at[next].parent = node;
            node = next;
        }
    }
    steps->failed |= gp_steps_exhausted(steps);
}
