/* Follows FIPS 202, section 3.2, with lane (x, y) at index x + 5y. */
#include "math/keccak.h"

#include <string.h>

#include "gpuprove/util.h"

#define RATE 136

static uint64_t rotate(uint64_t lane, unsigned bits) {
    return lane << (bits % 64) | lane >> (-bits % 64);
}

static void permute(uint64_t a[25]) {
    unsigned lfsr = 1;
    for (int round = 0; round < 24; round++) {
        /* theta */
        uint64_t parity[5];
        for (int x = 0; x < 5; x++)
            parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
#pragma GCC unroll 25
        for (int i = 0; i < 25; i++)
            a[i] ^= parity[(i + 4) % 5] ^ rotate(parity[(i + 1) % 5], 1);

        /* rho and pi, along the one cycle that pi makes of all lanes but the first */
        uint64_t b[25] = {a[0]};
        unsigned x = 1, y = 0;
#pragma GCC unroll 24
        for (unsigned t = 0; t < 24; t++) {
            const unsigned next_y = (2 * x + 3 * y) % 5;
            b[y + 5 * next_y] = rotate(a[x + 5 * y], (t + 1) * (t + 2) / 2);
            x = y;
            y = next_y;
        }

        /* chi */
#pragma GCC unroll 25
        for (int i = 0; i < 25; i++)
            a[i] = b[i] ^ (~b[i - i % 5 + (i + 1) % 5] & b[i - i % 5 + (i + 2) % 5]);

            /* iota */
#pragma GCC unroll 7
        for (unsigned j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1U << j) - 1);
            lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171;
        }
    }
}

void gp_keccak_absorb(gp_keccak *hash, const void *data, size_t size) {
    uint8_t *state = (uint8_t *)hash->lanes;
    for (const uint8_t *rest = data; size;) {
        const size_t filled = hash->filled, step = gp_min(size, RATE - filled);
        for (size_t i = 0; i < step; i++)
            state[filled + i] ^= rest[i];
        hash->filled += step;
        rest += step;
        size -= step;
        if (hash->filled == RATE) {
            permute(hash->lanes);
            hash->filled = 0;
        }
    }
}

void gp_keccak_finish(gp_keccak *hash, uint8_t digest[32]) {
    uint8_t *state = (uint8_t *)hash->lanes;
    state[hash->filled] ^= 0x01;
    state[RATE - 1] ^= 0x80;
    permute(hash->lanes);
    memcpy(digest, state, 32);
    *hash = (gp_keccak){0};
}
