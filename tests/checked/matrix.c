/* The checked table of matrix kernels. */
#include "calls.h"

#define INNER(entry, ...) inner(b)->matrix_kernels->entry(inner(b), __VA_ARGS__)
#define GL sizeof(gp_gl)
#define BB sizeof(gp_bb)
#define EXT sizeof(gp_ext)
#define DIGEST sizeof(gp_digest)

/* How far `factors` and the input of `pick` are read depends on data, so only their starts count.
 */
static void gather(gp_backend *b, gp_gl *out, const uint32_t *indices, size_t rows, size_t columns,
                   const gp_lookup_table *table) {
    const size_t n = rows * columns;
    if (COMPUTES(WRITES(out, n, GL), READS(indices, n, sizeof *indices),
                 READS(table->values, table->values ? table->length : 0, GL),
                 READS(table->factors, table->factors && n, GL)))
        INNER(gather, out, indices, rows, columns, table);
}

static void pick(gp_backend *b, void *out, const void *in, const uint64_t *starts, size_t count,
                 size_t width, size_t stride, size_t size) {
    if (COMPUTES(WRITES(out, count * width, size), READS(starts, count, sizeof *starts),
                 READS(in, count && width ? (width - 1) * stride + 1 : 0, size)))
        INNER(pick, out, in, starts, count, width, stride, size);
}

static void powers(gp_backend *b, gp_gl *out, size_t n, size_t columns, gp_ext first,
                   gp_ext ratio) {
    if (COMPUTES(WRITES(out, n * columns, GL))) INNER(powers, out, n, columns, first, ratio);
}

static void prepare(gp_backend *b, const gp_routine *routines, size_t count) {
    INNER(prepare, routines, count);
}

static size_t run_size(gp_backend *b, const gp_routine *routine) {
    return INNER(run_size, routine);
}

/* Over BabyBear: a column of one of a map's planes, or one of a sum's outputs and its weights. */
static bool note_output(gp_backend *b, const gp_routine_data *data, gp_routine_kind kind,
                        size_t column, size_t plane) {
    const gp_course *course = &data->course;
    if (!gp_is_sum(kind)) {
        const gp_bb *out = data->sources[GP_OUTPUT];
        return QUEUES(WRITES(out + plane * course->plane + column * data->rows, data->rows, BB));
    }
    const size_t count = GP_BB4_DEGREE * course->layers << course->log_period;
    const size_t last = (data->rows - 1) >> course->log_period << course->log_step;
    const uint64_t *sums = data->sources[GP_OUTPUT];
    return QUEUES(WRITES(sums + column * count, count, sizeof *sums),
                  READS(course->weights, (GP_BB4_DEGREE - 1) * course->plane + last + 1, BB));
}

/* Each source, from its start to the last column that is touched. */
static void run(gp_backend *b, const gp_routine *routine, const gp_routine_data *data,
                void *scratch) {
    extent extents[GP_SOURCES + 1] = {[GP_SOURCES] = SCRATCH(run_size(b, routine))};
    const bool babybear = routine->kind != GP_GL_MAP;
    const size_t size = babybear ? BB : GL;
    const size_t skipped = babybear ? (data->course.layers - 1) * data->course.layer_stride : 0;
    for (const gp_op *step = routine->steps; step < routine->steps + routine->count; step++) {
        if (step->kind == GP_OP_STORE && babybear) {
            if (!note_output(b, data, routine->kind, step->b, step->c)) return;
            continue;
        }
        if (step->kind != GP_OP_LOAD && step->kind != GP_OP_STORE) continue;
        const size_t i = step->kind == GP_OP_LOAD ? step->a : GP_OUTPUT;
        const size_t count = gp_max(extents[i].bytes / size, skipped + (step->b + 1) * data->rows);
        extents[i] = array(i == GP_OUTPUT ? "the output" : "an input", data->sources[i], count,
                           size, i == GP_OUTPUT);
    }
    shard_of(b)->computes = true;
    if (note_call(shard_of(b), KERNELS, __func__, extents, GP_COUNT(extents)))
        INNER(run, routine, data, scratch);
}

static size_t grand_product_size(gp_backend *b, size_t n) {
    return INNER(grand_product_size, n);
}

static void grand_product(gp_backend *b, gp_gl *out, const gp_gl *in, size_t n, void *scratch) {
    if (COMPUTES(WRITES(out, n * GP_EXT_DEGREE, GL), READS(in, n * GP_EXT_DEGREE, GL),
                 SCRATCH(grand_product_size(b, n))))
        INNER(grand_product, out, in, n, scratch);
}

static size_t weigh_size(gp_backend *b, size_t rows, size_t columns) {
    return INNER(weigh_size, rows, columns);
}

static void weigh(gp_backend *b, gp_ext *out, const gp_gl *in, size_t rows, size_t columns,
                  const gp_gl *weights, void *scratch) {
    if (COMPUTES(WRITES(out, columns, EXT), READS(in, rows * columns, GL),
                 READS(weights, rows * GP_EXT_DEGREE, GL), SCRATCH(weigh_size(b, rows, columns))))
        INNER(weigh, out, in, rows, columns, weights, scratch);
}

static void hash_leaves(gp_backend *b, gp_digest *out, const gp_leaves *leaves) {
    const size_t rows = (size_t)1 << leaves->log_rows;
    if (COMPUTES(WRITES(out, rows, DIGEST), READS(leaves->values, rows * leaves->width, GL)))
        INNER(hash_leaves, out, leaves);
}

static void hash_nodes(gp_backend *b, gp_digest *tree, size_t n, unsigned levels, gp_hash hash) {
    if (COMPUTES(WRITES(tree + n, n - (n >> levels), DIGEST), READS(tree, n, DIGEST)))
        INNER(hash_nodes, tree, n, levels, hash);
}

