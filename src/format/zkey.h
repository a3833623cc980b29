/* snarkjs's .zkey files for PLONK. Their field elements are in Montgomery form. */
#ifndef GP_FORMAT_ZKEY_H
#define GP_FORMAT_ZKEY_H

#include "format/iden3.h"
#include "proto/srs.h"

/* A wire that is the weighted sum of two earlier ones. */
typedef struct {
    uint32_t wires[2];
    gp_fr weights[2];
} gp_sum_wire;

/* Sizes are checked; contents are not. */
typedef struct {
    const char *name;
    uint32_t wires; /* sum wires included */
    uint32_t publics, log_n, sums, gates;
    gp_fr k1, k2;
    gp_g1 commitments[8]; /* Qm Ql Qr Qo Qc S1 S2 S3 */
    gp_srs srs;
    gp_bytes sum_wires, hints[3], selectors[5];
} gp_zkey;

/* "groth16", "plonk" or "fflonk". */
gp_status gp_zkey_protocol(const char **protocol, const gp_input *input);
gp_status gp_zkey_open(gp_zkey *zkey, const gp_input *input);

gp_sum_wire gp_zkey_sum_wire(const gp_zkey *zkey, size_t i);
uint32_t gp_zkey_hint(const gp_zkey *zkey, size_t column, size_t row);
gp_fr gp_zkey_selector(const gp_zkey *zkey, size_t column, size_t row);

#endif
