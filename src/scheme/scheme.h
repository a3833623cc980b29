/* What a proof system provides. Commands reach a scheme only through this table. */
#ifndef GP_SCHEME_SCHEME_H
#define GP_SCHEME_SCHEME_H

#include "format/document.h"
#include "format/wtns.h"
#include "math/rng.h"
#include "proto/srs.h"

typedef struct gp_scheme gp_scheme;

/* The first member of each scheme's own state for a circuit. */
typedef struct {
    const gp_scheme *scheme;
    size_t wires; /* the length of a witness */
    size_t publics, gates;
    unsigned log_n;
    size_t srs_points;   /* how many it needs */
    bool wants_lagrange; /* whether setup should add srs.lagrange */
    gp_srs srs;          /* without points until the circuit has one */
} gp_circuit;

/* What to keep on the device to make later proofs faster. */
typedef struct {
    bool cosets, tables;
} gp_strategy;

/* A circuit borrows from the input or container that it was made from. Outputs of a failed call are
 * still to be freed. */
struct gp_scheme {
    const char *name;

    /* Setup: read a circuit, give it an SRS, preprocess it as part of a device job, then store it.
     */
    gp_status (*import)(gp_circuit **circuit, const gp_input *input);
    void (*preprocess)(gp_circuit *circuit, gp_device *device);
    gp_status (*store)(const gp_circuit *circuit, gp_container *setup, gp_document *key);
    /* The key that an upstream proving key holds. */
    gp_status (*import_key)(gp_document *key, const gp_input *input);
    /* Writes an opened circuit as snarkjs's proving key, with a device job of its own. */
    gp_status (*export_zkey)(const gp_circuit *circuit, gp_device *device, const gp_output *output);

    /* Proving. `load` and `prove` are parts of device jobs; `witness` holds plain integers. */
    gp_status (*open)(gp_circuit **circuit, const gp_container *setup, const gp_document *key);
    void (*load)(gp_circuit *circuit, gp_device *device, gp_strategy strategy);
    gp_status (*prove)(gp_circuit *circuit, const gp_poly *witness, gp_rng *rng,
                       gp_document *proof);
    /* Checks a witness on the host alone, naming the first constraint that fails. */
    gp_status (*check_witness)(const gp_circuit *circuit, const gp_witness *witness);
    void (*close)(gp_circuit *circuit);

    /* Checks a key's values, and fills in its sizes and its mark of the test SRS. */
    gp_status (*check_key)(gp_document *key);
    gp_status (*verify)(const gp_document *key, const gp_document *proof);
    /* The proof's 256-bit words, as gp_u256, in the order that the scheme's contract takes them. */
    gp_status (*calldata)(gp_buffer *words, const gp_document *proof);
};

/* `file` is the file that names the scheme, or NULL if the user does. */
gp_status gp_scheme_find(const gp_scheme **scheme, const char *name, const char *file);
/* The scheme that a circuit file is for: `requested`, which may be NULL, or else the file's own. */
gp_status gp_scheme_for(const gp_scheme **scheme, const gp_input *circuit, const char *requested);

void gp_circuit_close(gp_circuit *circuit);

#endif
