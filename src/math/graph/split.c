/* Cuts a graph into routines of bounded cost.
 *
 * Outputs share a routine while they fit, or share work. A sum that is too costly alone is taken
 * apart into terms, each with a factor such as a gate's selector. The terms are ordered by the
 * columns that they read, so that a routine needs few columns, keeps them in registers for all
 * gates, and adds its share to the output. */
#include <stdlib.h>

#include "gpuprove/util.h"
#include "math/graph/compile.h"

typedef struct {
    gp_node node, factor;
    bool negative;
    bool tied;       /* to the term before, with which it shares work */
    uint32_t number; /* in the sum's own order */
    uint32_t reach;  /* how far back the first term lies that it shares work with */
    size_t loads[GP_SOURCES], column_sums[GP_SOURCES];
    size_t column; /* the mean over the terms that are tied together */
} term;

/* What a node costs, by how many of its operands (for all but a product: whether any) are in the
 * extension. Outputs that share work may share a routine of `reach` budgets. */
typedef struct {
    size_t cell[2], uniform[2], sum[2], product[3], inverse[2], output[2];
    size_t budget, reach;
} price_list;

/* clang-format off */
static const price_list
    GOLDILOCKS =  {{2, 4}, {2, 4}, {4, 8},  {12, 8, 48},  {40, 80}, {0},      GP_ROUTINE_COST, 3},
    BABYBEAR =    {{5},    {0, 4}, {2, 2},  {5, 7, 50},   {0},      {10, 50}, GP_BB_COST, 2},
    INTERPRETED = {{50},   {5, 5}, {25, 5}, {70, 70, 70}, {0},      {40, 60}, GP_PIECE_COST, 1};
/* clang-format on */

static const price_list *prices_of(const gp_graph *graph) {
    return graph->interpreted ? &INTERPRETED : graph->steps.babybear ? &BABYBEAR : &GOLDILOCKS;
}

size_t gp_graph_budget(const gp_graph *graph) {
    return prices_of(graph)->budget;
}

typedef struct {
    gp_graph *graph;
    gp_steps *steps;
    const price_list *prices;
    size_t budget, cost;
    term *terms;
    size_t count;
    uint32_t current; /* the term or output in hand */
    bool tied;        /* whether that output shares work with earlier ones of its routine */
} splitter;

static void add_cost(void *context, gp_node node) {
    splitter *s = context;
    const gp_vertex *at = s->steps->at, *vertex = &at[node];
    const gp_op step = vertex->step;
    if (gp_is_given(vertex))
        s->cost += step.kind == GP_OP_LITERAL ? 0
                   : vertex->varies           ? s->prices->cell[vertex->extended]
                                              : s->prices->uniform[vertex->extended];
    else if (step.kind == GP_OP_INVERT)
        s->cost += s->prices->inverse[vertex->extended];
    else if (step.kind == GP_OP_MUL)
        s->cost += s->prices->product[at[step.a].extended + at[step.b].extended];
    else
        s->cost += s->prices->sum[vertex->extended];
}

static void start_routine(splitter *s) {
    s->steps->walk++;
    s->cost = 0;
}

/* The cost of the routine so far, with this node. */
static size_t cost_with(splitter *s, gp_node node) {
    gp_steps_walk(s->steps, node, add_cost, s);
    return s->cost;
}

static bool is_long_sum(const gp_vertex *vertex) {
    return vertex->summands == GP_MANY_SUMMANDS && vertex->uses <= 1;
}

/* Undoes sums in the extension, and products with long ones. The terms that wait to be looked at
 * are a stack at the end of the array. */
static void find_terms(splitter *s, gp_node root, size_t capacity) {
    term *end = s->terms + capacity, *top = end;
    for (*--top = (term){root, gp_steps_literal(s->steps, 1)}; top < end;) {
        term t = *top++;
        const gp_vertex vertex = s->steps->at[t.node];
        const gp_node a = vertex.step.a, b = vertex.step.b;
        const bool open = !gp_is_given(&vertex) && (t.node == root || vertex.uses <= 1);
        if (open && vertex.summands > 1) {
            const term left = {a, t.factor, t.negative};
            const term right = {b, t.factor, t.negative != (vertex.step.kind == GP_OP_SUB)};
            const bool left_first = s->steps->at[a].depth > s->steps->at[b].depth;
            *--top = left_first ? right : left;
            *--top = left_first ? left : right;
        } else if (open && vertex.step.kind == GP_OP_MUL &&
                   is_long_sum(&s->steps->at[a]) != is_long_sum(&s->steps->at[b])) {
            const gp_node sum = is_long_sum(&s->steps->at[a]) ? a : b;
            *--top = (term){sum, gp_steps_join(s->steps, GP_OP_MUL, t.factor, sum == a ? b : a),
                            t.negative};
        } else {
            t.number = (uint32_t)s->count;
            s->terms[s->count++] = t;
        }
    }
}

