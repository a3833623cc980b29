/* Takes columns from the host through a chain of transforms to a writer, in groups that fit the
 * device. While one group is transformed, the next is uploaded and the one before is written. */
#ifndef GP_SCHEME_JOBS_NTT_JOB_H
#define GP_SCHEME_JOBS_NTT_JOB_H

#include "device/poly.h"
#include "format/vector_writer.h"

typedef struct {
    /* Each takes the result of the one before. Only the last may be longer than the input. */
    gp_ntt steps[3];
    size_t step_count;
    const uint8_t *input;
    size_t length, columns;
    gp_vector_writer *writer;
} gp_ntt_job;

/* Plans, reserves, runs and waits. */
gp_status gp_ntt_job_run(gp_device *device, const gp_ntt_job *job);

#endif
