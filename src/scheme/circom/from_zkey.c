/* Takes the gates of a snarkjs proving key. */
#include "scheme/circom/builder.h"

static gp_status add_sums(gp_gate_builder *builder, const gp_zkey *zkey) {
    for (size_t i = 0; i < zkey->sums; i++) {
        const gp_sum_wire sum = gp_zkey_sum_wire(zkey, i);
        for (int j = 0; j < 2; j++)
            if (sum.wires[j] >= zkey->wires - zkey->sums + i || !gp_fr_is_reduced(sum.weights[j]))
                return GP_BAD_INPUT(zkey, "addition %zu has a wire or weight out of range", i);
        gp_gate_builder_add_sum(builder, &sum);
        GP_TRY(gp_gate_builder_check(builder));
    }
    return GP_OK;
}

static gp_status add_gates(gp_gate_builder *builder, const gp_zkey *zkey) {
    for (size_t row = 0; row < zkey->gates; row++) {
        uint32_t wires[GP_WIDTH];
        gp_fr selectors[GP_SELECTORS];
        bool in_range = true;
        for (size_t j = 0; j < GP_WIDTH; j++) {
            wires[j] = gp_zkey_hint(zkey, j, row);
            in_range &= wires[j] < zkey->wires;
        }
        for (size_t j = 0; j < GP_SELECTORS; j++) {
            selectors[j] = gp_zkey_selector(zkey, j, row);
            in_range &= gp_fr_is_reduced(selectors[j]);
        }
        if (!in_range)
            return GP_BAD_INPUT(zkey, "gate %zu has a wire or selector out of range", row);
        gp_gate_builder_add_gate(builder, wires, selectors);
        GP_TRY(gp_gate_builder_check(builder));
    }
    return GP_OK;
}

gp_status gp_gates_from_zkey(gp_gates *gates, const gp_zkey *zkey) {
    gp_gate_builder builder;
    gp_status status = gp_gate_builder_start(&builder, gates, zkey->name, zkey->wires - zkey->sums,
                                             zkey->publics, zkey->gates);
    if (status == GP_OK) status = add_sums(&builder, zkey);
    if (status == GP_OK) status = add_gates(&builder, zkey);
    return gp_gate_builder_finish(&builder, status);
}
