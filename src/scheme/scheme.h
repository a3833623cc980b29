/* What a proof system provides. Setup, proving and verifying reach it only through this table. */
#ifndef GP_SCHEME_SCHEME_H
#define GP_SCHEME_SCHEME_H

#include "device/matrix/ahead.h"
#include "format/document.h"
#include "format/witness.h"
#include "math/rng.h"
#include "proto/srs.h"
#include "proto/strategy.h"

typedef struct gp_scheme gp_scheme;

/* The first member of each scheme's own state for a circuit. That starts zeroed but for the first
 * two members; `import` and `open` fill in the figures. */
typedef struct {
    const gp_scheme *scheme;
    const char *name;       /* of the file that it was read from */
    size_t wires;           /* the length of a witness */
    size_t witness_indices; /* how many indices `read_witness` adds to one */
    uint64_t generator;     /* of its roots of unity; 0 for GP_FR_GENERATOR */
    size_t publics, gates, airs;
    unsigned log_n;
    size_t srs_points;   /* how many it needs */
    bool wants_lagrange; /* whether its SRS must have Lagrange points */
    gp_srs srs;          /* without points until the circuit has one */
    /* Of a transparent scheme: about how many values its leaves hold, for estimates of work. */
    struct {
        gp_hash hash;
        size_t setup, proof; /* a shaped scheme's witness tells the second */
        size_t nonces;       /* that the device tries in a proof, on average */
    } trees;
} gp_circuit;

/* A gp_witness on the device: plain integers, and its indices or NULL. A shaped scheme has `cells`
 * instead: one row of BabyBear values, with at least the witness's room. */
typedef struct {
    gp_poly *values, *indices;
    gp_matrix cells;
    const gp_witness *host;    /* NULL in the plan of a scheme that is not shaped */
    const gp_arrival *arrival; /* if the cells are not there yet */
} gp_loaded_witness;

/* A circuit borrows from the input or container that it was made from. Outputs of a failed call are
 * still to be freed. */
struct gp_scheme {
    const char *name;
    size_t circuit_size; /* of its own state */
    gp_field field;      /* of its witnesses and polynomials */
    bool circom;         /* whether it takes an .r1cs or a .zkey, and not an exported circuit */
    bool transparent;    /* whether it commits by hashing, and so has no SRS */
    bool shaped; /* whether witnesses differ in shape, and so in the memory that they need */

    /* Setup: read a circuit, give it an SRS, preprocess it as part of a device job, then store it.
     * The SRS is stored and opened for it. */
    gp_status (*import)(gp_circuit *circuit, const gp_input *input);
    /* Follows `import`; NULL if the scheme's circuit files need no hint file. */
    gp_status (*import_hints)(gp_circuit *circuit, const gp_input *input);
    void (*preprocess)(gp_circuit *circuit, gp_device *device);
    gp_status (*store)(const gp_circuit *circuit, gp_container *setup, gp_document *key);
    /* The key that an upstream proving key holds. */
    gp_status (*import_key)(gp_document *key, const gp_input *input);
    /* Writes an opened circuit as snarkjs's proving key, with a device job of its own. NULL, like
     * `import_key`, if the scheme has none. */
    gp_status (*export_zkey)(const gp_circuit *circuit, gp_device *device, const gp_output *output);

    /* Proving. `load` and `prove` are parts of device jobs. */
    gp_status (*open)(gp_circuit *circuit, const gp_container *setup, const gp_document *key);
    void (*load)(gp_circuit *circuit, gp_device *device, gp_strategy strategy);
    size_t proofs_for_tables;  /* that repay their building on an H100, at the largest sizes */
    bool cosets_before_tables; /* which saves more time, if only one fits */
    /* Reads a witness and checks that it is of the circuit's length, beside other proofs. */
    gp_status (*read_witness)(const gp_circuit *circuit, gp_witness *witness,
                              const gp_input *input);
    /* If not NULL, does on the host what the first witness will need, while the device starts. */
    gp_status (*foresee)(gp_circuit *circuit, const gp_witness *witness);
    /* If not NULL, precedes `prove`, and may leave on the device what later proofs can use. */
    gp_status (*admit)(gp_circuit *circuit, const gp_witness *witness);
    gp_status (*prove)(gp_circuit *circuit, gp_loaded_witness witness, gp_rng *rng,
                       gp_document *proof);
    /* Checks a witness on the host alone, naming the first constraint that fails. */
    gp_status (*check_witness)(const gp_circuit *circuit, const gp_witness *witness);
    /* Frees what the circuit holds, but not itself. */
    void (*close)(gp_circuit *circuit);

    /* Checks a key's values, and fills in the document's figures. */
    gp_status (*check_key)(gp_document *key);
    gp_status (*verify)(const gp_document *key, const gp_document *proof);
    /* If not NULL, adds "name: value" lines to what `dump` tells of a proof. */
    void (*describe_proof)(FILE *stream, const gp_document *proof);
    /* The proof's 256-bit words, as gp_u256, in the order that the scheme's contract takes them.
     * NULL if it has none. */
    gp_status (*calldata)(gp_buffer *words, const gp_document *proof);
    bool inputs_first; /* whether that contract takes the public inputs before the proof */
    bool pads_inputs;  /* whether it takes one zero in place of none */
};

/* `file` is the file that names the scheme, or NULL if the user does. */
gp_status gp_scheme_find(const gp_scheme **scheme, const char *name, const char *file);
/* The scheme that a circuit file is for: `requested`, which may be NULL, or else the file's own. */
gp_status gp_scheme_for(const gp_scheme **scheme, const gp_input *circuit, const char *requested);

/* What `verify` returns: GP_OK, or GP_INVALID with a message that names both files. */
gp_status gp_verdict(bool holds, const gp_document *key, const gp_document *proof);

#endif
