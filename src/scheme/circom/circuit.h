/* What snarkjs's proof systems share: a circuit's way from a file to a setup and back, and most of
 * a verification key. */
#ifndef GP_SCHEME_CIRCOM_CIRCUIT_H
#define GP_SCHEME_CIRCOM_CIRCUIT_H

#include "format/json_points.h"
#include "proto/permutation.h"
#include "scheme/circom/gates.h"
#include "scheme/scheme.h"

/* What a system has no use for is zero. */
typedef struct {
    unsigned log_n;
    size_t public_count;
    gp_fr k[GP_WIDTH];
    gp_g2 tau_g2;
    gp_g1 commitments[GP_ZKEY_COMMITMENTS];
    gp_fr roots[GP_ZKEY_ROOTS];
} gp_circom_key;

/* How a system differs. */
typedef struct {
    const gp_scheme *scheme;
    const gp_zkey_layout *zkey;
    unsigned max_log_n;
    unsigned blinded_rows; /* the last rows, which hold no gate and are tied to no cell */
    bool drops_zero_terms;
    /* The key's JSON members after k2. */
    void (*add_members)(cJSON **body, const gp_circom_key *key);
    void (*read_members)(gp_circom_key *key, gp_json_reader *reader);
} gp_circom_system;

/* The first member of a system's circuit. */
typedef struct {
    gp_circuit base;
    const gp_circom_system *system;
    gp_gates gates;
    gp_circom_key key;
    gp_fr *publics; /* room for one proof's */

    /* If the gates came from a .zkey, setup must arrive at its key. */
    bool from_zkey;
    gp_circom_key zkey_key;

    gp_loaded_gates loaded; /* on the device */
} gp_circom_circuit;

/* circuit.c: entries of gp_scheme. A system's `preprocess` sets the commitments and roots. */
gp_status gp_circom_import(gp_circuit *base, const gp_input *input, const gp_circom_system *system);
gp_status gp_circom_store(const gp_circuit *base, gp_container *container, gp_document *key);
gp_status gp_circom_import_key(gp_document *document, const gp_input *input,
                               const gp_circom_system *system);
gp_status gp_circom_open(gp_circuit *base, const gp_container *container, const gp_document *key,
                         const gp_circom_system *system);
void gp_circom_close(gp_circuit *base);

/* Parts of device jobs. */
void gp_circom_load(gp_loaded_gates *loaded, gp_device *device, const gp_circom_circuit *circuit);
gp_permutation gp_circom_permutation(const gp_circom_circuit *circuit,
                                     const gp_loaded_gates *loaded);
/* Makes the values of a, b and c, and sets circuit->publics. */
void gp_circom_wires(gp_poly *wires[GP_WIDTH], const gp_circom_circuit *circuit,
                     const gp_poly *witness);

/* witness.c */
gp_status gp_circom_read_witness(const gp_circuit *base, gp_witness *witness,
                                 const gp_input *input);
/* Names the first .r1cs constraint that the witness fails. */
gp_status gp_circom_check_witness(const gp_circuit *base, const gp_witness *witness);

/* export.c */
gp_status gp_circom_export_zkey(const gp_circuit *base, gp_device *device, const gp_output *output);

/* json.c */
gp_status gp_circom_write_key(gp_document *document, const gp_circom_key *key,
                              const gp_circom_system *system);
gp_status gp_circom_read_key(gp_circom_key *key, const gp_document *document,
                             const gp_circom_system *system);
gp_status gp_circom_check_key(gp_document *document, const gp_circom_system *system);
/* Takes `body`, which may be NULL, and adds its labels. */
gp_status gp_circom_write_proof(gp_document *proof, cJSON *body, const gp_fr *publics, size_t count,
                                const gp_scheme *scheme);
gp_status gp_circom_check_labels(const gp_document *document, const gp_scheme *scheme);
gp_g1 gp_circom_proof_point(gp_json_reader *reader, const char *name);
/* The member must hold this root of unity. */
void gp_circom_require_root(gp_json_reader *reader, const char *name, gp_fr root);

#endif
