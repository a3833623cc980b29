/* Puts a circuit on the device. */
#include "proto/fflonk/prover.h"

void gp_fflonk_load_srs(gp_fflonk_fixed *fixed, gp_device *device, const gp_srs *srs,
                        gp_strategy strategy) {
    gp_device_stage(device, "load SRS");
    *fixed = (gp_fflonk_fixed){
        gp_upload_bases(device, "srs", srs->points.data, gp_srs_count(srs), strategy.tables)};
    gp_device_stage(device, "load circuit");
}

void gp_fflonk_load_columns(gp_fflonk_fixed *fixed, const gp_fflonk_dialect *dialect,
                            gp_poly *const selectors[GP_FF_SELECTORS], gp_permutation permutation,
                            gp_strategy strategy) {
    const size_t n = permutation.domain->length;
    fixed->permutation = permutation;
    for (unsigned i = 0; i < GP_FF_FIXED; i++) {
        gp_poly *values = i < GP_FF_SELECTORS ? selectors[i] : permutation.sigma[i - GP_FF_S1];
        fixed->parts[i] = gp_interpolate(dialect->names[i], values, n);
        if (i < GP_FF_SELECTORS) gp_poly_free(values);
        gp_show(fixed->parts[i], gp_log2_up(n));
    }
    if (!strategy.sigmas) gp_permutation_forget(&fixed->permutation, &fixed->parts[GP_FF_S1]);
    if (gp_is_observed(fixed->bases->device)) {
        gp_poly *c0 = gp_fflonk_combine(fixed->parts, GP_FF_C0);
        gp_show(c0, gp_log2_up(n));
        gp_poly_free(c0);
    }
    if (strategy.cosets) gp_fflonk_keep_cosets(fixed);
}

gp_g1 gp_fflonk_commit_to_fixed(const gp_fflonk_fixed *fixed) {
    gp_device_stage(fixed->bases->device, "commit");
    return gp_fflonk_commit(fixed, gp_fflonk_combine(fixed->parts, GP_FF_C0));
}
