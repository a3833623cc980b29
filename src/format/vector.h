/* Vectors of field elements or points: raw little-endian numbers, or text with one item a line.
 * gpuprove-ntt(1) describes both. */
#ifndef GP_FORMAT_VECTOR_H
#define GP_FORMAT_VECTOR_H

#include "base/input.h"
#include "gpuprove/element.h"
#include "gpuprove/g1.h"

/* An item is one number, or a point's two. */
typedef struct {
    const char *noun;
    size_t numbers, number_size;
    gp_u256 modulus;
} gp_item_kind;

gp_item_kind gp_values_of(gp_field field);
gp_item_kind gp_points(void);

static inline size_t gp_item_size(const gp_item_kind *kind) {
    return kind->numbers * kind->number_size;
}

static inline gp_u256 gp_item_number(const gp_item_kind *kind, const uint8_t *items, size_t i) {
    gp_u256 out = {{0}};
    /* Constant sizes make these plain loads. */
    if (kind->number_size == 4)
        memcpy(&out, items + 4 * i, 4);
    else if (kind->number_size == 8)
        memcpy(&out, items + 8 * i, 8);
    else
        memcpy(&out, items + sizeof out * i, sizeof out);
    return out;
}

typedef enum { GP_VECTOR_AUTO, GP_VECTOR_RAW, GP_VECTOR_TEXT } gp_vector_format;

/* Starts zeroed, and is closed whether or not a call failed. */
typedef struct {
    gp_input input;
    /* Checked and unaligned: plain values, or gp_g1 points. Raw values stay where the input is. */
    const uint8_t *items;
    size_t count;
    void *owned;
} gp_vector;

/* Reads the vector's open input. */
gp_status gp_vector_read(gp_vector *vector, gp_item_kind kind, gp_vector_format format);
/* Takes points from an SRS in the vector's input, and checks them. */
gp_status gp_vector_borrow_points(gp_vector *vector, const uint8_t *points, size_t count);
void gp_vector_close(gp_vector *vector);

/* What the readers of both formats share. */

/* Stores an item in a vector's form, and returns NULL; or else says what is wrong with it. */
const char *gp_item_store(const gp_item_kind *kind, uint8_t *out, const gp_u256 *numbers);
gp_status gp_vector_allocate(gp_vector *vector, const gp_item_kind *kind, size_t count);
gp_status gp_vector_read_text(gp_vector *vector, const gp_item_kind *kind);

#endif
