/* Weighted sums of rows, with weights in BabyBear's extension: products of a matrix and a vector.
 * They batch columns, evaluate them, and bind or sum out several variables at once. */
#ifndef GP_DEVICE_CONTRACT_H
#define GP_DEVICE_CONTRACT_H

#include "device/matrix/matrix.h"

/* Rows of one column, of BabyBear or of its extension. */
typedef struct {
    gp_matrix column;
    size_t first, length;
} gp_span;

/* A new column of the extension, of any length. */
gp_span gp_span_new(gp_device *device, size_t length);
/* The same, holding the host's values in Montgomery form. */
gp_span gp_span_of_weights(gp_device *device, const gp_bb4 *host, size_t length);
/* The same, holding eq(point, r) over `count` coordinates. */
gp_span gp_span_of_eq(gp_device *device, const gp_bb4 *point, unsigned count);
/* The elements of a BabyBear matrix, column after column. */
gp_span gp_span_of_cells(gp_matrix matrix);
gp_span gp_subspan(gp_span span, size_t first, size_t length);
/* Of a whole column of the extension. */
void gp_span_read(gp_bb4 *host, gp_span span);

/* Row i of `out` is the sum over j of weight j times row i + out.length * j of `in`. Weights are in
 * Montgomery form. */
typedef struct {
    gp_span out, in, weights;
    bool along;   /* takes row weights.length * i + j instead */
    bool delayed; /* takes weight j - 1, cyclically; their number is a power of two */
    bool adds;    /* to what `out` holds */
} gp_weighing;

/* They share a launch or a few, so none may read or write what another writes. */
void gp_weigh(const gp_weighing *list, size_t count);

#endif
