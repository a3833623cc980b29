/* What SWIRL's prover and verifier both know before a proof: the parameters and the AIRs. */
#ifndef GP_SCHEME_SWIRL_KEY_H
#define GP_SCHEME_SWIRL_KEY_H

#include "format/sections.h"
#include "format/swirl.h"
#include "gpuprove/babybear.h"
#include "gpuprove/poseidon2.h"

enum {
    GP_SWIRL_MAX_LOG_SKIP = 6,
    GP_SWIRL_MAX_LOG_DOMAIN = 27, /* of a codeword */
    GP_SWIRL_MAX_LOG_FOLD = 6,
    GP_SWIRL_MAX_ROUNDS = 27, /* of WHIR */
    GP_SWIRL_MAX_QUERIES = 4096,
    GP_SWIRL_MAX_POW_BITS = 27,
    GP_SWIRL_MAX_DEGREE = 8,
    GP_SWIRL_MAX_AIRS = 1024,
    GP_SWIRL_MAX_PARTS = 6,         /* of an AIR */
    GP_SWIRL_MAX_COLUMNS = 1 << 16, /* of a part, and of all stacked matrices together */
    GP_SWIRL_MAX_NODES = 1 << 22,   /* of all AIRs together; likewise in all messages */
    GP_SWIRL_MAX_TERMS = 1 << 16,   /* its constraints, interactions or public values */
    GP_SWIRL_MAX_LIMITS = 4096,
    GP_SWIRL_BUSES = 1 << 16,
    GP_SWIRL_MAX_VARIABLES = 40, /* of any point */
};

typedef struct {
    gp_hash hash;
    unsigned log_skip;   /* l */
    unsigned log_height; /* m = l + n_stack, of a stacked matrix */
    unsigned log_blowup;
    unsigned degree;  /* d, which sets the sizes of messages; no constraint's is higher */
    size_t max_width; /* of a proof's stacked matrices together */
    unsigned log_fold, rounds, log_final; /* of WHIR: k * rounds + log_final = m */
    size_t queries[GP_SWIRL_MAX_ROUNDS], total_queries;
    unsigned logup_bits, mu_bits, fold_bits, query_bits; /* of the proofs of work */
} gp_swirl_parameters;

/* Of the codeword that a round of WHIR queries. Round 0 has the stacked matrices'. */
static inline unsigned gp_swirl_log_domain(const gp_swirl_parameters *p, size_t round) {
    return p->log_height + p->log_blowup - (unsigned)round;
}

typedef enum {
    GP_AIR_CONSTANT, /* the plain value a */
    GP_AIR_PUBLIC,   /* public value a */
    GP_AIR_CELL,     /* column b of part a */
    GP_AIR_NEXT,     /* the same in the next row, cyclically */
    GP_AIR_FIRST,    /* the selectors; the third is 1 minus the second */
    GP_AIR_LAST,
    GP_AIR_TRANSITION,
    GP_AIR_NEGATE, /* of node a */
    GP_AIR_ADD,    /* of nodes a and b */
    GP_AIR_SUB,
    GP_AIR_MUL,
} gp_air_operation;

/* Its operands come before it. */
typedef struct {
    gp_air_operation operation;
    uint32_t a, b;
    uint32_t degree; /* in cells and selectors */
} gp_air_node;

/* The fraction count / (alpha + the sum of beta^i message[i] + beta^length (bus + 1)). */
typedef struct {
    const uint32_t *message; /* nodes, like `count` */
    uint32_t length, count, bus;
} gp_interaction;

/* Its parts are in the order of their openings: the common trace, the preprocessed one if there is
 * one, then the cached ones. Only the first may have no columns. */
typedef struct {
    const char *name;
    bool required;
    bool rotates;      /* whether every column is opened at the next row too */
    bool preprocessed; /* which fixes the next two */
    unsigned log_height;
    gp_digest root;
    size_t part_count, widths[GP_SWIRL_MAX_PARTS];
    size_t public_count;
    unsigned degree; /* the highest of its constraints, counts and messages */

    size_t node_count, constraint_count, interaction_count;
    const gp_air_node *nodes;
    const uint32_t *constraints; /* nodes; constraint i is weighed by lambda^i */
    const gp_interaction *interactions;
} gp_air;

/* Starts zeroed, borrows from its file, and is freed whether or not a call failed. */
typedef struct {
    gp_swirl_parameters parameters;
    gp_digest pre_hash;
    size_t air_count;
    gp_air *airs;
    /* Each limit is a weight for every AIR, and then a bound that the weighted sum of the lifted
     * heights stays below. */
    size_t limit_count;
    uint32_t *limits;

    gp_container sections; /* those that a key carries */
    cJSON *description;
    gp_air_node *nodes; /* of all AIRs, like the next */
    gp_interaction *interactions;
} gp_swirl_key;

/* From a circuit file or a setup. */
gp_status gp_swirl_key_read(gp_swirl_key *key, const gp_container *file);
void gp_swirl_key_free(gp_swirl_key *key);

/* A verification key is upstream's, which gpuprove does not read, with those sections attached. */
gp_status gp_swirl_key_write(gp_document *document, const gp_swirl_key *key, gp_bytes upstream);
gp_status gp_swirl_key_open(gp_swirl_key *key, const gp_document *document);
gp_status gp_swirl_check_key(gp_document *document);

/* A digest's GP_SWIRL_DIGEST_SIZE bytes in a file. Reading fails unless they are canonical. */
bool gp_swirl_digest_read(gp_digest *digest, gp_hash hash, const uint8_t *bytes);
void gp_swirl_digest_write(uint8_t *bytes, gp_hash hash, gp_digest digest);

/* Its first cached part. */
static inline size_t gp_first_cached(const gp_air *air) {
    return 1 + (size_t)air->preprocessed;
}

/* expressions.c */

/* Fills in the AIRs' nodes, constraints and interactions, whose numbers are known. */
gp_status gp_swirl_read_expressions(gp_swirl_key *key, gp_sections from);

#endif
