#include "unit.h"

#include "math/keccak.h"
#include "math/u256.h"

#define LONGEST 1000

/* Digests of the bytes i mod 251, by the npm package @noble/hashes. A block has 136 bytes. */
static const struct {
    size_t length;
    const char *digest;
} ANSWERS[] = {
    {0, "0xc5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"},
    {1, "0xbc36789e7a1e281436464229828f817d6612f7b477d66591ff96a9e064bcc98a"},
    {135, "0xcbdfd9dee5faad3818d6b06f95a219fd290b0e1706f6a82e5a595b9ce9faca62"},
    {136, "0x7ce759f1ab7f9ce437719970c26b0a66ff11fe3e38e17df89cf5d29c7d7f807e"},
    {137, "0xac73d4fae68b8453f764007c1a20ce95994187861f0c3227a3a8e99a73a3b1db"},
    {272, "0x8e2476e65823b24d96ebe239f2c1534cdf763e689e2410c3b1cb0c74e6177bfc"},
    {1000, "0xaf692982e84a5a9688359025660a7857cd28ee7c8d867cfa1677baf2e6d1f63b"},
};

/* One hash serves all the messages, and absorbs each in pieces of at most this size. */
static void check_answers(size_t piece) {
    uint8_t message[LONGEST], digest[32];
    for (size_t i = 0; i < LONGEST; i++)
        message[i] = (uint8_t)(i % 251);
    gp_keccak hash = {0};
    for (size_t i = 0; i < GP_COUNT(ANSWERS); i++) {
        for (size_t at = 0; at < ANSWERS[i].length; at += piece)
            gp_keccak_absorb(&hash, message + at, gp_min(piece, ANSWERS[i].length - at));
        gp_keccak_finish(&hash, digest);
        assert_same(gp_u256_from_big_endian(digest), number(ANSWERS[i].digest));
    }
}

static void whole(void) {
    check_answers(LONGEST);
}

static void in_pieces(void) {
    for (size_t piece = 1; piece <= 140; piece++)
        check_answers(piece);
}

const test_case KECCAK_CASES[] = {
    {"Keccak-256: known answers", whole},
    {"Keccak-256: absorbing in pieces", in_pieces},
    {0},
};
