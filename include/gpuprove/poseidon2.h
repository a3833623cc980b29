/* The Poseidon2 permutations of Boojum and SWIRL, and the Merkle hashes over them, on the host. */
#ifndef GPUPROVE_POSEIDON2_H
#define GPUPROVE_POSEIDON2_H

#include "gpuprove/babybear.h"
#include "gpuprove/goldilocks.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GP_HALF_FULL_ROUNDS = 4,
    GP_GL_WIDTH = 12,
    GP_GL_RATE = 8,
    GP_GL_PARTIAL_ROUNDS = 22,
    GP_BB_WIDTH = 16,
    GP_BB_RATE = 8,
    GP_BB_PARTIAL_ROUNDS = 13,
    GP_FR_WIDTH = 3,
    GP_FR_RATE = 2,
    GP_FR_PARTIAL_ROUNDS = 56,
    GP_FR_PACKED = 3, /* Goldilocks values in an element, lowest first */
    GP_BB_PACKED = 8, /* BabyBear values likewise, of 31 bits each */
    GP_SEED_LENGTH = 4,
};

/* Boojum's hash Goldilocks values, and SWIRL's BabyBear values. */
typedef enum {
    GP_POSEIDON2_GOLDILOCKS,
    GP_POSEIDON2_BN254,
    GP_GL_HASHES,
    GP_POSEIDON2_BABYBEAR = GP_GL_HASHES,
    GP_POSEIDON2_BABYBEAR_BN254,
    GP_HASHES,
} gp_hash;

/* Of the values in a leaf. */
static inline gp_field gp_hash_field(gp_hash hash) {
    return hash < GP_GL_HASHES ? GP_GOLDILOCKS : GP_BABYBEAR;
}

/* Whether a digest is one element of BN254. */
static inline bool gp_is_bn254(gp_hash hash) {
    return hash == GP_POSEIDON2_BN254 || hash == GP_POSEIDON2_BABYBEAR_BN254;
}

/* As a circuit's description has it. */
static inline const char *gp_hash_name(gp_hash hash) {
    return gp_is_bn254(hash) ? "poseidon2-bn254" : "poseidon2";
}

typedef union {
    gp_gl words[4];
    gp_bb small[GP_BB_RATE];
    gp_fr fr; /* in Montgomery form */
} gp_digest;

static inline bool gp_digest_equal(gp_digest a, gp_digest b) {
    return gp_fr_equal(a.fr, b.fr);
}

/* A digest as it is stored: 256 plain bits. Reading fails unless they are canonical. */
gp_u256 gp_digest_words(gp_hash hash, gp_digest digest);
bool gp_digest_read(gp_digest *out, gp_hash hash, gp_u256 words);

void gp_poseidon2_gl(gp_gl state[GP_GL_WIDTH]);
void gp_poseidon2_bb(gp_bb state[GP_BB_WIDTH]);
/* Boojum's and SWIRL's differ in their constants. */
void gp_poseidon2_fr(gp_fr state[GP_FR_WIDTH]);
void gp_poseidon2_bb_fr(gp_fr state[GP_FR_WIDTH]);

/* Up to GP_BB_PACKED values as an integer, and as an element. */
static inline gp_u256 gp_packed_bits(const gp_bb *values, size_t count) {
    gp_u256 out = {{0}};
    for (size_t i = 0, bit = 0; i < count; i++, bit += 31) {
        out.limb[bit / 64] |= (uint64_t)values[i] << bit % 64;
        if (bit % 64 > 33) out.limb[bit / 64 + 1] |= values[i] >> (64 - bit % 64);
    }
    return out;
}

gp_fr gp_pack_bb(const gp_bb *values, size_t count);

/* The BabyBear values that a permutation absorbs. */
static inline size_t gp_block_length(gp_hash hash) {
    return gp_is_bn254(hash) ? GP_FR_RATE * GP_BB_PACKED : GP_BB_RATE;
}

/* A sponge that overwrites its rate with values of the hash's field. Boojum's fill the last block
 * with zeros, which over BN254 a 1 precedes. SWIRL's leave the rest of it as it is. */
gp_digest gp_hash_leaf(gp_hash hash, const void *values, size_t count);
gp_digest gp_hash_node(gp_hash hash, gp_digest left, gp_digest right);
/* The node `depth` levels above a leaf's, from its siblings on the way. */
gp_digest gp_hash_path(gp_hash hash, gp_digest node, size_t leaf, const gp_digest *path,
                       size_t depth);

/* A proof of work: a nonce gives a plain value that ends in `bits` <= 32 zeros.
 *
 * Boojum's is the digest of the leaf of the seed and the nonce's low and high halves. SWIRL's nonce
 * is a BabyBear value, which goes to `place` in the rate of a state, where over BN254 there is a
 * zero. The value is the last of the permuted rate, modulo BabyBear's prime. */
typedef struct {
    gp_hash hash;
    unsigned bits, place;
    union {
        gp_gl seed[GP_SEED_LENGTH];
        gp_bb words[GP_BB_WIDTH];
        gp_fr elements[GP_FR_WIDTH];
    };
} gp_puzzle;

/* `result` is Boojum's digest, or the last 32 bytes of SWIRL's rate. */
bool gp_is_solution(const gp_puzzle *puzzle, gp_digest result);
/* Only for Boojum's; SWIRL's transcript checks its own. */
bool gp_solves(const gp_puzzle *puzzle, uint64_t nonce);

#ifdef __cplusplus
}
#endif
#endif
