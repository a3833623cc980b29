/* Poseidon2 over BabyBear, for one state. */
#include "gpuprove/poseidon2_constants.h"

static gp_bb seventh_power(gp_bb x) {
    const gp_bb square = gp_bb_mul(x, x);
    return gp_bb_mul(gp_bb_mul(square, x), gp_bb_mul(square, square));
}

/* The circulant of 2M, M, M, M, where M is that of 2, 3, 1, 1. */
static void mix_full(gp_bb state[GP_BB_WIDTH]) {
    uint64_t blocks[GP_BB_WIDTH], sums[4] = {0};
    for (int i = 0; i < GP_BB_WIDTH; i++) {
        const gp_bb *x = state + i / 4 * 4;
        blocks[i] = (uint64_t)x[0] + x[1] + x[2] + x[3] + x[i % 4] + 2 * (uint64_t)x[(i + 1) % 4];
        sums[i % 4] += blocks[i];
    }
    for (int i = 0; i < GP_BB_WIDTH; i++)
        state[i] = gp_bb_from_u64(blocks[i] + sums[i % 4]);
}

static void mix_partial(gp_bb state[GP_BB_WIDTH]) {
    uint64_t sum = 0;
    for (int i = 0; i < GP_BB_WIDTH; i++)
        sum += state[i];
#pragma GCC unroll 16
    for (int i = 0; i < GP_BB_WIDTH; i++) {
        const uint64_t unit = GP_BABYBEAR_P - ((GP_BABYBEAR_P - 1) >> GP_BB_SHIFTS[i]);
        state[i] = gp_bb_from_u64(
            sum + (uint64_t)state[i] * gp_bb_mul((gp_bb)unit, GP_BABYBEAR_P + GP_BB_FACTORS[i]));
    }
}

void gp_poseidon2_bb(gp_bb state[GP_BB_WIDTH]) {
    const gp_bb *constant = GP_BB_CONSTANTS;
    mix_full(state);
    for (int round = -GP_HALF_FULL_ROUNDS; round < GP_BB_PARTIAL_ROUNDS + GP_HALF_FULL_ROUNDS;
         round++) {
        const bool full = round < 0 || round >= GP_BB_PARTIAL_ROUNDS;
        for (int i = 0; i < (full ? GP_BB_WIDTH : 1); i++)
            state[i] = seventh_power(gp_bb_add(state[i], *constant++));
        (full ? mix_full : mix_partial)(state);
    }
}
