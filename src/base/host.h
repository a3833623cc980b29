/* The host's memory, as the kernel tells it. */
#ifndef GP_BASE_HOST_H
#define GP_BASE_HOST_H

#include <stddef.h>

size_t gp_host_total_bytes(void);
/* What the machine and the process's control groups still allow. */
size_t gp_host_free_bytes(void);
/* The process's largest resident size so far. */
size_t gp_host_peak_bytes(void);

#endif
