/* Bucket sums by batched affine additions, without sorting. A point that arrives at an empty bucket
 * stays there. One that finds another takes it away into the batch, and their sum arrives again
 * once the batch has run. No two pairs of a batch share a point, so batches fill equally well
 * however the digits are spread. */
#include "cpu/buckets.h"

#include "cpu/points.h"
#include "gpuprove/util.h"

#include <string.h>

/* A bucket's state. Points are never negated; they carry a sign. */
enum { EMPTY, PLUS, MINUS };
enum { PREFETCH_TERMS = 16 };

/* Digit d has bucket d - 1, seen as row * columns + column. The sums of the rows and then of the
 * columns have buckets of their own after those. */
struct gp_buckets {
    gp_pairs pairs;
    uint32_t targets[GP_MAX_PAIRS]; /* each pair's bucket * 4 + the sign of its sum */
    size_t pair_count;
    size_t rows, columns; /* powers of two */
    uint8_t *states;
    alignas(64) gp_g1 points[];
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

size_t LEVEL(gp_buckets_size)(unsigned window_bits) {
    const size_t bytes = sizeof(gp_buckets) + bucket_count(window_bits) * (sizeof(gp_g1) + 1);
    return gp_round_up(bytes, GP_ALIGNMENT);
}

gp_buckets *LEVEL(gp_buckets_start)(void *memory, unsigned window_bits) {
    gp_buckets *b = memory;
    b->pair_count = 0;
    b->rows = row_count(window_bits);
    b->columns = column_count(window_bits);
    b->states = (uint8_t *)(b->points + bucket_count(window_bits));
    memset(b->states, EMPTY, bucket_count(window_bits));
    return b;
}

/* The batch must have room. `point` may be the left point of this or a later pair. */
static inline void arrive(gp_buckets *b, size_t bucket, const gp_g1 *point, unsigned sign) {
    const unsigned held = b->states[bucket];
    if (held == EMPTY) {
        b->points[bucket] = *point;
        b->states[bucket] = (uint8_t)sign;
        return;
    }
    const size_t pair = b->pair_count++;
    b->pairs.right[pair] = *point;
    b->pairs.left[pair] = b->points[bucket];
    b->pairs.subtract[pair] = held != sign;
    b->targets[pair] = (uint32_t)(bucket * 4 + held);
    b->states[bucket] = EMPTY;
}

/* The sums may pair up again, in the same batch. */
static void run_batch(gp_buckets *b) {
    const size_t count = b->pair_count;
    LEVEL(gp_add_pairs)(&b->pairs, count);
    b->pair_count = 0;
    for (size_t i = 0; i < count; i++)
        arrive(b, b->targets[i] / 4, &b->pairs.left[i], b->targets[i] % 4);
}

static inline void add_point(gp_buckets *b, size_t bucket, const gp_g1 *point, unsigned sign) {
    while (b->pair_count == GP_MAX_PAIRS)
        run_batch(b);
    arrive(b, bucket, point, sign);
}

static void drain(gp_buckets *b) {
    while (b->pair_count)
        run_batch(b);
}

static inline size_t bucket_of(gp_term term) {
    return (size_t)(term.digit < 0 ? -term.digit : term.digit) - 1;
}

void LEVEL(gp_buckets_add)(gp_buckets *b, const gp_g1 *points, const gp_term *terms, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_TERMS < count) {
            __builtin_prefetch(&b->points[bucket_of(terms[i + PREFETCH_TERMS])]);
            __builtin_prefetch(&points[terms[i + PREFETCH_TERMS].index]);
        }
        add_point(b, bucket_of(terms[i]), &points[terms[i].index], PLUS + (terms[i].digit < 0));
    }
}

/* The sum of i * bucket (first + i) for i < count, by running sums; `total` gets the plain sum. */
static gp_xyzz weigh(gp_xyzz *total, const gp_buckets *b, size_t first, size_t count) {
    gp_xyzz running = {0}, weighted = {0};
    for (size_t i = first + count; i-- > first;) {
        weighted = gp_xyzz_add(weighted, running);
        if (b->states[i] == PLUS) running = gp_xyzz_add_g1(running, b->points[i]);
        if (b->states[i] == MINUS) running = gp_xyzz_add_g1(running, gp_g1_neg(b->points[i]));
    }
    *total = running;
    return weighted;
}

/* A bucket's weight is row * columns + column + 1. Summing rows and columns takes two batched
 * additions a bucket, and leaves only rows + columns points to be weighed one at a time. */
gp_xyzz LEVEL(gp_buckets_finish)(gp_buckets *b) {
    const size_t row_sums = b->rows * b->columns, column_sums = row_sums + b->rows;
    drain(b);
    for (size_t row = 0, i = 0; row < b->rows; row++)
        for (size_t column = 0; column < b->columns; column++, i++) {
            if (b->states[i] == EMPTY) continue;
            add_point(b, row_sums + row, &b->points[i], b->states[i]);
            add_point(b, column_sums + column, &b->points[i], b->states[i]);
        }
    drain(b);

    gp_xyzz total, sum = weigh(&total, b, row_sums, b->rows);
    for (size_t weight = 1; weight < b->columns; weight *= 2)
        sum = gp_xyzz_double(sum);
    sum = gp_xyzz_add(sum, weigh(&total, b, column_sums, b->columns));
    return gp_xyzz_add(sum, total);
}
