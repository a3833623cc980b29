/* Uploads to a matrix beside the kernels, under the rules that poly.h has for regions. */
#ifndef GP_DEVICE_AHEAD_H
#define GP_DEVICE_AHEAD_H

#include "device/matrix/matrix.h"

/* The matrix as a region: it has no columns in a plan, or after a failure. */
gp_matrix gp_matrix_region(gp_matrix matrix);
/* Its elements from `first` to before `end`, column after column, from the same places of `host`.
 */
void gp_matrix_write_ahead(gp_matrix region, const void *host, size_t first, size_t end);

/* Cells that are still to be written ahead. `fetch` returns once the first `end` are there. */
typedef struct {
    void (*fetch)(void *context, size_t end);
    void *context;
    size_t few_cells; /* are best fetched in one piece */
} gp_arrival;

#endif
