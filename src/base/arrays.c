#include "base/arrays.h"

#include <stdint.h>
#include <stdlib.h>

/* Lies before each array. */
typedef union gp_array_link {
    union gp_array_link *earlier;
    max_align_t alignment;
} array_link;

void *gp_array(gp_arrays *arrays, size_t count, size_t size) {
    const bool fits = count <= (SIZE_MAX - sizeof(array_link)) / size;
    array_link *link = fits ? calloc(1, sizeof *link + count * size) : NULL;
    arrays->failed |= !link;
    if (!link) return NULL;
    link->earlier = arrays->latest;
    arrays->latest = link;
    return link + 1;
}

gp_status gp_arrays_status(const gp_arrays *arrays) {
    return arrays->failed ? GP_NO_MEMORY() : GP_OK;
}

void gp_arrays_free(gp_arrays *arrays) {
    for (array_link *link = arrays->latest, *earlier; link; link = earlier) {
        earlier = link->earlier;
        free(link);
    }
    *arrays = (gp_arrays){0};
}
