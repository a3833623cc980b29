/* fflonk (Gabizon and Williamson): what the prover and the verifier share, in any dialect.
 *
 * PLONK's polynomials fall into three groups. Each group of m is interleaved into one polynomial,
 * whose values at the m-th roots of xi tell its parts' values at xi. One opening (Boneh, Drake,
 * Fisch and Gabizon, section 4) covers all three. Each identity has a quotient of its own. */
#ifndef GP_PROTO_FFLONK_PROTOCOL_H
#define GP_PROTO_FFLONK_PROTOCOL_H

#include "base/bytes.h"
#include "math/pairing.h"
#include "proto/permutation.h"
#include "proto/transcript.h"

#define GP_FF_WIDTH 3

/* The parts, in the order in which they are interleaved. */
enum {
    GP_FF_QL,
    GP_FF_QR,
    GP_FF_QO,
    GP_FF_QM,
    GP_FF_QC,
    GP_FF_S1,
    GP_FF_S2,
    GP_FF_S3,

    GP_FF_A,
    GP_FF_B,
    GP_FF_C,
    GP_FF_T0, /* the gates' quotient */

    GP_FF_Z,
    GP_FF_T1, /* the copy argument's two quotients, in the dialect's order */
    GP_FF_T2,

    /* The last group is also opened at xi * w. These name its values there. */
    GP_FF_ZW,
    GP_FF_T1W,
    GP_FF_T2W,

    GP_FF_VALUES,
    GP_FF_PARTS = GP_FF_ZW,
    GP_FF_FIXED = GP_FF_A,
    GP_FF_SELECTORS = GP_FF_S1,
};

/* The commitments: one for each group, of which the first is the key's, then the opening's. */
enum { GP_FF_C0, GP_FF_C1, GP_FF_C2, GP_FF_W1, GP_FF_W2, GP_FF_POINTS, GP_FF_GROUPS = GP_FF_W1 };

typedef struct {
    unsigned first, count;
} gp_fflonk_group;

extern const gp_fflonk_group GP_FF_GROUP[GP_FF_GROUPS];

/* A proof leaves out the three quotients' values at xi. */
#define GP_FF_SENT (GP_FF_VALUES - 3)

typedef struct {
    const char *names[GP_FF_PARTS];
    unsigned sent[GP_FF_SENT]; /* in the order of the transcript and the proof */
    uint64_t generator;        /* of the roots of unity */
    bool rolling;              /* the transcript's kind */
    bool key_first;            /* whether it takes C0 before the public inputs */
    bool negates_inputs;
    unsigned step, boundary; /* GP_FF_T1 and GP_FF_T2 */
    /* Each wire's last rows are random, and z gets a random multiple of X^n - 1. */
    unsigned blinded_rows, product_blinders;
} gp_fflonk_dialect;

/* A key, and as much of a proof and its challenges as is known so far. */
typedef struct {
    const gp_fflonk_dialect *dialect;
    unsigned log_n;
    size_t public_count;
    gp_fr k[GP_FF_WIDTH];
    gp_g2 tau_g2;
    gp_g1 commitments[GP_FF_POINTS];

    const gp_fr *publics;
    gp_fr values[GP_FF_VALUES];
    gp_transcript transcript;
    gp_copy_challenges copy;
    gp_fr seed, xi, xi_w, alpha, y; /* xi = seed^24 */
} gp_fflonk;

gp_fr gp_fflonk_root(const gp_fflonk_dialect *dialect, unsigned log_n);
/* The cube root of the domain's generator that lies in the domain. */
gp_fr gp_fflonk_cube_root(const gp_fflonk_dialect *dialect, unsigned log_n);
/* 5^((r - 1) / 3), which has order 3. */
gp_fr gp_fflonk_third_root(void);
gp_fr gp_fflonk_input_sign(const gp_fflonk_dialect *dialect);
void gp_fflonk_get_sent(gp_fr sent[GP_FF_SENT], const gp_fflonk *p);
void gp_fflonk_set_sent(gp_fflonk *p, const gp_fr sent[GP_FF_SENT]);

/* The transcript, in order. Each step hashes one round's messages. */
void gp_fflonk_draw_beta_gamma(gp_fflonk *p);
void gp_fflonk_draw_xi(gp_fflonk *p);
void gp_fflonk_draw_alpha(gp_fflonk *p);
void gp_fflonk_draw_y(gp_fflonk *p);

/* The value at y of the polynomial that is zero where the group is opened. */
gp_fr gp_fflonk_vanishing(const gp_fflonk *p, unsigned group);
/* The weights of C0, C1, C2 and W1 in the sum that W2 opens at y. */
void gp_fflonk_weights(gp_fr weights[GP_FF_W2], const gp_fflonk *p);

/* A contract interpolates each group through its opening points, and evaluates the result at y.
 * Proofs spare it the inversion of these denominators. */
#define GP_FF_DENOMINATORS GP_FF_VALUES
void gp_fflonk_denominators(gp_fr out[GP_FF_DENOMINATORS], const gp_fflonk *p);

/* verify.c */
/* Takes a key, the public inputs and a proof, and leaves the challenges in `p`. */
bool gp_fflonk_holds(gp_fflonk *p);
/* The 24 words that either dialect's contract takes: four points, the values and one inverse. */
gp_status gp_fflonk_calldata(gp_buffer *words, const gp_fflonk *p, gp_fr inverse);

#endif
