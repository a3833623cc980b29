/* Builds columns from hints, on the device. Spare rows get index 0: wire 0 and the constant 0. */
#include "scheme/circom/gates.h"

static gp_poly *upload(gp_device *device, const gp_gates *gates, unsigned part, size_t length) {
    const size_t count = gp_gates_length(gates, part);
    return gp_upload(device, "indices", part == GP_PART_CONSTANTS ? GP_TYPE_FR : GP_TYPE_INDEX,
                     gates->parts[part].data, count, gp_max(count, length));
}

void gp_gates_load(gp_loaded_gates *loaded, gp_device *device, const gp_gates *gates, size_t n) {
    *loaded = (gp_loaded_gates){gates, n, upload(device, gates, GP_PART_CONSTANTS, 0)};
    loaded->hints = gp_poly_new(device, "hints", GP_TYPE_INDEX, GP_VALUES, GP_WIDTH * n);
    const size_t rows = gp_gates_rows(gates);
    for (unsigned j = 0; j < GP_WIDTH; j++) {
        gp_poly_write(loaded->hints, j * n, gp_gates_part(gates, GP_PART_HINTS + j), rows);
        gp_poly_clear(loaded->hints, j * n + rows, n - rows);
    }
    for (unsigned j = 0; j < 2; j++) {
        loaded->sum_wires[j] = upload(device, gates, GP_PART_SUM_WIRES + j, 0);
        loaded->sum_weights[j] = upload(device, gates, GP_PART_SUM_WEIGHTS + j, 0);
    }
}

gp_poly *gp_gates_selector(const char *name, const gp_loaded_gates *loaded, unsigned selector) {
    gp_poly *indices =
        upload(loaded->hints->device, loaded->gates, GP_PART_SELECTORS + selector, loaded->n);
    gp_poly *values =
        gp_map(name, GP_VALUES, loaded->n, gp_gathered(loaded->constants, indices, 0));
    gp_poly_free(indices);
    return values;
}

gp_poly *gp_gates_extend_witness(const gp_loaded_gates *loaded, const gp_poly *witness) {
    const gp_gates *gates = loaded->gates;
    const size_t own = gates->shape.wires;
    gp_poly *wires = gp_poly_new(loaded->hints->device, "wires", GP_TYPE_FR, GP_VALUES,
                                 gp_gates_all_wires(gates));
    gp_poly_clear(wires, 0, 1);
    gp_assign_rows(wires, 1, own - 1, gp_from_plain(gp_row(witness)));

    size_t start = 0;
    for (size_t level = 0; level < gp_gates_length(gates, GP_PART_LEVELS); level++) {
        const size_t end = gp_gates_part(gates, GP_PART_LEVELS)[level];
        gp_term terms[2];
        for (unsigned j = 0; j < 2; j++)
            terms[j] =
                gp_mul(gp_gathered(wires, loaded->sum_wires[j], -(ptrdiff_t)own),
                       gp_gathered(loaded->constants, loaded->sum_weights[j], -(ptrdiff_t)own));
        gp_assign_rows(wires, own + start, end - start, gp_add(terms[0], terms[1]));
        start = end;
    }
    return wires;
}

gp_poly *gp_gates_column(const char *name, const gp_loaded_gates *loaded, const gp_poly *wires,
                         unsigned column) {
    return gp_map(name, GP_VALUES, loaded->n,
                  gp_gathered(wires, loaded->hints, (ptrdiff_t)(column * loaded->n)));
}
