/* A row-wise expression as the back ends run it: steps of a machine with one accumulator. Each row
 * runs every step in order, and its result is what the accumulator then holds. */
#ifndef GPUPROVE_PROGRAM_H
#define GPUPROVE_PROGRAM_H

#include "gpuprove/field.h"

/* A whole program fits the 4 KiB of a CUDA kernel's arguments. */
#define GP_MAX_STEPS 160
#define GP_MAX_COLUMNS 32
#define GP_MAX_CONSTANTS 32
#define GP_MAX_SLOTS 6

/* Row r of a column is found in three moves:
 *     i = (r + offset) & mask;  if (index) i = index[i];  value = i < length ? data[i] : 0.
 * The sum wraps at 2^64, so an offset may be negative, and rows outside the data read as zero. */
typedef struct {
    const gp_fr *data;
    const uint32_t *index;
    uint64_t length, offset, mask;
} gp_column;

typedef enum {
    GP_STEP_LOAD, /* accumulator = operand; a program starts with one */
    GP_STEP_ADD,  /* accumulator + operand */
    GP_STEP_SUB,  /* accumulator - operand */
    GP_STEP_RSUB, /* operand - accumulator */
    GP_STEP_MUL,  /* accumulator * operand */
    GP_STEP_SAVE, /* the operand, a slot, takes the accumulator's value */
} gp_step_op;

typedef enum { GP_OPERAND_COLUMN, GP_OPERAND_CONSTANT, GP_OPERAND_SLOT } gp_operand_kind;

typedef struct {
    uint8_t op;       /* gp_step_op */
    uint8_t kind;     /* gp_operand_kind */
    uint16_t operand; /* which column, constant or slot */
} gp_step;

typedef struct {
    gp_fr constants[GP_MAX_CONSTANTS];
    gp_column columns[GP_MAX_COLUMNS];
    gp_step steps[GP_MAX_STEPS];
    unsigned constant_count, column_count, step_count, slot_count;
} gp_program;

#endif
