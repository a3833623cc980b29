/* Opening an oracle's leaves. Which those are changes neither the blocks nor their order of use. */
#include <stdlib.h>

#include "device/matrix/internal.h"

typedef struct {
    const gp_oracle *oracle;
    gp_device *device;
    const uint32_t *leaves;
    size_t count;
    /* Room on the host. */
    uint64_t *starts;
    gp_ext *found;
} query;

/* The queries of a shard's parts, part after part, in one transfer. */
static void open_on_shard(gp_gl *values, const query *q, size_t shard) {
    const gp_oracle *oracle = q->oracle;
    const unsigned log_part = oracle->log_part;
    const size_t parts = (size_t)1 << (oracle->log_leaves - log_part), width = oracle->width;
    gp_block *out = gp_block_new(&q->device->shards[shard], q->count * width, sizeof *values);
    size_t done = 0;
    for (size_t p = shard; p < parts; p += q->device->shard_count) {
        size_t count = 0;
        for (size_t i = 0; i < q->count; i++)
            if ((size_t)q->leaves[i] >> log_part == p)
                q->starts[count++] = gp_reverse_bits(q->leaves[i], log_part);
        gp_matrix part =
            oracle->parts[p].block ? oracle->parts[p] : gp_oracle_coset(oracle, p, log_part, width);
        gp_block *starts = gp_block_from(out->shard, q->starts, q->count, sizeof *q->starts);
        gp_pick(out, done * width, part, starts, count);
        gp_block_free(starts);
        if (!oracle->parts[p].block) gp_matrix_free(&part);
        done += count;
    }
    const gp_gl *row = q->found->c;
    gp_block_read(q->found, out, 0, done * width);
    const size_t group = (size_t)1 << oracle->log_group;
    for (size_t p = shard; p < parts; p += q->device->shard_count)
        for (size_t i = 0; i < q->count; i++) {
            if ((size_t)q->leaves[i] >> log_part != p) continue;
            for (size_t c = 0; c < width; c++)
                values[i * width + c] = row[c - c % group + gp_reverse_bits(c, oracle->log_group)];
            row += width;
        }
}

static void evaluate_leaves(gp_gl *values, const query *q) {
    const size_t count = q->count * q->oracle->width;
    gp_ext *points = q->found + count;
    for (size_t i = 0; i < q->count; i++)
        points[i] = gp_ext_of(gp_leaf_point(q->leaves[i], q->oracle->log_leaves), 0);
    gp_matrix_evaluate(q->found, q->oracle->coefficients, points, q->count);
    for (size_t i = 0; i < count; i++)
        values[i] = q->found[i].c[0];
}

/* A coset's NTT takes about as long as this many evaluations. */
enum { EVALUATIONS_PER_COSET = 8 };

static bool is_faster_to_evaluate(const query *q) {
    const gp_oracle *oracle = q->oracle;
    size_t missing = 0;
    for (size_t p = 0; p < (size_t)1 << (oracle->log_leaves - oracle->log_part); p++)
        missing += oracle->parts[p].block ? 0 : (size_t)1 << oracle->log_part;
    return q->count * oracle->coefficients.rows < missing * EVALUATIONS_PER_COSET;
}

void gp_oracle_open(gp_gl *values, gp_digest *paths, const gp_oracle *oracle,
                    const uint32_t *leaves, size_t count) {
    gp_device *device = oracle->tree->shard->device;
    for (size_t i = 0; i < count; i++)
        GP_REQUIRE(device, (size_t)leaves[i] >> oracle->log_leaves == 0);
    query q = {oracle, device, leaves, count};
    q.starts = gp_host_array(device, count, sizeof *q.starts);
    q.found = gp_host_array(device, count * (oracle->width + 1), sizeof *q.found);
    if (q.starts && q.found) {
        const gp_scope scope = gp_scope_open(device);
        const size_t parts = (size_t)1 << (oracle->log_leaves - oracle->log_part);
        if (is_faster_to_evaluate(&q))
            evaluate_leaves(values, &q);
        else
            for (size_t s = 0; s < gp_min(device->shard_count, parts); s++)
                open_on_shard(values, &q, s);
        gp_tree_paths(paths, oracle->tree, oracle->shape, 0, leaves, count);
        gp_scope_close(device, scope);
    }
    free(q.starts);
    free(q.found);
}
