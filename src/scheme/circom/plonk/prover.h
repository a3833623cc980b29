/* The prover's state. */
#ifndef GP_SCHEME_CIRCOM_PLONK_PROVER_H
#define GP_SCHEME_CIRCOM_PLONK_PROVER_H

#include "scheme/circom/plonk/protocol.h"

/* The quotient is found from its values on this many cosets of the domain. */
#define GP_PLONK_COSETS 3
/* Each is blinded by a multiple of X^n - 1 with this many random coefficients. */
#define GP_WIRE_BLINDERS 2
#define GP_PRODUCT_BLINDERS 3

extern const char *const GP_PLONK_NAMES[GP_PLONK_POLYS];

typedef struct {
    gp_circom_circuit circom;

    /* On the device, once loaded. */
    gp_poly *bases;
    gp_poly *wire_bases; /* for n values and two blinders; NULL without Lagrange points */
    gp_permutation permutation;
    gp_poly *fixed[GP_PLONK_FIXED];                   /* coefficients */
    gp_poly *cosets[GP_PLONK_COSETS][GP_PLONK_FIXED]; /* NULL where not kept */
} gp_plonk_circuit;

/* A proof in progress. */
typedef struct {
    const gp_plonk_circuit *circuit;
    gp_device *device;
    size_t n;
    gp_rng *rng;
    gp_plonk p;
    gp_poly *polys[GP_PLONK_POLYS]; /* coefficients */
    gp_poly *inputs;                /* the coefficients of the public-input polynomial */
    gp_poly *wires[GP_WIDTH];       /* values, until the grand product is made */
} gp_plonk_prover;

/* load.c */
/* The SRS, the hints and the key's polynomials. */
void gp_plonk_load_fixed(gp_plonk_circuit *circuit, gp_device *device, bool table);
void gp_plonk_load(gp_circuit *base, gp_device *device, gp_strategy strategy);

/* prove.c */
gp_status gp_plonk_prove(gp_circuit *base, gp_loaded_witness witness, gp_rng *rng,
                         gp_document *proof);

/* quotient.c */
void gp_plonk_keep_cosets(gp_plonk_circuit *circuit);
/* The 3n + 6 coefficients of t. */
gp_poly *gp_plonk_quotient(const gp_plonk_prover *prover);

#endif