/* Work that is shallower than this is as well done twice. */
enum { SHARED_DEPTH = 3 };

static void survey_node(void *context, gp_node node) {
    splitter *s = context;
    gp_vertex *vertex = &s->steps->at[node];
    term *t = &s->terms[s->current];
    vertex->owner = s->current;
    for (unsigned i = 0; i < gp_operand_count(vertex->step) && !gp_is_given(vertex); i++) {
        const gp_vertex *used = &s->steps->at[gp_operand(vertex->step, i)];
        if (used->varies && !used->depth) {
            t->loads[used->step.a]++;
            t->column_sums[used->step.a] += used->step.b;
        }
        if (used->depth >= SHARED_DEPTH && used->owner + t->reach < s->current)
            t->reach = s->current - used->owner;
    }
}

static void tie_terms(splitter *s) {
    for (size_t i = s->count, first = i; i--;) {
        first = gp_min(first, i - s->terms[i].reach);
        s->terms[i].tied = first < i;
    }
}

/* Places the terms by their columns in the source that most of them read. */
static void survey(splitter *s) {
    size_t loads[GP_SOURCES] = {0}, busiest = 0;
    for (s->current = 0; s->current < s->count && !s->steps->failed; s->current++) {
        const term *t = &s->terms[s->current];
        if (!s->current || t->factor != t[-1].factor) s->steps->walk++;
        gp_steps_walk(s->steps, t->node, survey_node, s);
        for (size_t i = 0; i < GP_SOURCES; i++)
            if ((loads[i] += t->loads[i]) > loads[busiest]) busiest = i;
    }
    tie_terms(s);
    for (size_t first = 0, end = 0; first < s->count;) {
        size_t count = 0, sum = 0;
        do {
            count += s->terms[end].loads[busiest];
            sum += s->terms[end].column_sums[busiest];
        } while (++end < s->count && s->terms[end].tied);
        while (first < end)
            s->terms[first++].column = sum / gp_max(count, 1);
    }
}

static int compare(size_t a, size_t b) {
    return (a > b) - (a < b);
}

static int by_number(const void *a, const void *b) {
    return compare(((const term *)a)->number, ((const term *)b)->number);
}

static int by_column(const void *a, const void *b) {
    const int order = compare(((const term *)a)->column, ((const term *)b)->column);
    return order ? order : by_number(a, b);
}

static int by_factor(const void *a, const void *b) {
    const int order = compare(((const term *)a)->factor, ((const term *)b)->factor);
    return order ? order : by_number(a, b);
}

/* `total` plus the terms, with each factor applied once. */
static gp_node add_terms(gp_steps *steps, gp_node total, term *terms, size_t count) {
    qsort(terms, count, sizeof *terms, by_factor);
    gp_node sum = GP_ZERO_NODE;
    for (const term *t = terms; t < terms + count; t++) {
        sum = gp_steps_join(steps, t->negative ? GP_OP_SUB : GP_OP_ADD, sum, t->node);
        if (t + 1 < terms + count && t[1].factor == t->factor) continue;
        total =
            gp_steps_join(steps, GP_OP_ADD, total, gp_steps_join(steps, GP_OP_MUL, sum, t->factor));
        sum = GP_ZERO_NODE;
    }
    return total;
}

static gp_status emit(gp_graph *graph, const gp_node *nodes, size_t count, size_t first) {
    GP_TRY(gp_graph_status(graph));
    return (graph->interpreted ? gp_graph_encode : gp_graph_lower)(graph, nodes, count, first);
}

/* Tied terms are parted only well above the budget, as what they share is then computed again. */
static gp_status lower_terms(splitter *s, size_t output) {
    const gp_op so_far = {GP_OP_LOAD_EXTENDED, GP_OUTPUT, (uint32_t)output * GP_EXT_DEGREE};
    for (size_t first = 0, end = 0; first < s->count; first = end) {
        start_routine(s);
        const size_t least = cost_with(s, s->terms[end++].node);
        const size_t usual = gp_max(s->budget, least);
        const size_t most = s->graph->interpreted ? usual + s->budget / 2 : least + 2 * s->budget;
        while (end < s->count && s->cost < (s->terms[end].tied ? most : usual))
            cost_with(s, s->terms[end++].node);
        const bool continues = first && !gp_is_sum(s->graph->kind);
        const gp_node total =
            add_terms(s->steps, continues ? gp_steps_add(s->steps, so_far) : GP_ZERO_NODE,
                      s->terms + first, end - first);
        GP_TRY(emit(s->graph, &total, 1, output));
    }
    return GP_OK;
}

/* An AIR's constraints read columns far apart, whose mean says little. Registers keep a compiled
 * routine's cells; pieces run side by side, and share them in the cache. */
