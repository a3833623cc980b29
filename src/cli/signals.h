/* Keeps signals, closed standard streams and libraries that exit from leaving stray or damaged
 * files, or a misleading status. */
#ifndef GP_CLI_SIGNALS_H
#define GP_CLI_SIGNALS_H

#include <semaphore.h>

#include "gpuprove/status.h"

/* To be called before any file is opened. */
void gp_guard_process(void);
/* From now on SIGTERM posts to the result, and ends the process only some seconds later. */
sem_t *gp_defer_termination(void);
/* What main returns. For GP_STOPPED the process dies of SIGTERM instead. */
int gp_leave_process(gp_status status);

#endif
