/* A keyed hash that keeps up with memory: Keccak-256 of a secret and the message, whose whole
 * blocks NH, the universal hash of UMAC, first shrinks to 16 bytes each. Two blocks that were
 * chosen without the secret collide with probability at most 2^-64. */
#ifndef GP_MATH_MAC_H
#define GP_MATH_MAC_H

#include <stddef.h>
#include <stdint.h>

#define GP_MAC_BYTES 32
#define GP_MAC_BLOCK_WORDS 2048

typedef struct {
    uint8_t secret[GP_MAC_BYTES];
    uint64_t words[GP_MAC_BLOCK_WORDS]; /* NH's key */
} gp_mac_key;

void gp_mac_init(gp_mac_key *key, const uint8_t secret[GP_MAC_BYTES]);
/* Replaces `tag` by the hash of itself and the message, so that calls chain. */
void gp_mac(const gp_mac_key *key, uint8_t tag[GP_MAC_BYTES], const void *message, size_t size);

#endif
