/* Arrays on the host that are checked together, and freed together. */
#ifndef GP_BASE_ARRAYS_H
#define GP_BASE_ARRAYS_H

#include <stdbool.h>
#include <stddef.h>

#include "gpuprove/status.h"

/* Starts zeroed. */
typedef struct {
    union gp_array_link *latest;
    bool failed;
} gp_arrays;

/* Zeroed, and possibly empty; NULL if memory runs out. */
void *gp_array(gp_arrays *arrays, size_t count, size_t size);
#define GP_ARRAY(arrays, type, count) ((type *)gp_array(arrays, count, sizeof(type)))

/* Fails if any array has. */
gp_status gp_arrays_status(const gp_arrays *arrays);
/* Leaves it zeroed. */
void gp_arrays_free(gp_arrays *arrays);

#endif
