/* The CPU back end, with one bit flipped in one kernel's output. The linker's --wrap=gp_cpu_open
 * puts it under the real command line.
 *
 * FAULTY_CALL counts the calls that are spared first. FAULTY_PLACE is where the element lies in the
 * output, from 0 to 1. The faulty kernel is named on standard error. */
#include <stdio.h>
#include <stdlib.h>

#include "gpuprove/backend.h"

gp_status __real_gp_cpu_open(gp_backend **out);
gp_status __wrap_gp_cpu_open(gp_backend **out);

static gp_kernels sound, faulty;
static long spared;
static double place;

static void strike(const char *kernel, void *out, size_t count, size_t size) {
    if (!count || spared-- != 0) return;
    ((uint8_t *)out)[(size_t)(place * (double)(count - 1)) * size] ^= 1;
    fprintf(stderr, "fault in %s\n", kernel);
}

static void download(gp_backend *b, void *host, const void *in, size_t bytes, gp_spacing spacing) {
    sound.download(b, host, in, bytes, spacing);
    strike(__func__, host, bytes / sizeof(gp_fr), sizeof(gp_fr));
}

static void map(gp_backend *b, gp_fr *out, size_t n, const gp_program *program) {
    sound.map(b, out, n, program);
    strike(__func__, out, n, sizeof *out);
}

static void powers(gp_backend *b, gp_fr *out, size_t n, gp_fr first, gp_fr ratio) {
    sound.powers(b, out, n, first, ratio);
    strike(__func__, out, n, sizeof *out);
}

static void ntt(gp_backend *b, void *out, const void *in, size_t length, size_t columns,
                const gp_ntt *transform, const void *twiddles) {
    sound.ntt(b, out, in, length, columns, transform, twiddles);
    strike(__func__, out, columns << transform->log_n, gp_facts(transform->field).size);
}

static void invert(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch) {
    sound.invert(b, out, in, n, scratch);
    strike(__func__, out, n, sizeof *out);
}

static void grand_product(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch) {
    sound.grand_product(b, out, in, n, scratch);
    strike(__func__, out, n, sizeof *out);
}

static void evaluate(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch) {
    sound.evaluate(b, out, in, n, x, scratch);
    strike(__func__, out, 1, sizeof *out);
}

static void divide(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch) {
    sound.divide(b, out, in, n, x, scratch);
    strike(__func__, out, n - 1, sizeof *out);
}

static void link_cells(gp_backend *b, uint32_t *out, const uint32_t *hints, size_t rows,
                       size_t columns, size_t wires, bool forward, void *scratch) {
    sound.link(b, out, hints, rows, columns, wires, forward, scratch);
    strike(__func__, out, rows * columns, sizeof *out);
}

static void msm(gp_backend *b, gp_xyzz *host, const gp_msm *batch, void *scratch) {
    sound.msm_finish(b, host, batch, scratch);
    strike(__func__, host, batch->count, sizeof *host);
}

gp_status __wrap_gp_cpu_open(gp_backend **out) {
    GP_TRY(__real_gp_cpu_open(out));
    const char *call = getenv("FAULTY_CALL"), *where = getenv("FAULTY_PLACE");
    if (!call || !where) return GP_OK;
    spared = strtol(call, NULL, 10);
    place = strtod(where, NULL);

    faulty = sound = *(*out)->kernels;
    faulty.download = download;
    faulty.map = map;
    faulty.powers = powers;
    faulty.ntt = ntt;
    faulty.invert = invert;
    faulty.grand_product = grand_product;
    faulty.evaluate = evaluate;
    faulty.divide = divide;
    faulty.link = link_cells;
    faulty.msm_finish = msm;
    (*out)->kernels = &faulty;
    return GP_OK;
}
