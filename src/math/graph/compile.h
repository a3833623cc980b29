/* A graph's insides, and its compilation: to routines that run one after another, or to the pieces
 * of a script. Over BabyBear none of them depends on another. */
#ifndef GP_MATH_GRAPH_COMPILE_H
#define GP_MATH_GRAPH_COMPILE_H

#include "gpuprove/pass_kernels.h"
#include "math/graph/steps.h"

/* About 5,500 GPU instructions. Beyond 8,000, or 128 KiB, a routine runs at half the speed on an
 * H100. MainVM's largest graph takes 6.0, 5.5 and 6.6 ms a coset there at 2500, 3500 and 5000. */
#define GP_ROUTINE_COST 3500
/* In instructions too. Terms that share work may take twice as many. */
#define GP_BB_COST 3000
/* Little, as the longest piece sets the time of a short round. */
#define GP_PIECE_COST 3000

/* A part of a node that does not vary, times the non-residue if `scaled`. */
typedef struct {
    gp_node node;
    uint32_t part;
    bool scaled;
} gp_uniform;

struct gp_graph {
    gp_routine_kind kind;
    bool interpreted;
    gp_steps steps;
    gp_node *outputs;
    gp_target *targets;
    size_t output_count;
    size_t widths[GP_SOURCES]; /* the columns that each source must have */
    bool misused;

    bool compiled;
    const char *fault; /* why it cannot be */
    gp_routine *routines;
    size_t routine_count;
    gp_uniform *uniforms; /* routine after routine */
    size_t uniform_count;
    gp_instruction *instructions; /* piece after piece */
    uint32_t *ends;               /* of the pieces */
    size_t instruction_count, piece_count, places;

    gp_node *fixed; /* the nodes that do not vary */
    size_t fixed_count;
    gp_value *values; /* of those, by node, in the latest run */
    uint64_t *words;  /* of the routines' uniforms, likewise */
};

/* graph.c */

gp_status gp_graph_status(const gp_graph *graph);
/* Ends a compilation, by making room for the next function. */
gp_status gp_graph_seal(gp_graph *graph);
/* Fills in a compiled graph's `values` and `words`, from gp_ext or gp_bb4 parameters. */
void gp_graph_bind(gp_graph *graph, const void *parameters, gp_gl vanishing);

/* split.c */

/* Makes routines or pieces that each cost about `budget`, unless the graph has them. */
gp_status gp_graph_compile(gp_graph *graph, size_t budget);
size_t gp_graph_budget(const gp_graph *graph);

/* cluster.c */

typedef struct {
    gp_node node;
    bool tied;
    uint32_t rank;
} gp_clustered;

/* Terms that are `tied` to the one before stay with it, as a group. Sets each group's rank in a
 * better order, and `tied` to whether the groups before it there have read most of its cells. */
gp_status gp_cluster(gp_steps *steps, gp_clustered *terms, size_t count);

/* linear.c */

/* Replaces `roots` by nodes of equal values and less work, over Goldilocks. */
void gp_share_linear_parts(gp_steps *steps, gp_node *roots, size_t count);

/* parity.c */

/* The same over BabyBear. */
void gp_factor_parities(gp_steps *steps, gp_node *roots, size_t count);

/* schedule.c */

/* Visits the roots and all that they are computed from, operands first. */
gp_status gp_schedule(gp_steps *steps, const gp_node *roots, size_t count, gp_visitor *visit,
                      void *context);

/* lower.c */

/* Appends a routine that stores `count` nodes, as the outputs from `first` on. */
gp_status gp_graph_lower(gp_graph *graph, const gp_node *nodes, size_t count, size_t first);

/* script.c */

/* The same for an interpreted graph: appends a piece. */
gp_status gp_graph_encode(gp_graph *graph, const gp_node *nodes, size_t count, size_t first);
/* Writes a bound graph's script, in this many words: a multiple of four. */
size_t gp_script_words(const gp_graph *graph);
void gp_script_write(uint32_t *out, const gp_graph *graph);
/* The script, given where those words are. */
gp_script gp_script_at(const uint32_t *words, const gp_graph *graph);

#endif
