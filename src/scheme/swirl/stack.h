/* Commits to traces that lie on the host. */
#ifndef GP_SCHEME_SWIRL_STACK_H
#define GP_SCHEME_SWIRL_STACK_H

#include "scheme/swirl/prover.h"

typedef struct {
    const void *cells; /* column after column; may be unaligned */
    size_t width;
    unsigned log_height;
} gp_host_trace;

/* The traces come by falling height. Their stacked matrix is made in the caller's scope. */
void gp_swirl_commit_traces(gp_swirl_commitment *commitment, gp_device *device,
                            const gp_swirl_parameters *parameters, gp_strategy strategy,
                            const gp_host_trace *traces, size_t count);
/* Only the root, as a whole job: plans, reserves, runs and waits. */
gp_status gp_swirl_root(gp_digest *root, gp_device *device, const gp_swirl_parameters *parameters,
                        const gp_host_trace *traces, size_t count);

#endif
