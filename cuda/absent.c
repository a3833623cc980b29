/* Stands in for the CUDA back end in a build without it. */
#include "gpuprove/backend.h"

static gp_status absent(void) {
    return GP_FAIL(GP_DEVICE, "this program was built without CUDA");
}

void gp_cuda_forgo_overlap(void) {}

gp_status gp_cuda_count(int *count) {
    *count = 0;
    return absent();
}

gp_status gp_cuda_open(gp_backend **out, int ordinal) {
    (void)ordinal;
    *out = NULL;
    return absent();
}
