/* Keccak-256 as Ethereum uses it, which pads differently from SHA3-256. */
#ifndef GP_MATH_KECCAK_H
#define GP_MATH_KECCAK_H

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct {
    uint64_t lanes[25];
    size_t filled;
} gp_keccak;

void gp_keccak_absorb(gp_keccak *hash, const void *data, size_t size);
/* Leaves the hash ready for a new message. */
void gp_keccak_finish(gp_keccak *hash, uint8_t digest[32]);

#endif
