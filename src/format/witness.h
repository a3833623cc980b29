/* A witness in host memory, whatever file it came from. */
#ifndef GP_FORMAT_WITNESS_H
#define GP_FORMAT_WITNESS_H

#include "base/input.h"
#include "gpuprove/field.h"
#include "math/reduced.h"

/* Starts zeroed. */
typedef struct {
    const char *name;
    const uint8_t *values; /* its field's plain little-endian values; unaligned, borrowed */
    size_t count;
    uint32_t *indices; /* what its scheme derives from it on the host, if anything; owned */
    void *reduced;     /* the values, if the file's could not serve; owned */

    /* Only where witnesses differ in shape: */
    size_t room;      /* the values that it takes on the device, of which `values` are the first */
    size_t committed; /* about how many values the leaves of its proof hold */
    void *details;    /* its scheme's own */
    void (*free_details)(void *details);
} gp_witness;

static inline gp_u256 gp_witness_value(const gp_witness *witness, size_t i) {
    gp_u256 value;
    memcpy(&value, witness->values + i * sizeof value, sizeof value);
    return value;
}

/* Boojum's WitnessVec in bincode: pairs of a column and a row, values, and counts of 4 bytes. */
typedef struct {
    gp_bytes public_cells, values, multiplicities;
} gp_witness_vec;

/* Whether the bytes are exactly one, with some values. */
bool gp_witness_vec_open(gp_witness_vec *out, gp_bytes bytes);

/* Its message never shows a value. */
gp_status gp_witness_check_range(const gp_witness *witness);
void gp_witness_free(gp_witness *witness);

#endif
