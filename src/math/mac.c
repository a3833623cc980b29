#include "math/mac.h"

#include <string.h>

#include "gpuprove/util.h"
#include "math/keccak.h"

#define BLOCK_BYTES (GP_MAC_BLOCK_WORDS * sizeof(uint64_t))
#define BLOCKS_AT_ONCE 1024

typedef enum { FOR_KEY, FOR_MESSAGE } purpose;

static gp_keccak start(const gp_mac_key *key, purpose use, uint64_t number) {
    gp_keccak hash = {0};
    gp_keccak_absorb(&hash, key->secret, sizeof key->secret);
    gp_keccak_absorb(&hash, (uint64_t[]){use, number}, 2 * sizeof(uint64_t));
    return hash;
}

void gp_mac_init(gp_mac_key *key, const uint8_t secret[GP_MAC_BYTES]) {
    memcpy(key->secret, secret, sizeof key->secret);
    for (size_t i = 0; i < BLOCK_BYTES / GP_MAC_BYTES; i++) {
        gp_keccak hash = start(key, FOR_KEY, i);
        gp_keccak_finish(&hash, (uint8_t *)key->words + i * GP_MAC_BYTES);
    }
}

static __uint128_t shrink(const gp_mac_key *key, const uint8_t *block) {
    __uint128_t sum = 0;
    for (size_t i = 0; i < GP_MAC_BLOCK_WORDS; i += 2) {
        uint64_t pair[2];
        memcpy(pair, block + i * sizeof *pair, sizeof pair);
        sum += (__uint128_t)(pair[0] + key->words[i]) * (pair[1] + key->words[i + 1]);
    }
    return sum;
}

void gp_mac(const gp_mac_key *key, uint8_t tag[GP_MAC_BYTES], const void *message, size_t size) {
    gp_keccak hash = start(key, FOR_MESSAGE, size);
    gp_keccak_absorb(&hash, tag, GP_MAC_BYTES);
    const uint8_t *rest = message;
    while (size >= BLOCK_BYTES) {
        __uint128_t sums[BLOCKS_AT_ONCE];
        const size_t count = gp_min(size / BLOCK_BYTES, BLOCKS_AT_ONCE);
#pragma omp parallel for if (count > 64)
        for (size_t i = 0; i < count; i++)
            sums[i] = shrink(key, rest + i * BLOCK_BYTES);
        gp_keccak_absorb(&hash, sums, count * sizeof *sums);
        rest += count * BLOCK_BYTES;
        size -= count * BLOCK_BYTES;
    }
    gp_keccak_absorb(&hash, rest, size);
    gp_keccak_finish(&hash, tag);
}
