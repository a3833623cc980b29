#include "device/matrix/fractions.h"

#include <string.h>

#include "device/matrix/internal.h"

enum { LEAF_COLUMNS = 1 + GP_BB4_DEGREE, NODE_COLUMNS = 2 * GP_BB4_DEGREE };

static gp_matrix new_cells(gp_shard *shard, size_t rows, size_t columns) {
    return (gp_matrix){shard->device, rows, columns,
                       gp_block_new(shard, rows * columns, sizeof(gp_bb))};
}

gp_level gp_level_of_leaves(gp_device *device, size_t count, unsigned log_nodes, gp_bb4 padding) {
    const size_t rows = gp_round_up(count, GP_FRACTION_RUN);
    const gp_matrix cells = new_cells(device->shards, rows, LEAF_COLUMNS);
    GP_REQUIRE(device, log_nodes <= GP_MAX_VARIABLES && count <= (size_t)1 << log_nodes);
    for (size_t c = 0; count < rows && c < LEAF_COLUMNS; c++) {
        gp_bb run[GP_FRACTION_RUN];
        for (size_t i = 0; i < GP_FRACTION_RUN; i++)
            run[i] = c ? padding.c[c - 1] : 0;
        gp_matrix_write(gp_matrix_view(cells, c * rows + count, rows - count, 1), run,
                        rows - count);
    }
    return (gp_level){cells, log_nodes, GP_LEAVES, padding, 1};
}

/* The next level up, but for its cells. */
static gp_level raised(gp_level level) {
    level.log_nodes--;
    level.padding = gp_bb4_mul(level.padding, level.padding);
    level.scale = gp_bb_mul(gp_bb_mul(level.scale, level.scale), gp_bb_inv(GP_BB_RADIX));
    return level;
}

/* The level with the leaves' own padding and scale, if it is computed from them. */
static gp_level resolved(const gp_level *level) {
    gp_level out = *level;
    if (level->kind == GP_LEAVES_PARENTS) {
        out = raised(out);
        out.log_nodes = level->log_nodes;
    }
    return out;
}

gp_level gp_level_of_parents(const gp_level *leaves) {
    return (gp_level){leaves->cells, leaves->log_nodes - 1, GP_LEAVES_PARENTS, leaves->padding, 1};
}

/* Its address is good once the cells have been brought. */
static gp_fractions for_kernel(const gp_level *level) {
    return (gp_fractions){gp_cells(level->cells), level->cells.rows,
                          gp_bb4_scale(level->padding, level->scale), level->kind};
}

/* Gives `out` new cells, for 2^steps times fewer nodes than `level`'s. */
static void make_room(gp_level *out, const gp_level *level, unsigned steps) {
    const gp_fractions in = for_kernel(level);
    out->cells = new_cells(gp_holder(level->cells), gp_fraction_rows(&in, steps), NODE_COLUMNS);
    out->kind = GP_NODES;
}

void gp_level_add(gp_level *above, unsigned first, unsigned end, const gp_level *level) {
    gp_block *blocks[GP_TREE_STEP + 1] = {[GP_TREE_STEP] = level->cells.block};
    gp_level next = resolved(level);
    for (unsigned i = 0; i < end; i++) {
        next = raised(next);
        if (i < first) continue;
        above[i] = next;
        make_room(&above[i], level, i + 1);
        blocks[i] = above[i].cells.block;
    }
    gp_bring(blocks, GP_COUNT(blocks), GP_TREE_STEP);
    gp_bb *out[GP_TREE_STEP] = {0};
    for (unsigned i = first; i < end; i++)
        out[i] = gp_cells(above[i].cells);
    const gp_fractions in = for_kernel(level);
    GP_SUMCHECK_RUN(gp_holder(level->cells), add_fractions, out, &in);
}

void gp_level_read(gp_fraction *host, const gp_level *level) {
    const size_t rows = level->cells.rows, numerators = level->cells.columns - GP_BB4_DEGREE;
    const gp_bb factor = gp_bb_inv(level->scale);
    gp_bb cells[NODE_COLUMNS << GP_LOG_FEW_NODES];
    gp_matrix_read(cells, level->cells);
    for (size_t r = 0; r < (size_t)1 << level->log_nodes; r++) {
        host[r] = (gp_fraction){.q = level->padding};
        for (size_t c = 0; r < rows && c < level->cells.columns; c++)
            *(c < numerators ? &host[r].p.c[c] : &host[r].q.c[c - numerators]) =
                gp_bb_mul(cells[c * rows + r], factor);
    }
}

/* Runs the kernel, and leaves `level` as the one that it has summed. */
static void run_rounds(gp_bb4 *grid, gp_level *level, const gp_bb4 *challenges,
                       gp_fraction_rounds *rounds) {
    gp_level in = *level;
    if (challenges) {
        *level = resolved(&in);
        level->log_nodes -= 2;
        make_room(level, &in, 2);
        memcpy(rounds->challenges, challenges, sizeof rounds->challenges);
    }
    GP_BRING(challenges ? level->cells.block : NULL, in.cells.block);
    rounds->level = for_kernel(&in);
    rounds->folded = challenges ? gp_cells(level->cells) : NULL;
    GP_SUMCHECK_RUN(gp_holder(in.cells), fraction_rounds, grid, rounds);
    if (challenges && in.kind != GP_LEAVES_PARENTS) gp_matrix_free(&in.cells);
}

void gp_level_fold(gp_level *level, const gp_bb4 *challenges) {
    run_rounds(NULL, level, challenges, &(gp_fraction_rounds){0});
}

/* The sum of eq(point, g) over first <= g < 2^count. */
static gp_bb4 weight_from(const gp_bb4 *point, unsigned count, size_t first) {
    gp_bb4 sum = gp_bb4_of(first >> count == 0);
    for (unsigned i = 0; first >> count == 0 && i < count; i++)
        sum = first >> i & 1 ? gp_bb4_mul(sum, point[i]) : gp_bb4_line(sum, gp_bb4_of(1), point[i]);
    return sum;
}

/* No kernel visits the padding. Its summand is a constant, so it counts at no infinite place. */
void gp_level_sums(gp_bb4 *grid, gp_level *level, const gp_bb4 *challenges, const gp_bb4 *point,
                   gp_bb4 lambda) {
    gp_fraction_rounds rounds = {.lambda = lambda,
                                 .variables = level->log_nodes - (challenges ? 5 : 3)};
    memcpy(rounds.point, point, rounds.variables * sizeof *point);
    memset(grid, 0, GP_GRID * sizeof *grid);
    run_rounds(grid, level, challenges, &rounds);

    const gp_fractions summed = for_kernel(level);
    const gp_level parents = raised(resolved(level));
    const gp_bb factor = gp_bb_inv(parents.scale);
    const gp_bb4 rest =
        gp_bb4_mul(gp_bb4_mul(parents.padding, lambda),
                   weight_from(point, rounds.variables, gp_fraction_rows(&summed, 0) / 8));
    for (size_t i = 1; i < GP_GRID; i++) {
        grid[i] = gp_bb4_scale(grid[i], factor);
        if (i % GP_PLACES < 2 && i / GP_PLACES < 2) grid[i] = gp_bb4_add(grid[i], rest);
    }
}
