/* Collects gates and sum wires, from either kind of file, into a gp_gates. */
#ifndef GP_SCHEME_CIRCOM_BUILDER_H
#define GP_SCHEME_CIRCOM_BUILDER_H

#include "scheme/circom/gates.h"

typedef struct {
    const char *name; /* of the file */
    gp_gates *gates;
    gp_buffer levels; /* of each sum wire, from 0 */
    uint32_t *slots;  /* a hash table of the constants' indices; 0 is free */
    size_t slot_count;
    bool out_of_memory;
} gp_gate_builder;

gp_status gp_gate_builder_start(gp_gate_builder *builder, gp_gates *gates, const char *name,
                                size_t wires, size_t publics, size_t fewest_gates);
void gp_gate_builder_add_gate(gp_gate_builder *builder, const uint32_t wires[GP_WIDTH],
                              const gp_fr selectors[GP_SELECTORS]);
/* Returns the new wire, the next after all so far. Its two wires must exist. */
uint32_t gp_gate_builder_add_sum(gp_gate_builder *builder, const gp_sum_wire *sum);
/* Adds what another builder, of the same wires, holds: as if it had been added here. */
void gp_gate_builder_append(gp_gate_builder *builder, const gp_gate_builder *other);
/* Fails once memory or a limit is exceeded. */
gp_status gp_gate_builder_check(const gp_gate_builder *builder);
/* Completes the gates if `status` is GP_OK, and frees the builder in any case. */
gp_status gp_gate_builder_finish(gp_gate_builder *builder, gp_status status);
void gp_gate_builder_free(gp_gate_builder *builder);

#endif
