/* Boojum's identities, as routines. */
#include "unit.h"

#include "math/graph/compile.h"
#include "scheme/boojum/protocol.h"

/* NVRTC's time grows with the square of a routine's length: a minute for 4,000 steps. */
static void test_wide_fractions(void) {
    static gp_boojum b = {.variables = 512};
    for (size_t i = 0; i < b.variables; i++)
        b.shifts[i] = i + 1;
    for (b.log_chunks = 0; b.log_chunks <= GP_BOOJUM_MAX_LOG_CHUNKS; b.log_chunks++) {
        b.products = b.variables >> b.log_chunks;
        gp_boojum_graphs graphs = {0};
        assert_int_equal(gp_boojum_build(&graphs, &b, true), GP_OK);
        gp_graph *graph = graphs.fractions;
        assert_int_equal(gp_graph_compile(graph, gp_graph_budget(graph)), GP_OK);
        size_t steps = 0;
        for (size_t i = 0; i < graph->routine_count; steps += graph->routines[i++].count)
            assert_in_range(graph->routines[i].count, 1, 2000);
        assert_in_range(steps, b.variables, 50 * b.variables);
        gp_boojum_graphs_free(&graphs);
    }
}

static void test_any_height(void) {
    static gp_boojum b = {
        .variables = 1, .products = 1, .public_count = 2, .publics = {{0, 3}, {0, 5}}};
    gp_boojum_graphs graphs[2] = {0};
    for (unsigned i = 0; i < 2; i++) {
        b.fri.log_n = 4 + i;
        assert_int_equal(gp_boojum_build(&graphs[i], &b, true), GP_OK);
        gp_compile_graphs(&graphs[i].deep, 1);
        assert_int_equal(graphs[i].deep->routine_count, 1);
    }
    const gp_routine *low = graphs[0].deep->routines, *high = graphs[1].deep->routines;
    assert_int_equal(low->count, high->count);
    assert_memory_equal(low->steps, high->steps, low->count * sizeof *low->steps);
    for (unsigned i = 0; i < 2; i++)
        gp_boojum_graphs_free(&graphs[i]);
}

const test_case IDENTITY_CASES[] = {
    {"identities: wide fractions", test_wide_fractions},
    {"identities: one routine for any height", test_any_height},
    {0},
};
