/* The real NVRTC, which needs no GPU, on a routine with every kind of step and on circuits' own. */
#include <csetjmp>
#include <cstdarg>

#include "circuit_routines.h"
#include "source.cu"
#include "toolchain.cu"

extern "C" {
#include <cmocka.h>
}

namespace {

using namespace gp::matrix;

gp_op STEPS[] = {
    {GP_OP_LOAD, 0, 3, 1}, {GP_OP_UNIFORM, GP_MAX_UNIFORMS - 1},
    {GP_OP_LITERAL, 7},    {GP_OP_LITERAL, 16},
    {GP_OP_MUL, 0, 0},     {GP_OP_MUL, 4, 2},
    {GP_OP_MUL, 4, 3},     {GP_OP_ADD, 5, 6},
    {GP_OP_MUL, 7, 1},     {GP_OP_MUL, 0, 1},
    {GP_OP_ADD, 8, 9},     {GP_OP_SUB, 10, 2},
    {GP_OP_INVERT, 11},    {GP_OP_STORE, 12, 1},
};
const gp_routine ROUTINE = {STEPS, GP_COUNT(STEPS), 0, GP_MAX_UNIFORMS};

void expect_code(const gp_routine &routine, int capability) {
    assert_memory_equal(compile(source_of(routine), capability).data(), "\177ELF", 4);
}

void test_compiles(void **) {
    expect_code(ROUTINE, 90);
    assert_true(describe_compiler(80) != describe_compiler(90));
}

void test_compiles_babybear(void **) {
    std::vector<gp_op> steps(STEPS, STEPS + GP_COUNT(STEPS) - 2);
    for (uint32_t plane = 0; plane < GP_BB4_DEGREE; plane++)
        steps.push_back({GP_OP_STORE, 11 - plane, 1, plane});
    for (const gp_routine_kind kind : {GP_BB_MAP, GP_BB_SUM}) {
        const gp_routine routine = {steps.data(), steps.size(), 0, GP_MAX_UNIFORMS, kind};
        expect_code(routine, 80);
    }
}

size_t visited;

/* NVRTC knows sm_120 from 12.8 on. */
void compile_for_every_card(const gp_routine *routine) {
    int major = 0, minor = 0;
    call(nvrtc(), "nvrtcVersion", &major, &minor);
    for (const int capability : {80, 86, 89, 90, 120})
        if (capability < 120 || 100 * major + minor >= 1208) expect_code(*routine, capability);
    visited++;
}

void test_compiles_circuits(void **) {
    for (const char *path : {GP_TESTDATA "/boojum/private.circuit.zst",
                             GP_TESTDATA "/swirl/interactions.circuit.zst"}) {
        visited = 0;
        assert_int_equal(visit_routines(path, compile_for_every_card), GP_OK);
        assert_true(visited >= 3);
    }
}

void test_names_an_unknown_card(void **) {
    std::string message;
    try {
        compile(source_of(ROUTINE), 999);
    } catch (const std::runtime_error &failure) {
        message = failure.what();
    }
    assert_int_equal(message.find("NVRTC cannot compile for sm_999: "), 0);
}

} // namespace

int main() {
    const CMUnitTest cases[] = {
        cmocka_unit_test(test_compiles), cmocka_unit_test(test_compiles_babybear),
        cmocka_unit_test(test_compiles_circuits), cmocka_unit_test(test_names_an_unknown_card)};
    try {
        describe_compiler(90);
    } catch (const std::runtime_error &failure) {
        puts(failure.what());
        return 77; /* skipped */
    }
    return cmocka_run_group_tests(cases, nullptr, nullptr);
}
