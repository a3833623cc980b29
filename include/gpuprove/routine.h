/* What a graph is compiled to: straight-line work on one row, in Goldilocks or BabyBear. */
#ifndef GPUPROVE_ROUTINE_H
#define GPUPROVE_ROUTINE_H

#include "gpuprove/babybear.h"
#include "gpuprove/goldilocks.h"

#define GP_MAX_INPUTS 6
/* Two more inputs follow a graph's own: the rows' points, and the output so far. */
enum { GP_POINTS = GP_MAX_INPUTS, GP_OUTPUT, GP_SOURCES };
/* They are a CUDA kernel's parameters, which may take 32,764 bytes. */
#define GP_MAX_UNIFORMS 4000
#define GP_MAX_SUMS 4
#define GP_MAX_LOG_PERIOD 6

/* A map stores its outputs. A sum weighs them, and adds them up over the rows. */
typedef enum {
    GP_GL_MAP,
    GP_BB_MAP,
    GP_BB_SUM,
    GP_BB_SCALED_SUM, /* over cells that are in Montgomery form */
} gp_routine_kind;

typedef enum {
    GP_OP_LITERAL, /* a + 2^32 b */
    GP_OP_UNIFORM, /* number a */
    GP_OP_LOAD,    /* source a, column b, c rows further on */
    GP_OP_STORE,   /* step a's value, to column b of the output's plane c */
    GP_OP_INVERT,  /* step a's value; zero for zero; only in Goldilocks */
    GP_OP_ADD,     /* the values of steps a and b */
    GP_OP_SUB,
    GP_OP_MUL,
    GP_OP_KINDS
} gp_op_kind;

typedef struct {
    uint32_t kind, a, b, c;
    uint32_t place; /* where an interpreter may keep the value; never an operand's */
} gp_op;

/* Operands come before their use. A column of the output is never loaded after it is stored, nor
 * from another row, and in BabyBear not at all. A sum stores each output's four planes in turn. */
typedef struct {
    gp_op *steps;
    size_t count, places, uniforms;
    gp_routine_kind kind;
} gp_routine;

/* How a routine over BabyBear goes over its rows. */
typedef struct {
    /* It does so once for each layer, with its inputs that many more strides on. A map has one. */
    size_t layers, layer_stride;
    /* Row r is read at r << log_spread, cyclically. So a short column, spread out, repeats. */
    unsigned log_spread;
    /* The distance between the planes of a map's output, or of a sum's weights. */
    size_t plane;

    /* A sum's output is [output][layer][2^log_period][4] integers of 64 bits. It adds values below
     * p to them, row r to place r modulo the period, which is at most the number of rows. The row's
     * weight is in the extension, and has the index r >> log_period << log_step. */
    const gp_bb *weights;
    unsigned log_period, log_step;
} gp_course;

typedef struct {
    void *sources[GP_SOURCES]; /* matrices of `rows` rows, a power of two */
    size_t rows;
    const uint64_t *uniforms; /* on the host */
    gp_course course;
} gp_routine_data;

static inline bool gp_is_sum(gp_routine_kind kind) {
    return kind >= GP_BB_SUM;
}

/* How many of a and b are steps. */
static inline unsigned gp_operand_count(gp_op step) {
    if (step.kind == GP_OP_STORE || step.kind == GP_OP_INVERT) return 1;
    return step.kind >= GP_OP_ADD && step.kind <= GP_OP_MUL ? 2 : 0;
}

static inline uint32_t gp_operand(gp_op step, unsigned i) {
    return i ? step.b : step.a;
}

static inline uint64_t gp_literal_of(gp_op step) {
    return (uint64_t)step.b << 32 | step.a;
}

#endif
