/* Graphs over BabyBear, many at a time: maps and weighted sums over traces, over their blocks of
 * rows on cosets, and over the lines of a sumcheck's round. */
#ifndef GP_DEVICE_MATRIX_PASSES_H
#define GP_DEVICE_MATRIX_PASSES_H

#include "device/matrix/matrix.h"
#include "gpuprove/pass_kernels.h"

/* Elements of the extension that passes add to. They go when their scope closes. */
typedef struct {
    struct gp_block *block;
    size_t first;
} gp_sums;

/* Zeros. */
gp_sums gp_sums_new(gp_device *device, size_t count);
void gp_sums_read(gp_bb4 *host, gp_sums sums, size_t count);

static inline gp_sums gp_sums_from(gp_sums sums, size_t first) {
    return (gp_sums){sums.block, sums.first + first};
}

/* A graph with its parameters. It serves any number of passes, until the graph is bound again. */
typedef struct {
    gp_graph *graph;
    const gp_bb4 *parameters;
    gp_matrix script; /* where an interpreted one lies */
} gp_binding;

/* Sets each `script`, in the caller's scope. No graph may stand twice; a NULL one is skipped. */
void gp_bind_graphs(gp_device *device, gp_binding *bindings, size_t count);

/* The members are those of gp_course and gp_task. */
typedef struct {
    const gp_binding *binding;
    gp_matrix inputs[GP_OUTPUT];
    size_t rows, layers;
    size_t layer_stride;
    unsigned log_spread;
    bool lines;

    gp_matrix out; /* a map's planes are its columns, from row `first` on */
    size_t first;

    gp_sums sums;
    gp_matrix weights; /* one column of the extension, from row `first` on */
    unsigned log_period, log_step;
} gp_pass;

/* Those that are interpreted share a launch. */
void gp_run_passes(gp_device *device, const gp_pass *passes, size_t count);

/* The members are those of gp_blocks. */
typedef struct {
    gp_matrix inputs[GP_OUTPUT];
    gp_matrix cells; /* one row for each column to take */
    size_t height;
    unsigned log_spread;
    size_t first, rows;
    gp_matrix out;
    unsigned cosets;
} gp_block_pass;

/* See the kernels extend_blocks and fold_blocks. Each takes a launch or a few. */
void gp_extend_blocks(gp_device *device, const gp_block_pass *passes, size_t count, unsigned log_n);
void gp_fold_blocks(gp_device *device, const gp_block_pass *passes, size_t count, unsigned log_n,
                    const gp_bb4 *weights);

#endif
