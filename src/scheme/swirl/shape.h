/* The shape of one proof: which AIRs are present and how high, and all that follows from that. */
#ifndef GP_SCHEME_SWIRL_SHAPE_H
#define GP_SCHEME_SWIRL_SHAPE_H

#include "base/arrays.h"
#include "gpuprove/util.h"
#include "scheme/swirl/key.h"

#define GP_ABSENT UINT8_MAX

/* A part of a trace, in a stacked matrix whose columns lie end to end. Its own columns follow one
 * another there, 2^log_lifted cells each. */
typedef struct {
    const struct gp_swirl_trace *trace;
    size_t commitment, width;
    size_t first_cell;
    size_t first_column; /* among all parts' */
} gp_swirl_part;

typedef struct gp_swirl_trace {
    const gp_air *air;
    size_t id; /* of the AIR */
    /* The second is at least log_skip. Row r is stacked at r << (log_lifted - log_height), with
     * zeros between; GKR and the constraints repeat the rows cyclically instead. */
    unsigned log_height, log_lifted;
    size_t first_leaf; /* of GKR; each interaction takes 2^log_lifted */
    size_t first_public;
    const gp_swirl_part *parts[GP_SWIRL_MAX_PARTS]; /* as the AIR numbers them */
} gp_swirl_trace;

/* Starts zeroed, and is freed whether or not a call failed. */
typedef struct {
    const gp_swirl_key *key;
    size_t trace_count;
    gp_swirl_trace *traces; /* by falling height, then by AIR */
    size_t *trace_of;       /* each AIR; SIZE_MAX if it is absent */

    /* In the order of the stacked reduction's claims: the traces' common parts, which share
     * commitment 0, then one part for each later commitment. */
    size_t part_count, column_count;
    gp_swirl_part *parts;
    size_t commitment_count, total_width;
    size_t *widths;      /* of each commitment's stacked matrix */
    size_t common_cells; /* of commitment 0, before the zeros that fill its last column */
    size_t public_count;

    size_t leaves;      /* of GKR, without padding */
    unsigned layers;    /* L: the bit length of `leaves` */
    unsigned rounds;    /* n_max: those of the constraints, after the skip */
    unsigned variables; /* of xi: max(layers, log_skip + rounds) */
    gp_arrays arrays;
} gp_swirl_shape;

#define GP_FOR_TRACES(t, shape)                                                                    \
    for (const gp_swirl_trace *t = (shape)->traces; t < (shape)->traces + (shape)->trace_count; t++)
#define GP_FOR_PARTS(part, shape)                                                                  \
    for (const gp_swirl_part *part = (shape)->parts; part < (shape)->parts + (shape)->part_count;  \
         part++)

/* Takes each AIR's log height or GP_ABSENT. Fails as GP_INVALID, with no file's name, if the key
 * does not allow them. */
gp_status gp_swirl_shape_new(gp_swirl_shape *shape, const gp_swirl_key *key,
                             const uint8_t *log_heights);
void gp_swirl_shape_free(gp_swirl_shape *shape);

/* NULL if the AIR is absent, or beyond the key's. */
static inline const gp_swirl_trace *gp_swirl_trace_of(const gp_swirl_shape *shape, size_t id) {
    const bool present = id < shape->key->air_count && shape->trace_of[id] != SIZE_MAX;
    return present ? &shape->traces[shape->trace_of[id]] : NULL;
}

/* Of a stacked matrix with that many cells. */
static inline size_t gp_swirl_width(const gp_swirl_parameters *parameters, size_t cells) {
    return gp_div_up(cells, (size_t)1 << parameters->log_height);
}

#endif
