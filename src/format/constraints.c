#include "format/constraints.h"

#include <stdlib.h>

#include "gpuprove/util.h"

enum { LITERAL, COLUMN, ADD, SUB, MUL, NEGATE };

typedef struct gp_file_node {
    uint32_t operation, a, b;
} file_node;

static bool is_sound(const gp_constraints *c, size_t i) {
    const file_node node = c->nodes[i];
    if (node.operation == LITERAL) return node.a < c->literal_count && !node.b;
    if (node.operation == COLUMN)
        return node.a < GP_COLUMN_GROUPS && node.b < c->groups[node.a].count;
    if (node.operation == NEGATE) return node.a < i && !node.b;
    return node.operation < NEGATE && node.a < i && node.b < i;
}

static size_t degree_of(const uint8_t *degrees, file_node node) {
    if (node.operation <= COLUMN) return node.operation == COLUMN;
    if (node.operation == NEGATE) return degrees[node.a];
    return node.operation == MUL ? (size_t)degrees[node.a] + degrees[node.b]
                                 : gp_max(degrees[node.a], degrees[node.b]);
}

gp_status gp_constraints_read(gp_constraints *constraints, gp_sections from) {
    gp_constraints *c = constraints;
    const void *nodes;
    c->node_count = c->literal_count = GP_ANY_LENGTH;
    GP_TRY(gp_take_array(&nodes, &c->node_count, from, "nodes", sizeof(file_node)));
    GP_TRY(gp_take_words(&c->literals, &c->literal_count, from, "literals"));
    GP_TRY(gp_take_indices(&c->terms, &c->term_count, from, "terms", c->node_count, false));
    if (gp_max(c->node_count, c->literal_count) > GP_MAX_FILE_NODES || c->term_count > GP_MAX_TERMS)
        return GP_BAD_INPUT(from.file,
                            "its gates have more than %zu nodes or literals, or %zu terms",
                            GP_MAX_FILE_NODES, GP_MAX_TERMS);
    c->nodes = nodes;
    c->degrees = calloc(c->node_count + 1, 1);
    if (!c->degrees) return GP_NO_MEMORY();
    for (size_t i = 0; i < c->node_count; i++) {
        if (!is_sound(c, i))
            return GP_BAD_INPUT(from.file,
                                "section nodes: node %zu has a wrong operation or operand", i);
        c->degrees[i] = (uint8_t)gp_min(degree_of(c->degrees, c->nodes[i]), UINT8_MAX);
    }
    return GP_OK;
}

void gp_constraints_free(gp_constraints *constraints) {
    free(constraints->degrees);
}

unsigned gp_constraints_degree(const gp_constraints *constraints, size_t first, size_t count) {
    size_t degree = 0;
    for (size_t i = first; i < first + count; i++)
        degree = gp_max(degree, constraints->degrees[constraints->terms[i]]);
    return (unsigned)degree;
}

/* Sets the entries of the nodes that some terms need, and counts them. */
static size_t mark_needed(gp_node *marks, const gp_constraints *c, size_t first, size_t count) {
    size_t end = 0, needed = 0;
    for (size_t i = first; i < first + count; i++) {
        marks[c->terms[i]] = 1;
        end = gp_max(end, (size_t)c->terms[i] + 1);
    }
    for (size_t i = end; i--;) {
        needed += marks[i];
        if (!marks[i] || c->nodes[i].operation < ADD) continue;
        marks[c->nodes[i].a] = 1;
        if (c->nodes[i].operation != NEGATE) marks[c->nodes[i].b] = 1;
    }
    return needed;
}

gp_status gp_constraints_count(size_t *nodes, const gp_constraints *constraints, size_t first,
                               size_t count) {
    gp_node *marks = calloc(constraints->node_count + 1, sizeof *marks);
    if (!marks) return GP_NO_MEMORY();
    *nodes += mark_needed(marks, constraints, first, count);
    free(marks);
    return GP_OK;
}

static gp_node translate(gp_graph *graph, const gp_constraints *c, const gp_node *made,
                         file_node node) {
    switch (node.operation) {
    case LITERAL:
        return gp_node_constant(graph, c->literals[node.a]);
    case COLUMN: {
        gp_cell cell = c->groups[node.a].first;
        cell.column += node.b;
        return gp_node_cell(graph, cell);
    }
    case ADD:
        return gp_node_add(graph, made[node.a], made[node.b]);
    case SUB:
        return gp_node_sub(graph, made[node.a], made[node.b]);
    case MUL:
        return gp_node_mul(graph, made[node.a], made[node.b]);
    default:
        return gp_node_sub(graph, gp_node_constant(graph, 0), made[node.a]);
    }
}

/* An entry of `made` first marks a node that is needed, and then holds its translation. */
gp_status gp_constraints_build(gp_node **terms, gp_graph *graph, const gp_constraints *constraints,
                               size_t first, size_t count) {
    const gp_constraints *c = constraints;
    *terms = calloc(count + c->node_count + 1, sizeof **terms);
    if (!*terms) return GP_NO_MEMORY();
    gp_node *made = *terms + count;
    mark_needed(made, c, first, count);
    for (size_t i = 0; i < c->node_count; i++)
        if (made[i]) made[i] = translate(graph, c, made, c->nodes[i]);
    for (size_t i = 0; i < count; i++)
        (*terms)[i] = made[c->terms[first + i]];
    return GP_OK;
}
