/* What the prover and the verifier share: the messages, the transcript and the linearisation. Names
 * follow the PLONK paper, section 8, with snarkjs's xi for zeta. */
#ifndef GP_SCHEME_CIRCOM_PLONK_PROTOCOL_H
#define GP_SCHEME_CIRCOM_PLONK_PROTOCOL_H

#include "scheme/circom/circuit.h"

/* The last part of the quotient has n + 6 coefficients. */
#define GP_PLONK_EXTRA_POINTS 6

/* The committed polynomials: the key's, which start with the selectors, then the proof's. */
enum {
    GP_S1 = GP_SELECTORS,
    GP_S2,
    GP_S3,
    GP_A,
    GP_B,
    GP_C,
    GP_Z,
    GP_T1,
    GP_T2,
    GP_T3,
    GP_WXI,
    GP_WXIW,
    GP_PLONK_POLYS,
    GP_PLONK_FIXED = GP_A,
};

/* The proof's values: five polynomials at xi, then z at xi * w. */
enum { GP_EVAL_A, GP_EVAL_B, GP_EVAL_C, GP_EVAL_S1, GP_EVAL_S2, GP_EVAL_ZW, GP_PLONK_EVALS };
extern const unsigned GP_PLONK_OPENED[GP_PLONK_EVALS];

/* A key, and as much of a proof and its challenges as is known so far. */
typedef struct {
    unsigned log_n;
    size_t public_count;
    gp_fr k[GP_WIDTH];
    gp_g2 tau_g2;
    gp_g1 commitments[GP_PLONK_POLYS];

    const gp_fr *publics;
    gp_fr evals[GP_PLONK_EVALS];
    gp_copy_challenges copy;
    gp_fr alpha, xi, v, u;
} gp_plonk;

gp_plonk gp_plonk_start(const gp_circom_key *key);

/* The transcript, in order. Each step hashes one round's messages. */
void gp_plonk_draw_beta_gamma(gp_plonk *p);
void gp_plonk_draw_alpha(gp_plonk *p);
void gp_plonk_draw_xi(gp_plonk *p);
void gp_plonk_draw_v(gp_plonk *p);
void gp_plonk_draw_u(gp_plonk *p);

/* A weighted sum of the committed polynomials and a constant. */
typedef struct {
    gp_fr weights[GP_PLONK_POLYS], constant;
} gp_plonk_combination;

/* r, which is zero at xi if the proof is honest. */
gp_plonk_combination gp_plonk_linearise(const gp_plonk *p);
/* Adds v^(i + 1) * (polynomial i - its value) for the polynomials opened at xi. */
void gp_plonk_add_openings(gp_plonk_combination *sum, const gp_plonk *p);

/* plonk.c */
extern const gp_circom_system GP_PLONK_SYSTEM;

/* json.c */
void gp_plonk_add_key_members(cJSON **body, const gp_circom_key *key);
void gp_plonk_read_key_members(gp_circom_key *key, gp_json_reader *reader);
gp_status gp_plonk_write_proof(gp_document *proof, const gp_plonk *p);
gp_status gp_plonk_read_proof(gp_plonk *p, const gp_document *proof);

/* verify.c */
gp_status gp_plonk_verify(const gp_document *key, const gp_document *proof);
gp_status gp_plonk_calldata(gp_buffer *words, const gp_document *proof);

#endif