static void grind(gp_backend *b, uint32_t *out, const gp_puzzle *puzzle, uint64_t first,
                  uint32_t count) {
    if (COMPUTES(WRITES(out, 1, sizeof *out))) INNER(grind, out, puzzle, first, count);
}

static size_t interpret_size(gp_backend *b, const gp_task *tasks, size_t count) {
    return INNER(interpret_size, tasks, count);
}

/* The script lies in the back end's memory, so of each source only the first column counts. */
static void interpret(gp_backend *b, const gp_task *tasks, size_t count, void *scratch) {
    bool allowed = COMPUTES(SCRATCH(interpret_size(b, tasks, count)));
    for (const gp_task *task = tasks; task < tasks + count; task++) {
        const gp_script *script = &task->script;
        const size_t rows = task->data.rows * (task->lines ? 2 * GP_BB4_DEGREE : 1);
        allowed &= QUEUES(READS(script->instructions, 1, sizeof *script->instructions),
                          READS(script->ends, script->pieces, sizeof *script->ends));
        for (size_t i = 0; i < GP_OUTPUT; i++)
            allowed &= QUEUES(READS(task->data.sources[i], task->data.sources[i] ? rows : 0, BB));
        allowed &= note_output(b, &task->data, script->kind, 0, 0);
    }
    if (allowed) INNER(interpret, tasks, count, scratch);
}

static bool note_blocks(gp_backend *b, const gp_blocks *job, size_t written) {
    bool allowed = COMPUTES(WRITES(job->out, job->columns * written, BB),
                            READS(job->cells, job->columns, sizeof *job->cells));
    for (size_t i = 0; i < GP_OUTPUT; i++)
        allowed &= QUEUES(READS(job->sources[i], job->sources[i] ? job->height : 0, BB));
    return allowed;
}

static void extend_blocks(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n) {
    bool allowed = true;
    for (const gp_blocks *job = jobs; job < jobs + count; job++)
        allowed &= note_blocks(b, job, job->cosets * job->rows);
    if (allowed) INNER(extend_blocks, jobs, count, log_n);
}

static void fold_blocks(gp_backend *b, const gp_blocks *jobs, size_t count, unsigned log_n,
                        const gp_bb4 *weights) {
    bool allowed = true;
    for (const gp_blocks *job = jobs; job < jobs + count; job++)
        allowed &= note_blocks(b, job, GP_BB4_DEGREE * job->rows >> log_n);
    if (allowed) INNER(fold_blocks, jobs, count, log_n, weights);
}

static void hash_cosets(gp_backend *b, gp_digest *out, const gp_cosets *cosets) {
    const size_t rows = (size_t)1 << cosets->log_rows;
    if (COMPUTES(WRITES(out, rows << cosets->log_cosets >> cosets->level, DIGEST),
                 WRITES(cosets->capacities, cosets->capacities ? cosets->count * rows : 0, DIGEST),
                 READS(cosets->values,
                       (cosets->count - 1) * cosets->pitch + (cosets->end - cosets->begin) * rows,
                       sizeof(gp_bb))))
        INNER(hash_cosets, out, cosets);
}

static void encode_blocks(gp_backend *b, gp_bb *out, const gp_bb *in, size_t n,
                          unsigned log_block) {
    const size_t size = gp_min(sizeof(gp_bb) << log_block, 16), count = n * sizeof(gp_bb) / size;
    if (COMPUTES(WRITES(out, count, size), READS(in, in == out ? 0 : count, size)))
        INNER(encode_blocks, out, in, n, log_block);
}

static size_t encode_size(gp_backend *b, const gp_encoding *encoding) {
    return INNER(encode_size, encoding);
}

static void encode(gp_backend *b, gp_bb *out, const gp_bb *in, const gp_encoding *e,
                   void *scratch) {
    const size_t quads = e->columns << e->log_n >> 2;
    if (COMPUTES(WRITES(out, (e->count - 1) * e->pitch / 4 + quads, 4 * BB),
                 READS(in, quads, 4 * BB), SCRATCH(encode_size(b, e))))
        INNER(encode, out, in, e, scratch);
}

static size_t contract_size(gp_backend *b, const gp_contraction *list, size_t count) {
    return INNER(contract_size, list, count);
}

/* Part by part, as the rows of several contractions may share a column. */
static void contract(gp_backend *b, const gp_contraction *list, size_t count, void *scratch) {
    for (const gp_contraction *c = list; c < list + count; c++)
        for (size_t k = 0; k < GP_BB4_DEGREE; k++)
            if (!COMPUTES(
                    WRITES(c->out.cells + k * c->out.stride, c->outputs, sizeof(gp_bb)),
                    READS(c->in.cells + k * c->in.stride, c->outputs * c->terms, sizeof(gp_bb)),
                    READS(c->weights.cells + k * c->weights.stride, c->terms, sizeof(gp_bb))))
                return;
    if (COMPUTES(SCRATCH(contract_size(b, list, count)))) INNER(contract, list, count, scratch);
}

/* Without names, so that a new entry cannot go unchecked. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
const gp_matrix_kernels CHECKED_MATRIX = {
    gather,
    pick,
    powers,
    prepare,
    run_size,
    run,
    grand_product_size,
    grand_product,
    weigh_size,
    weigh,
    hash_leaves,
    hash_nodes,
    grind,
    interpret_size,
    interpret,
    extend_blocks,
    fold_blocks,
    hash_cosets,
    encode_blocks,
    encode_size,
    encode,
    contract_size,
    contract,
};
