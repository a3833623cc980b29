/* snarkjs's .zkey files for PLONK. Their field elements are in Montgomery form. */
#ifndef GP_FORMAT_ZKEY_H
#define GP_FORMAT_ZKEY_H

#include "format/iden3.h"
#include "proto/srs.h"

/* A polynomial is stored as n coefficients, then its values on the domain of size 4n. */
enum {
    GP_ZKEY_PROTOCOL = 1,
    GP_ZKEY_HEADER = 2,
    GP_ZKEY_SUM_WIRES = 3,
    GP_ZKEY_HINTS = 4,     /* three sections: a b c */
    GP_ZKEY_SELECTORS = 7, /* five sections: qm ql qr qo qc */
    GP_ZKEY_SIGMAS = 12,
    GP_ZKEY_LAGRANGE = 13,
    GP_ZKEY_SRS = 14,
};
#define GP_ZKEY_LOG_BLOWUP 2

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

/* Writing, which needs only the header's fields. */

/* One for each public signal's row, and at least one. */
size_t gp_zkey_lagrange_count(const gp_zkey *zkey);
size_t gp_zkey_file_size(const gp_zkey *zkey);
/* Starts the file, up to the end of its header. Every later section is to follow. */
void gp_zkey_write_header(FILE *stream, const gp_zkey *zkey);
/* The section's data is to follow. */
void gp_zkey_write_section(FILE *stream, const gp_zkey *zkey, unsigned id);

#endif
