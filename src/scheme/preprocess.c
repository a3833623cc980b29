/* The device job of a setup: it checks or makes the SRS, and commits to the circuit. */
#include <stdlib.h>

#include "base/log.h"
#include "scheme/estimate.h"
#include "scheme/setup.h"

typedef struct {
    gp_setup *setup;
    gp_srs_check check; /* of an SRS that is not the test SRS */
} setup_job;

static gp_status require_points(const gp_circuit *circuit, const char *name, size_t points) {
    if (points >= circuit->srs_points) return GP_OK;
    return GP_FAIL(GP_BAD_FILE,
                   "%s: has %zu points, but a circuit of %zu gates needs %zu, as in a .ptau of "
                   "power %u or more",
                   name, points, circuit->gates, circuit->srs_points,
                   gp_ptau_power_for(circuit->srs_points));
}

static gp_status choose_srs(setup_job *job, gp_ceremony *ceremony) {
    gp_circuit *circuit = job->setup->circuit;
    gp_srs *srs = &circuit->srs;
    const size_t bytes = circuit->srs_points * sizeof(gp_g1);
    if (!srs->points.data && !ceremony) {
        gp_g1 *points = job->setup->test_points = malloc(bytes);
        *srs = (gp_srs){"the test SRS", {(const uint8_t *)points, bytes}, gp_srs_test_tau_g2()};
        return points ? GP_OK : GP_NO_MEMORY();
    }
    if (!srs->points.data) {
        gp_stage("read SRS");
        GP_TRY(require_points(circuit, ceremony->name, ceremony->count));
        GP_TRY(gp_ceremony_read(srs, ceremony, circuit->srs_points));
        /* A ceremony's Lagrange points are for the usual roots of unity. */
        if (circuit->wants_lagrange && !circuit->generator)
            srs->lagrange = gp_ptau_lagrange(&ceremony->ptau, circuit->log_n);
    }
    GP_TRY(require_points(circuit, srs->name, gp_srs_count(srs)));
    srs->points.size = bytes;
    gp_stage("check SRS points");
    return gp_srs_check_start(&job->check, srs);
}

static void prepare_srs(setup_job *job, gp_device *device) {
    const gp_circuit *circuit = job->setup->circuit;
    if (job->check.srs)
        gp_srs_check_sum(&job->check, device);
    else
        gp_srs_test_points(job->setup->test_points, circuit->srs_points, device);
    gp_g1 *lagrange = job->setup->lagrange_points;
    if (lagrange && job->check.srs)
        gp_srs_derive_lagrange(lagrange, &circuit->srs, circuit->log_n, device);
    else if (lagrange)
        gp_srs_test_lagrange(lagrange, circuit->log_n, device);
}

static void preprocess(gp_device *device, void *context) {
    setup_job *job = context;
    gp_circuit *circuit = job->setup->circuit;
    if (circuit->generator) gp_use_generator(device, circuit->generator);
    if (!circuit->scheme->transparent) prepare_srs(job, device);
    circuit->scheme->preprocess(circuit, device);
}

gp_status gp_preprocess(gp_setup *setup, gp_device *device, gp_ceremony *ceremony) {
    gp_circuit *circuit = setup->circuit;
    setup_job job = {setup};
    gp_estimate_setup(device, circuit, false);
    if (!circuit->scheme->transparent) GP_TRY(choose_srs(&job, ceremony));
    const size_t lagrange_bytes = sizeof(gp_g1) << circuit->log_n;
    if (circuit->wants_lagrange && !circuit->srs.lagrange.data) {
        setup->lagrange_points = malloc(lagrange_bytes);
        if (!setup->lagrange_points) return GP_NO_MEMORY();
        gp_estimate_setup(device, circuit, job.check.srs);
    }
    GP_TRY(gp_device_run(device, preprocess, &job));
    if (setup->lagrange_points)
        circuit->srs.lagrange = (gp_bytes){(const uint8_t *)setup->lagrange_points, lagrange_bytes};
    return job.check.srs ? gp_srs_check_finish(&job.check) : GP_OK;
}
