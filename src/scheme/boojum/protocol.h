/* What Boojum's prover and verifier both know of a circuit, and the identities that they share.
 *
 *     oracle     its columns; those of the extension take two
 *     witness    variables, witnesses, multiplicities
 *     setup      sigmas, constants, tables
 *     stage 2    z, the partial products, each lookup's A, and B; all of the extension
 *     quotient   its chunks, of the extension */
#ifndef GP_SCHEME_BOOJUM_PROTOCOL_H
#define GP_SCHEME_BOOJUM_PROTOCOL_H

#include "format/boojum.h"
#include "format/constraints.h"
#include "proto/fri.h"

enum {
    GP_BOOJUM_MAX_LOG_N = 26,
    GP_BOOJUM_MAX_LOG_DOMAIN = 31,
    GP_BOOJUM_MAX_LOG_LDE = 10,
    GP_BOOJUM_MAX_LOG_CAP = 16,
    GP_BOOJUM_MAX_LOG_CHUNKS = 5,
    GP_BOOJUM_MAX_COLUMNS = 1024, /* of each kind */
    GP_BOOJUM_MAX_GATES = 256,
    GP_BOOJUM_MAX_DEPTH = 32, /* of a selector */
    GP_BOOJUM_MAX_SECURITY = 256,
    GP_BOOJUM_MAX_POW_BITS = 32,
};

/* Also the inputs of every graph. The quotient's read stage 2 at w x in the place of the last. */
typedef enum { GP_WITNESS, GP_SETUP, GP_STAGE_2, GP_QUOTIENT, GP_ORACLES } gp_boojum_oracle;
#define GP_NEXT_ROW GP_QUOTIENT

/* Every graph's parameters: these, then the openings, the public inputs, and those inputs' points.
 * As no kernel holds a point, circuits that differ only in height share theirs. */
enum { GP_BETA, GP_GAMMA, GP_LOOKUP_BETA, GP_LOOKUP_GAMMA, GP_ALPHA, GP_Z, GP_DEEP, GP_CHALLENGES };

/* Where polynomials are opened. */
enum { GP_AT_Z, GP_AT_NEXT, GP_AT_ZERO, GP_OPENING_POINTS };

/* The product, over d < depth, of constant column d if bit d of `path` is set, or else 1 - it. */
typedef struct {
    unsigned depth;
    uint32_t path;
} gp_selector;

typedef struct {
    const char *name;
    size_t first_term, repetitions, terms; /* `terms` in each repetition */
    gp_selector selector;
} gp_boojum_gate;

/* Starts zeroed, borrows from its file, and is freed whether or not a call failed. */
typedef struct {
    gp_container sections; /* those that a key carries */
    cJSON *description;
    gp_buffer geometry; /* fixed_parameters, in bincode */

    gp_fri_parameters fri;
    size_t security_level;
    unsigned log_chunks; /* of the quotient, and of the columns in a step of the permutation */
    size_t variables, witnesses, constants, widths[GP_ORACLES];
    size_t products; /* z and the partial products */
    gp_gl shifts[GP_BOOJUM_MAX_COLUMNS];

    /* Lookup i takes `lookup_span` variables from first_lookup + i * lookup_span on. If the tables
     * have a column more, it is matched by the constant column `table_id`. */
    size_t lookups, first_lookup, lookup_span, table_id, table_columns, table_rows;

    size_t public_count;
    struct {
        uint64_t column, row;
    } publics[GP_BOOJUM_MAX_PUBLICS];

    size_t gate_count;
    gp_boojum_gate gates[GP_BOOJUM_MAX_GATES];
    gp_constraints constraints;

    /* The polynomials that are opened; those for point p start at first_opening[p]. */
    gp_cell *opened;
    size_t first_opening[GP_OPENING_POINTS + 1];
} gp_boojum;

/* protocol.c */

/* From a circuit file. */
gp_status gp_boojum_read(gp_boojum *b, const gp_container *file);
void gp_boojum_free(gp_boojum *b);

static inline size_t gp_boojum_rows(const gp_boojum *b) {
    return (size_t)1 << b->fri.log_n;
}

static inline size_t gp_boojum_first_public(const gp_boojum *b) {
    return GP_CHALLENGES + b->first_opening[GP_OPENING_POINTS];
}

static inline size_t gp_boojum_first_point(const gp_boojum *b) {
    return gp_boojum_first_public(b) + b->public_count;
}

/* Column j of a lookup, for j < table_columns. */
gp_cell gp_boojum_lookup_cell(const gp_boojum *b, size_t lookup, size_t j);

/* identities.c */

/* Starts zeroed, and is freed whether or not a call failed. */
typedef struct {
    /* The quotient is the sum of these. Part k has at most 2^k chunks, or is NULL. */
    gp_graph *quotient[GP_BOOJUM_MAX_LOG_CHUNKS + 1];
    gp_graph *deep;
    /* The prover's. The first gives, on each row, the permutation's ratio up to the end of each
     * step, then the lookups' fractions. The second gives stage 2 from z and those, which it reads
     * in that order in the place of stage 2. */
    gp_graph *fractions, *stage_2;
} gp_boojum_graphs;

gp_status gp_boojum_build(gp_boojum_graphs *graphs, const gp_boojum *b, bool for_prover);
void gp_boojum_graphs_free(gp_boojum_graphs *graphs);

/* records.c */

/* Starts zeroed, and is freed whether or not a call failed. */
typedef struct {
    gp_ext *parameters;
    gp_merkle trees[GP_ORACLES];
    gp_fri fri;
} gp_boojum_proof;

gp_status gp_boojum_proof_new(gp_boojum_proof *proof, const gp_boojum *b);
void gp_boojum_proof_free(gp_boojum_proof *proof);
gp_status gp_boojum_proof_write(gp_document *document, gp_boojum_proof *proof, const gp_boojum *b);
/* Fails unless the settings and every length are the key's, and every value is canonical. */
gp_status gp_boojum_proof_read(gp_boojum_proof *proof, const gp_boojum *b,
                               const gp_document *document);

gp_status gp_boojum_key_write(gp_document *key, const gp_boojum *b, gp_digest *cap);
/* The caller frees `*cap` even on failure. */
gp_status gp_boojum_key_read(gp_boojum *b, gp_digest **cap, const gp_document *key);
gp_status gp_boojum_check_key(gp_document *key);

/* verify.c */

/* Absorbs an oracle's cap, or for GP_ORACLES the openings, and draws the challenges that follow.
 * The setup's cap is followed by the public inputs. A verifier has no `committed`. */
void gp_boojum_absorb(gp_boojum_proof *proof, gp_sponge *sponge, const gp_boojum *b,
                      gp_boojum_oracle oracle, const gp_oracle *committed);
gp_status gp_boojum_verify(const gp_document *key, const gp_document *proof);

#endif
