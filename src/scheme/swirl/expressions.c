/* Reads and checks the AIRs' nodes, constraints and interactions. */
#include <stdlib.h>

#include "gpuprove/util.h"
#include "scheme/swirl/key.h"

enum { SELECTOR = 8, SELECTORS = 3 };

typedef struct {
    uint32_t operation, a, b;
} file_node;

typedef struct {
    uint32_t bus, count, length;
} file_interaction;

/* What is left of each section. */
typedef struct {
    const file_node *nodes;
    const uint32_t *terms, *messages;
    const file_interaction *interactions;
    const gp_bb *literals;
    size_t literal_count;
} source;

/* False unless the operation and its operands exist. */
static bool decode(gp_air_node *nodes, size_t i, const gp_air *air, const source *from) {
    static const gp_air_operation operations[] = {GP_AIR_CONSTANT, GP_AIR_CELL,   GP_AIR_ADD,
                                                  GP_AIR_SUB,      GP_AIR_MUL,    GP_AIR_NEGATE,
                                                  GP_AIR_NEXT,     GP_AIR_PUBLIC, GP_AIR_FIRST};
    const file_node in = from->nodes[i];
    if (in.operation > SELECTOR) return false;
    gp_air_node *node = &nodes[i];
    *node = (gp_air_node){operations[in.operation], in.a, in.b};
    switch (node->operation) {
    case GP_AIR_CONSTANT:
        if (in.a >= from->literal_count) return false;
        node->a = from->literals[in.a];
        return !in.b;
    case GP_AIR_PUBLIC:
        return in.a < air->public_count && !in.b;
    case GP_AIR_CELL:
    case GP_AIR_NEXT:
        node->degree = 1;
        return in.a < air->part_count && in.b < air->widths[in.a] &&
               (air->rotates || node->operation == GP_AIR_CELL);
    case GP_AIR_FIRST:
        *node = (gp_air_node){GP_AIR_FIRST + in.a % SELECTORS, .degree = 1};
        return in.a < SELECTORS && !in.b;
    case GP_AIR_NEGATE:
        if (in.a >= i) return false;
        node->degree = nodes[in.a].degree;
        return !in.b;
    default:
        if (in.a >= i || in.b >= i) return false;
        const size_t a = nodes[in.a].degree, b = nodes[in.b].degree;
        node->degree =
            (uint32_t)gp_min(node->operation == GP_AIR_MUL ? a + b : gp_max(a, b), UINT8_MAX);
        return true;
    }
}

/* Raises `degree` to that of some nodes. */
static gp_status take_outputs(unsigned *degree, const gp_air *air, const uint32_t *nodes,
                              size_t count, const char *section) {
    for (size_t i = 0; i < count; i++) {
        if (nodes[i] >= air->node_count)
            return GP_FAIL(GP_BAD_FILE, "section %s names node %u of %zu", section, nodes[i],
                           air->node_count);
        *degree = (unsigned)gp_max(*degree, air->nodes[nodes[i]].degree);
    }
    return GP_OK;
}

static gp_status read_air(gp_air *air, gp_air_node *nodes, gp_interaction *interactions,
                          source *from) {
    air->nodes = nodes;
    air->interactions = interactions;
    air->constraints = from->terms;
    for (size_t i = 0; i < air->node_count; i++)
        if (!decode(nodes, i, air, from))
            return GP_FAIL(GP_BAD_FILE, "section nodes: node %zu has a wrong operation or operand",
                           i);
    from->nodes += air->node_count;
    from->terms += air->constraint_count;

    unsigned degree = 0;
    GP_TRY(take_outputs(&degree, air, air->constraints, air->constraint_count, "terms"));
    for (size_t i = 0; i < air->interaction_count; i++) {
        const file_interaction in = *from->interactions++;
        interactions[i] = (gp_interaction){from->messages, in.length, in.count, in.bus};
        if (in.bus >= GP_SWIRL_BUSES || !in.length || in.length > GP_SWIRL_MAX_TERMS)
            return GP_FAIL(GP_BAD_FILE, "interaction %zu has a wrong bus or length", i);
        GP_TRY(take_outputs(&degree, air, &in.count, 1, "interactions"));
        GP_TRY(take_outputs(&degree, air, from->messages, in.length, "messages"));
        from->messages += in.length;
    }
    if (degree > air->degree)
        return GP_FAIL(GP_BAD_FILE, "an expression has degree %u, but the description says %u",
                       degree, air->degree);
    air->degree = degree;
    return GP_OK;
}

static gp_status open_source(source *out, gp_swirl_key *key, gp_sections from) {
    size_t nodes = 0, terms = 0, interactions = 0, messages = 0;
    for (const gp_air *air = key->airs; air < key->airs + key->air_count; air++) {
        nodes += air->node_count;
        terms += air->constraint_count;
        interactions += air->interaction_count;
    }
    const void *data[4];
    GP_TRY(gp_take_array(&data[0], &nodes, from, "nodes", sizeof(file_node)));
    GP_TRY(gp_take_array(&data[1], &terms, from, "terms", sizeof(uint32_t)));
    GP_TRY(gp_take_array(&data[2], &interactions, from, "interactions", sizeof(file_interaction)));
    for (size_t i = 0; i < interactions; i++)
        messages += ((const file_interaction *)data[2])[i].length;
    if (gp_max(nodes, messages) > GP_SWIRL_MAX_NODES)
        return GP_BAD_INPUT(from.file,
                            "its AIRs, or their messages, have more than %d nodes in all",
                            GP_SWIRL_MAX_NODES);
    GP_TRY(gp_take_array(&data[3], &messages, from, "messages", sizeof(uint32_t)));
    *out = (source){data[0], data[1], data[3], data[2], .literal_count = GP_ANY_LENGTH};
    GP_TRY(gp_take_small(&out->literals, &out->literal_count, from, "literals"));
    key->nodes = calloc(nodes + 1, sizeof *key->nodes);
    key->interactions = calloc(interactions + 1, sizeof *key->interactions);
    return key->nodes && key->interactions ? GP_OK : GP_NO_MEMORY();
}

gp_status gp_swirl_read_expressions(gp_swirl_key *key, gp_sections from) {
    source left;
    GP_TRY(open_source(&left, key, from));
    gp_air_node *nodes = key->nodes;
    gp_interaction *interactions = key->interactions;
    for (size_t id = 0; id < key->air_count; id++) {
        gp_air *air = &key->airs[id];
        if (read_air(air, nodes, interactions, &left) != GP_OK)
            return GP_BAD_INPUT(from.file, "%s, in AIR %zu", gp_error(), id);
        nodes += air->node_count;
        interactions += air->interaction_count;
    }
    return GP_OK;
}
