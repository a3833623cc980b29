/* Puts a circuit on the device. */
#include "scheme/circom/plonk/prover.h"

const char *const GP_PLONK_NAMES[GP_PLONK_POLYS] = {"qm", "ql", "qr", "qo",  "qc",  "s1",
                                                    "s2", "s3", "a",  "b",   "c",   "z",
                                                    "t1", "t2", "t3", "wxi", "wxiw"};

void gp_plonk_load_fixed(gp_plonk_circuit *circuit, gp_device *device, bool table) {
    const gp_circuit *base = &circuit->circom.base;
    gp_loaded_gates *loaded = &circuit->circom.loaded;
    const size_t n = (size_t)1 << base->log_n;
    gp_device_stage(device, "load SRS");
    circuit->bases = gp_upload_bases(device, "srs", base->srs.points.data, base->srs_points, table);

    gp_device_stage(device, "load circuit");
    gp_circom_load(loaded, device, &circuit->circom);
    circuit->permutation = gp_circom_permutation(&circuit->circom, loaded);
    gp_poly *const *sigma = circuit->permutation.sigma;
    for (unsigned i = 0; i < GP_PLONK_FIXED; i++) {
        gp_poly *selector = i < GP_S1 ? gp_gates_selector(GP_PLONK_NAMES[i], loaded, i) : NULL;
        circuit->fixed[i] =
            gp_interpolate(GP_PLONK_NAMES[i], selector ? selector : sigma[i - GP_S1], n);
        gp_poly_free(selector);
        gp_show(circuit->fixed[i], base->log_n);
    }
}

/* The Lagrange points, then X^i * (X^n - 1) at tau for the blinders. Small values fill few windows,
 * so a table would not help. */
static gp_poly *load_wire_bases(const gp_srs *srs, gp_device *device, size_t n) {
    gp_poly *bases = gp_bases_new(device, "srs.lagrange", n + GP_WIRE_BLINDERS, false);
    gp_poly_write(bases, 0, srs->lagrange.data, n);
    for (size_t i = 0; i < GP_WIRE_BLINDERS; i++) {
        const gp_g1 point = gp_xyzz_to_g1(gp_xyzz_add_g1(gp_xyzz_from_g1(gp_srs_point(srs, n + i)),
                                                         gp_g1_neg(gp_srs_point(srs, i))));
        gp_poly_write(bases, n + i, &point, 1);
    }
    gp_bases_finish(bases);
    return bases;
}

void gp_plonk_load(gp_circuit *base, gp_device *device, gp_strategy strategy) {
    gp_plonk_circuit *circuit = (gp_plonk_circuit *)base;
    gp_plonk_load_fixed(circuit, device, strategy.tables);
    if (!strategy.sigmas) gp_permutation_forget(&circuit->permutation, &circuit->fixed[GP_S1]);
    circuit->wire_bases = base->srs.lagrange.data
                              ? load_wire_bases(&base->srs, device, circuit->circom.loaded.n)
                              : NULL;
    memset(circuit->cosets, 0, sizeof circuit->cosets);
    if (strategy.cosets) gp_plonk_keep_cosets(circuit);
}
