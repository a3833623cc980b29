/* From nodes to a piece of a script. Nothing is expanded, so the same script serves columns of the
 * base field and of the extension. Cells and uniforms are operands, and take no place. */
#include <stdlib.h>
#include <string.h>

#include "gpuprove/util.h"
#include "math/graph/compile.h"

/* Until the piece is finished, an instruction's operands are nodes. */
typedef struct {
    gp_instruction instruction;
    gp_node result;
} draft;

typedef struct {
    gp_graph *graph;
    const gp_node *roots;
    const gp_target *targets;
    size_t root_count;
    draft *drafts;
    size_t count;
    bool *taken; /* by place */
} encoder;

/* A vertex's parts hold these notes. */
enum { READERS, PLACE };

static uint32_t *notes(const encoder *e, gp_node node) {
    return e->graph->steps.at[node].parts;
}

static unsigned operand_count(gp_instruction instruction) {
    if (instruction.action == GP_DO_STORE) return 1;
    return instruction.action >= GP_DO_MUL_ADD ? 3 : 2;
}

static uint32_t *operand(gp_instruction *instruction, unsigned i) {
    return i == 0 ? &instruction->a : i == 1 ? &instruction->b : &instruction->c;
}

static void append(encoder *e, draft d) {
    e->drafts[e->count++] = d;
    for (unsigned i = 0; i < operand_count(d.instruction); i++)
        notes(e, *operand(&d.instruction, i))[READERS]++;
}

static gp_baseness baseness(const encoder *e, gp_node node) {
    const gp_vertex *vertex = &e->graph->steps.at[node];
    return vertex->extended ? GP_MAYBE_NOT : vertex->varies ? GP_IF_CELLS_DO : GP_ALWAYS;
}

static gp_instruction instruction_for(const encoder *e, gp_op step) {
    if (step.kind != GP_OP_MUL)
        return (gp_instruction){step.kind == GP_OP_ADD ? GP_DO_ADD : GP_DO_SUB, .a = step.a,
                                step.b};
    if (baseness(e, step.a) > baseness(e, step.b)) step = (gp_op){GP_OP_MUL, step.b, step.a};
    return (gp_instruction){GP_DO_MUL, (uint8_t)baseness(e, step.b), .a = step.a, step.b};
}

static void draft_node(void *context, gp_node node) {
    encoder *e = context;
    const gp_vertex *vertex = &e->graph->steps.at[node];
    notes(e, node)[READERS] = notes(e, node)[PLACE] = 0;
    if (!gp_is_given(vertex)) append(e, (draft){instruction_for(e, vertex->step), node});
    if (node == GP_ZERO_NODE && gp_is_sum(e->graph->kind)) return;
    for (size_t i = 0; i < e->root_count; i++) {
        const gp_target to = e->targets[i];
        const uint16_t planes = to.extended ? GP_BB4_DEGREE : 1;
        if (e->roots[i] == node)
            append(e, (draft){{GP_DO_STORE, 0, planes, node, to.column, to.plane}});
    }
}

/* Joins each product to the sum or difference after it, if nothing else reads it. */
static void fuse(encoder *e) {
    size_t count = 0;
    for (size_t i = 0; i < e->count; i++) {
        const draft d = e->drafts[i];
        const gp_instruction sum = d.instruction;
        draft *last = &e->drafts[count - (count > 0)];
        const bool adds = sum.action == GP_DO_ADD;
        if (count && (adds || sum.action == GP_DO_SUB) && last->instruction.action == GP_DO_MUL &&
            notes(e, last->result)[READERS] == 1 &&
            (sum.a == last->result || (adds && sum.b == last->result))) {
            last->instruction.action = adds ? GP_DO_MUL_ADD : GP_DO_MUL_SUB;
            last->instruction.c = sum.a == last->result ? sum.b : sum.a;
            last->result = d.result;
        } else {
            e->drafts[count++] = d;
        }
    }
    e->count = count;
}

static uint32_t encode_operand(encoder *e, gp_node node, gp_node latest) {
    gp_graph *graph = e->graph;
    gp_vertex *vertex = &graph->steps.at[node];
    if (!vertex->varies) {
        if (!vertex->uniform) {
            graph->uniforms[graph->uniform_count++] = (gp_uniform){node};
            vertex->uniform = (uint32_t)graph->uniform_count;
        }
        return GP_UNIFORM | (vertex->uniform - 1) << 2;
    }
    if (gp_is_given(vertex)) return gp_cell_operand(vertex->step.a, vertex->step.b, vertex->step.c);
    const uint32_t place = notes(e, node)[PLACE];
    if (!--notes(e, node)[READERS] && place) e->taken[place - 1] = false;
    return node == latest ? GP_LATEST : GP_KEPT | (place - 1) << 2;
}

