#include "math/u256.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

gp_u256_string gp_u256_decimal(gp_u256 a) {
    const uint64_t group = UINT64_C(10000000000000000000);
    char digits[5 * 19 + 1] = {0};
    char *first = digits + sizeof digits - 1;
    do {
        uint64_t rest = 0;
        for (int i = 3; i >= 0; i--) {
            const __uint128_t part = (__uint128_t)rest << 64 | a.limb[i];
            a.limb[i] = (uint64_t)(part / group);
            rest = (uint64_t)part - a.limb[i] * group;
        }
        for (int i = 0; i < 19; i++, rest /= 10)
            *--first = (char)('0' + rest % 10);
    } while (a.limb[0] | a.limb[1] | a.limb[2] | a.limb[3]);
    while (first[0] == '0' && first[1])
        first++;
    gp_u256_string out;
    memcpy(out.text, first, strlen(first) + 1);
    return out;
}

gp_u256_string gp_u256_hex(gp_u256 a) {
    gp_u256_string out;
    snprintf(out.text, sizeof out.text, "0x%016" PRIx64 "%016" PRIx64 "%016" PRIx64 "%016" PRIx64,
             a.limb[3], a.limb[2], a.limb[1], a.limb[0]);
    return out;
}

bool gp_u256_parse(gp_u256 *out, const char *text) {
    const bool hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    if (hex) text += 2;
    if (!*text || text[strspn(text, hex ? "0123456789abcdefABCDEF" : "0123456789")]) return false;
    *out = (gp_u256){{0}};
    for (; *text; text++) {
        uint64_t carry = (uint64_t)(*text <= '9' ? *text - '0' : tolower(*text) - 'a' + 10);
        for (int i = 0; i < 4; i++) {
            const __uint128_t part = (__uint128_t)out->limb[i] * (hex ? 16 : 10) + carry;
            out->limb[i] = (uint64_t)part;
            carry = (uint64_t)(part >> 64);
        }
        if (carry) {
            memset(out, 0xff, sizeof *out);
            break;
        }
    }
    return true;
}

void gp_u256_to_big_endian(uint8_t out[32], gp_u256 a) {
    for (int i = 0; i < 32; i++)
        out[31 - i] = (uint8_t)(a.limb[i / 8] >> 8 * (i % 8));
}

gp_u256 gp_u256_from_big_endian(const uint8_t in[32]) {
    gp_u256 out = {{0}};
    for (int i = 0; i < 32; i++)
        out.limb[i / 8] |= (uint64_t)in[31 - i] << 8 * (i % 8);
    return out;
}
