/* The kernel table that the CPU and CUDA back ends fill in.
 *
 * Pointers name the back end's own memory, aligned to 32 bytes or the element's size if that is
 * less, unless marked "host". Calls are queued in order and may return before they run; host inputs
 * may be reused as soon as a call returns. A back end keeps its first failure, ignores later calls,
 * and reports it from `sync`. Lengths may be zero.
 *
 * Kernels allocate nothing that grows with their input. Those that need room take `scratch`,
 * aligned to GP_ALIGNMENT, of the size that their `_size` entry gives for the same arguments. */
#ifndef GPUPROVE_BACKEND_H
#define GPUPROVE_BACKEND_H

#include "gpuprove/element.h"
#include "gpuprove/g1.h"
#include "gpuprove/program.h"
#include "gpuprove/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GP_ALIGNMENT 256
#define GP_EMPTY_HINT UINT32_MAX
#define GP_MAX_MSM_BATCH 8
#define GP_MAX_ACROSS 8
#define GP_MAX_COPIES 8

/* A transfer's host side holds runs of `size` bytes, `stride` such runs apart. */
typedef struct {
    size_t size, stride;
} gp_spacing;

static const gp_spacing GP_DENSE = {1, 1};

/* The transform between coefficients and values at shift * root^i. It is linear, so BN254 data may
 * as well be plain integers below the modulus, and then comes out as such. */
typedef struct {
    gp_field field;
    gp_element root;  /* of order 2^log_n */
    gp_element shift; /* not zero */
    unsigned log_n;
    bool inverse; /* from values to coefficients */
    /* Whether a column's element i lies at the reversal of i's log_n bits. */
    bool reversed_in, reversed_out;
} gp_ntt;

/* out[i * out_stride] = in[i * in_stride] for i < n. */
typedef struct {
    void *out;
    size_t out_stride;
    const void *in;
    size_t in_stride, n;
} gp_copy;

/* A few points, and a factor for the value at each. */
typedef struct {
    gp_field field;
    size_t count;
    gp_element points[GP_MAX_ACROSS], factors[GP_MAX_ACROSS];
} gp_across;

/* Points for MSMs. With window_bits = 0 `points` holds just the `count` bases. Otherwise it is a
 * table of gp_msm_windows(window_bits) rows: points[w * count + i] = 2^(w * window_bits) * base i.
 */
typedef struct {
    gp_g1 *points;
    size_t count;
    unsigned window_bits;
} gp_bases;

/* Signed digits in a scalar: 253 bits once its sign is taken out, and one for the last carry. */
static inline unsigned gp_msm_windows(unsigned window_bits) {
    return (254 + window_bits - 1) / window_bits;
}

/* MSMs over the first lengths[k] <= bases.count bases. */
typedef struct {
    gp_bases bases;
    const gp_fr *scalars[GP_MAX_MSM_BATCH];
    size_t lengths[GP_MAX_MSM_BATCH];
    size_t count;
} gp_msm;

typedef struct gp_backend gp_backend;
typedef struct gp_matrix_kernels gp_matrix_kernels;     /* matrix_kernels.h */
typedef struct gp_sumcheck_kernels gp_sumcheck_kernels; /* sumcheck_kernels.h */

