#include "device/matrix/contract.h"

#include <stdlib.h>

#include "device/matrix/internal.h"
#include "device/matrix/multilinear.h"

gp_span gp_span_new(gp_device *device, size_t length) {
    const gp_matrix cells = gp_bb_matrix_new(device, 1, GP_BB4_DEGREE * length);
    return (gp_span){gp_matrix_view(cells, 0, length, GP_BB4_DEGREE), 0, length};
}

gp_span gp_span_of_weights(gp_device *device, const gp_bb4 *host, size_t length) {
    const gp_span span = gp_span_new(device, length);
    gp_bb *parts = gp_host_array(device, length, sizeof *host);
    if (!parts) return span;
    for (size_t k = 0; k < GP_BB4_DEGREE; k++)
        for (size_t i = 0; i < length; i++)
            parts[k * length + i] = gp_bb_mul(host[i].c[k], GP_BB_RADIX);
    gp_matrix_write(span.column, parts, GP_BB4_DEGREE * length);
    free(parts);
    return span;
}

gp_span gp_span_of_eq(gp_device *device, const gp_bb4 *point, unsigned count) {
    const gp_span span = gp_span_new(device, (size_t)1 << count);
    gp_matrix_eq(span.column, point, gp_bb4_of(GP_BB_RADIX));
    return span;
}

gp_span gp_span_of_cells(gp_matrix matrix) {
    const size_t length = matrix.rows * matrix.columns;
    return (gp_span){gp_matrix_view(matrix, 0, length, 1), 0, length};
}

gp_span gp_subspan(gp_span span, size_t first, size_t length) {
    GP_REQUIRE(span.column.device, first <= span.length && length <= span.length - first);
    return (gp_span){span.column, span.first + first, length};
}

void gp_span_read(gp_bb4 *host, gp_span span) {
    GP_REQUIRE(span.column.device, span.length == span.column.rows);
    gp_bb *parts = gp_host_array(span.column.device, span.length, sizeof *host);
    if (parts) gp_matrix_read(parts, span.column);
    for (size_t k = 0; k < GP_BB4_DEGREE; k++)
        for (size_t i = 0; i < span.length; i++)
            host[i].c[k] = parts ? parts[k * span.length + i] : 0;
    free(parts);
}

static gp_rows rows_of(gp_span span) {
    return (gp_rows){gp_at(span.column.block, span.column.first + span.first),
                     span.column.columns > 1 ? span.column.rows : 0};
}

static void describe(gp_contraction *out, const gp_weighing *list, size_t count) {
    for (const gp_weighing *w = list; w < list + count; w++)
        *out++ =
            (gp_contraction){rows_of(w->out),   rows_of(w->in), rows_of(w->weights), w->out.length,
                             w->weights.length, w->along,       w->delayed,          w->adds};
}

/* Returns the new count. */
static size_t note_block(gp_block **blocks, size_t count, gp_span span) {
    for (size_t i = 0; i < count; i++)
        if (blocks[i] == span.column.block) return count;
    blocks[count] = span.column.block;
    return count + 1;
}

static void weigh_some(const gp_weighing *list, size_t count) {
    gp_shard *shard = gp_holder(list->out.column);
    gp_block *blocks[3 * GP_MAX_CONTRACTIONS + 1];
    size_t written = 0;
    for (const gp_weighing *w = list; w < list + count; w++) {
        GP_REQUIRE(shard->device, w->in.length == w->out.length * w->weights.length);
        written = note_block(blocks, written, w->out);
    }
    size_t all = written;
    for (const gp_weighing *w = list; w < list + count; w++)
        all = note_block(blocks, note_block(blocks, all, w->in), w->weights);

    gp_contraction contractions[GP_MAX_CONTRACTIONS];
    describe(contractions, list, count);
    gp_block *scratch = blocks[all] =
        gp_block_new(shard, GP_MATRIX_ASK(shard, contract_size, contractions, count), 1);
    gp_bring(blocks, all + 1, written);
    describe(contractions, list, count); /* as the blocks may have moved */
    GP_MATRIX_RUN(shard, contract, contractions, count, gp_at(scratch, 0));
    gp_block_free(scratch);
}

void gp_weigh(const gp_weighing *list, size_t count) {
    for (size_t first = 0; first < count; first += GP_MAX_CONTRACTIONS)
        weigh_some(list + first, gp_min(count - first, GP_MAX_CONTRACTIONS));
}