/* Whether a result is read after the next has replaced it. */
static bool outlasts(const encoder *e, draft *d) {
    uint32_t readers = notes(e, d->result)[READERS];
    for (draft *next = d + 1; next < e->drafts + e->count; next++) {
        for (unsigned i = 0; i < operand_count(next->instruction); i++)
            readers -= *operand(&next->instruction, i) == d->result;
        if (next->instruction.action != GP_DO_STORE) break;
    }
    return readers > 0;
}

/* A result takes the lowest free place, as those are the fastest. */
static gp_status finish(encoder *e) {
    gp_graph *graph = e->graph;
    gp_node latest = GP_ZERO_NODE;
    for (draft *d = e->drafts; d < e->drafts + e->count; d++) {
        gp_instruction out = d->instruction;
        for (unsigned i = 0; i < operand_count(out); i++)
            *operand(&out, i) = encode_operand(e, *operand(&out, i), latest);
        if (out.action != GP_DO_STORE) latest = d->result;
        if (out.action != GP_DO_STORE && outlasts(e, d)) {
            size_t place = 0;
            while (e->taken[place])
                place++;
            if (place == UINT16_MAX) graph->fault = "needs too many values at once";
            GP_TRY(gp_graph_status(graph));
            e->taken[place] = true;
            notes(e, latest)[PLACE] = out.place = (uint16_t)(place + 1);
            graph->places = gp_max(graph->places, out.place);
        }
        graph->instructions[graph->instruction_count++] = out;
    }
    if (e->count) graph->ends[graph->piece_count++] = (uint32_t)graph->instruction_count;
    return GP_OK;
}

static void count_node(void *count, gp_node node) {
    (void)node;
    ++*(size_t *)count;
}

/* For a piece of up to `most` instructions, and as many uniforms. */
static bool make_room(gp_graph *graph, size_t most) {
    gp_instruction *instructions =
        reallocarray(graph->instructions, graph->instruction_count + most, sizeof *instructions);
    if (instructions) graph->instructions = instructions;
    gp_uniform *uniforms =
        reallocarray(graph->uniforms, graph->uniform_count + most, sizeof *uniforms);
    if (uniforms) graph->uniforms = uniforms;
    uint32_t *ends = reallocarray(graph->ends, graph->piece_count + 1, sizeof *ends);
    if (ends) graph->ends = ends;
    return instructions && uniforms && ends;
}

gp_status gp_graph_encode(gp_graph *graph, const gp_node *nodes, size_t count, size_t first) {
    size_t most = count + 1;
    graph->steps.walk++;
    for (size_t i = 0; i < count; i++)
        gp_steps_walk(&graph->steps, nodes[i], count_node, &most);
    encoder e = {graph,
                 nodes,
                 graph->targets + first,
                 count,
                 calloc(most, sizeof(draft)),
                 .taken = calloc(most, sizeof(bool))};
    gp_status status = e.drafts && e.taken && make_room(graph, most) ? GP_OK : GP_NO_MEMORY();
    if (status == GP_OK) status = gp_schedule(&graph->steps, nodes, count, draft_node, &e);
    if (status == GP_OK) {
        fuse(&e);
        status = finish(&e);
    }
    free(e.drafts);
    free(e.taken);
    return status;
}

/* The words hold the instructions, the uniforms and the ends. */
enum { WIDE = 4 };

size_t gp_script_words(const gp_graph *graph) {
    return WIDE * (graph->instruction_count + graph->uniform_count) +
           gp_round_up(graph->piece_count, WIDE);
}

void gp_script_write(uint32_t *out, const gp_graph *graph) {
    if (!graph->piece_count) return;
    memcpy(out, graph->instructions, graph->instruction_count * sizeof(gp_instruction));
    out += WIDE * graph->instruction_count;
    for (size_t i = 0; i < graph->uniform_count; i++, out += WIDE) {
        const gp_bb4 value = gp_bb4_to_montgomery(graph->values[graph->uniforms[i].node].bb);
        memcpy(out, &value, sizeof value);
    }
    for (size_t i = 0; i < gp_round_up(graph->piece_count, WIDE); i++)
        out[i] = i < graph->piece_count ? graph->ends[i] : 0;
}

gp_script gp_script_at(const uint32_t *words, const gp_graph *graph) {
    gp_script out = {.pieces = graph->piece_count, graph->places, graph->kind};
    if (!words) return out;
    out.instructions = (const gp_instruction *)words;
    out.uniforms = (const gp_bb4 *)(words + WIDE * graph->instruction_count);
    out.ends = (const uint32_t *)(out.uniforms + graph->uniform_count);
    return out;
}
