/* Bucket sums by batched affine additions, without sorting. A point that arrives at an empty bucket
 * stays there. One that finds another takes it away into the batch, and their sum arrives again
 * once the batch has run. No two pairs of a batch share a point, so batches fill equally well
 * however the digits are spread. */
#include "cpu/buckets.h"

#include "cpu/points.h"
#include "gpuprove/util.h"

#include <stdalign.h>
#include <string.h>

enum { PREFETCH_TERMS = 16 };

/* Digit d has bucket d - 1, seen as row * columns + column. The sums of the rows and then of the
 * columns have buckets of their own after those. */
struct gp_buckets {
    gp_pairs pairs;
    uint32_t targets[GP_MAX_PAIRS];
    size_t pair_count;
    size_t rows, columns;  /* powers of two */
    gp_point_ref *buckets; /* a base where it lies, a sum in the pool, or 0 */
    gp_g1 **vacated;       /* a stack of free places, used before those from pool[pool_used] on */
    size_t vacated_count, pool_used;
    alignas(64) gp_g1 pool[];
};

static size_t row_count(unsigned window_bits) {
    return (size_t)1 << window_bits / 2;
}

static size_t column_count(unsigned window_bits) {
    return (size_t)1 << (window_bits - 1) / 2;
}

static size_t bucket_count(unsigned window_bits) {
    return row_count(window_bits) * (column_count(window_bits) + 1) + column_count(window_bits);
}

/* A sum is in a bucket or in the batch. One more entry lets run_batch write above a full stack. */
static size_t pool_size(unsigned window_bits) {
    return bucket_count(window_bits) + 2 * GP_MAX_PAIRS + 1;
}

size_t LEVEL(gp_buckets_size)(unsigned window_bits) {
    const size_t bytes = sizeof(gp_buckets) + bucket_count(window_bits) * sizeof(gp_point_ref) +
                         pool_size(window_bits) * (sizeof(gp_g1) + sizeof(gp_g1 *));
    return gp_round_up(bytes, GP_ALIGNMENT);
}

gp_buckets *LEVEL(gp_buckets_start)(void *memory, unsigned window_bits) {
    gp_buckets *b = memory;
    b->pair_count = b->vacated_count = b->pool_used = 0;
    b->rows = row_count(window_bits);
    b->columns = column_count(window_bits);
    b->vacated = (gp_g1 **)(b->pool + pool_size(window_bits));
    b->buckets = (gp_point_ref *)(b->vacated + pool_size(window_bits));
    memset(b->buckets, 0, bucket_count(window_bits) * sizeof(gp_point_ref));
    return b;
}

/* Returns the new number of pairs. Whether the bucket is empty cannot be predicted, so the pair is
 * written either way. */
static inline size_t arrive(gp_buckets *b, size_t pair, uint32_t bucket, gp_point_ref point) {
    const gp_point_ref held = b->buckets[bucket];
    b->pairs.left[pair] = held;
    b->pairs.right[pair] = point;
    b->targets[pair] = bucket;
    b->buckets[bucket] = point & -(gp_point_ref)!held;
    return pair + !!held;
}

/* Sums take the places of pooled points that they use up, and may pair up again at once. */
static void run_batch(gp_buckets *b) {
    gp_pairs *pairs = &b->pairs;
    const size_t count = b->pair_count;
    gp_g1 **top = b->vacated + b->vacated_count;
    for (size_t i = 0; i < count; i++) {
        const gp_point_ref left = pairs->left[i], right = pairs->right[i];
        *top = gp_point_of(left);
        top += !!(left & GP_REF_POOLED);
        *top = gp_point_of(right);
        top += !!(right & GP_REF_POOLED);
    }
    while (top < b->vacated + count)
        *top++ = &b->pool[b->pool_used++];
    b->vacated_count = (size_t)(top - b->vacated) - count;
    memcpy(pairs->out, top - count, count * sizeof *top);

    LEVEL(gp_add_pairs)(pairs, count);
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        const gp_point_ref flags = GP_REF_POOLED | (pairs->left[i] & GP_REF_NEGATIVE);
        next = arrive(b, next, b->targets[i], (gp_point_ref)pairs->out[i] | flags);
    }
    b->pair_count = next;
}

/* Runs batches until at most `most` pairs wait. Each leaves fewer points, so this ends. */
static void drain(gp_buckets *b, size_t most) {
    while (b->pair_count > most)
        run_batch(b);
}

void LEVEL(gp_buckets_add)(gp_buckets *b, const gp_g1 *points, const gp_bucket_term *terms,
                           size_t count) {
    for (size_t i = 0; i < count;) {
        drain(b, GP_MAX_PAIRS - 1);
        size_t pairs = b->pair_count;
        for (; i < count && pairs < GP_MAX_PAIRS; i++) {
            __builtin_prefetch(&b->buckets[terms[gp_min(i + PREFETCH_TERMS, count - 1)].code / 2]);
            const gp_point_ref point = (gp_point_ref)&points[terms[i].index];
            pairs =
                arrive(b, pairs, terms[i].code / 2, point | terms[i].code % 2 * GP_REF_NEGATIVE);
        }
        b->pair_count = pairs;
    }
}

/* The sum of i * bucket (first + i) for i < count, by running sums; `total` gets the plain sum. */
static gp_xyzz weigh(gp_xyzz *total, const gp_buckets *b, size_t first, size_t count) {
    gp_xyzz running = {0}, weighted = {0};
    for (size_t i = first + count; i-- > first;) {
        weighted = gp_xyzz_add(weighted, running);
        if (!b->buckets[i]) continue;
        const gp_g1 point = *gp_point_of(b->buckets[i]);
        running =
            gp_xyzz_add_g1(running, b->buckets[i] & GP_REF_NEGATIVE ? gp_g1_neg(point) : point);
    }
    *total = running;
    return weighted;
}

/* A bucket's weight is row * columns + column + 1. Summing rows and columns takes two batched
 * additions a bucket, and leaves only rows + columns points to be weighed one at a time. */
gp_xyzz LEVEL(gp_buckets_finish)(gp_buckets *b) {
    const size_t row_sums = b->rows * b->columns, column_sums = row_sums + b->rows;
    drain(b, 0);
    for (size_t row = 0, i = 0; row < b->rows; row++)
        for (size_t column = 0; column < b->columns; column++, i++) {
            const gp_point_ref shared = b->buckets[i] & ~(gp_point_ref)GP_REF_POOLED;
            if (!shared) continue;
            drain(b, GP_MAX_PAIRS - 2);
            b->pair_count = arrive(b, b->pair_count, (uint32_t)(row_sums + row), shared);
            b->pair_count = arrive(b, b->pair_count, (uint32_t)(column_sums + column), shared);
        }
    drain(b, 0);

    gp_xyzz total, sum = weigh(&total, b, row_sums, b->rows);
    for (size_t weight = 1; weight < b->columns; weight *= 2)
        sum = gp_xyzz_double(sum);
    sum = gp_xyzz_add(sum, weigh(&total, b, column_sums, b->columns));
    return gp_xyzz_add(sum, total);
}
