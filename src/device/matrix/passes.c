#include "device/matrix/passes.h"

#include <stdlib.h>

#include "device/matrix/internal.h"
#include "math/graph/compile.h"

/* 2^33 values below p fit. */
typedef uint64_t total[GP_BB4_DEGREE];

gp_sums gp_sums_new(gp_device *device, size_t count) {
    gp_block *block = gp_block_new(device->shards, count, sizeof(total));
    GP_BRING(block);
    GP_RUN(block->shard, clear, gp_at(block, 0), count * sizeof(total));
    return (gp_sums){block};
}

void gp_sums_read(gp_bb4 *host, gp_sums sums, size_t count) {
    total *totals = gp_host_array(sums.block->shard->device, count, sizeof *totals);
    if (totals) gp_block_read(totals, sums.block, sums.first, count);
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < GP_BB4_DEGREE; k++)
            host[i].c[k] = totals ? gp_bb_from_u64(totals[i][k]) : 0;
    free(totals);
}

void gp_bind_graphs(gp_device *device, gp_binding *bindings, size_t count) {
    size_t length = 0;
    for (gp_binding *b = bindings; b < bindings + count && device->status == GP_OK; b++) {
        if (!b->graph) continue;
        gp_compile_for(device, b->graph);
        b->script = (gp_matrix){device, b->graph->interpreted ? gp_script_words(b->graph) : 0, 1,
                                .first = length};
        length += b->script.rows;
    }
    uint32_t *words = gp_host_array(device, length, sizeof *words);
    if (!words) return;
    for (size_t i = 0; i < count && gp_device_is_live(device); i++) {
        if (!bindings[i].graph) continue;
        gp_graph_bind(bindings[i].graph, bindings[i].parameters, 0);
        gp_script_write(words + bindings[i].script.first, bindings[i].graph);
    }
    gp_block *block = gp_block_from(device->shards, words, length, sizeof *words);
    for (size_t i = 0; i < count; i++)
        bindings[i].script.block = block;
    free(words);
}

static void *cells_or_null(gp_matrix matrix, size_t first) {
    return matrix.block && matrix.columns ? gp_at(matrix.block, matrix.first + first) : NULL;
}

/* The most blocks that a pass of either kind reads. */
enum { READ = GP_OUTPUT + 2 };

static void check_pass(gp_device *device, const gp_pass *pass) {
    const gp_graph *graph = pass->binding->graph;
    const size_t height = pass->rows * (pass->lines ? 2 * GP_BB4_DEGREE : 1);
    for (size_t i = 0; i < GP_OUTPUT; i++)
        GP_REQUIRE(device, !graph->widths[i] || pass->inputs[i].rows * pass->inputs[i].columns >=
                                                    graph->widths[i] * height +
                                                        (pass->layers - 1) * pass->layer_stride);
    GP_REQUIRE(device, graph->kind != GP_GL_MAP && (graph->interpreted || !pass->lines));
    GP_REQUIRE(device,
               !gp_is_sum(graph->kind) ||
                   pass->sums.first + (graph->output_count * pass->layers << pass->log_period) <=
                       pass->sums.block->length);
}

static gp_task task_of(const gp_pass *pass) {
    const gp_graph *graph = pass->binding->graph;
    const bool sums = gp_is_sum(graph->kind);
    const gp_course course = {pass->layers,
                              pass->layer_stride,
                              pass->log_spread,
                              sums ? pass->weights.rows : pass->out.rows,
                              cells_or_null(pass->weights, pass->first),
                              pass->log_period,
                              pass->log_step};
    gp_task task = {gp_script_at(gp_cells(pass->binding->script), graph),
                    {.rows = pass->rows, graph->words, course},
                    pass->lines};
    for (size_t i = 0; i < GP_OUTPUT; i++)
        if (graph->widths[i]) task.data.sources[i] = gp_cells(pass->inputs[i]);
    task.data.sources[GP_OUTPUT] =
        sums ? gp_at(pass->sums.block, pass->sums.first) : cells_or_null(pass->out, pass->first);
    return task;
}

static size_t list_tasks(gp_task *tasks, const gp_pass *passes, size_t count) {
    size_t listed = 0;
    for (const gp_pass *pass = passes; pass < passes + count; pass++)
        if (pass->binding->graph->piece_count) tasks[listed++] = task_of(pass);
    return listed;
}

