/* A SWIRL circuit and its witnesses as the prover has them: on the host, and on the device. */
#ifndef GP_SCHEME_SWIRL_CIRCUIT_H
#define GP_SCHEME_SWIRL_CIRCUIT_H

#include <xxhash.h>

#include "scheme/swirl/prover.h"

typedef struct {
    gp_circuit base;
    gp_swirl_key key;
    gp_container sections; /* what a setup holds beside the key's */
    gp_bytes upstream_key;
    const gp_bb **preprocessed; /* each AIR's part, or NULL */
    gp_air_program *programs;   /* each AIR's; zeroed until a proof has it */
    gp_arrays arrays;

    gp_device *device;
    gp_strategy strategy;
    gp_swirl_commitment *fixed; /* to each AIR's preprocessed part */
    /* The commitments to the last witness's cached parts, in a scope of their own. */
    struct {
        gp_swirl_commitment *commitments; /* numbered as in its shape; NULL if there was none */
        XXH128_hash_t identity;
        gp_scope scope;
    } cached;
} gp_swirl_circuit;

/* The `details` of a gp_witness, whose values are the start of the common stacked matrix. */
typedef struct {
    gp_swirl_shape shape;
    const char *name;
    const gp_bb *(*cells)[GP_SWIRL_MAX_PARTS]; /* of each trace's parts, as files have them */
    gp_bb *publics;                            /* as in a proof */
    gp_digest *roots;                          /* likewise, but only those of cached parts */
    XXH128_hash_t identity;                    /* of the cached parts and their places */
    gp_bb *rest; /* of the common cells: those of short traces, spread out */
    gp_arrays arrays;
} gp_swirl_witness;

/* witness.c */

gp_status gp_swirl_read_witness(const gp_circuit *circuit, gp_witness *witness,
                                const gp_input *input);

/* check.c */

gp_status gp_swirl_check_witness(const gp_circuit *circuit, const gp_witness *witness);

/* parts.c: the commitments that outlast a proof */

void gp_swirl_preprocess(gp_circuit *circuit, gp_device *device);
void gp_swirl_load(gp_circuit *circuit, gp_device *device, gp_strategy strategy);
gp_status gp_swirl_admit(gp_circuit *circuit, const gp_witness *witness);

/* prove.c */

gp_status gp_swirl_prove(gp_circuit *circuit, gp_loaded_witness witness, gp_rng *rng,
                         gp_document *proof);

/* show.c: for the device's observer, if there is one */

/* Part j of an AIR, from its 2^log_height rows' places in a stacked matrix. */
void gp_swirl_show_part(const gp_swirl_key *key, size_t id, size_t j, unsigned log_height,
                        gp_matrix stacked, size_t first_cell);
/* All but the preprocessed parts, the stacked columns, and the rounds. */
gp_status gp_swirl_show_proof(const gp_swirl_prover *prover);

#endif
