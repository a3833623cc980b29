/* The roots that opened rows lead to, for a verifier: many queries fill the hashes' lanes. */
#include <string.h>

#include "cpu/matrix/kernels.h"
#include "cpu/openings.h"

enum { QUERIES = 16, STRIP = 128 }; /* taken together; columns, in whole blocks of either sponge */

/* Of up to GP_CPU_BATCH rows. The last strip has a whole block, whose rate a short one keeps. */
static void hash_rows(gp_digest *out, const gp_cpu_hash *hash, const gp_bb *rows, size_t width,
                      size_t count) {
    gp_bb columns[2 * STRIP][GP_CPU_BATCH];
    gp_digest capacities[GP_CPU_BATCH];
    for (size_t begin = 0, end; begin < width; begin = end) {
        end = width - begin < (size_t)2 * STRIP ? width : begin + STRIP;
        for (size_t row = 0; row < count; row++)
            for (size_t i = begin; i < end; i++)
                columns[i - begin][row] = rows[row * width + i];
        if (begin) memcpy(capacities, out, count * sizeof *out);
        hash->rows(out, *columns, GP_CPU_BATCH, end - begin, count, begin ? capacities : NULL,
                   end < width);
    }
}

static void find_some(gp_digest *roots, const gp_cpu_hash *hash, const gp_openings *o, size_t first,
                      size_t count) {
    gp_digest nodes[QUERIES << GP_MAX_LOG_OPENED], made[GP_CPU_BATCH];
    const size_t rows = count << o->log_group;
    for (size_t at = 0; at < rows; at += GP_CPU_BATCH)
        hash_rows(nodes + at, hash, o->rows + ((first << o->log_group) + at) * o->width, o->width,
                  gp_min(rows - at, GP_CPU_BATCH));
    for (size_t level = rows / 2; level >= count; level /= 2)
        for (size_t at = 0; at < level; at += GP_CPU_BATCH) {
            const size_t some = gp_min(level - at, GP_CPU_BATCH);
            hash->nodes(made, nodes + 2 * at, some);
            memcpy(nodes + at, made, some * sizeof *made);
        }
    memcpy(roots + first, nodes, count * sizeof *nodes);
    for (unsigned level = 0; level < o->depth; level++) {
        for (size_t i = 0; i < count; i++) {
            const size_t side = o->leaves[first + i] >> level & 1;
            nodes[2 * i + side] = roots[first + i];
            nodes[2 * i + 1 - side] = o->paths[(first + i) * o->depth + level];
        }
        hash->nodes(roots + first, nodes, count);
    }
}

void gp_find_roots(gp_digest *roots, const gp_openings *openings) {
    gp_cpu_matrix_kernels kernels;
    gp_cpu_set_matrix(&kernels, gp_cpu_best_level());
#pragma omp parallel for schedule(dynamic) if (openings->count > QUERIES)
    for (size_t first = 0; first < openings->count; first += QUERIES)
        find_some(roots, kernels.hashes[openings->hash], openings, first,
                  gp_min(openings->count - first, QUERIES));
}
