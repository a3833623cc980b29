#include "circuit_routines.h"

#include "math/graph/compile.h"
#include "scheme/boojum/boojum.h"
#include "scheme/boojum/circuit.h"
#include "scheme/setup.h"
#include "scheme/swirl/circuit.h"
#include "scheme/swirl/programs.h"

static gp_status visit_graph(gp_graph *graph, routine_visitor *visit) {
    if (!graph) return GP_OK;
    GP_TRY(gp_graph_compile(graph, gp_graph_budget(graph)));
    for (size_t i = 0; i < graph->routine_count; i++)
        visit(&graph->routines[i]);
    return GP_OK;
}

static gp_status visit_boojum(gp_boojum_circuit *c, routine_visitor *visit) {
    GP_TRY(gp_boojum_build(&c->graphs, &c->b, true));
    GP_TRY(visit_graph(c->graphs.fractions, visit));
    GP_TRY(visit_graph(c->graphs.stage_2, visit));
    for (size_t k = 0; k < GP_COUNT(c->graphs.quotient); k++)
        GP_TRY(visit_graph(c->graphs.quotient[k], visit));
    return visit_graph(c->graphs.deep, visit);
}

static gp_status visit_air(gp_air_program *program, const gp_air *air, routine_visitor *visit) {
    GP_TRY(gp_air_program_open(program, air));
    for (gp_air_graph which = 0; which < GP_FLAT_GRAPH; which++) {
        GP_TRY(gp_air_graph_new(&program->graphs[which][false], program, which, false));
        GP_TRY(visit_graph(program->graphs[which][false], visit));
    }
    return GP_OK;
}

static gp_status visit_swirl(const gp_swirl_key *key, routine_visitor *visit) {
    gp_status status = GP_OK;
    for (size_t id = 0; id < key->air_count && status == GP_OK; id++) {
        gp_air_program program = {0};
        status = visit_air(&program, &key->airs[id], visit);
        gp_air_program_close(&program);
    }
    return status;
}

gp_status visit_routines(const char *path, routine_visitor *visit) {
    gp_input input = {0};
    const gp_scheme *scheme = NULL;
    gp_setup setup = {0};
    gp_status status = gp_input_open(&input, path);
    if (status == GP_OK) status = gp_scheme_for(&scheme, &input, NULL);
    if (status == GP_OK) status = gp_setup_import(&setup, scheme, &input);
    gp_circuit *circuit = setup.circuit;
    if (status == GP_OK)
        status = scheme == &GP_BOOJUM ? visit_boojum((gp_boojum_circuit *)circuit, visit)
                                      : visit_swirl(&((gp_swirl_circuit *)circuit)->key, visit);
    gp_circuit_close(circuit);
    gp_input_close(&input);
    return status;
}
