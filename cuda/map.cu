/* Runs a row-wise program, a thread to a row. Decoding a step costs little beside a 256-bit
 * product, so one kernel serves every expression and nothing is compiled at run time. */
#include "context.cuh"
#include "field.cuh"
#include "powers.cuh"

namespace gp {
namespace {

constexpr unsigned THREADS = 128;

GP_DEVICE_FN Fr read_column(const gp_column &column, size_t row) {
    uint64_t i = (row + column.offset) & column.mask;
    if (column.index) i = column.index[i];
    return i < column.length ? on_device(column.data)[i] : Fr();
}

__global__ void __launch_bounds__(THREADS)
    run_program(Fr *out, size_t n, const __grid_constant__ gp_program program) {
    const size_t row = thread_index();
    if (row >= n) return;
    const SharedArray<Fr> slots = {program.slot_count * THREADS};
    Fr accumulator;
    for (unsigned i = 0; i < program.step_count; i++) {
        const gp_step step = program.steps[i];
        const unsigned slot = step.operand * THREADS + threadIdx.x;
        if (step.op == GP_STEP_SAVE) {
            slots.store(slot, accumulator);
            continue;
        }
        const Fr operand = step.kind == GP_OPERAND_SLOT ? slots.load(slot)
                           : step.kind == GP_OPERAND_CONSTANT
                               ? Fr(program.constants[step.operand])
                               : read_column(program.columns[step.operand], row);
        if (step.op == GP_STEP_MUL)
            accumulator = accumulator * operand;
        else if (step.op == GP_STEP_ADD)
            accumulator = accumulator + operand;
        else if (step.op == GP_STEP_SUB)
            accumulator = accumulator - operand;
        else if (step.op == GP_STEP_RSUB)
            accumulator = operand - accumulator;
        else
            accumulator = operand;
    }
    out[row] = accumulator;
}

} // namespace

void map(gp_backend *b, gp_fr *out, size_t n, const gp_program *program) {
    enter(b).launch(run_program, dim3(unsigned(gp_div_up(n, THREADS))), THREADS,
                    program->slot_count * THREADS * sizeof(Fr), on_device(out), n, *program);
}

void powers(gp_backend *b, gp_fr *out, size_t n, gp_fr first, gp_fr ratio) {
    fill_powers(enter(b), on_device(out), PowerTable<Fr>{n, Fr(first), Fr(ratio), 0, {}, {}});
}

} // namespace gp
