/* SWIRL's transcripts: Poseidon2 sponges that overwrite their rate, and yield BabyBear values. */
#ifndef GP_PROTO_DUPLEX_H
#define GP_PROTO_DUPLEX_H

#include "device/device.h"
#include "gpuprove/babybear.h"
#include "gpuprove/poseidon2.h"

enum { GP_DUPLEX_DIGITS = 5 }; /* the values that an element of BN254 yields */

/* Starts zeroed but for its hash. */
typedef struct {
    gp_hash hash;
    gp_bb words[GP_BB_WIDTH];
    gp_fr elements[GP_FR_WIDTH];
    unsigned filled, left; /* of the rate: written since the last permutation, and still to read */
    /* Over BN254: the values that wait to fill an element, and those that one has yielded. */
    gp_bb packed[GP_BB_PACKED], digits[GP_DUPLEX_DIGITS];
    unsigned packed_count, digits_left;
} gp_duplex;

void gp_duplex_absorb(gp_duplex *duplex, const gp_bb *values, size_t count);
void gp_duplex_absorb_ext(gp_duplex *duplex, const gp_bb4 *values, size_t count);
void gp_duplex_absorb_digest(gp_duplex *duplex, gp_digest digest);
gp_bb4 gp_duplex_challenge(gp_duplex *duplex);
/* The lowest bits of one value. */
uint32_t gp_duplex_bits(gp_duplex *duplex, unsigned bits);

/* Absorbs a nonce, and tells whether `bits` zero bits follow. With no bits, nothing is absorbed
 * and the nonce must be 0. */
bool gp_duplex_check_work(gp_duplex *duplex, gp_bb nonce, unsigned bits);
/* Finds and absorbs the smallest such nonce. */
gp_bb gp_duplex_grind(gp_duplex *duplex, gp_device *device, unsigned bits);

#endif
