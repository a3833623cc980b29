#include "proto/srs.h"

#include "base/input.h"
#include "math/rng.h"

/* "insecure" in ASCII */
#define TEST_TAU UINT64_C(0x696e736563757265)

static gp_g1 point_at(const gp_srs *srs, size_t i) {
    gp_g1 point;
    memcpy(&point, srs->points.data + i * sizeof point, sizeof point);
    return point;
}

static gp_status check_points(const gp_srs *srs) {
    const size_t count = gp_srs_count(srs);
    size_t bad = count;
#pragma omp parallel for reduction(min : bad)
    for (size_t i = 0; i < count; i++)
        if (i < bad && !gp_g1_is_valid(point_at(srs, i))) bad = i;
    if (bad < count) return GP_BAD_INPUT(srs, "SRS point %zu is not on the curve", bad);
    if (!gp_g2_is_valid(srs->tau_g2))
        return GP_BAD_INPUT(srs, "the SRS's G2 point is not on the curve, or not of its order");
    if (!gp_g1_equal(point_at(srs, 0), gp_g1_generator()))
        return GP_BAD_INPUT(srs, "the SRS does not start with the generator");
    if (gp_g2_equal(srs->tau_g2, gp_g2_generator()))
        return GP_BAD_INPUT(srs, "the ceremony has no contribution, so its secret is 1 and anyone "
                                 "could forge proofs");
    return GP_OK;
}

gp_status gp_srs_check_start(gp_srs_check *check, const gp_srs *srs) {
    gp_rng rng;
    GP_TRY(gp_rng_init(&rng, NULL));
    *check = (gp_srs_check){srs, gp_rng_fr(&rng)};
    return check_points(srs);
}

void gp_srs_check_sum(gp_srs_check *check, gp_device *device) {
    const size_t count = gp_srs_count(check->srs);
    gp_device_stage(device, "check SRS powers");
    const gp_scope scope = gp_scope_open(device);
    const gp_poly *bases = gp_upload_bases(device, "srs", check->srs->points.data, count, false);
    gp_poly *weights = gp_powers(device, "weights", gp_fr_one(), check->rho, count);
    gp_msm_batch(&check->sum, bases, &weights, 1);
    gp_scope_close(device, scope);
}

/* If each point is tau times the one before, then for any rho the sum without its first term is
 * tau * rho times the sum without its last. Otherwise a random rho shows it. */
gp_status gp_srs_check_finish(const gp_srs_check *check) {
    const gp_srs *srs = check->srs;
    const size_t count = gp_srs_count(srs);
    const gp_g1 upper = gp_g1_combine((gp_g1[]){check->sum, gp_g1_neg(point_at(srs, 0))},
                                      (gp_fr[]){gp_fr_one(), gp_fr_one()}, 2);
    const gp_g1 lower = gp_g1_combine((gp_g1[]){check->sum, gp_g1_neg(point_at(srs, count - 1))},
                                      (gp_fr[]){check->rho, gp_fr_pow(check->rho, count)}, 2);
    if (!gp_pairings_equal(upper, gp_g2_generator(), lower, srs->tau_g2))
        return GP_BAD_INPUT(srs, "the SRS points are not the powers of one secret");
    return GP_OK;
}

gp_g2 gp_srs_test_tau_g2(void) {
    return gp_g2_mul(gp_g2_generator(), gp_fr_from_u64(TEST_TAU));
}

void gp_srs_test_points(gp_g1 *host, size_t count, gp_device *device) {
    gp_device_stage(device, "make test SRS");
    const gp_scope scope = gp_scope_open(device);
    const gp_poly *powers = gp_powers(device, "tau", gp_fr_one(), gp_fr_from_u64(TEST_TAU), count);
    const gp_poly *points = gp_generator_multiples("srs", powers);
    if (!gp_device_is_planning(device)) gp_poly_read(host, points, 0, count);
    gp_scope_close(device, scope);
}