typedef struct {
    void (*close)(gp_backend *b);
    /* Waits for all queued work. */
    gp_status (*sync)(gp_backend *b);

    /* The bytes that are free now. */
    size_t (*available)(gp_backend *b);
    /* NULL when there is no room, which is not kept as a failure. */
    void *(*allocate)(gp_backend *b, size_t bytes);
    void (*release)(gp_backend *b, void *memory, size_t bytes);
    void (*upload)(gp_backend *b, void *out, const void *host, size_t bytes, gp_spacing spacing);
    /* Waits for its result. */
    void (*download)(gp_backend *b, void *host, const void *in, size_t bytes, gp_spacing spacing);
    void (*clear)(gp_backend *b, void *out, size_t bytes);
    /* Copies beside the kernels. Each has a transfer queue of its own, and returns when its copy is
     * complete. Only these two may be called from other host threads, one thread each, while the
     * first queues and waits for kernels. They are not ordered with kernels: by `sync` and by
     * joining the thread, the caller makes sure that no kernel touches that memory meanwhile. */
    void (*upload_ahead)(gp_backend *b, void *out, const void *host, size_t bytes,
                         gp_spacing spacing);
    void (*download_behind)(gp_backend *b, void *host, const void *in, size_t bytes,
                            gp_spacing spacing);

    /* The only entries that involve a second back end, which is of the same kind. After `follow`,
     * b's work waits for all that `other` has queued so far. `fetch` is work of b's that reads
     * other's memory: b must follow before it, and `other` must follow b before it overwrites that
     * memory. */
    void (*follow)(gp_backend *b, gp_backend *other);
    void (*fetch)(gp_backend *b, void *out, gp_backend *other, const void *in, size_t bytes);

    /* Up to GP_MAX_COPIES copies, on the host, of elements of 4, 8, 32 or 64 bytes. They advance
     * together, so that interleaved ones fill whole cache lines. None reads what one writes. */
    void (*copy)(gp_backend *b, const gp_copy *copies, size_t count, size_t size);
    /* Moves element i of each column to the reversal of i's log_n bits, in place. */
    void (*reverse)(gp_backend *b, void *data, gp_field field, unsigned log_n, size_t columns);

    /* out[r] = the program's result for row r < n. The program is on the host. `out` may be a
     * column that is read only at the element being written. */
    void (*map)(gp_backend *b, gp_fr *out, size_t n, const gp_program *program);
    /* out[i] = first * ratio^i. */
    void (*powers)(gp_backend *b, gp_fr *out, size_t n, gp_fr first, gp_fr ratio);

    /* A transform's twiddles are prepared once and serve any number of calls with the same
     * gp_ntt, orders included. */
    size_t (*twiddles_size)(gp_backend *b, const gp_ntt *ntt);
    void (*twiddles)(gp_backend *b, void *out, const gp_ntt *ntt);
    /* Transforms `columns` columns, which lie `length` elements apart in `in` and 2^log_n apart in
     * `out`; the two do not overlap. With `inverse` or `reversed_in`, length = 2^log_n. Otherwise a
     * column is a polynomial of any length, shorter or longer than that. */
    void (*ntt)(gp_backend *b, void *out, const void *in, size_t length, size_t columns,
                const gp_ntt *ntt, const void *twiddles);
    /* The step of an NTT that crosses shards. The `length` elements of `in` are rows of `width`, so
     * that each column is a polynomial. out[t * width + i] is column i's value at point t, times
     * factor t. `out` does not overlap `in`. */
    void (*across)(gp_backend *b, void *out, const void *in, size_t length, size_t width,
                   const gp_across *across);

    /* The scratch size of the next four kernels, whose `out` does not overlap `in`. */
    size_t (*scan_size)(gp_backend *b, size_t n);
    /* out[i] = 1 / in[i], and 0 for 0. */
    void (*invert)(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch);
    /* out[i] = in[0] * ... * in[i - 1], so out[0] = 1. */
    void (*grand_product)(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch);
    /* out[0] = the sum of in[i] * x^i. */
    void (*evaluate)(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch);
    /* The n - 1 coefficients of in(X) / (X - x), without the remainder; n >= 1. */
    void (*divide)(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch);

    /* The copy permutation. Cell c * rows + r holds wire hints[c * rows + r], which is below
     * `wires` or GP_EMPTY_HINT. Visiting row by row, out[cell] is the previous cell with the same
     * wire; a wire's first cell gets its last, and an empty cell gets itself. `forward` gives the
     * inverse: the next cell. rows * columns < 2^31. */
    size_t (*link_size)(gp_backend *b, size_t rows, size_t columns, size_t wires);
    void (*link)(gp_backend *b, uint32_t *out, const uint32_t *hints, size_t rows, size_t columns,
                 size_t wires, bool forward, void *scratch);

    /* host[k] = the sum of scalars[k][i] * base i. Only `msm_finish` waits, so that several back
     * ends can work at once. It is the next call after `msm_start`, with the same arguments. */
    size_t (*msm_size)(gp_backend *b, const gp_msm *msm);
    void (*msm_start)(gp_backend *b, const gp_msm *msm, void *scratch);
    void (*msm_finish)(gp_backend *b, gp_xyzz *host, const gp_msm *msm, void *scratch);
    /* The best window_bits for a table over `count` bases, or 0 if a table would not help. */
    unsigned (*table_bits)(gp_backend *b, size_t count);
    /* Fills a table's other rows from its first. */
    void (*fill_table)(gp_backend *b, const gp_bases *bases);
    /* out[i] = scalars[i] * the base whose gp_g1_comb is `comb`. */
    void (*multiples)(gp_backend *b, gp_g1 *out, const gp_fr *scalars, size_t n, const gp_g1 *comb);
    /* The inverse NTT of any 2^log_n points, in natural order, for a `root` of that order: if in[i]
     * = tau^i G, then out[i] = L_i(tau) G. `out` does not overlap `in`. */
    size_t (*lagrange_size)(gp_backend *b, unsigned log_n);
    void (*lagrange)(gp_backend *b, gp_g1 *out, const gp_g1 *in, unsigned log_n, gp_fr root,
                     void *scratch);
} gp_kernels;

/* The first member of each back end's own state. */
struct gp_backend {
    const gp_kernels *kernels;
    const gp_matrix_kernels *matrix_kernels;
    const gp_sumcheck_kernels *sumcheck_kernels;
    char name[288];
    /* What a GPU's driver takes for this process: in all, and beyond what it has taken at the
     * start. */
    size_t overhead, margin;
    /* The bytes taken on a GPU, as its driver counts them; NULL for the CPU. */
    size_t (*in_use)(gp_backend *b);
    /* Names the work from here to the next `sync`, for profilers; NULL for the CPU. */
    void (*label)(gp_backend *b, const char *name);
};

gp_status gp_cpu_open(gp_backend **out);

/* Tells CUDA, before it starts and while there is one thread, that copies need not pass one
 * another. */
void gp_cuda_forgo_overlap(void);
/* These fail, naming the cause, without a GPU or driver, and in a build without CUDA. */
gp_status gp_cuda_count(int *count);
gp_status gp_cuda_open(gp_backend **out, int ordinal);

#ifdef __cplusplus
}
#endif
#endif
