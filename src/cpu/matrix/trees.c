/* Deals batches of leaves, nodes and nonces out to threads, for any hash. */
#include "cpu/matrix/kernels.h"

#include <stdatomic.h>

enum { LOG_BATCH = 6 };
_Static_assert(1 << LOG_BATCH == GP_CPU_BATCH, "");

static const gp_cpu_hash *hash_of(const gp_backend *b, gp_hash hash) {
    return ((const gp_cpu_matrix_kernels *)b->matrix_kernels)->hashes[hash];
}

static void hash_leaves(gp_backend *b, gp_digest *out, const gp_leaves *leaves) {
    const size_t n = (size_t)1 << leaves->log_rows, count = gp_min(n, GP_CPU_BATCH);
#pragma omp parallel for schedule(dynamic, 8) if (n > count)
    for (size_t first = 0; first < n; first += count) {
        gp_digest digests[GP_CPU_BATCH];
        hash_of(b, leaves->hash)->leaves(digests, leaves, first, count);
        for (size_t i = 0; i < count; i++)
            out[gp_reverse_bits(first + i, leaves->log_rows)] = digests[i];
    }
}

/* Rows are counted through all the cosets. */
static void hash_rows(gp_digest *out, const gp_cpu_hash *hash, const gp_cosets *c, size_t row,
                      size_t count) {
    const size_t rows = (size_t)1 << c->log_rows;
    hash->rows(out, c->values + row / rows * c->pitch + row % rows, rows, c->end - c->begin, count,
               c->begin ? c->capacities + row : NULL, c->end < c->width);
}

/* The roots over 2^level rows of a group, for `count` neighbours, to every other place of `pairs`.
 */
static void hash_subtrees(gp_digest *pairs, const gp_cpu_hash *hash, const gp_cosets *cosets,
                          size_t row, unsigned level, size_t count) {
    gp_digest roots[GP_CPU_BATCH], children[2 * GP_CPU_BATCH];
    if (level) {
        const size_t half =
            (size_t)1 << (cosets->log_rows - cosets->log_split - cosets->log_group + level - 1);
        hash_subtrees(children, hash, cosets, row, level - 1, count);
        hash_subtrees(children + 1, hash, cosets, row + half, level - 1, count);
        hash->nodes(roots, children, count);
    } else {
        hash_rows(roots, hash, cosets, row, count);
    }
    for (size_t i = 0; i < count; i++)
        pairs[2 * i] = roots[i];
}

static void hash_cosets(gp_backend *b, gp_digest *out, const gp_cosets *cosets) {
    const bool pause = cosets->end < cosets->width;
    const unsigned log_groups = cosets->log_rows - cosets->log_split - cosets->log_group,
                   level = pause ? 0 : cosets->level;
    const unsigned above = cosets->log_group - level;
    const size_t groups = (size_t)1 << log_groups, count = gp_min(groups, GP_CPU_BATCH);
    const size_t nodes = cosets->count << cosets->log_rows >> level;
#pragma omp parallel for schedule(dynamic, 2) if (nodes > GP_CPU_BATCH)
    for (size_t first = 0; first < nodes; first += count) {
        const size_t group = first % groups, member = (first >> log_groups) % ((size_t)1 << above);
        const size_t chunk = first >> log_groups >> above,
                     log_step = cosets->log_cosets + cosets->log_split;
        const size_t leaf = (chunk % ((size_t)1 << cosets->log_split) << cosets->log_cosets) +
                            cosets->first + (chunk >> cosets->log_split);
        gp_digest pairs[2 * GP_CPU_BATCH];
        hash_subtrees(pairs, hash_of(b, cosets->hash), cosets, ((first - group) << level) + group,
                      level, count);
        for (size_t i = 0; i < count; i++)
            if (pause)
                cosets->capacities[first + i] = pairs[2 * i];
            else
                out[((((group + i) << log_step) + leaf) << above) + member] = pairs[2 * i];
    }
}

static void hash_nodes(gp_backend *b, gp_digest *tree, size_t n, unsigned levels, gp_hash hash) {
    for (; levels--; tree += n, n /= 2) {
#pragma omp parallel for if (n / 2 > GP_CPU_BATCH)
        for (size_t first = 0; first < n / 2; first += GP_CPU_BATCH)
            hash_of(b, hash)->nodes(tree + n + first, tree + 2 * first,
                                    gp_min(n / 2 - first, GP_CPU_BATCH));
    }
}

static void hash_seeds(gp_digest *out, const gp_cpu_hash *hash, const gp_puzzle *puzzle,
                       uint64_t first, size_t count) {
    gp_gl columns[GP_SEED_LENGTH + 2][GP_CPU_BATCH];
    for (size_t i = 0; i < GP_CPU_BATCH; i++) {
        for (size_t c = 0; c < GP_SEED_LENGTH; c++)
            columns[c][i] = puzzle->seed[c];
        columns[GP_SEED_LENGTH][i] = (first + i) & UINT32_MAX;
        columns[GP_SEED_LENGTH + 1][i] = (first + i) >> 32;
    }
    hash->leaves(out, &(gp_leaves){puzzle->hash, (gp_gl *)columns, GP_COUNT(columns), LOG_BATCH}, 0,
                 count);
}

/* The first solution among `count` nonces, or else `count`. */
static size_t try_batch(const gp_cpu_hash *hash, const gp_puzzle *puzzle, uint64_t first,
                        size_t count) {
    gp_digest results[GP_CPU_BATCH];
    if (hash->results)
        hash->results(results, puzzle, (gp_bb)first, count);
    else
        hash_seeds(results, hash, puzzle, first, count);
    size_t i = 0;
    while (i < count && !gp_is_solution(puzzle, results[i]))
        i++;
    return i;
}

/* Threads take batches in order, and none once a solution is known. */
static void grind(gp_backend *b, uint32_t *out, const gp_puzzle *puzzle, uint64_t first,
                  uint32_t count) {
    size_t least = GP_NO_NONCE;
    atomic_size_t next = 0;
#pragma omp parallel reduction(min : least) if (count > GP_CPU_BATCH)
    for (size_t start; (start = atomic_fetch_add(&next, GP_CPU_BATCH)) < count;) {
        const size_t size = gp_min(count - start, GP_CPU_BATCH);
        const size_t found = try_batch(hash_of(b, puzzle->hash), puzzle, first + start, size);
        if (found < size) {
            least = start + found;
            next = count;
        }
    }
    *out = (uint32_t)least;
}

void gp_cpu_set_trees(gp_matrix_kernels *kernels) {
    kernels->hash_leaves = hash_leaves;
    kernels->hash_cosets = hash_cosets;
    kernels->hash_nodes = hash_nodes;
    kernels->grind = grind;
}
