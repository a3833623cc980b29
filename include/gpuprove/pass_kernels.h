/* What the matrix kernels take for passes over BabyBear: scripts, and blocks of rows. */
#ifndef GPUPROVE_PASS_KERNELS_H
#define GPUPROVE_PASS_KERNELS_H

#include "gpuprove/routine.h"

/* An operand is its kind, and then 30 bits. */
enum {
    GP_LATEST,  /* the latest result */
    GP_KEPT,    /* the number of a place */
    GP_UNIFORM, /* that of a uniform */
    GP_CELL,    /* a rotation of 1 bit, a source of 3, and a column */
};
#define GP_SCRIPT_COLUMNS (1u << 26)

static inline uint32_t gp_cell_operand(uint32_t source, uint32_t column, uint32_t rotation) {
    return GP_CELL | rotation << 2 | source << 3 | column << 6;
}

#define GP_KIND_OF(operand) ((operand) % 4)
#define GP_NUMBER_OF(operand) ((operand) / 4)
#define GP_ROTATION_OF(operand) ((operand) / 4 % 2)
#define GP_SOURCE_OF(operand) ((operand) / 8 % 8)
#define GP_COLUMN_OF(operand) ((operand) / 64)

typedef enum {
    GP_DO_ADD, /* a + b */
    GP_DO_SUB,
    GP_DO_MUL,
    GP_DO_MUL_ADD, /* a b + c */
    GP_DO_MUL_SUB,
    GP_DO_STORE, /* a, to column b of `place` planes from c on; there is no result */
} gp_action;

/* Whether a value lies in the base field. */
typedef enum { GP_MAYBE_NOT, GP_IF_CELLS_DO, GP_ALWAYS } gp_baseness;

/* Its values are all in the extension. */
typedef struct {
    uint8_t action;
    uint8_t base;   /* a gp_baseness, of a product's b */
    uint16_t place; /* 1 + where the result is kept, or 0 */
    uint32_t a, b, c;
} gp_instruction;

/* An interpreted graph, in the back end's memory: pieces that may run in any order. */
typedef struct {
    const gp_instruction *instructions; /* aligned to 16 bytes, like the uniforms */
    const gp_bb4 *uniforms;             /* in Montgomery form */
    const uint32_t *ends;               /* of the pieces */
    size_t pieces, places;
    gp_routine_kind kind;
} gp_script;

/* A script runs as routines would, or else, if it is a sum, on `lines`. Its columns are then of the
 * extension and in Montgomery form, and have twice the rows. In layer k, row r is the line through
 * rows 2r and 2r + 1, at k + 1. */
typedef struct {
    gp_script script;
    gp_routine_data data; /* without uniforms */
    bool lines;
} gp_task;

/* Some rows of some columns, in blocks of n = 2^log_n <= 2^GP_MAX_LOG_PERIOD. A block holds the
 * values of a polynomial on the subgroup of that order. */
typedef struct {
    const gp_bb *sources[GP_OUTPUT];
    const uint32_t *cells; /* operands that name the columns */
    size_t columns;
    size_t height; /* of the sources, which are read as a gp_course says */
    unsigned log_spread;
    size_t first, rows; /* multiples of n */
    gp_bb *out;
    unsigned cosets; /* only to extend */
} gp_blocks;

#define GP_MAX_COSETS 7

/* Place i of coset k lies at this times w^i. */
static inline gp_bb gp_block_coset(unsigned k) {
    return gp_bb_pow(GP_BB_GENERATOR, k + 1);
}

#endif
