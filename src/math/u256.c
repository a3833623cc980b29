#include "math/u256.h"

#include <string.h>

#include "gpuprove/util.h"

#define EIGHT_DIGITS UINT64_C(100000000)

/* Those of a number below 10^8, the highest in the lowest byte. Each step divides in every lane of
 * the word at once, by a product that is exact in the lanes' range. */
static uint64_t eight_digits(uint64_t value) {
    const uint64_t fours = value / 10000 | value % 10000 << 32,
                   hundreds = fours * 10486 >> 20 & 0x7f0000007f,
                   twos = hundreds | (fours - 100 * hundreds) << 16,
                   tens = twos * 103 >> 10 & 0xf000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

/* Divides `a` by 10^16. */
static uint64_t take_sixteen_digits(gp_u256 *a) {
    const uint64_t group = EIGHT_DIGITS * EIGHT_DIGITS;
    uint64_t rest = 0;
    for (int i = 3; i >= 0; i--) {
        const uint64_t limb = a->limb[i];
        a->limb[i] = rest ? (uint64_t)(((__uint128_t)rest << 64 | limb) / group) : limb / group;
        rest = limb - a->limb[i] * group;
    }
    return rest;
}

char *gp_u256_print(char *out, gp_u256 a) {
    uint64_t words[10];
    size_t count = 0;
    do {
        const uint64_t group = take_sixteen_digits(&a);
        words[count++] = eight_digits(group % EIGHT_DIGITS);
        words[count++] = eight_digits(group / EIGHT_DIGITS);
    } while (a.limb[0] | a.limb[1] | a.limb[2] | a.limb[3]);
    count -= !words[count - 1];
    for (int zeros = __builtin_ctzll(words[count - 1] | UINT64_C(1) << 56) / 8; count--;
         zeros = 0) {
        const uint64_t text = (words[count] | 0x3030303030303030) >> 8 * zeros;
        memcpy(out, &text, sizeof text);
        out += 8 - zeros;
    }
    return out;
}

gp_u256_string gp_u256_decimal(gp_u256 a) {
    gp_u256_string out;
    *gp_u256_print(out.text, a) = 0;
    return out;
}

gp_u256_string gp_u256_hex(gp_u256 a) {
    gp_u256_string out = {"0x"};
    for (unsigned i = 0; i < 64; i++)
        out.text[65 - i] = "0123456789abcdef"[a.limb[i / 16] >> 4 * (i % 16) & 15];
    return out;
}

/* The value of up to 15 digits, with `scale` the base to their number; false if one is none. */
static bool read_digits(uint64_t *value, uint64_t *scale, const char *text, size_t count,
                        bool hex) {
    uint64_t sum = 0, power = 1;
    bool valid = true;
    for (size_t i = 0; i < count; i++) {
        const unsigned c = (unsigned char)text[i];
        valid &= (c - '0' < 10) | (hex & ((c | ' ') - 'a' < 6));
        sum = hex ? sum << 4 | ((c & 15) + 9 * (c >> 6)) : 10 * sum + (c - '0');
        power = hex ? power << 4 : 10 * power;
    }
    *value = sum;
    *scale = power;
    return valid;
}

bool gp_u256_read(gp_u256 *out, const char *text, size_t size) {
    const bool hex = size > 2 && text[0] == '0' && (text[1] | ' ') == 'x';
    gp_u256 a = {{0}};
    bool overflows = false;
    for (size_t at = hex ? 2 : 0; at < size; at += 15) {
        uint64_t carry, scale;
        if (!read_digits(&carry, &scale, text + at, gp_min(size - at, 15), hex)) return false;
        for (int i = 0; i < 4; i++) {
            const __uint128_t part = (__uint128_t)a.limb[i] * scale + carry;
            a.limb[i] = (uint64_t)part;
            carry = (uint64_t)(part >> 64);
        }
        overflows |= carry != 0;
    }
    *out = overflows ? (gp_u256){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}} : a;
    return size > 0;
}

bool gp_u256_parse(gp_u256 *out, const char *text) {
    return gp_u256_read(out, text, strlen(text));
}

void gp_u256_to_big_endian(uint8_t out[32], gp_u256 a) {
    for (size_t i = 0; i < 4; i++)
        memcpy(out + 8 * i, &(uint64_t){__builtin_bswap64(a.limb[3 - i])}, 8);
}

gp_u256 gp_u256_from_big_endian(const uint8_t in[32]) {
    gp_u256 out = {{0}};
    for (int i = 0; i < 32; i++)
        out.limb[i / 8] |= (uint64_t)in[31 - i] << 8 * (i % 8);
    return out;
}
