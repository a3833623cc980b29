/* A list of steps in which constants are folded and no step stands twice. Graphs are such lists,
 * and so are routines while they are made. */
#ifndef GP_MATH_GRAPH_STEPS_H
#define GP_MATH_GRAPH_STEPS_H

#include "math/graph/graph.h"

/* Steps that only graphs have. Their uniforms are the parameters, in the base field if b is set. */
enum { GP_OP_LOAD_EXTENDED = GP_OP_KINDS, GP_OP_VANISHING };

/* The first of every list, and what a list that has failed returns. */
#define GP_ZERO_NODE 0

/* A value of either extension. */
typedef union {
    gp_ext gl;
    gp_bb4 bb;
} gp_value;

typedef struct {
    gp_op step;
    bool varies, extended; /* from row to row; if not, the value is in the base field */
    uint32_t depth;
    uint32_t summands; /* of a varying sum in the extension, counted up to a few; else 1 */

    /* The compiler's notes. */
    bool is_output;
    uint32_t uses, walk, parent, owner;
    uint32_t stored;  /* 1 + its column, once an earlier routine has left it in the output */
    uint32_t uniform; /* 1 + its number, once an interpreted graph uses it as one */
    gp_node parts[GP_BB4_DEGREE];
} gp_vertex;

enum { GP_MANY_SUMMANDS = 4 };

/* Starts zeroed. */
typedef struct {
    bool babybear;
    gp_vertex *at;
    size_t count, capacity;
    gp_node *table; /* open addressing over 2 * capacity entries; 0 is empty */
    bool failed;    /* for want of memory, or of visits */
    uint32_t walk;
    struct gp_entry *entries; /* the scheduler's, one for each of `scheduled` steps, and zeroed */
    size_t scheduled;
    size_t visits;      /* of all walks */
    size_t most_visits; /* beyond which the list fails; 0 for no limit */
} gp_steps;

gp_status gp_steps_open(gp_steps *steps, bool babybear);
void gp_steps_close(gp_steps *steps);
gp_node gp_steps_add(gp_steps *steps, gp_op step);
gp_node gp_steps_literal(gp_steps *steps, uint64_t value);

static inline gp_node gp_steps_join(gp_steps *steps, gp_op_kind kind, gp_node a, gp_node b) {
    return gp_steps_add(steps, (gp_op){kind, a, b});
}

/* The extension is made by a root of this degree, of this number. */
static inline unsigned gp_steps_degree(const gp_steps *steps) {
    return steps->babybear ? GP_BB4_DEGREE : GP_EXT_DEGREE;
}

static inline uint64_t gp_steps_non_residue(const gp_steps *steps) {
    return steps->babybear ? GP_BB4_NON_RESIDUE : GP_EXT_NON_RESIDUE;
}

/* An element of the base field, which has the same bytes in either extension. */
static inline gp_value gp_value_of(uint64_t a) {
    return (gp_value){.gl = {{a}}};
}

static inline uint64_t gp_value_part(const gp_steps *steps, gp_value a, unsigned k) {
    return steps->babybear ? a.bb.c[k] : a.gl.c[k];
}

/* The value of a step of arithmetic. */
gp_value gp_op_apply(const gp_steps *steps, gp_op step, gp_value a, gp_value b);

/* Whether a routine has a node's value without computing it. */
static inline bool gp_is_given(const gp_vertex *vertex) {
    return !vertex->varies || vertex->stored || !gp_operand_count(vertex->step);
}

static inline bool gp_steps_exhausted(const gp_steps *steps) {
    return steps->most_visits && steps->visits > steps->most_visits;
}

/* Visits `root` and all that it is computed from, operands first and the deeper of two first, which
 * keeps few values alive. Skips what was visited since `walk` last changed. */
typedef void gp_visitor(void *context, gp_node node);
void gp_steps_walk(gp_steps *steps, gp_node root, gp_visitor *visit, void *context);

#endif
