/* Merkle trees above their leaves, and proofs of work, for any hash. */
#include <stdlib.h>

#include "device/matrix/internal.h"

enum { DIGEST_WORDS = sizeof(gp_digest) / sizeof(gp_gl) };

static unsigned levels_of(const gp_block *tree, gp_tree_shape shape) {
    return gp_log2_up(tree->length) - 1 - shape.log_cap;
}

static size_t level_start(const gp_block *tree, unsigned level) {
    return tree->length - (tree->length >> level);
}

gp_block *gp_tree_new(gp_device *device, gp_tree_shape shape, unsigned log_leaves) {
    GP_REQUIRE(device, shape.log_cap <= log_leaves && log_leaves <= GP_MAX_TWO_ADICITY);
    return gp_block_new(device->shards, (size_t)2 << log_leaves, sizeof(gp_digest));
}

void gp_tree_hash(gp_block *tree, gp_tree_shape shape) {
    GP_BRING(tree);
    GP_MATRIX_RUN(tree->shard, hash_nodes, gp_at(tree, 0), tree->length / 2, levels_of(tree, shape),
                  shape.hash);
}

void gp_tree_cap(gp_digest *host, gp_block *tree, gp_tree_shape shape) {
    gp_block_read(host, tree, level_start(tree, levels_of(tree, shape)),
                  (size_t)1 << shape.log_cap);
}

void gp_pick(gp_block *out, size_t first, gp_matrix in, gp_block *starts, size_t count) {
    GP_BRING(out, in.block, starts);
    GP_MATRIX_RUN(out->shard, pick, gp_at(out, first), gp_cells(in), gp_at(starts, 0), count,
                  in.columns, in.rows, gp_min(in.block->size, sizeof(gp_gl)));
}

void gp_tree_paths(gp_digest *host, gp_block *tree, gp_tree_shape shape, unsigned level,
                   const uint32_t *nodes, size_t count) {
    gp_device *device = tree->shard->device;
    const unsigned depth = levels_of(tree, shape) - level;
    uint64_t *starts = gp_host_array(device, count * depth, sizeof *starts);
    if (!starts) return;
    for (size_t i = 0; i < count; i++)
        for (unsigned up = 0; up < depth; up++)
            starts[i * depth + up] =
                (level_start(tree, level + up) + (nodes[i] >> up ^ 1)) * DIGEST_WORDS;
    const gp_scope scope = gp_scope_open(device);
    gp_block *out = gp_block_new(tree->shard, count * depth, sizeof *host);
    gp_pick(out, 0, (gp_matrix){device, 1, DIGEST_WORDS, tree},
            gp_block_from(tree->shard, starts, count * depth, sizeof *starts), count * depth);
    gp_block_read(host, out, 0, count * depth);
    gp_scope_close(device, scope);
    free(starts);
}

/* So little work is done sooner than a GPU answers. */
enum { HOST_BITS = 6, HOST_BATCH = 32 };

static uint64_t grind_on_host(gp_device *device, const gp_puzzle *puzzle) {
    for (uint64_t first = 0; gp_device_is_live(device); first += HOST_BATCH) {
        uint32_t found;
        device->host->matrix_kernels->grind(device->host, &found, puzzle, first, HOST_BATCH);
        if (found != GP_NO_NONCE) return first + found;
    }
    return 0;
}

/* A kernel stops soon after its solution, so one shard takes a batch that most likely holds it.
 * Several take a quarter of the expected work each, as all must finish. */
uint64_t gp_grind(gp_device *device, const gp_puzzle *puzzle) {
    if (puzzle->bits <= HOST_BITS) return grind_on_host(device, puzzle);
    const size_t shards = device->shard_count;
    const uint32_t expected = 1u << gp_min(puzzle->bits, 24),
                   batch = shards > 1 ? expected / 4 : expected * 4;
    const gp_scope scope = gp_scope_open(device);
    gp_block *results[GP_MAX_SHARDS];
    for (size_t s = 0; s < shards; s++) {
        results[s] = gp_block_new(&device->shards[s], 1, sizeof(uint32_t));
        GP_BRING(results[s]);
    }
    uint64_t nonce = 0;
    for (uint32_t found = GP_NO_NONCE; found == GP_NO_NONCE && gp_device_is_live(device);) {
        for (size_t s = 0; s < shards; s++)
            GP_MATRIX_RUN(results[s]->shard, grind, gp_at(results[s], 0), puzzle, nonce + s * batch,
                          batch);
        for (size_t s = 0; s < shards && found == GP_NO_NONCE; s++) {
            GP_RUN(results[s]->shard, download, &found, gp_at(results[s], 0), sizeof found,
                   GP_DENSE);
            nonce += found == GP_NO_NONCE ? batch : found;
        }
        if (found == GP_NO_NONCE) gp_device_note(device, gp_device_sync(device));
    }
    gp_scope_close(device, scope);
    return nonce;
}
