/* What the unit tests share. */
#ifndef GPUPROVE_TESTS_UNIT_H
#define GPUPROVE_TESTS_UNIT_H

#include "gpuprove/babybear.h"
#include "gpuprove/field.h"
#include "gpuprove/util.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Each file's cases; a null name ends a list. */
typedef struct {
    const char *name;
    void (*run)(void);
} test_case;

extern const test_case FIELD_CASES[], G1_CASES[], KECCAK_CASES[], U256_CASES[], TOWER_CASES[],
    PAIRING_CASES[], EXPR_CASES[], ARENA_CASES[], SHARD_CASES[], SHARD_TRANSFORM_CASES[];
extern const test_case POSEIDON2_CASES[], CACHE_CASES[], SHARD_MATRIX_CASES[], SHARD_ORACLE_CASES[];
extern const test_case SUMCHECK_CASES[], IDENTITY_CASES[], SMALL_FIELD_CASES[];

/* For two values of one type without padding. */
#define assert_same(a, b)                                                                          \
    do {                                                                                           \
        const __auto_type left_ = (a);                                                             \
        const __auto_type right_ = (b);                                                            \
        assert_memory_equal(&left_, &right_, sizeof left_);                                        \
    } while (0)

/* main.c */
gp_fr random_fr(void);
gp_fq random_fq(void);
gp_u256 random_u256(void);
gp_bb4 random_quartic(void);
size_t random_below(size_t bound);
/* Decimal, or hexadecimal after 0x. */
gp_u256 number(const char *text);

/* naive.c: arithmetic modulo any m > 1, a bit at a time. Arguments are below m, except where
 * a name says `any`. */
gp_u256 naive_add(gp_u256 a, gp_u256 b, gp_u256 m);
gp_u256 naive_neg(gp_u256 a, gp_u256 m);
gp_u256 naive_mul(gp_u256 a, gp_u256 any, gp_u256 m);
gp_u256 naive_pow(gp_u256 a, gp_u256 any, gp_u256 m);
gp_u256 naive_reduce(gp_u256 any, gp_u256 m);
gp_u256 shifted_down(gp_u256 a, unsigned bits);

#define SMALL(value) ((gp_u256){{value}})
#define ALL_ONES ((gp_u256){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}})

#endif
