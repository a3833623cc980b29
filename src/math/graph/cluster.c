/* Orders terms so that those that read the same cells are neighbours. The next one is always that
 * with the largest share of its cells among the latest to be read. */
#include <stdlib.h>

#include "gpuprove/util.h"
#include "math/graph/compile.h"

/* About the cells that registers hold. One that more groups read says nothing of where they belong.
 */
enum { WINDOW = 128, MOST_READERS = 64 };

/* A group's reading of a cell. Number 0 ends a cell's list. */
typedef struct {
    gp_node cell;
    uint32_t group, next;
} reading;

typedef struct {
    uint32_t first, end; /* its readings */
    uint32_t recent;     /* how many of those are in the window */
    bool listed, placed;
} group;

typedef struct {
    uint32_t first_reading, readers;
    bool recent;
} cell;

typedef struct {
    gp_steps *steps;
    reading *readings;
    size_t reading_count, capacity;
    group *groups;
    cell *cells; /* by node */
    uint32_t current, *candidates;
    size_t candidate_count;
    gp_node window[WINDOW];
    size_t turn;
} clusterer;

static void note_reading(void *context, gp_node node) {
    clusterer *c = context;
    if (!c->steps->at[node].varies || c->steps->at[node].depth || c->steps->failed) return;
    if (c->reading_count >= c->capacity) {
        c->capacity = 2 * c->capacity + 1024;
        reading *grown = reallocarray(c->readings, c->capacity, sizeof *grown);
        c->steps->failed = !grown;
        if (!grown) return;
        c->readings = grown;
    }
    cell *read = &c->cells[node];
    c->readings[c->reading_count] = (reading){node, c->current, read->first_reading};
    read->first_reading = (uint32_t)c->reading_count++;
    read->readers++;
}

static void set_recent(clusterer *c, gp_node node, bool recent) {
    c->cells[node].recent = recent;
    for (uint32_t i = c->cells[node].first_reading; i; i = c->readings[i].next) {
        group *g = &c->groups[c->readings[i].group];
        g->recent = recent ? g->recent + 1 : g->recent - 1;
        if (!g->listed) c->candidates[c->candidate_count++] = c->readings[i].group;
        g->listed = true;
    }
}

static void place(clusterer *c, group *g) {
    g->placed = true;
    for (uint32_t i = g->first; i < g->end; i++) {
        const gp_node node = c->readings[i].cell;
        if (c->cells[node].recent || c->cells[node].readers > MOST_READERS) continue;
        gp_node *oldest = &c->window[c->turn++ % WINDOW];
        set_recent(c, *oldest, false);
        set_recent(c, *oldest = node, true);
    }
}

/* NULL if no group that is left reads any of the window. */
static group *closest(clusterer *c) {
    group *best = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < c->candidate_count; i++) {
        group *g = &c->groups[c->candidates[i]];
        g->listed = g->recent && !g->placed;
        if (!g->listed) continue;
        c->candidates[kept++] = c->candidates[i];
        if (!best || (uint64_t)g->recent * (best->end - best->first) >
                         (uint64_t)best->recent * (g->end - g->first))
            best = g;
    }
    c->candidate_count = kept;
    return best;
}

static void cluster(clusterer *c, gp_clustered *terms, size_t count, gp_clustered *by_group) {
    for (size_t i = 0; i < count && !c->steps->failed; i++) {
        c->current += i && !terms[i].tied;
        group *g = &c->groups[c->current];
        if (!i || !terms[i].tied) {
            c->steps->walk++;
            g->first = (uint32_t)c->reading_count;
        }
        gp_steps_walk(c->steps, terms[i].node, note_reading, c);
        g->end = (uint32_t)c->reading_count;
        terms[i].rank = c->current;
    }
    group *first_left = c->groups;
    for (uint32_t rank = 0; rank <= c->current && !c->steps->failed; rank++) {
        while (first_left->placed)
            first_left++;
        group *near = closest(c), *g = near ? near : first_left;
        by_group[g - c->groups] =
            (gp_clustered){.tied = 5 * g->recent > 3 * (g->end - g->first), rank};
        place(c, g);
    }
    for (size_t i = 0; i < count; i++) {
        terms[i].tied = by_group[terms[i].rank].tied;
        terms[i].rank = by_group[terms[i].rank].rank;
    }
}

gp_status gp_cluster(gp_steps *steps, gp_clustered *terms, size_t count) {
    clusterer c = {steps, .reading_count = 1, .groups = calloc(count, sizeof(group)),
                   calloc(steps->count, sizeof(cell)),
                   .candidates = calloc(count, sizeof(uint32_t))};
    gp_clustered *by_group = calloc(count, sizeof *by_group);
    steps->failed |= !c.groups || !c.cells || !c.candidates || !by_group;
    if (!steps->failed) cluster(&c, terms, count, by_group);
    free(c.readings);
    free(c.groups);
    free(c.cells);
    free(c.candidates);
    free(by_group);
    return steps->failed ? GP_NO_MEMORY() : GP_OK;
}
