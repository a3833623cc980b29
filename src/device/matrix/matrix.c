/* Making, filling, transforming and reading matrices. */
#include <stdlib.h>
#include <string.h>

#include "device/matrix/internal.h"

static size_t size_of(gp_matrix matrix) {
    return matrix.rows * matrix.columns;
}

gp_matrix gp_matrix_in(gp_field field, gp_shard *shard, size_t rows, size_t columns) {
    GP_REQUIRE(shard->device, rows == (size_t)1 << gp_log2_up(rows));
    return (gp_matrix){shard->device, rows, columns,
                       gp_block_new(shard, rows * columns, gp_facts(field).size)};
}

gp_matrix gp_matrix_on(gp_shard *shard, size_t rows, size_t columns) {
    return gp_matrix_in(GP_GOLDILOCKS, shard, rows, columns);
}

gp_matrix gp_matrix_new(gp_device *device, size_t rows, size_t columns) {
    return gp_matrix_on(device->shards, rows, columns);
}

gp_matrix gp_bb_matrix_new(gp_device *device, size_t rows, size_t columns) {
    return gp_matrix_in(GP_BABYBEAR, device->shards, rows, columns);
}

gp_field gp_matrix_field(gp_matrix matrix) {
    return matrix.block->size == sizeof(gp_bb) ? GP_BABYBEAR : GP_GOLDILOCKS;
}

void gp_matrix_free(gp_matrix *matrix) {
    gp_block_free(matrix->block);
    *matrix = (gp_matrix){0};
}

gp_matrix gp_matrix_slice(gp_matrix matrix, size_t first, size_t columns) {
    GP_REQUIRE(matrix.device, first <= matrix.columns && columns <= matrix.columns - first);
    matrix.first += first * matrix.rows;
    matrix.columns = columns;
    return matrix;
}

gp_matrix gp_matrix_view(gp_matrix matrix, size_t first, size_t rows, size_t columns) {
    GP_REQUIRE(matrix.device,
               first <= size_of(matrix) && rows * columns <= size_of(matrix) - first);
    return (gp_matrix){matrix.device, rows, columns, matrix.block, matrix.first + first};
}

gp_matrix gp_matrix_reshape(gp_matrix matrix, size_t rows) {
    matrix.columns = size_of(matrix) / gp_max(rows, 1);
    matrix.rows = rows;
    return matrix;
}

static gp_view view_of(const gp_matrix *matrix, size_t first, size_t stride) {
    return gp_block_view(&matrix->block, matrix->first + first, stride);
}

static void copy(gp_view out, gp_view in, size_t count) {
    gp_exchange exchange = {0};
    gp_exchange_add(&exchange, out, in, count);
    gp_exchange_run(&exchange);
}

void gp_matrix_spread(gp_matrix out, size_t first, size_t stride, gp_matrix in) {
    copy(view_of(&out, first, stride), view_of(&in, 0, 1), size_of(in));
}

void gp_matrix_collect(gp_matrix out, gp_matrix in, size_t first, size_t stride) {
    copy(view_of(&out, 0, 1), view_of(&in, first, stride), size_of(out));
}

static void clear_from(gp_matrix matrix, size_t first) {
    GP_REQUIRE(matrix.device, first <= size_of(matrix));
    GP_BRING(matrix.block);
    GP_RUN(gp_holder(matrix), clear, gp_at(matrix.block, matrix.first + first),
           (size_of(matrix) - first) * matrix.block->size);
}

void gp_matrix_write(gp_matrix matrix, const void *host, size_t count) {
    clear_from(matrix, count);
    if (count)
        GP_RUN(gp_holder(matrix), upload, gp_cells(matrix), host, count * matrix.block->size,
               GP_DENSE);
}

void *gp_host_array(gp_device *device, size_t count, size_t size) {
    void *out = device->status == GP_OK ? calloc(count + 1, size) : NULL;
    if (!out && device->status == GP_OK) gp_device_note(device, GP_NO_MEMORY());
    return out;
}

