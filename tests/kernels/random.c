/* Repeatable inputs: random values, edge values and awkward sizes. */
#include "harness.h"

static uint64_t state;

void seed_random(uint64_t seed) {
    state = seed;
}

/* SplitMix64. */
uint64_t random_bits(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

size_t random_below(size_t bound) {
    return random_bits() % bound;
}

gp_fr random_fr(void) {
    gp_fr a;
    do {
        for (int i = 0; i < 4; i++)
            a.limb[i] = random_bits() >> (i == 3 ? 2 : 0);
    } while (!gp_fr_is_reduced(a));
    return a;
}

/* Limbs of 32, 52 or 64 bits, each all zeros or all ones. */
static gp_fr saturated_limbs(void) {
    static const unsigned widths[] = {32, 52, 64};
    const unsigned width = widths[random_below(GP_COUNT(widths))];
    const uint64_t full = random_bits() | random_bits();
    gp_fr a = {{0}};
    for (unsigned bit = 0; bit < 253; bit++)
        a.limb[bit / 64] |= (full >> bit / width & 1) << bit % 64;
    return a;
}

/* Both values and their Montgomery forms have edges. */
gp_fr edge_fr(void) {
    const gp_fr small = {{random_below(3)}};
    const gp_fr limbs = random_below(3) ? small : saturated_limbs();
    const gp_fr a = random_below(2) ? limbs : gp_fr_from_u256(gp_fr_limbs(limbs));
    return random_below(2) ? a : gp_fr_neg(a);
}

gp_fr *random_values(size_t n) {
    const size_t one_in = n > 5000 ? 100 : 1 + random_below(8);
    gp_fr *values = host_buffer(n * sizeof *values);
    for (size_t i = 0; i < n; i++)
        values[i] = random_below(one_in) ? random_fr() : edge_fr();
    return values;
}

gp_element random_unit(gp_field field) {
    if (field == GP_BN254) return (gp_element){random_fr()};
    return gp_element_from_u64(field, 1 + random_below(gp_facts(field).modulus.limb[0] - 1));
}

/* Within one of zero or of a power of two, with either sign. */
static gp_element edge_word(gp_field field) {
    static const unsigned bits[] = {0, 1, 27, 31, 32, 33, 63};
    const uint64_t power = UINT64_C(1) << bits[random_below(GP_COUNT(bits))];
    const gp_element a = gp_element_from_u64(field, power - 1 + random_below(3));
    return random_below(2) ? a : gp_element_sub(field, gp_element_from_u64(field, 0), a);
}

void *random_elements(gp_field field, size_t n) {
    if (field == GP_BN254) return random_values(n);
    const size_t one_in = 1 + random_below(8);
    void *values = host_buffer(n * gp_facts(field).size);
    for (size_t i = 0; i < n; i++)
        set_element(field, values, i, random_below(one_in) ? random_unit(field) : edge_word(field));
    return values;
}

bool awkward_size(size_t *n, size_t index) {
    static const size_t quick[] = {0, 1, 2, 33, 256, 1025, 4099};
    static const size_t full[] = {
        0,    1,    2,    3,    4,     5,     7,     8,     9,     15,    16,    17,     31,
        32,   33,   63,   64,   65,    97,    127,   128,   129,   255,   256,   257,    511,
        512,  513,  769,  1023, 1024,  1025,  2047,  2048,  2049,  3001,  4095,  4096,   4097,
        8191, 8192, 8193, 9973, 16383, 16384, 16385, 32769, 65535, 65536, 65537, 100003, 131073,
    };
    if (index >= (options.quick ? GP_COUNT(quick) : GP_COUNT(full))) return false;
    *n = (options.quick ? quick : full)[index];
    return true;
}
