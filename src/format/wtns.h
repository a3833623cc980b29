/* circom's .wtns files: a value for each wire. */
#ifndef GP_FORMAT_WTNS_H
#define GP_FORMAT_WTNS_H

#include "format/iden3.h"

typedef struct {
    const char *name;
    const uint8_t *values; /* plain little-endian integers below r; unaligned */
    size_t count;
} gp_witness;

/* Messages never show a value. */
gp_status gp_wtns_open(gp_witness *witness, const gp_input *input);

static inline gp_u256 gp_witness_value(const gp_witness *witness, size_t i) {
    gp_u256 value;
    memcpy(&value, witness->values + i * sizeof value, sizeof value);
    return value;
}

#endif