gp_block *gp_block_from(gp_shard *shard, const void *host, size_t length, size_t size) {
    gp_block *block = gp_block_new(shard, length, size);
    GP_BRING(block);
    GP_RUN(shard, upload, gp_at(block, 0), host, length * size, GP_DENSE);
    return block;
}

void gp_block_read(void *host, gp_block *block, size_t first, size_t length) {
    GP_BRING(NULL, block);
    GP_RUN(block->shard, download, host, gp_at(block, first), length * block->size, GP_DENSE);
    if (length && !gp_device_is_live(block->shard->device)) memset(host, 0, length * block->size);
}

void gp_matrix_read(void *host, gp_matrix matrix) {
    gp_block_read(host, matrix.block, matrix.first, size_of(matrix));
}

gp_poly *gp_matrix_column(const char *name, gp_form form, gp_matrix matrix, size_t column) {
    const gp_matrix in = gp_matrix_slice(matrix, column, 1);
    gp_poly *out = gp_poly_new(matrix.device, name, gp_type_of(gp_matrix_field(in)), form, in.rows);
    copy(gp_view_of(out, 0, 1), view_of(&in, 0, 1), in.rows);
    return out;
}

/* Fills as many cells as there are indices, and clears the rest. Each of `out`'s stretches of that
 * length takes the next `length` values if `repeated`. */
static void gather(gp_matrix out, const gp_poly *indices, gp_block *values, size_t length,
                   gp_block *factors, bool repeated) {
    const size_t n = indices->length, stretches = repeated ? out.columns : 1;
    GP_REQUIRE(out.device, indices->type == GP_TYPE_INDEX && (!repeated || n == out.rows));
    gp_block *whole = gp_collect(indices, n);
    clear_from(out, stretches * n);
    GP_BRING(out.block, whole, values, factors);
    const size_t columns = n > out.rows && n % out.rows == 0 ? n / out.rows : 1;
    for (size_t i = 0; i < stretches; i++)
        GP_MATRIX_RUN(gp_holder(out), gather, gp_at(out.block, out.first + i * n), gp_at(whole, 0),
                      n / columns, columns,
                      &(gp_lookup_table){values ? gp_at(values, i * length) : NULL,
                                         factors ? gp_at(factors, 0) : NULL, length});
}

static void gather_from(gp_matrix out, const gp_poly *values, const gp_poly *indices,
                        bool repeated) {
    GP_REQUIRE(out.device, !values || values->type == GP_TYPE_GOLDILOCKS);
    const gp_scope scope = gp_scope_open(out.device);
    gather(out, indices, values ? gp_collect(values, values->length) : NULL,
           values ? values->length / (repeated ? gp_max(out.columns, 1) : 1) : 0, NULL, repeated);
    gp_scope_close(out.device, scope);
}

void gp_matrix_assign(gp_matrix out, const gp_poly *values) {
    if (values->type == GP_TYPE_GOLDILOCKS) {
        clear_from(out, values->length);
        copy(view_of(&out, 0, 1), gp_view_of(values, 0, 1), values->length);
    } else {
        gather_from(out, NULL, values, false);
    }
}

void gp_matrix_gather_rows(gp_matrix out, const gp_poly *table, const gp_poly *indices) {
    gather_from(out, table, indices, true);
}

void gp_matrix_gather(gp_matrix out, const gp_poly *values, const gp_poly *hints) {
    gather_from(out, values, hints, false);
}

void gp_matrix_powers(gp_matrix out, gp_ext first, gp_ext ratio) {
    GP_BRING(out.block);
    GP_MATRIX_RUN(gp_holder(out), powers, gp_cells(out), out.rows, out.columns, first, ratio);
}

