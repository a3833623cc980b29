#ifndef GP_BASE_RANDOM_H
#define GP_BASE_RANDOM_H

#include <stddef.h>

#include "gpuprove/status.h"

/* At most 256 bytes from the operating system. */
gp_status gp_random_bytes(void *out, size_t size);

#endif
