/* The fields that transforms work in, and elements of a field that is chosen at run time.
 *
 * In a back end's memory BN254 is a gp_fr, Goldilocks a uint64_t and BabyBear a uint32_t, all below
 * the modulus. The small fields hold plain values. So the first `size` bytes of a gp_element are
 * its form in memory. */
#ifndef GPUPROVE_ELEMENT_H
#define GPUPROVE_ELEMENT_H

#include "gpuprove/field.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GP_GOLDILOCKS_P UINT64_C(0xffffffff00000001) /* 2^64 - 2^32 + 1 */
#define GP_BABYBEAR_P UINT32_C(0x78000001)           /* 2^31 - 2^27 + 1 */
#define GP_MAX_TWO_ADICITY 32

typedef enum { GP_BN254, GP_GOLDILOCKS, GP_BABYBEAR, GP_FIELDS } gp_field;

typedef struct {
    const char *name; /* as the command line spells it */
    size_t size;      /* of an element, in bytes */
    gp_u256 modulus;
    unsigned two_adicity;
    uint64_t generator; /* of the multiplicative group */
} gp_field_facts;

gp_field_facts gp_facts(gp_field field);

typedef union {
    gp_fr fr;      /* BN254, in Montgomery form */
    uint64_t word; /* Goldilocks or BabyBear: the plain value, below the modulus */
} gp_element;

gp_element gp_element_one(gp_field field);
/* Any 256-bit integer, reduced. */
gp_element gp_element_from_u256(gp_field field, gp_u256 a);
gp_element gp_element_from_u64(gp_field field, uint64_t a);
gp_u256 gp_element_to_u256(gp_field field, gp_element a);

bool gp_element_equal(gp_field field, gp_element a, gp_element b);
gp_element gp_element_add(gp_field field, gp_element a, gp_element b);
gp_element gp_element_sub(gp_field field, gp_element a, gp_element b);
gp_element gp_element_mul(gp_field field, gp_element a, gp_element b);
gp_element gp_element_pow(gp_field field, gp_element a, uint64_t exponent);
/* The inverse of zero is zero. */
gp_element gp_element_inv(gp_field field, gp_element a);

/* generator^((p - 1) / 2^log_n), for log_n up to the two-adicity. Its order is 2^log_n if
 * `generator` is not a square. */
gp_element gp_element_root_from(gp_field field, gp_element generator, unsigned log_n);
/* The root of unity of order 2^log_n that descends from the field's own generator. */
gp_element gp_element_root(gp_field field, unsigned log_n);

#ifdef __cplusplus
}
#endif
#endif