void gp_matrix_name_cells(gp_matrix out, const gp_poly *links, const gp_gl *factors) {
    const gp_scope scope = gp_scope_open(out.device);
    const gp_matrix roots = gp_matrix_new(out.device, out.rows, 1);
    gp_matrix_powers(roots, gp_ext_of(1, 0), gp_ext_of(gp_gl_root(gp_log2_up(out.rows)), 0));
    gather(out, links, roots.block, out.rows,
           gp_block_from(gp_holder(out), factors, out.columns, sizeof *factors), false);
    gp_scope_close(out.device, scope);
}

void gp_matrix_grand_product(gp_matrix out, gp_matrix factors) {
    GP_REQUIRE(out.device, out.rows == factors.rows && out.columns == GP_EXT_DEGREE &&
                               factors.columns == GP_EXT_DEGREE);
    gp_shard *shard = gp_holder(out);
    gp_block *scratch = gp_block_new(shard, GP_MATRIX_ASK(shard, grand_product_size, out.rows), 1);
    GP_BRING(out.block, factors.block, scratch);
    GP_MATRIX_RUN(shard, grand_product, gp_cells(out), gp_cells(factors), out.rows,
                  gp_at(scratch, 0));
    gp_block_free(scratch);
}

/* Twiddles stay, so they are made first, to lie below the result, unless that is given. */
static gp_matrix transform(gp_matrix out, gp_matrix in, unsigned log_rows, uint64_t shift,
                           bool inverse) {
    const gp_field field = gp_matrix_field(in);
    const gp_ntt ntt = {
        field, gp_element_root(field, log_rows), {.word = shift}, log_rows, inverse};
    gp_block *twiddles = gp_twiddles_for(gp_holder(in), &ntt);
    if (!out.block) out = gp_matrix_in(field, gp_holder(in), (size_t)1 << log_rows, in.columns);
    GP_BRING(out.block, in.block, twiddles);
    GP_RUN(gp_holder(in), ntt, gp_cells(out), gp_cells(in), in.rows, in.columns, &ntt,
           gp_at(twiddles, 0));
    if (!twiddles->lasting) gp_block_free(twiddles);
    return out;
}

gp_matrix gp_matrix_interpolate(gp_matrix values, uint64_t shift) {
    return transform((gp_matrix){0}, values, gp_log2_up(values.rows), shift, true);
}

void gp_matrix_interpolate_to(gp_matrix out, gp_matrix values, uint64_t shift) {
    GP_REQUIRE(out.device, out.rows == values.rows && out.columns == values.columns);
    transform(out, values, gp_log2_up(values.rows), shift, true);
}

gp_matrix gp_matrix_extend(gp_matrix coefficients, unsigned log_rows, uint64_t shift) {
    return transform((gp_matrix){0}, coefficients, log_rows, shift, false);
}

void gp_matrix_extend_to(gp_matrix out, gp_matrix coefficients, uint64_t shift) {
    GP_REQUIRE(out.device, out.columns == coefficients.columns);
    transform(out, coefficients, gp_log2_up(out.rows), shift, false);
}

void gp_matrix_evaluate(gp_ext *host, gp_matrix coefficients, const gp_ext *points, size_t count) {
    const size_t rows = coefficients.rows, columns = coefficients.columns;
    gp_shard *shard = gp_holder(coefficients);
    const gp_scope scope = gp_scope_open(shard->device);
    const gp_matrix weights = gp_matrix_on(shard, rows, GP_EXT_DEGREE);
    gp_block *out = gp_block_new(shard, count * columns, sizeof *host);
    gp_block *scratch = gp_block_new(shard, GP_MATRIX_ASK(shard, weigh_size, rows, columns), 1);
    for (size_t p = 0; p < count; p++) {
        gp_matrix_powers(weights, gp_ext_of(1, 0), points[p]);
        GP_BRING(out, coefficients.block, weights.block, scratch);
        GP_MATRIX_RUN(shard, weigh, gp_at(out, p * columns), gp_cells(coefficients), rows, columns,
                      gp_cells(weights), gp_at(scratch, 0));
    }
    gp_block_read(host, out, 0, count * columns);
    gp_scope_close(shard->device, scope);
}
