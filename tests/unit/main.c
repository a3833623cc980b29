/* Tests what neither the command line nor the kernel table shows. */
#include "unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "math/rng.h"
#include "math/u256.h"

#define MAX_CASES 128

static uint64_t seed;
static gp_rng rng;

gp_fr random_fr(void) {
    return gp_rng_fr(&rng);
}

gp_u256 random_u256(void) {
    gp_u256 a = gp_fr_limbs(random_fr());
    a.limb[3] = random_fr().limb[0];
    return a;
}

gp_fq random_fq(void) {
    return gp_fq_from_u256(random_u256());
}

size_t random_below(size_t bound) {
    return random_fr().limb[0] % bound;
}

gp_bb4 random_quartic(void) {
    gp_bb4 out;
    for (size_t i = 0; i < GP_BB4_DEGREE; i++)
        out.c[i] = random_below(4) ? (gp_bb)random_below(GP_BABYBEAR_P) : GP_BABYBEAR_P - 1;
    return out;
}

gp_u256 number(const char *text) {
    gp_u256 a;
    assert_true(gp_u256_parse(&a, text));
    return a;
}

static void run_case(void **state) {
    assert_int_equal(gp_rng_init(&rng, &seed), GP_OK);
    ((const test_case *)*state)->run();
}

int main(int argc, char **argv) {
    const char *filter = argc % 2 ? "" : argv[--argc];
    if (*filter == '-' || (argc != 1 && (argc != 3 || strcmp(argv[1], "--seed") != 0))) {
        fputs("usage: test_unit [--seed N] [FILTER]\n", stderr);
        return 2;
    }
    seed = argc == 3 ? strtoull(argv[2], NULL, 10) : (uint64_t)time(NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("--seed %" PRIu64 "\n", seed);

    const test_case *const lists[] = {FIELD_CASES,        G1_CASES,
                                      KECCAK_CASES,       U256_CASES,
                                      TOWER_CASES,        PAIRING_CASES,
                                      EXPR_CASES,         ARENA_CASES,
                                      SHARD_CASES,        SHARD_TRANSFORM_CASES,
                                      POSEIDON2_CASES,    CACHE_CASES,
                                      SHARD_MATRIX_CASES, SHARD_ORACLE_CASES,
                                      SUMCHECK_CASES,     IDENTITY_CASES,
                                      SMALL_FIELD_CASES,  NULL};
    struct CMUnitTest cases[MAX_CASES];
    size_t count = 0;
    for (const test_case *const *list = lists; *list; list++)
        for (const test_case *c = *list; c->name; c++) {
            assert_true(count < MAX_CASES);
            if (strstr(c->name, filter))
                cases[count++] = (struct CMUnitTest){c->name, run_case, NULL, NULL, (void *)c};
        }
    if (!count) fprintf(stderr, "no case's name contains '%s'\n", filter);
    return !count || _cmocka_run_group_tests("unit", cases, count, NULL, NULL);
}
