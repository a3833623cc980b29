#include "proto/transcript.h"

#include "math/u256.h"

static void absorb(gp_transcript *transcript, gp_u256 word) {
    uint8_t bytes[32];
    gp_u256_to_big_endian(bytes, word);
    gp_keccak_absorb(&transcript->hash, bytes, sizeof bytes);
}

void gp_absorb_scalars(gp_transcript *transcript, const gp_fr *scalars, size_t count) {
    for (size_t i = 0; i < count; i++)
        absorb(transcript, gp_fr_to_u256(scalars[i]));
}

void gp_absorb_points(gp_transcript *transcript, const gp_g1 *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        absorb(transcript, gp_fq_to_u256(points[i].x));
        absorb(transcript, gp_fq_to_u256(points[i].y));
    }
}

gp_fr gp_challenge(gp_transcript *transcript) {
    uint8_t digest[32];
    gp_keccak_finish(&transcript->hash, digest);
    return gp_fr_from_u256(gp_u256_from_big_endian(digest));
}
