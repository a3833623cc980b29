#include "unit.h"

#include "math/u256.h"

#define LARGEST "115792089237316195423570985008687907853269984665640564039457584007913129639935"

static void powers_of_ten(void) {
    char digits[80] = "1";
    gp_u256 power = SMALL(1);
    for (size_t zeros = 0; zeros <= 77; zeros++) {
        const gp_u256_string printed = gp_u256_decimal(power);
        assert_string_equal(printed.text, digits);
        assert_same(number(digits), power);
        digits[zeros + 1] = '0';
        power = naive_mul(power, SMALL(10), ALL_ONES);
    }
}

static void extremes(void) {
    const gp_u256_string zero = gp_u256_decimal(SMALL(0)), largest = gp_u256_decimal(ALL_ONES);
    assert_string_equal(zero.text, "0");
    assert_string_equal(largest.text, LARGEST);
    assert_same(number("000000000000000000000000000000000000000000000000000000000000000000000000"
                       "00000000012"),
                SMALL(12));
    assert_same(number(LARGEST "0"), ALL_ONES);
    assert_same(number("0x10000000000000000000000000000000000000000000000000000000000000001"),
                ALL_ONES);
}

static void byte_order(void) {
    const gp_u256 a = {
        {0x18191a1b1c1d1e1f, 0x1011121314151617, 0x08090a0b0c0d0e0f, 0x01020304050607}};
    const gp_u256_string hex = gp_u256_hex(a);
    assert_string_equal(hex.text,
                        "0x000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");
    uint8_t bytes[32];
    gp_u256_to_big_endian(bytes, a);
    for (unsigned i = 0; i < 32; i++)
        assert_int_equal(bytes[i], i);
    assert_same(gp_u256_from_big_endian(bytes), a);
    assert_same(number("0XaBcDeF"), SMALL(0xabcdef));
}

static void round_trips(void) {
    for (unsigned bits = 0; bits < 256; bits++) {
        const gp_u256 a = random_u256(), rest = shifted_down(a, bits);
        const gp_u256_string decimal = gp_u256_decimal(rest), hex = gp_u256_hex(rest);
        assert_same(number(decimal.text), rest);
        assert_same(number(hex.text), rest);
        assert_int_equal(gp_u256_bits(a, bits, 32), (uint32_t)rest.limb[0]);
    }
}

static void malformed_text(void) {
    static const char *const texts[] = {"",    "0x", "-1",  "+1",   " 1",   "1 ",  "1\n",
                                        "1.0", "1a", "1e3", "0x1g", "00x1", "0b1", "\xb2"};
    for (size_t i = 0; i < GP_COUNT(texts); i++)
        if (gp_u256_parse(&SMALL(0), texts[i])) fail_msg("'%s' was read as a number", texts[i]);
}

const test_case U256_CASES[] = {
    {"u256: powers of ten", powers_of_ten},   {"u256: zero, the largest and beyond", extremes},
    {"u256: byte order", byte_order},         {"u256: round trips at every length", round_trips},
    {"u256: malformed text", malformed_text}, {0},
};
