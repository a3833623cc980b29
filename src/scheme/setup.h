/* Making and opening setups, for any scheme. */
#ifndef GP_SCHEME_SETUP_H
#define GP_SCHEME_SETUP_H

#include "format/ceremony.h"
#include "scheme/scheme.h"

/* Starts zeroed, borrows from its inputs, and is closed whether or not a call failed. */
typedef struct {
    gp_container container;
    gp_circuit *circuit;
    gp_document key;
    gp_buffer key_text;
    gp_g1 *test_points, *lagrange_points; /* where they were made here */
} gp_setup;

/* Makes setup->circuit from a circuit file. */
gp_status gp_setup_import(gp_setup *setup, const gp_scheme *scheme, const gp_input *input);
/* Makes the container and key of setup->circuit. The SRS is the circuit's own if it has one, else
 * `ceremony`, else the insecure test SRS. */
gp_status gp_setup_make(gp_setup *setup, gp_device *device, gp_ceremony *ceremony);
/* Its first step, in preprocess.c. */
gp_status gp_preprocess(gp_setup *setup, gp_device *device, gp_ceremony *ceremony);

gp_status gp_setup_open(gp_setup *setup, const gp_input *input);
/* Another instance of an opened setup's circuit, for another device. */
gp_status gp_setup_reopen(gp_circuit **circuit, const gp_setup *setup);
/* Takes NULL too. */
void gp_circuit_close(gp_circuit *circuit);
void gp_setup_close(gp_setup *setup);

/* Reads and checks a key or a proof, or the key in a setup or an upstream proving key. */
gp_status gp_document_open(gp_document *document, const gp_scheme **scheme, const gp_input *input);

#endif