static gp_block *scratch_for(gp_shard *shard, gp_task *tasks, const gp_pass *passes, size_t count) {
    size_t bytes = GP_MATRIX_ASK(shard, interpret_size, tasks, list_tasks(tasks, passes, count));
    for (const gp_pass *pass = passes; pass < passes + count; pass++)
        bytes = gp_max(bytes, gp_routines_size(shard, pass->binding->graph));
    return gp_block_new(shard, bytes, 1);
}

static void bring_passes(gp_block **blocks, const gp_pass *passes, size_t count,
                         gp_block *scratch) {
    for (size_t i = 0; i < count; i++) {
        const gp_pass *pass = &passes[i];
        gp_block **read = blocks + count + i * READ;
        blocks[i] = pass->sums.block ? pass->sums.block : pass->out.block;
        for (size_t k = 0; k < GP_OUTPUT; k++)
            read[k] = pass->binding->graph->widths[k] ? pass->inputs[k].block : NULL;
        read[GP_OUTPUT] = pass->weights.block;
        read[GP_OUTPUT + 1] = pass->binding->script.block;
    }
    blocks[count * (1 + READ)] = scratch;
    gp_bring(blocks, count * (1 + READ) + 1, count);
}

void gp_run_passes(gp_device *device, const gp_pass *passes, size_t count) {
    gp_shard *shard = device->shards;
    for (size_t i = 0; i < count && device->status == GP_OK; i++)
        check_pass(device, &passes[i]);
    gp_task *tasks = gp_host_array(device, count, sizeof *tasks);
    gp_block **blocks = gp_host_array(device, count * (1 + READ), sizeof(gp_block *));
    if (blocks && count) {
        gp_block *scratch = scratch_for(shard, tasks, passes, count);
        bring_passes(blocks, passes, count, scratch);
        for (const gp_pass *pass = passes; pass < passes + count; pass++)
            gp_run_routines(pass->binding->graph, task_of(pass).data, scratch);
        GP_MATRIX_RUN(shard, interpret, tasks, list_tasks(tasks, passes, count), gp_at(scratch, 0));
        gp_block_free(scratch);
    }
    free(tasks);
    free(blocks);
}

/* Brings their blocks. The result is to be freed. */
static gp_blocks *jobs_of(gp_device *device, const gp_block_pass *passes, size_t count) {
    gp_blocks *jobs = gp_host_array(device, count, sizeof *jobs);
    gp_block **blocks = gp_host_array(device, count * (1 + READ), sizeof(gp_block *));
    for (size_t i = 0; blocks && i < count; i++) {
        blocks[i] = passes[i].out.block;
        for (size_t k = 0; k < GP_OUTPUT; k++)
            blocks[count + i * READ + k] = passes[i].inputs[k].block;
        blocks[count + i * READ + GP_OUTPUT] = passes[i].cells.block;
    }
    if (blocks) gp_bring(blocks, count * (1 + READ), count);
    for (size_t i = 0; blocks && i < count; i++) {
        const gp_block_pass *p = &passes[i];
        jobs[i] = (gp_blocks){.cells = gp_cells(p->cells),
                              p->cells.rows,
                              p->height,
                              p->log_spread,
                              p->first,
                              p->rows,
                              gp_cells(p->out),
                              p->cosets};
        for (size_t k = 0; k < GP_OUTPUT; k++)
            jobs[i].sources[k] = cells_or_null(p->inputs[k], 0);
    }
    free(blocks);
    return jobs;
}

void gp_extend_blocks(gp_device *device, const gp_block_pass *passes, size_t count,
                      unsigned log_n) {
    for (const gp_block_pass *p = passes; p < passes + count; p++)
        GP_REQUIRE(device, p->out.rows == p->rows && p->out.columns == p->cosets * p->cells.rows);
    gp_blocks *jobs = jobs_of(device, passes, count);
    GP_MATRIX_RUN(device->shards, extend_blocks, jobs, count, log_n);
    free(jobs);
}

void gp_fold_blocks(gp_device *device, const gp_block_pass *passes, size_t count, unsigned log_n,
                    const gp_bb4 *weights) {
    for (const gp_block_pass *p = passes; p < passes + count; p++)
        GP_REQUIRE(device, p->out.rows == p->rows >> log_n &&
                               p->out.columns == GP_BB4_DEGREE * p->cells.rows);
    gp_blocks *jobs = jobs_of(device, passes, count);
    GP_MATRIX_RUN(device->shards, fold_blocks, jobs, count, log_n, weights);
    free(jobs);
}
