#include "device/matrix/ahead.h"

#include "device/internal.h"

gp_matrix gp_matrix_region(gp_matrix matrix) {
    gp_send_home(matrix.block);
    if (!gp_device_is_live(matrix.device)) matrix.columns = 0;
    return matrix;
}

void gp_matrix_write_ahead(gp_matrix region, const void *host, size_t first, size_t end) {
    if (!region.columns || first >= end) return;
    const size_t size = region.block->size;
    gp_backend *b;
    char *home = gp_home_of(region.block, region.first + first, &b);
    b->kernels->upload_ahead(b, home, (const char *)host + first * size, (end - first) * size,
                             GP_DENSE);
}
