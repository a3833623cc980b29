/* Committing.
 *
 * The leaves are cut into parts. Part p of 2^k is a coset, with the shift of leaf p in a domain of
 * 2^k; its rows stay in natural order, on shard p % shards. A part has n rows or a cut of them, and
 * so serves gp_combine_oracles too, unless that would make many small ones. The tree is on the
 * first shard, level after level from the leaves. */
#include <string.h>

#include "device/matrix/internal.h"

enum { LOG_MAX_PARTS = 6, LOG_FEW_PARTS = 3, LOG_LARGE_PART = 20 };
_Static_assert(1 << LOG_MAX_PARTS == GP_MAX_PARTS, "");
_Static_assert(GP_MAX_CUTS << LOG_FEW_PARTS <= GP_MAX_PARTS, "");

gp_gl gp_leaf_point(size_t leaf, unsigned log_leaves) {
    return gp_gl_mul(GP_GL_GENERATOR,
                     gp_gl_pow(gp_gl_root(log_leaves), gp_reverse_bits(leaf, log_leaves)));
}

gp_gl gp_coset_shift(size_t coset, unsigned log_rows) {
    return gp_leaf_point(coset << log_rows, log_rows + gp_log2_up(coset + 1));
}

gp_matrix gp_oracle_coset(const gp_oracle *oracle, size_t coset, unsigned log_rows,
                          size_t columns) {
    const gp_matrix copy = oracle->copies[coset % oracle->coefficients.device->shard_count];
    const gp_gl turn = oracle->next ? gp_gl_root(gp_log2_up(copy.rows)) : 1;
    return gp_matrix_extend(gp_matrix_slice(copy, 0, columns), log_rows,
                            gp_gl_mul(gp_coset_shift(coset, log_rows), turn));
}

gp_oracle gp_oracle_next(const gp_oracle *oracle) {
    gp_oracle next = {.coefficients = oracle->coefficients, .next = true};
    memcpy(next.copies, oracle->copies, sizeof next.copies);
    return next;
}

void gp_cut_cosets(gp_device *device, unsigned log_cuts) {
    GP_REQUIRE(device, log_cuts <= gp_log2_up(GP_MAX_CUTS));
    if (device->status == GP_OK) device->log_cuts = log_cuts;
}

static void hash_part(gp_block *out, size_t first, const gp_oracle *oracle, gp_matrix part) {
    GP_BRING(out, part.block);
    GP_MATRIX_RUN(out->shard, hash_leaves, gp_at(out, first),
                  &(gp_leaves){oracle->shape.hash, gp_cells(part), oracle->width, oracle->log_part,
                               oracle->log_group});
}

static unsigned log_part_for(const gp_device *device, unsigned log_n, unsigned log_blowup) {
    if (log_blowup <= LOG_FEW_PARTS) return gp_log_cut(device, log_n);
    const unsigned log_leaves = log_n + log_blowup;
    const size_t log_parts =
        gp_max(log_leaves - gp_min(log_leaves, LOG_LARGE_PART), gp_log2_up(device->layout.pieces));
    return log_leaves - (unsigned)gp_min(log_parts, gp_min(log_blowup, LOG_MAX_PARTS));
}

static void copy_coefficients(gp_oracle *oracle) {
    const gp_matrix in = oracle->copies[0] = oracle->coefficients;
    gp_exchange exchange = {0};
    for (size_t s = 1; s < in.device->shard_count; s++) {
        oracle->copies[s] = gp_matrix_on(&in.device->shards[s], in.rows, in.columns);
        gp_exchange_add(&exchange, gp_block_view(&oracle->copies[s].block, 0, 1),
                        gp_block_view(&in.block, in.first, 1), in.rows * in.columns);
    }
    gp_exchange_run(&exchange);
}

/* Digests travel only once every shard has all its work queued, as an exchange makes them wait. */
void gp_commit_polynomials(gp_oracle *oracle, gp_matrix coefficients, unsigned log_blowup,
                           size_t kept, gp_tree_shape shape) {
    gp_device *device = coefficients.device;
    const unsigned log_n = gp_log2_up(coefficients.rows);
    const unsigned log_part = log_part_for(device, log_n, log_blowup);
    const size_t parts = (size_t)1 << (log_n + log_blowup - log_part), rows = (size_t)1 << log_part;
    *oracle = (gp_oracle){shape, log_n + log_blowup, .width = coefficients.columns, coefficients,
                          log_part};
    oracle->tree = gp_tree_new(device, shape, oracle->log_leaves);
    copy_coefficients(oracle);
    kept = gp_min((kept << log_n) >> log_part, log_part <= log_n ? GP_MAX_PARTS : parts);

    gp_block *digests[GP_MAX_PARTS] = {0};
    for (size_t p = 0; p < gp_max(parts, kept); p++) {
        oracle->parts[p] = gp_oracle_coset(oracle, p, log_part, oracle->width);
        gp_shard *shard = gp_holder(oracle->parts[p]);
        if (p < parts && shard != device->shards)
            digests[p] = gp_block_new(shard, rows, sizeof(gp_digest));
        if (p < parts)
            hash_part(digests[p] ? digests[p] : oracle->tree, digests[p] ? 0 : p * rows, oracle,
                      oracle->parts[p]);
        if (p >= kept) gp_matrix_free(&oracle->parts[p]);
    }
    gp_exchange exchange = {0};
    for (size_t p = 0; p < parts; p++)
        if (digests[p])
            gp_exchange_add(&exchange, gp_block_view(&oracle->tree, p * rows, 1),
                            gp_block_view(&digests[p], 0, 1), rows);
    gp_exchange_run(&exchange);
    for (size_t p = 0; p < parts; p++)
        gp_block_free(digests[p]);
    gp_tree_hash(oracle->tree, shape);
}

void gp_commit_values(gp_oracle *oracle, gp_matrix values, unsigned log_group,
                      gp_tree_shape shape) {
    GP_REQUIRE(values.device, values.rows >> log_group);
    const gp_matrix leaves = gp_matrix_reshape(values, values.rows >> log_group);
    const unsigned log_leaves = gp_log2_up(leaves.rows);
    *oracle = (gp_oracle){shape,     log_leaves, .width = leaves.columns, {0}, log_leaves,
                          log_group, {leaves}};
    oracle->tree = gp_tree_new(values.device, shape, log_leaves);
    hash_part(oracle->tree, 0, oracle, leaves);
    gp_tree_hash(oracle->tree, shape);
}

void gp_oracle_cap(gp_digest *host, const gp_oracle *oracle) {
    gp_tree_cap(host, oracle->tree, oracle->shape);
}
