/* The routines that a GPU would compile for a circuit file. */
#ifndef GPUPROVE_TESTS_CIRCUIT_ROUTINES_H
#define GPUPROVE_TESTS_CIRCUIT_ROUTINES_H

#include "gpuprove/routine.h"
#include "gpuprove/status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void routine_visitor(const gp_routine *routine);

/* For Boojum, or for SWIRL as if every trace were tall. */
gp_status visit_routines(const char *path, routine_visitor *visit);

#ifdef __cplusplus
}
#endif
#endif