static gp_status regroup(splitter *s) {
    gp_clustered *ranks = calloc(s->count + 1, sizeof *ranks);
    if (!ranks) return GP_NO_MEMORY();
    for (size_t i = 0; i < s->count; i++)
        ranks[i] = (gp_clustered){s->terms[i].node, s->terms[i].tied};
    const gp_status status = gp_cluster(s->steps, ranks, s->count);
    for (size_t i = 0; i < s->count; i++) {
        s->terms[i].column = ranks[i].rank;
        s->terms[i].tied |= ranks[i].tied && !s->graph->interpreted;
    }
    free(ranks);
    qsort(s->terms, s->count, sizeof *s->terms, by_column);
    for (size_t i = 0; i < s->count; i++)
        s->terms[i].number = (uint32_t)i;
    return status;
}

static gp_status split_output(splitter *s, size_t output) {
    const size_t capacity = s->steps->count + 1;
    s->terms = reallocarray(NULL, capacity, sizeof *s->terms);
    if (!s->terms) return GP_NO_MEMORY();
    s->count = 0;
    find_terms(s, s->graph->outputs[output], capacity);
    survey(s);
    qsort(s->terms, s->count, sizeof *s->terms, by_column);
    gp_status status = s->steps->babybear ? regroup(s) : GP_OK;
    if (status == GP_OK) status = lower_terms(s, output);
    free(s->terms);
    return status;
}

static void count_uses(void *context, gp_node node) {
    gp_vertex *at = context;
    for (unsigned i = 0; i < gp_operand_count(at[node].step); i++)
        at[gp_operand(at[node].step, i)].uses++;
}

static void weigh_node(void *context, gp_node node) {
    splitter *s = context;
    gp_vertex *vertex = &s->steps->at[node];
    add_cost(s, node);
    vertex->owner = s->current;
    for (unsigned i = 0; i < gp_operand_count(vertex->step) && !gp_is_given(vertex); i++) {
        const gp_vertex *used = &s->steps->at[gp_operand(vertex->step, i)];
        s->tied |= used->depth >= SHARED_DEPTH && used->owner != s->current && !used->is_output;
    }
}

/* The end of the outputs that share a routine; `first` if that one is to be split, which
 * takes a sum, or routines that see what earlier ones have stored. */
static size_t end_of_routine(splitter *s, size_t first) {
    const gp_graph *graph = s->graph;
    start_routine(s);
    for (s->current = (uint32_t)first; s->current < graph->output_count; s->current++) {
        s->cost += s->prices->output[s->steps->at[graph->outputs[s->current]].extended];
        s->tied = s->current == first && graph->output_count > 1; /* later ones may be, to it */
        gp_steps_walk(s->steps, graph->outputs[s->current], weigh_node, s);
        if (s->cost > (s->tied ? s->prices->reach : 1) * s->budget) break;
    }
    return graph->kind == GP_BB_MAP ? gp_max(s->current, first + 1) : s->current;
}

static gp_status split(gp_graph *graph, size_t budget) {
    splitter s = {graph, &graph->steps, prices_of(graph), budget};
    const gp_node *outputs = graph->outputs;
    (s.steps->babybear ? gp_factor_parities : gp_share_linear_parts)(s.steps, graph->outputs,
                                                                     graph->output_count);
    s.steps->walk++;
    for (size_t i = 0; i < graph->output_count; i++) {
        gp_steps_walk(s.steps, outputs[i], count_uses, s.steps->at);
        s.steps->at[outputs[i]].is_output = true;
    }
    for (size_t first = 0, end = 0; first < graph->output_count;) {
        end = end_of_routine(&s, first);
        GP_TRY(end > first ? emit(graph, outputs + first, end - first, first)
                           : split_output(&s, end++));
        for (; first < end; first++)
            if (!s.steps->babybear)
                s.steps->at[outputs[first]].stored = 1 + graph->targets[first].column;
    }
    return gp_graph_seal(graph);
}

/* Each routine computes again what it shares with others, which a file could make quadratic. */
enum { FREE_VISITS = 1 << 23, VISITS_PER_NODE = 32 };

gp_status gp_graph_compile(gp_graph *graph, size_t budget) {
    GP_TRY(gp_graph_status(graph));
    if (graph->compiled) return GP_OK;
    graph->compiled = true;
    graph->steps.visits = 0;
    graph->steps.most_visits = FREE_VISITS + VISITS_PER_NODE * graph->steps.count;
    graph->steps.failed |= split(graph, budget) != GP_OK;
    return gp_graph_status(graph);
}

void gp_compile_graphs(gp_graph *const *graphs, size_t count) {
    size_t fresh = 0;
    for (size_t i = 0; i < count; i++)
        fresh += !graphs[i]->compiled;
#pragma omp parallel for schedule(dynamic) if (fresh > 1)
    for (size_t i = 0; i < count; i++)
        (void)gp_graph_compile(graphs[i], gp_graph_budget(graphs[i]));
}
