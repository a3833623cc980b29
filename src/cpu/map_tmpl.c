/* Row-wise kernels. A program runs each step on a block of rows, which spreads the cost of decoding
 * it, and reads each column once. */
#define LANE_FIELD gp_fr
#define LANE_MODULUS GP_FR
#include "cpu/lanes.h"

enum { BLOCK_ROWS = 32, BLOCK_VECS = BLOCK_ROWS / LANES, TASK_ROWS = 1024 };

/* Values below 2p. */
typedef struct {
    vec at[BLOCK_VECS];
} block;

static void load_column(block *out, const gp_column *column, size_t first, size_t rows) {
    const uint64_t start = (first + column->offset) & column->mask, end = start + BLOCK_ROWS;
    const bool mask_is_low_bits = !(column->mask & (column->mask + 1));
    if (!column->index && mask_is_low_bits && start < end && end - 1 <= column->mask &&
        end <= column->length) {
        for (size_t v = 0; v < BLOCK_VECS; v++)
            out->at[v] = v_load(column->data + start + v * LANES);
        return;
    }
    const gp_fr *from[BLOCK_ROWS];
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        from[row] = &ZERO;
        if (row >= rows) continue;
        uint64_t i = (first + row + column->offset) & column->mask;
        if (column->index) i = column->index[i];
        if (i < column->length) from[row] = column->data + i;
    }
    for (size_t v = 0; v < BLOCK_VECS; v++)
        out->at[v] = v_gather(from + v * LANES);
}

/* A constant is one vec for the whole block, so its stride is 0. */
static void run_step(vec *result, gp_step_op op, vec *operand, size_t stride) {
    for (vec *a = result; a < result + BLOCK_VECS; a++, operand += stride) {
        switch (op) {
        case GP_STEP_LOAD:
            *a = *operand;
            break;
        case GP_STEP_ADD:
            *a = v_reduce(v_add(*a, *operand), 2);
            break;
        case GP_STEP_SUB:
            *a = v_reduce(v_sub(*a, *operand, 2), 2);
            break;
        case GP_STEP_RSUB:
            *a = v_reduce(v_sub(*operand, *a, 2), 2);
            break;
        case GP_STEP_MUL:
            *a = v_mul(*a, *operand);
            break;
        case GP_STEP_SAVE:
            *operand = *a;
            break;
        }
    }
}

static void map_rows(gp_fr *out, size_t first, size_t end, const gp_program *program) {
    block result, columns[GP_MAX_COLUMNS], slots[GP_MAX_SLOTS];
    vec constants[GP_MAX_CONSTANTS];
    for (unsigned i = 0; i < program->constant_count; i++)
        constants[i] = v_splat(&program->constants[i]);
    for (size_t row = first; row < end; row += BLOCK_ROWS) {
        for (unsigned i = 0; i < program->column_count; i++)
            load_column(&columns[i], &program->columns[i], row, end - row);
        for (unsigned i = 0; i < program->step_count; i++) {
            const gp_step step = program->steps[i];
            vec *operand = step.kind == GP_OPERAND_COLUMN ? columns[step.operand].at
                           : step.kind == GP_OPERAND_SLOT ? slots[step.operand].at
                                                          : &constants[step.operand];
            run_step(result.at, step.op, operand, step.kind != GP_OPERAND_CONSTANT);
        }
        for (size_t v = 0; v < BLOCK_VECS; v++)
            v_store_before(out, row + v * LANES, end, v_reduce(result.at[v], 1));
    }
}

static void map(gp_backend *b, gp_fr *out, size_t n, const gp_program *program) {
    (void)b;
#pragma omp parallel for schedule(guided) if (n > TASK_ROWS)
    for (size_t first = 0; first < n; first += TASK_ROWS)
        map_rows(out, first, gp_min(n, first + TASK_ROWS), program);
}

static void powers(gp_backend *b, gp_fr *out, size_t n, gp_fr first, gp_fr ratio) {
    (void)b;
    const size_t task = 4 * TASK_ROWS;
    const gp_fr step = gp_fr_pow(ratio, LANES);
#pragma omp parallel for schedule(guided) if (n > task)
    for (size_t start = 0; start < n; start += task) {
        vec power = v_powers(gp_fr_mul(first, gp_fr_pow(ratio, start)), ratio); /* < 2p */
        for (size_t i = start; i < gp_min(n, start + task); i += LANES) {
            v_store_before(out, i, n, v_reduce(power, 1));
            power = v_mul(power, v_splat(&step));
        }
    }
}

void LEVEL(gp_cpu_set_map)(gp_kernels *kernels) {
    kernels->map = map;
    kernels->powers = powers;
}
