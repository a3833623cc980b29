/* Matrices of Goldilocks or BabyBear values, and all that a protocol can do with them.
 *
 * A matrix is a value that names memory on the device. Like a polynomial, it goes when its scope
 * closes. Its height is a power of two, and a column holds coefficients, or values in natural
 * order. A column of the extension is two neighbouring ones, or for BabyBear four. Values are
 * plain. In a plan, whatever reaches the host is zero. */
#ifndef GP_DEVICE_MATRIX_H
#define GP_DEVICE_MATRIX_H

#include "device/poly.h"
#include "gpuprove/babybear.h"
#include "gpuprove/poseidon2.h"
#include "math/graph/graph.h"

#define GP_MAX_CUTS 8

typedef struct {
    gp_device *device;
    size_t rows, columns;
    struct gp_block *block;
    size_t first; /* element of the block */
} gp_matrix;

/* For either field. */

/* Of Goldilocks values, which are undefined. */
gp_matrix gp_matrix_new(gp_device *device, size_t rows, size_t columns);
/* Of BabyBear values, likewise. */
gp_matrix gp_bb_matrix_new(gp_device *device, size_t rows, size_t columns);
gp_field gp_matrix_field(gp_matrix matrix);
/* Frees the whole of which it may be a slice, and zeroes `matrix`. Takes a zeroed one too. */
void gp_matrix_free(gp_matrix *matrix);
/* Some of its columns, not copied. */
gp_matrix gp_matrix_slice(gp_matrix matrix, size_t first, size_t columns);
/* Its elements from `first` on, column after column, as a matrix of another shape; not copied. */
gp_matrix gp_matrix_view(gp_matrix matrix, size_t first, size_t rows, size_t columns);
/* Element first + i * stride of `out` becomes element i of `in`, for all of those. */
void gp_matrix_spread(gp_matrix out, size_t first, size_t stride, gp_matrix in);
/* The reverse, for all of `out`. */
void gp_matrix_collect(gp_matrix out, gp_matrix in, size_t first, size_t stride);
/* Column after column: `count` elements from the host, then zeros. */
void gp_matrix_write(gp_matrix matrix, const void *host, size_t count);
void gp_matrix_read(void *host, gp_matrix matrix);
/* A copy of one column, to show. */
gp_poly *gp_matrix_column(const char *name, gp_form form, gp_matrix matrix, size_t column);

/* The coefficients of the columns, from their values at shift * w^r. */
gp_matrix gp_matrix_interpolate(gp_matrix values, uint64_t shift);
/* The same into a matrix that was made before the values, so that freeing those leaves no gap. */
void gp_matrix_interpolate_to(gp_matrix out, gp_matrix values, uint64_t shift);
/* Their 2^log_rows values at shift * w^r. */
gp_matrix gp_matrix_extend(gp_matrix coefficients, unsigned log_rows, uint64_t shift);
/* The same into a matrix of that many rows. */
void gp_matrix_extend_to(gp_matrix out, gp_matrix coefficients, uint64_t shift);

/* For Goldilocks. */

/* Column after column: the elements of a polynomial of Goldilocks values or indices, then zeros. */
void gp_matrix_assign(gp_matrix out, const gp_poly *values);
/* Row r becomes row indices[r] of `table`, whose columns lie end to end; or zero beyond their end.
 */
void gp_matrix_gather_rows(gp_matrix out, const gp_poly *table, const gp_poly *indices);
/* Cell i, column after column, becomes values[hints[i]], or zero for a hint beyond their end. */
void gp_matrix_gather(gp_matrix out, const gp_poly *values, const gp_poly *hints);
/* Cell i becomes the name of cell links[i]: factors[column] * w^row. */
void gp_matrix_name_cells(gp_matrix out, const gp_poly *links, const gp_gl *factors);

/* Gets the device ready to run these graphs, which may mean compiling them. Running does so too,
 * but one graph at a time. */
void gp_prepare_graphs(gp_device *device, gp_graph *const *graphs, size_t count);
/* Runs a graph on every row; row r's point is w^r. `out` overlaps none of the `count` inputs. */
void gp_matrix_map(gp_matrix out, gp_graph *graph, const gp_ext *parameters,
                   const gp_matrix *inputs, size_t count);
/* The same on the values of polynomials, which are computed a cut at a time. */
void gp_matrix_map_polynomials(gp_matrix out, gp_graph *graph, const gp_ext *parameters,
                               const gp_matrix *coefficients, size_t count);
/* From now on, values that are not kept are computed on 2^log_cuts <= GP_MAX_CUTS parts of a coset
 * in turn. That divides their memory, but reads the coefficients once for each part. Graphs over
 * oracles may then not rotate. */
void gp_cut_cosets(gp_device *device, unsigned log_cuts);
/* Row r of `out` is the product of the factors before r. Each is one column of the extension. */
void gp_matrix_grand_product(gp_matrix out, gp_matrix factors);

/* host[p * columns + c] is column c at point p. */
void gp_matrix_evaluate(gp_ext *host, gp_matrix coefficients, const gp_ext *points, size_t count);
/* Halves a column of the extension at shift * w^r `steps` times. Values a and b at x and -x become
 * a + b + challenge * (a - b) / x; then the challenge and the shift are squared. */
gp_matrix gp_matrix_fold(gp_matrix values, gp_gl shift, gp_ext challenge, unsigned steps);

/* The smallest nonce that solves a puzzle. */
uint64_t gp_grind(gp_device *device, const gp_puzzle *puzzle);

#endif
