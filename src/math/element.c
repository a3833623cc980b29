/* Plain arithmetic for a transform's few constants. Kernels have faster code of their own. */
#include "gpuprove/element.h"

gp_field_facts gp_facts(gp_field field) {
    if (field == GP_GOLDILOCKS)
        return (gp_field_facts){"goldilocks", 8, {{GP_GOLDILOCKS_P}}, 32, 7};
    if (field == GP_BABYBEAR) return (gp_field_facts){"babybear", 4, {{GP_BABYBEAR_P}}, 27, 31};
    return (gp_field_facts){"bn254", sizeof(gp_fr), GP_FR.p, GP_FR_TWO_ADICITY, GP_FR_GENERATOR};
}

static uint64_t small_modulus(gp_field field) {
    return gp_facts(field).modulus.limb[0];
}

static gp_element reduce_small(gp_field field, __uint128_t a) {
    gp_element out = {gp_fr_zero()};
    out.word = (uint64_t)(a % small_modulus(field));
    return out;
}

gp_element gp_element_one(gp_field field) {
    return gp_element_from_u64(field, 1);
}

gp_element gp_element_from_u256(gp_field field, gp_u256 a) {
    if (field == GP_BN254) return (gp_element){gp_fr_from_u256(a)};
    gp_element out = {gp_fr_zero()};
    for (int i = 3; i >= 0; i--)
        out = reduce_small(field, (__uint128_t)out.word << 64 | a.limb[i]);
    return out;
}

gp_element gp_element_from_u64(gp_field field, uint64_t a) {
    return gp_element_from_u256(field, (gp_u256){{a}});
}

gp_u256 gp_element_to_u256(gp_field field, gp_element a) {
    return field == GP_BN254 ? gp_fr_to_u256(a.fr) : (gp_u256){{a.word}};
}

bool gp_element_equal(gp_field field, gp_element a, gp_element b) {
    return field == GP_BN254 ? gp_fr_equal(a.fr, b.fr) : a.word == b.word;
}

gp_element gp_element_add(gp_field field, gp_element a, gp_element b) {
    if (field == GP_BN254) return (gp_element){gp_fr_add(a.fr, b.fr)};
    return reduce_small(field, (__uint128_t)a.word + b.word);
}

gp_element gp_element_sub(gp_field field, gp_element a, gp_element b) {
    if (field == GP_BN254) return (gp_element){gp_fr_sub(a.fr, b.fr)};
    return reduce_small(field, (__uint128_t)a.word + small_modulus(field) - b.word);
}

gp_element gp_element_mul(gp_field field, gp_element a, gp_element b) {
    if (field == GP_BN254) return (gp_element){gp_fr_mul(a.fr, b.fr)};
    return reduce_small(field, (__uint128_t)a.word * b.word);
}

gp_element gp_element_pow(gp_field field, gp_element a, uint64_t exponent) {
    if (field == GP_BN254) return (gp_element){gp_fr_pow(a.fr, exponent)};
    gp_element out = gp_element_one(field);
    for (; exponent; exponent >>= 1, a = gp_element_mul(field, a, a))
        if (exponent & 1) out = gp_element_mul(field, out, a);
    return out;
}

gp_element gp_element_inv(gp_field field, gp_element a) {
    if (field == GP_BN254) return (gp_element){gp_fr_inv(a.fr)};
    return gp_element_pow(field, a, small_modulus(field) - 2);
}

gp_element gp_element_root_from(gp_field field, gp_element generator, unsigned log_n) {
    gp_u256 exponent = gp_facts(field).modulus;
    exponent.limb[0]--;
    for (unsigned bit = 0; bit < log_n; bit++)
        for (int i = 0; i < 4; i++)
            exponent.limb[i] = exponent.limb[i] >> 1 | (i < 3 ? exponent.limb[i + 1] << 63 : 0);
    if (field == GP_BN254) return (gp_element){gp_fr_pow_u256(generator.fr, exponent)};
    return gp_element_pow(field, generator, exponent.limb[0]);
}

gp_element gp_element_root(gp_field field, unsigned log_n) {
    const gp_element generator = gp_element_from_u64(field, gp_facts(field).generator);
    return gp_element_root_from(field, generator, log_n);
}
