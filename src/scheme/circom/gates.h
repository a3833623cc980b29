/* A circom circuit as rows of qm*a*b + ql*a + qr*b + qo*c + qc = 0, laid out as snarkjs does.
 *
 * Row i < publics holds public signal i + 1 in a. Cells name wires: the circuit's own, then sum
 * wires, each the weighted sum of two earlier wires. Wire 0 is a filler of value 0. Sum wires are
 * ordered by level, and depend only on lower levels, so a level is computed in one step.
 * Selectors and weights are indices into a list of distinct constants that starts with zero. */
#ifndef GP_SCHEME_CIRCOM_GATES_H
#define GP_SCHEME_CIRCOM_GATES_H

#include "device/poly.h"
#include "format/container.h"
#include "format/zkey.h"

#define GP_WIDTH 3
#define GP_SELECTORS 5
#define GP_MAX_LOG_GATES 26
#define GP_MAX_WIRES ((size_t)1 << 30)
#define GP_MAX_PUBLICS ((size_t)1 << 20)

enum { GP_QM, GP_QL, GP_QR, GP_QO, GP_QC };

/* The arrays of a circuit. All hold u32 but the constants. */
enum {
    GP_PART_HINTS = 0,                                    /* a, b, c: a wire per gate */
    GP_PART_SELECTORS = GP_PART_HINTS + GP_WIDTH,         /* qm .. qc: a constant per gate */
    GP_PART_SUM_WIRES = GP_PART_SELECTORS + GP_SELECTORS, /* left, right: a wire per sum */
    GP_PART_SUM_WEIGHTS = GP_PART_SUM_WIRES + 2,          /* left, right: a constant per sum */
    GP_PART_LEVELS = GP_PART_SUM_WEIGHTS + 2,             /* the sums up to each level's end */
    GP_PART_CONSTANTS,
    GP_PARTS,
};

/* Starts zeroed. */
typedef struct {
    struct {
        uint32_t wires, publics;
    } shape;
    gp_bytes parts[GP_PARTS];
    gp_buffer owned[GP_PARTS]; /* unless the parts lie in a container */
} gp_gates;

static inline const uint32_t *gp_gates_part(const gp_gates *gates, unsigned part) {
    return (const uint32_t *)gates->parts[part].data;
}

static inline size_t gp_gates_length(const gp_gates *gates, unsigned part) {
    return gates->parts[part].size / (part == GP_PART_CONSTANTS ? sizeof(gp_fr) : 4);
}

static inline size_t gp_gates_rows(const gp_gates *gates) {
    return gp_gates_length(gates, GP_PART_HINTS);
}

static inline size_t gp_gates_all_wires(const gp_gates *gates) {
    return gates->shape.wires + gp_gates_length(gates, GP_PART_SUM_WIRES);
}

/* Terms of weight zero either take a cell like any other, or are dropped. */
gp_status gp_gates_from_r1cs(gp_gates *gates, const gp_input *input, bool drop_zero_terms);
gp_status gp_gates_from_zkey(gp_gates *gates, const gp_zkey *zkey);
void gp_gates_free(gp_gates *gates);

void gp_gates_store(gp_container *setup, const gp_gates *gates);
/* Checks every index. */
gp_status gp_gates_open(gp_gates *gates, const gp_container *setup);

/* The circuit on a device, padded to n rows. */
typedef struct {
    const gp_gates *gates;
    size_t n;
    gp_poly *constants;
    gp_poly *hints; /* a, b and c, end to end */
    gp_poly *sum_wires[2], *sum_weights[2];
} gp_loaded_gates;

void gp_gates_load(gp_loaded_gates *loaded, gp_device *device, const gp_gates *gates, size_t n);
gp_poly *gp_gates_selector(const char *name, const gp_loaded_gates *loaded, unsigned selector);
/* The value of every wire, from a witness of plain integers. */
gp_poly *gp_gates_extend_witness(const gp_loaded_gates *loaded, const gp_poly *witness);
gp_poly *gp_gates_column(const char *name, const gp_loaded_gates *loaded, const gp_poly *wires,
                         unsigned column);

#endif
