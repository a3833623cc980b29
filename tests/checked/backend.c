/* The checked kernel table: each entry tells the ledger what it touches, and then passes the call
 * on. */
#include "calls.h"

#include <stdlib.h>
#include <string.h>

/* Filling more would only slow large runs down. */
#define MAX_JUNK_BYTES ((size_t)64 << 20)
#define FR sizeof(gp_fr)
#define G1 sizeof(gp_g1)

static size_t spanned(size_t n, size_t stride) {
    return n ? (n - 1) * stride + 1 : 0;
}

#define INNER(entry, ...) inner(b)->kernels->entry(inner(b), __VA_ARGS__)

static void note_waiting(gp_backend *b) {
    learn(own_knowledge(), &shard_of(b)->queue);
}

static void close_backend(gp_backend *b) {
    dismiss_shard(shard_of(b));
    inner(b)->kernels->close(inner(b));
    free(b);
}

static gp_status sync_backend(gp_backend *b) {
    if (NOTE(KERNELS, "sync", {0})) note_waiting(b);
    return inner(b)->kernels->sync(inner(b));
}

static size_t available(gp_backend *b) {
    return inner(b)->kernels->available(inner(b));
}

static void *allocate(gp_backend *b, size_t bytes) {
    char *memory = INNER(allocate, bytes), junk[64 << 10];
    if (!memory) return NULL;
    note_allocation(shard_of(b), memory, bytes);
    memset(junk, 0x25, sizeof junk);
    for (size_t at = 0; at < gp_min(bytes, MAX_JUNK_BYTES); at += sizeof junk)
        INNER(upload, memory + at, junk, gp_min(sizeof junk, bytes - at), GP_DENSE);
    INNER(download, junk, memory, gp_min(bytes, 1), GP_DENSE); /* waits, ahead of side transfers */
    return memory;
}

static void release(gp_backend *b, void *memory, size_t bytes) {
    if (!memory || note_release(shard_of(b), memory, bytes)) INNER(release, memory, bytes);
}

static void upload(gp_backend *b, void *out, const void *host, size_t bytes, gp_spacing spacing) {
    if (QUEUES(WRITES(out, bytes, 1), HOST)) INNER(upload, out, host, bytes, spacing);
}

/* An empty download has no result to wait for. */
static void download(gp_backend *b, void *host, const void *in, size_t bytes, gp_spacing spacing) {
    if (!QUEUES(READS(in, bytes, 1), HOST)) return;
    INNER(download, host, in, bytes, spacing);
    if (bytes) note_waiting(b);
}

static void clear(gp_backend *b, void *out, size_t bytes) {
    if (QUEUES(WRITES(out, bytes, 1))) INNER(clear, out, bytes);
}

static void upload_ahead(gp_backend *b, void *out, const void *host, size_t bytes,
                         gp_spacing spacing) {
    if (NOTE(AHEAD, __func__, WRITES(out, bytes, 1), HOST))
        INNER(upload_ahead, out, host, bytes, spacing);
}

static void download_behind(gp_backend *b, void *host, const void *in, size_t bytes,
                            gp_spacing spacing) {
    if (NOTE(BEHIND, __func__, READS(in, bytes, 1), HOST))
        INNER(download_behind, host, in, bytes, spacing);
}

static void follow(gp_backend *b, gp_backend *other) {
    if (note_following(shard_of(b), shard_of(other))) INNER(follow, inner(other));
}

static void fetch(gp_backend *b, void *out, gp_backend *other, const void *in, size_t bytes) {
    const extent source = {"in", in, bytes, 1, .owner = shard_of(other)};
    if (COMPUTES(WRITES(out, bytes, 1), source)) INNER(fetch, out, inner(other), in, bytes);
}

/* Interleaved copies share their extents, so each is noted as a call of its own. */
static void copy(gp_backend *b, const gp_copy *copies, size_t count, size_t size) {
    for (const gp_copy *c = copies; c < copies + count; c++) {
        const void *out = c->out, *in = c->in;
        if (!QUEUES(WRITES(out, spanned(c->n, c->out_stride), size),
                    READS(in, spanned(c->n, c->in_stride), size)))
            return;
    }
    INNER(copy, copies, count, size);
}

