/* Orders a routine's nodes so that few values are alive at once: depth first, but whatever is the
 * last use of a value comes as soon as it can. */
#include <stdlib.h>

#include "math/graph/compile.h"

/* Edge 2n + i is node n's use of its operand i. None starts at node 0, so 0 ends a list. */
typedef struct gp_entry {
    uint32_t first_edge, next_edges[2];
    uint32_t waiting; /* its uses that are still to come */
    gp_node next_in_walk, next_candidate;
    bool done, is_candidate;
} entry;

typedef struct {
    gp_steps *steps;
    entry *entries;
    gp_node *end_of_walk, first_in_walk, candidates;
    gp_visitor *visit;
    void *context;
} scheduler;

static unsigned operands_of(const scheduler *s, gp_node node) {
    const gp_vertex *vertex = &s->steps->at[node];
    return gp_is_given(vertex) ? 0 : gp_operand_count(vertex->step);
}

static gp_node operand(const scheduler *s, gp_node node, unsigned i) {
    return gp_operand(s->steps->at[node].step, i);
}

static void list_node(void *context, gp_node node) {
    scheduler *s = context;
    if (node == GP_ZERO_NODE) return;
    *s->end_of_walk = node;
    s->end_of_walk = &s->entries[node].next_in_walk;
    for (unsigned i = 0; i < operands_of(s, node); i++) {
        entry *used = &s->entries[operand(s, node, i)];
        s->entries[node].next_edges[i] = used->first_edge;
        used->first_edge = 2 * node + i;
        used->waiting++;
    }
}

/* One step from the cells, and so never worth waiting for. */
static bool is_cheap(const scheduler *s, gp_node node) {
    return s->steps->at[node].depth <= 1 || gp_is_given(&s->steps->at[node]);
}

static void consider_users(scheduler *s, gp_node node) {
    for (uint32_t edge = s->entries[node].first_edge; edge;
         edge = s->entries[edge / 2].next_edges[edge % 2]) {
        entry *user = &s->entries[edge / 2];
        if (user->done || user->is_candidate) continue;
        user->is_candidate = true;
        user->next_candidate = s->candidates;
        s->candidates = edge / 2;
    }
}

/* Operands that are not done are cheap, so this recurses at most twice. */
static void place(scheduler *s, gp_node node) {
    if (s->entries[node].done) return;
    for (unsigned i = 0; i < operands_of(s, node); i++)
        place(s, operand(s, node, i));
    s->entries[node].done = true;
    s->visit(s->context, node);
    for (unsigned i = 0; i < operands_of(s, node); i++) {
        const gp_node used = operand(s, node, i);
        if (--s->entries[used].waiting == 1 && !is_cheap(s, used)) consider_users(s, used);
    }
    if (!is_cheap(s, node)) consider_users(s, node);
}

static bool frees_a_value(const scheduler *s, gp_node node) {
    bool frees = false;
    for (unsigned i = 0; i < operands_of(s, node); i++) {
        const gp_node used = operand(s, node, i);
        if (is_cheap(s, used)) continue;
        if (!s->entries[used].done) return false;
        frees |= s->entries[used].waiting == 1;
    }
    return frees;
}

gp_status gp_schedule(gp_steps *steps, const gp_node *roots, size_t count, gp_visitor *visit,
                      void *context) {
    if (steps->scheduled < steps->count) {
        free(steps->entries);
        steps->entries = calloc(steps->capacity, sizeof(entry));
        steps->scheduled = steps->entries ? steps->capacity : 0;
    }
    if (!steps->entries) return GP_NO_MEMORY();
    scheduler s = {steps, steps->entries, &s.first_in_walk, .visit = visit, context};
    steps->walk++;
    for (size_t i = 0; i < count; i++)
        gp_steps_walk(steps, roots[i], list_node, &s);
    place(&s, GP_ZERO_NODE);
    for (gp_node node = s.first_in_walk; node; node = s.entries[node].next_in_walk) {
        place(&s, node);
        while (s.candidates) {
            const gp_node candidate = s.candidates;
            s.candidates = s.entries[candidate].next_candidate;
            s.entries[candidate].is_candidate = false;
            if (frees_a_value(&s, candidate)) place(&s, candidate);
        }
    }
    s.entries[GP_ZERO_NODE] = (entry){0};
    for (gp_node node = s.first_in_walk, next; node; node = next) {
        next = s.entries[node].next_in_walk;
        s.entries[node] = (entry){0};
    }
    return GP_OK;
}
