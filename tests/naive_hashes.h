/* References for SWIRL's trees and proofs of work, which the program has only as kernels. */
#ifndef GPUPROVE_TESTS_NAIVE_HASHES_H
#define GPUPROVE_TESTS_NAIVE_HASHES_H

#include <string.h>

#include "gpuprove/poseidon2.h"

/* The root of the tree whose leaves are 2^log_count rows, which lie end to end. */
static inline gp_digest naive_root(gp_hash hash, const gp_bb *rows, size_t width,
                                   unsigned log_count) {
    if (!log_count--) return gp_hash_leaf(hash, rows, width);
    return gp_hash_node(hash, naive_root(hash, rows, width, log_count),
                        naive_root(hash, rows + (width << log_count), width, log_count));
}

static inline gp_digest naive_answer(gp_puzzle puzzle, gp_bb nonce) {
    gp_digest out;
    if (gp_is_bn254(puzzle.hash)) {
        gp_bb values[GP_BB_PACKED] = {0};
        values[puzzle.place % GP_BB_PACKED] = nonce;
        gp_fr *element = &puzzle.elements[puzzle.place / GP_BB_PACKED];
        *element = gp_fr_add(*element, gp_pack_bb(values, GP_BB_PACKED));
        gp_poseidon2_bb_fr(puzzle.elements);
        out.fr = puzzle.elements[GP_FR_RATE - 1];
    } else {
        puzzle.words[puzzle.place] = nonce;
        gp_poseidon2_bb(puzzle.words);
        memcpy(out.small, puzzle.words, sizeof out);
    }
    return out;
}

/* For any hash. */
static inline bool naive_solves(const gp_puzzle *puzzle, uint64_t nonce) {
    if (gp_hash_field(puzzle->hash) == GP_GOLDILOCKS) return gp_solves(puzzle, nonce);
    return gp_is_solution(puzzle, naive_answer(*puzzle, (gp_bb)nonce));
}

#endif
