/* Polynomial handles, and all that a protocol can do with them. A handle tells neither where its
 * elements are nor which back end works on them. Functions that take a name return a new handle;
 * names are string literals. */
#ifndef GP_DEVICE_POLY_H
#define GP_DEVICE_POLY_H

#include "device/device.h"
#include "gpuprove/backend.h"
#include "math/expr.h"

typedef enum {
    GP_TYPE_FR,
    GP_TYPE_INDEX,
    GP_TYPE_G1,
    GP_TYPE_GOLDILOCKS,
    GP_TYPE_BABYBEAR
} gp_type;

gp_type gp_type_of(gp_field field);

/* Coefficients, or values at shift * w^i for the root w of gp_domain_root. */
typedef struct {
    bool coefficients;
    gp_fr shift;
} gp_form;

#define GP_COEFFICIENTS ((gp_form){true, gp_fr_zero()})
#define GP_VALUES ((gp_form){false, gp_fr_one()})
#define GP_COSET(shift) ((gp_form){false, shift})

typedef struct gp_poly {
    gp_device *device;
    const char *name;
    gp_type type;
    gp_form form;
    size_t length;
} gp_poly;

/* Making and moving. Host memory need not be aligned. */

/* Its elements are undefined. */
gp_poly *gp_poly_new(gp_device *device, const char *name, gp_type type, gp_form form,
                     size_t length);
/* Takes NULL too. */
void gp_poly_free(gp_poly *poly);
void gp_poly_write(gp_poly *poly, size_t first, const void *host, size_t count);
void gp_poly_clear(gp_poly *poly, size_t first, size_t count);
void gp_poly_read(void *host, const gp_poly *poly, size_t first, size_t count);
/* Values: `count` from the host, then zeros. */
gp_poly *gp_upload(gp_device *device, const char *name, gp_type type, const void *host,
                   size_t count, size_t length);
/* The values first * ratio^i. */
gp_poly *gp_powers(gp_device *device, const char *name, gp_fr first, gp_fr ratio, size_t length);

/* Transfers beside the kernels. The job's thread takes a region, and another thread may then copy
 * it: one thread in each direction at a time, touching nothing else of the device. No kernel may
 * use those elements meanwhile, so call gp_device_sync before starting the thread, and join it
 * before their next use, after which the region must be taken anew. In a plan, and after a failure,
 * regions are empty and nothing is copied.
 */

typedef struct {
    const gp_poly *poly;
    size_t first, count;
} gp_region;

gp_region gp_poly_region(const gp_poly *poly, size_t first, size_t count);
void gp_write_ahead(gp_region region, const void *host);
void gp_read_behind(void *host, gp_region region);

/* Row-wise work. */

gp_term gp_constant(gp_device *device, gp_fr value);
/* Element r at row r, and zero beyond the end. */
gp_term gp_row(const gp_poly *poly);
/* Element r + offset, and zero beyond either end. */
gp_term gp_shifted(const gp_poly *poly, ptrdiff_t offset);
/* Element r + offset modulo the length, a power of two. */
gp_term gp_rotated(const gp_poly *poly, ptrdiff_t offset);
/* Element indices[r + offset] of `table`, and zero for an index beyond its end. */
gp_term gp_gathered(const gp_poly *table, const gp_poly *indices, ptrdiff_t offset);

gp_poly *gp_map(const char *name, gp_form form, size_t length, gp_term term);
/* The term may read `poly` at the row being written, and at rows outside the range. */
void gp_assign_rows(gp_poly *poly, size_t first, size_t count, gp_term term);
void gp_assign(gp_poly *poly, gp_term term);
/* Adds factor * host[i] to element first + i. */
void gp_add_at(gp_poly *poly, size_t first, gp_fr factor, const gp_fr *host, size_t count);

/* Whole polynomials. */

/* From now on the roots of unity descend from `generator`, in place of GP_FR_GENERATOR. */
void gp_use_generator(gp_device *device, uint64_t generator);
gp_fr gp_domain_root(const gp_device *device, unsigned log_n);

/* The coefficients of the polynomial with these 2^k values, and zeros up to `length`. */
gp_poly *gp_interpolate(const char *name, const gp_poly *values, size_t length);
/* The 2^log_n values, in `form`, of any number of coefficients. */
gp_poly *gp_evaluate_on(const gp_poly *coefficients, unsigned log_n, gp_form form);
/* Any transform, in any field, of the first `columns` runs of `length` elements. `ntt` in backend.h
 * has the details. The handles' forms are neither used nor changed. */
void gp_transform_columns(gp_poly *out, const gp_poly *in, size_t length, size_t columns,
                          const gp_ntt *ntt);
/* host[i] = polys[i](points[i]) */
void gp_evaluate_at(gp_fr *host, gp_poly *const *polys, const gp_fr *points, size_t count);
/* poly / (X - root), without the remainder. */
gp_poly *gp_divide(const char *name, const gp_poly *poly, gp_fr root);
/* The sum of X^j * parts[j](X^count). */
gp_poly *gp_interleave(const char *name, gp_poly *const *parts, size_t count);
/* Each element's inverse; zero stays zero. */
gp_poly *gp_invert(const char *name, const gp_poly *poly);
/* Element i is the product of the factors before i. */
gp_poly *gp_grand_product(const char *name, const gp_poly *factors);
/* For each cell of `hints`, whose columns lie end to end, the previous cell with the same wire, or
 * the next; `link` in backend.h has the details. */
gp_poly *gp_link_cells(const char *name, const gp_poly *hints, size_t columns, size_t wires,
                       bool forward);

/* Points. */

/* Room for the bases of MSMs: fill it by gp_poly_write, and then finish it. A table makes each MSM
 * faster, for about thirteen times the memory and the time of ten MSMs. */
gp_poly *gp_bases_new(gp_device *device, const char *name, size_t count, bool table);
/* Builds the table, if there is one. */
void gp_bases_finish(gp_poly *bases);
/* Finished bases, from the host. */
gp_poly *gp_upload_bases(gp_device *device, const char *name, const void *host, size_t count,
                         bool table);
/* The bases, without a table, that commit to 2^log_n values as the first 2^log_n of `bases` commit
 * to their coefficients. */
gp_poly *gp_lagrange_bases(const char *name, const gp_poly *bases, unsigned log_n);
/* Each scalar times the generator. */
gp_poly *gp_generator_multiples(const char *name, const gp_poly *scalars);
/* host[k] = the sum of scalars[k][i] * bases[i] */
void gp_msm_batch(gp_g1 *host, const gp_poly *bases, gp_poly *const *scalars, size_t count);

/* Inspection: a protocol shows each polynomial that users may want to see, once it is final. */

typedef void gp_observer(void *context, const gp_poly *poly, unsigned log_n);
void gp_observe(gp_device *device, gp_observer *observer, void *context);
/* Whether to make polynomials that serve only to be shown. */
bool gp_is_observed(const gp_device *device);
/* 2^log_n is the size of the polynomial's domain. */
void gp_show(const gp_poly *poly, unsigned log_n);

#endif
