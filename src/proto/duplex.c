#include "proto/duplex.h"

#include <string.h>

#include "device/matrix/matrix.h"

static unsigned rate_of(const gp_duplex *d) {
    return gp_is_bn254(d->hash) ? GP_FR_RATE : GP_BB_RATE;
}

static void permute(gp_duplex *d) {
    if (gp_is_bn254(d->hash))
        gp_poseidon2_bb_fr(d->elements);
    else
        gp_poseidon2_bb(d->words);
    d->filled = 0;
    d->left = rate_of(d);
}

/* Follows the writing of place `filled`. */
static void advance(gp_duplex *d) {
    if (++d->filled == rate_of(d)) permute(d);
}

/* The next place to read; they go downward. */
static unsigned squeeze(gp_duplex *d) {
    if (d->filled || !d->left) permute(d);
    return --d->left;
}

static void put_element(gp_duplex *d, gp_fr element) {
    d->elements[d->filled] = element;
    advance(d);
}

static void flush(gp_duplex *d) {
    if (d->packed_count) put_element(d, gp_pack_bb(d->packed, d->packed_count));
    d->packed_count = 0;
}

void gp_duplex_absorb(gp_duplex *duplex, const gp_bb *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        duplex->digits_left = 0;
        if (gp_is_bn254(duplex->hash)) {
            duplex->packed[duplex->packed_count++] = values[i];
            if (duplex->packed_count == GP_BB_PACKED) flush(duplex);
        } else {
            duplex->words[duplex->filled] = values[i];
            advance(duplex);
        }
    }
}

void gp_duplex_absorb_ext(gp_duplex *duplex, const gp_bb4 *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        gp_duplex_absorb(duplex, values[i].c, GP_BB4_DEGREE);
}

void gp_duplex_absorb_digest(gp_duplex *duplex, gp_digest digest) {
    if (!gp_is_bn254(duplex->hash)) {
        gp_duplex_absorb(duplex, digest.small, GP_BB_RATE);
        return;
    }
    duplex->digits_left = 0;
    flush(duplex);
    put_element(duplex, digest.fr);
}

/* Divides by BabyBear's prime, and returns the remainder. */
static gp_bb take_digit(gp_u256 *a) {
    unsigned __int128 rest = 0;
    for (size_t i = GP_COUNT(a->limb); i--; rest %= GP_BABYBEAR_P) {
        rest = rest << 64 | a->limb[i];
        a->limb[i] = (uint64_t)(rest / GP_BABYBEAR_P);
    }
    return (gp_bb)rest;
}

static gp_bb draw(gp_duplex *d) {
    if (!gp_is_bn254(d->hash)) return d->words[squeeze(d)];
    if (!d->digits_left) {
        flush(d);
        gp_u256 value = gp_fr_to_u256(d->elements[squeeze(d)]);
        for (; d->digits_left < GP_DUPLEX_DIGITS; d->digits_left++)
            d->digits[d->digits_left] = take_digit(&value);
    }
    return d->digits[GP_DUPLEX_DIGITS - d->digits_left--];
}

gp_bb4 gp_duplex_challenge(gp_duplex *duplex) {
    gp_bb4 out;
    for (size_t i = 0; i < GP_BB4_DEGREE; i++)
        out.c[i] = draw(duplex);
    return out;
}

uint32_t gp_duplex_bits(gp_duplex *duplex, unsigned bits) {
    return draw(duplex) & ((UINT32_C(1) << bits) - 1);
}

bool gp_duplex_check_work(gp_duplex *duplex, gp_bb nonce, unsigned bits) {
    if (!bits) return nonce == 0;
    gp_duplex_absorb(duplex, &nonce, 1);
    return gp_duplex_bits(duplex, bits) == 0;
}

/* Wherever the nonce lands, exactly one permutation follows it. */
gp_bb gp_duplex_grind(gp_duplex *duplex, gp_device *device, unsigned bits) {
    if (!bits) return 0;
    gp_puzzle puzzle = {duplex->hash, bits, duplex->filled};
    if (gp_is_bn254(duplex->hash)) {
        memcpy(puzzle.elements, duplex->elements, sizeof puzzle.elements);
        puzzle.elements[duplex->filled] = gp_pack_bb(duplex->packed, duplex->packed_count);
        puzzle.place = GP_BB_PACKED * duplex->filled + duplex->packed_count;
    } else {
        memcpy(puzzle.words, duplex->words, sizeof puzzle.words);
        puzzle.words[duplex->filled] = 0;
    }
    const gp_bb nonce = (gp_bb)gp_grind(device, &puzzle);
    gp_duplex_check_work(duplex, nonce, bits);
    return nonce;
}
