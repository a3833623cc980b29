/* Sums of products of host vectors with one list of points, in as large parts as fit the device. */
#ifndef GP_SCHEME_JOBS_MSM_JOB_H
#define GP_SCHEME_JOBS_MSM_JOB_H

#include "device/poly.h"
#include "format/vector.h"

typedef struct {
    const gp_vector *points; /* as many as the longest of the scalars */
    const gp_vector *scalars;
    size_t count;
    /* If not NULL, each vector holds values at the roots of unity from this generator, and its
     * coefficients are the scalars. */
    const gp_element *generator;
} gp_msm_job;

/* Plans, reserves, runs and waits. */
gp_status gp_msm_job_run(gp_device *device, gp_g1 *sums, const gp_msm_job *job);

#endif
