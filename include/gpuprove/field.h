/* BN254's scalar field (gp_fr) and base field (gp_fq) on the host. */
#ifndef GPUPROVE_FIELD_H
#define GPUPROVE_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A plain integer, lowest limb first. */
typedef struct {
    uint64_t limb[4];
} gp_u256;

/* Field elements are x * 2^256 mod p (Montgomery form), always below p, in every memory. */
typedef struct {
    uint64_t limb[4];
} gp_fr;

typedef struct {
    uint64_t limb[4];
} gp_fq;

typedef struct {
    gp_u256 p;        /* below 2^254 */
    gp_u256 one;      /* 2^256 mod p */
    gp_u256 r2;       /* 2^512 mod p */
    uint64_t neg_inv; /* -1/p mod 2^64 */
} gp_modulus;

#ifdef __cplusplus
#define GP_CONSTANT static constexpr
#else
#define GP_CONSTANT static const
#endif

GP_CONSTANT gp_modulus GP_FR = {
    {{0x43e1f593f0000001, 0x2833e84879b97091, 0xb85045b68181585d, 0x30644e72e131a029}},
    {{0xac96341c4ffffffb, 0x36fc76959f60cd29, 0x666ea36f7879462e, 0x0e0a77c19a07df2f}},
    {{0x1bb8e645ae216da7, 0x53fe3ab1e35c59e3, 0x8c49833d53bb8085, 0x0216d0b17f4e44a5}},
    0xc2e1f593efffffff};

GP_CONSTANT gp_modulus GP_FQ = {
    {{0x3c208c16d87cfd47, 0x97816a916871ca8d, 0xb85045b68181585d, 0x30644e72e131a029}},
    {{0xd35d438dc58f0d9d, 0x0a78eb28f5c70b3d, 0x666ea36f7879462c, 0x0e0a77c19a07df2f}},
    {{0xf32cfc5b538afa89, 0xb5e71911d44501fb, 0x47ab1eff0a417ff6, 0x06d89f71cab8351f}},
    0x87d20782e4866389};

#define GP_FR_TWO_ADICITY 28
#define GP_FR_GENERATOR 5

static inline bool gp_u256_less(gp_u256 a, gp_u256 b) {
    for (int i = 3; i > 0; i--)
        if (a.limb[i] != b.limb[i]) return a.limb[i] < b.limb[i];
    return a.limb[0] < b.limb[0];
}

/* Bits [first, first + count) of a, with first < 256 and count <= 32. */
static inline uint32_t gp_u256_bits(gp_u256 a, unsigned first, unsigned count) {
    const unsigned limb = first / 64, shift = first % 64;
    uint64_t bits = a.limb[limb] >> shift;
    if (shift > 32 && limb < 3) bits |= a.limb[limb + 1] << (64 - shift);
    return (uint32_t)(bits & ((UINT64_C(1) << count) - 1));
}

#define GP_FIELD gp_fr
#define GP_FIELD_FN(name) gp_fr_##name
#define GP_FIELD_MODULUS GP_FR
#include "gpuprove/field_tmpl.h"

#define GP_FIELD gp_fq
#define GP_FIELD_FN(name) gp_fq_##name
#define GP_FIELD_MODULUS GP_FQ
#include "gpuprove/field_tmpl.h"

/* The root of unity of order 2^log_n that descends from GP_FR_GENERATOR; log_n <= 28. */
gp_fr gp_fr_root(unsigned log_n);
/* The one that descends from another generator. */
gp_fr gp_fr_root_from(uint64_t generator, unsigned log_n);

#ifdef __cplusplus
}
#endif
#endif