static void reverse(gp_backend *b, void *data, gp_field field, unsigned log_n, size_t columns) {
    if (COMPUTES(WRITES(data, columns << log_n, gp_facts(field).size)))
        INNER(reverse, data, field, log_n, columns);
}

static void map(gp_backend *b, gp_fr *out, size_t n, const gp_program *program) {
    shard_of(b)->computes = true;
    if (note_map(shard_of(b), out, n, program)) INNER(map, out, n, program);
}

static void powers(gp_backend *b, gp_fr *out, size_t n, gp_fr first, gp_fr ratio) {
    if (COMPUTES(WRITES(out, n, FR))) INNER(powers, out, n, first, ratio);
}

static size_t twiddles_size(gp_backend *b, const gp_ntt *transform) {
    return INNER(twiddles_size, transform);
}

static void twiddles(gp_backend *b, void *out, const gp_ntt *transform) {
    if (COMPUTES(WRITES(out, twiddles_size(b, transform), 1))) INNER(twiddles, out, transform);
}

static void ntt(gp_backend *b, void *out, const void *in, size_t length, size_t columns,
                const gp_ntt *transform, const void *table) {
    const size_t size = gp_facts(transform->field).size;
    if (COMPUTES(WRITES(out, columns << transform->log_n, size), READS(in, columns * length, size),
                 array("twiddles", table, twiddles_size(b, transform), 1, false)))
        INNER(ntt, out, in, length, columns, transform, table);
}

static void across(gp_backend *b, void *out, const void *in, size_t length, size_t width,
                   const gp_across *step) {
    const size_t size = gp_facts(step->field).size;
    if (COMPUTES(WRITES(out, step->count * width, size), READS(in, length, size)))
        INNER(across, out, in, length, width, step);
}

static size_t scan_size(gp_backend *b, size_t n) {
    return INNER(scan_size, n);
}

#define SCANS(results)                                                                             \
    COMPUTES(WRITES(out, results, FR), READS(in, n, FR), SCRATCH(scan_size(b, n)))

static void invert(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch) {
    if (SCANS(n)) INNER(invert, out, in, n, scratch);
}

static void grand_product(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, void *scratch) {
    if (SCANS(n)) INNER(grand_product, out, in, n, scratch);
}

static void evaluate(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch) {
    if (SCANS(1)) INNER(evaluate, out, in, n, x, scratch);
}

static void divide(gp_backend *b, gp_fr *out, const gp_fr *in, size_t n, gp_fr x, void *scratch) {
    if (SCANS(n - 1)) INNER(divide, out, in, n, x, scratch);
}

static size_t link_size(gp_backend *b, size_t rows, size_t columns, size_t wires) {
    return INNER(link_size, rows, columns, wires);
}

static void link_cells(gp_backend *b, uint32_t *out, const uint32_t *hints, size_t rows,
                       size_t columns, size_t wires, bool forward, void *scratch) {
    if (COMPUTES(WRITES(out, rows * columns, sizeof *out),
                 READS(hints, rows * columns, sizeof *hints),
                 SCRATCH(link_size(b, rows, columns, wires))))
        INNER(link, out, hints, rows, columns, wires, forward, scratch);
}

static size_t msm_size(gp_backend *b, const gp_msm *msm) {
    return INNER(msm_size, msm);
}

/* The points from the first base to the last of a table's multiples of the first `count`. */
static size_t table_span(const gp_bases *bases, size_t count) {
    if (!count || !bases->window_bits) return count;
    return (gp_msm_windows(bases->window_bits) - 1) * bases->count + count;
}

/* Either half may do the work. */
static bool note_msm(gp_backend *b, const char *call, const gp_msm *msm, void *scratch) {
    extent extents[2 + GP_MAX_MSM_BATCH] = {SCRATCH(msm_size(b, msm))};
    size_t longest = 0;
    for (size_t k = 0; k < msm->count; k++) {
        extents[2 + k] = array("scalars", msm->scalars[k], msm->lengths[k], FR, false);
        longest = gp_max(longest, msm->lengths[k]);
    }
    if (longest > msm->bases.count)
        return complain(shard_of(b), call, "there are more scalars than bases");
    extents[1] = array("bases", msm->bases.points, table_span(&msm->bases, longest), G1, false);
    shard_of(b)->computes = true;
    return note_call(shard_of(b), KERNELS, call, extents, GP_COUNT(extents));
}

