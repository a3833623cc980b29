/* The CPU back end's instruction levels. gp_cpu_open takes the highest that the machine has. */
#ifndef GPUPROVE_CPU_CPU_H
#define GPUPROVE_CPU_CPU_H

#include "gpuprove/backend.h"

typedef enum { GP_CPU_PORTABLE, GP_CPU_ADX, GP_CPU_IFMA, GP_CPU_LEVELS } gp_cpu_level;

/* Fails if the machine lacks the level's instructions. */
gp_status gp_cpu_open_level(gp_backend **out, gp_cpu_level level);
gp_cpu_level gp_cpu_best_level(void);

#endif
