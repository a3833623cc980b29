/* A Boojum circuit as the prover has it: on the host, and once loaded on the device. */
#ifndef GP_SCHEME_BOOJUM_CIRCUIT_H
#define GP_SCHEME_BOOJUM_CIRCUIT_H

#include "scheme/boojum/protocol.h"
#include "scheme/scheme.h"

typedef struct {
    gp_circuit base;
    gp_boojum b;
    gp_boojum_graphs graphs;
    gp_container sections; /* what a setup holds beside its key */
    size_t pattern_count;
    const gp_gl *patterns, *tables;
    const uint32_t *rows, *hints;
    gp_digest *cap; /* of the setup */

    gp_strategy strategy;
    gp_poly *variable_hints, *witness_hints; /* NULL if the strategy cuts */
    gp_matrix fixed;                         /* the setup's values, if the strategy keeps them */
    gp_oracle setup;
} gp_boojum_circuit;

static inline gp_matrix gp_boojum_new_columns(const gp_boojum *b, gp_device *device,
                                              gp_boojum_oracle oracle) {
    return gp_matrix_new(device, gp_boojum_rows(b), b->widths[oracle]);
}

/* witness.c */

/* The values may be unaligned. */
static inline gp_gl gp_boojum_value(const gp_witness *witness, size_t i) {
    gp_gl value;
    memcpy(&value, witness->values + i * sizeof value, sizeof value);
    return value;
}

gp_status gp_boojum_read_witness(const gp_circuit *circuit, gp_witness *witness,
                                 const gp_input *input);

/* check.c */

gp_status gp_boojum_check_witness(const gp_circuit *circuit, const gp_witness *witness);

/* load.c */

void gp_boojum_preprocess(gp_circuit *circuit, gp_device *device);
void gp_boojum_load(gp_circuit *circuit, gp_device *device, gp_strategy strategy);
/* Those of some columns, on the device; NULL for none. */
gp_poly *gp_boojum_upload_hints(const gp_boojum_circuit *c, gp_device *device, size_t first,
                                size_t columns);
/* How many of a commitment's cosets to keep. */
size_t gp_boojum_kept_cosets(const gp_boojum_circuit *c);

/* prove.c */

gp_status gp_boojum_prove(gp_circuit *circuit, gp_loaded_witness witness, gp_rng *rng,
                          gp_document *proof);

#endif
