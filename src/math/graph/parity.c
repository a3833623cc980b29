/* Rewrites exclusive ors over BabyBear, as hashes' AIRs are full of them.
 *
 * x + y - 2xy is 1/2 - 2 (x - 1/2)(y - 1/2). The outer factor and term cancel in a chain of them,
 * and are applied once to a sum that packs such bits into a word. */
#include <stdlib.h>

#include "math/graph/compile.h"

/* scale * core + offset */
typedef struct {
    gp_node core;
    gp_bb scale, offset;
} form;

/* Node 0 unless it is twice another. */
static gp_node half_of(const gp_steps *steps, gp_node node) {
    const gp_op step = steps->at[node].step;
    if (step.kind == GP_OP_ADD && step.a == step.b) return step.a;
    for (unsigned i = 0; i < 2 && step.kind == GP_OP_MUL; i++) {
        const gp_op factor = steps->at[gp_operand(step, i)].step;
        if (factor.kind == GP_OP_LITERAL && factor.a == 2) return gp_operand(step, !i);
    }
    return GP_ZERO_NODE;
}

static bool has_operands(gp_op step, gp_node a, gp_node b) {
    return (step.a == a && step.b == b) || (step.a == b && step.b == a);
}

static bool is_exclusive_or(const gp_steps *steps, gp_op step) {
    if (step.kind != GP_OP_SUB) return false;
    const gp_op sum = steps->at[step.a].step, twice = steps->at[step.b].step;
    const gp_op once = steps->at[half_of(steps, step.b)].step;
    if (sum.kind != GP_OP_ADD) return false;
    if (once.kind == GP_OP_MUL && has_operands(sum, once.a, once.b)) return true;
    return twice.kind == GP_OP_MUL && (has_operands(sum, twice.a, half_of(steps, twice.b)) ||
                                       has_operands(sum, half_of(steps, twice.a), twice.b));
}

static gp_node join_literal(gp_steps *steps, gp_op_kind kind, gp_node node, gp_bb literal) {
    return gp_steps_join(steps, kind, node, gp_steps_literal(steps, literal));
}

static gp_node plain(gp_steps *steps, form f) {
    return join_literal(steps, GP_OP_ADD, join_literal(steps, GP_OP_MUL, f.core, f.scale),
                        f.offset);
}

/* The value less 1/2, with no offset. */
static form centred(gp_steps *steps, form f) {
    if (f.offset == GP_BB_HALF) return (form){f.core, f.scale};
    return (form){join_literal(steps, GP_OP_SUB, plain(steps, f), GP_BB_HALF), 1};
}

static form rewritten(gp_steps *steps, const form *forms, gp_node node) {
    const gp_op step = steps->at[node].step;
    if (gp_is_given(&steps->at[node])) return (form){node, 1};
    if (is_exclusive_or(steps, step)) {
        const gp_op sum = steps->at[step.a].step;
        const form x = centred(steps, forms[sum.a]), y = centred(steps, forms[sum.b]);
        return (form){gp_steps_join(steps, GP_OP_MUL, x.core, y.core),
                      gp_bb_mul(gp_bb_mul(x.scale, y.scale), gp_bb_neg(2)), GP_BB_HALF};
    }
    const form a = forms[step.a], b = forms[step.b];
    if (step.kind != GP_OP_MUL && a.scale == b.scale)
        return (form){gp_steps_join(steps, step.kind, a.core, b.core), a.scale,
                      (step.kind == GP_OP_ADD ? gp_bb_add : gp_bb_sub)(a.offset, b.offset)};
    for (unsigned i = 0; i < 2 && step.kind == GP_OP_MUL; i++) {
        const gp_op factor = steps->at[gp_operand(step, i)].step;
        const form other = i ? a : b;
        if (factor.kind == GP_OP_LITERAL)
            return (form){join_literal(steps, GP_OP_MUL, other.core, factor.a), other.scale,
                          gp_bb_mul(other.offset, factor.a)};
    }
    const gp_node left = plain(steps, a);
    return (form){gp_steps_join(steps, step.kind, left, plain(steps, b)), 1};
}

void gp_factor_parities(gp_steps *steps, gp_node *roots, size_t count) {
    const size_t nodes = steps->count;
    form *forms = calloc(nodes, sizeof *forms);
    steps->failed |= !forms;
    for (gp_node node = 0; forms && node < nodes; node++)
        forms[node] = rewritten(steps, forms, node);
    for (size_t i = 0; forms && i < count; i++)
        roots[i] = plain(steps, forms[roots[i]]);
    free(forms);
}