static void msm_start(gp_backend *b, const gp_msm *msm, void *scratch) {
    if (!note_msm(b, __func__, msm, scratch)) return;
    shard_of(b)->in_msm = true;
    INNER(msm_start, msm, scratch);
}

static void msm_finish(gp_backend *b, gp_xyzz *host, const gp_msm *msm, void *scratch) {
    const bool started =
        shard_of(b)->in_msm || complain(shard_of(b), __func__, "msm_start must come first");
    shard_of(b)->in_msm = false;
    if (!started || !note_msm(b, __func__, msm, scratch)) return;
    INNER(msm_finish, host, msm, scratch);
    if (msm->count) note_waiting(b);
}

static unsigned table_bits(gp_backend *b, size_t count) {
    return INNER(table_bits, count);
}

static void fill_table(gp_backend *b, const gp_bases *bases) {
    if (COMPUTES(WRITES(bases->points, table_span(bases, bases->count), G1)))
        INNER(fill_table, bases);
}

static void multiples(gp_backend *b, gp_g1 *out, const gp_fr *scalars, size_t n,
                      const gp_g1 *comb) {
    if (COMPUTES(WRITES(out, n, G1), READS(scalars, n, FR), READS(comb, GP_COMB_SIZE, G1)))
        INNER(multiples, out, scalars, n, comb);
}

static size_t lagrange_size(gp_backend *b, unsigned log_n) {
    return INNER(lagrange_size, log_n);
}

static void lagrange(gp_backend *b, gp_g1 *out, const gp_g1 *in, unsigned log_n, gp_fr root,
                     void *scratch) {
    const size_t n = (size_t)1 << log_n;
    if (COMPUTES(WRITES(out, n, G1), READS(in, n, G1), SCRATCH(lagrange_size(b, log_n))))
        INNER(lagrange, out, in, log_n, root, scratch);
}

/* Without names, so that a new entry cannot go unchecked. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
static const gp_kernels CHECKED = {
    close_backend, sync_backend,  available,       allocate,   release,   upload,        download,
    clear,         upload_ahead,  download_behind, follow,     fetch,     copy,          reverse,
    map,           powers,        twiddles_size,   twiddles,   ntt,       across,        scan_size,
    invert,        grand_product, evaluate,        divide,     link_size, link_cells,    msm_size,
    msm_start,     msm_finish,    table_bits,      fill_table, multiples, lagrange_size, lagrange,
};

static size_t in_use(gp_backend *b) {
    return inner(b)->in_use(inner(b));
}

static void label(gp_backend *b, const char *name) {
    inner(b)->label(inner(b), name);
}

static gp_status wrap(gp_backend **b) {
    shard *s = malloc(sizeof *s);
    if (!s) abort();
    *s = (shard){.base = **b, .inner = *b};
    s->base.kernels = &CHECKED;
    s->base.matrix_kernels = &CHECKED_MATRIX;
    s->base.sumcheck_kernels = &CHECKED_SUMCHECK;
    if (s->base.in_use) s->base.in_use = in_use;
    if (s->base.label) s->base.label = label;
    if (!admit_shard(s)) abort();
    *b = &s->base;
    return GP_OK;
}

gp_status __real_gp_cpu_open(gp_backend **out), __wrap_gp_cpu_open(gp_backend **out);
gp_status __real_gp_cuda_open(gp_backend **out, int ordinal),
    __wrap_gp_cuda_open(gp_backend **out, int ordinal);

gp_status __wrap_gp_cpu_open(gp_backend **out) {
    GP_TRY(__real_gp_cpu_open(out));
    return wrap(out);
}

gp_status __wrap_gp_cuda_open(gp_backend **out, int ordinal) {
    GP_TRY(__real_gp_cuda_open(out, ordinal));
    return wrap(out);
}
