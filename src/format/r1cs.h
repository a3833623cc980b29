/* circom's .r1cs files: constraints A * B = C over sums of weighted wires. Wire 0 is the constant
 * 1, and the public signals follow it. */
#ifndef GP_FORMAT_R1CS_H
#define GP_FORMAT_R1CS_H

#include "format/iden3.h"

typedef struct {
    gp_fr weight;
    uint32_t wire;
} gp_r1cs_term;

typedef struct {
    const char *name;
    uint32_t wires, publics, constraints;
    gp_cursor unread;
} gp_r1cs;

gp_status gp_r1cs_open(gp_r1cs *r1cs, const gp_input *input);
/* Reads constraint number `index`, the next in the file. Each of the three buffers is refilled with
 * gp_r1cs_terms by ascending wire. */
gp_status gp_r1cs_read(gp_r1cs *r1cs, uint32_t index, gp_buffer sums[3]);
/* Passes over the next constraint, unchecked. */
void gp_r1cs_skip(gp_r1cs *r1cs);
/* Fails if anything follows the last constraint. */
gp_status gp_r1cs_end(const gp_r1cs *r1cs);

#endif
