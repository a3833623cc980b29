/* The kernels of sumcheck, over BabyBear's extension, under the rules of backend.h.
 *
 * A column of the extension is four neighbouring ones of BabyBear, aligned only to an element
 * unless a type says more. Bit i of a row's number goes with coordinate i of a point. Lists and
 * points are on the host, and plain. No output overlaps an input. Entries that write to `host` wait
 * for their result. */
#ifndef GPUPROVE_SUMCHECK_KERNELS_H
#define GPUPROVE_SUMCHECK_KERNELS_H

#include "gpuprove/babybear.h"
#include "gpuprove/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GP_MAX_VARIABLES 40

/* A column of 2^count rows, for the coordinates from `first` on. */
typedef struct {
    gp_bb *out;
    unsigned first, count;
} gp_eq_table;

/* `columns` columns of the extension, with 2^log_rows rows in `out` and twice as many in `in`. */
typedef struct {
    gp_bb *out;
    const gp_bb *in;
    unsigned log_rows;
    size_t columns;
} gp_halving;

#define GP_FRACTION_RUN 16
#define GP_TREE_STEP 3

typedef enum {
    GP_NODES,          /* numerators in the extension */
    GP_LEAVES,         /* numerators in BabyBear */
    GP_LEAVES_PARENTS, /* the level above the leaves that the cells hold */
} gp_fraction_kind;

/* A level of a tree of fractions: the columns of the numerators, then the four of the denominators.
 * The parent of rows 2i and 2i + 1 is (p0 q1 + p1 q0, q0 q1) / R, for R = GP_BB_RADIX. */
typedef struct {
    gp_bb *cells;   /* aligned to 32 bytes */
    size_t rows;    /* a multiple of GP_FRACTION_RUN; any later row is (0, padding) */
    gp_bb4 padding; /* as `cells` would hold it */
    gp_fraction_kind kind;
} gp_fractions;

/* The rows of a level that its cells determine, and those of a level `steps` above that one. */
static inline size_t gp_fraction_rows(const gp_fractions *level, unsigned steps) {
    const size_t run = (size_t)GP_FRACTION_RUN << (steps + (level->kind == GP_LEAVES_PARENTS));
    return (level->rows + run - 1) / run * GP_FRACTION_RUN;
}

/* Two rounds of a layer's sumcheck. Rows 2x and 2x + 1 make pair x, whose summand is
 * (p0 q1 + p1 q0 + lambda q0 q1) / R. Pairs 4g to 4g + 3 make group g, of weight eq(point, g). */
typedef struct {
    gp_fractions level;
    /* If not NULL, the two lowest bits of x are first bound to `challenges`. The resulting nodes go
     * here, in gp_fraction_rows(&level, 2) rows, and the sums are over those. */
    gp_bb *folded;
    gp_bb4 challenges[2], lambda;
    /* The sums cover the groups in gp_fraction_rows, and the point has bits for all of those. */
    unsigned variables;
    gp_bb4 point[GP_MAX_VARIABLES];
} gp_fraction_rounds;

/* Places on a line: 0, 1, and infinity, where a polynomial's value is its leading coefficient. */
enum { GP_PLACES = 3, GP_GRID = GP_PLACES * GP_PLACES };

struct gp_sumcheck_kernels {
    /* Row r of each table is scale * eq(its coordinates of `point`, r). */
    void (*eq)(gp_backend *b, const gp_eq_table *tables, size_t count, const gp_bb4 *point,
               gp_bb4 scale);
    /* Row r of each `out` is the line through rows 2r and 2r + 1 of its `in`, at x. */
    void (*halve)(gp_backend *b, const gp_halving *halvings, size_t count, gp_bb4 x);

    /* Writes those of the next GP_TREE_STEP levels above `in` that are not NULL, as nodes. Level i
     * has gp_fraction_rows(in, i + 1) rows. */
    void (*add_fractions)(gp_backend *b, gp_bb *const *out, const gp_fractions *in);
    /* host[i + GP_PLACES * j] is the weighted sum of the groups' summands, with the lowest bit of x
     * at place i and the next at place j; but host[0], which the claim implies, is left alone.
     * Without `host` it only folds. */
    void (*fraction_rounds)(gp_backend *b, gp_bb4 *host, const gp_fraction_rounds *rounds);
};

#ifdef __cplusplus
}
#endif
#endif
