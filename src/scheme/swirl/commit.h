/* Commitments to stacked matrices, and to traces that lie on the host. */
#ifndef GP_SCHEME_SWIRL_COMMIT_H
#define GP_SCHEME_SWIRL_COMMIT_H

#include "device/matrix/codeword.h"
#include "scheme/scheme.h"
#include "scheme/swirl/shape.h"

/* A stacked matrix and the tree of its codeword. Its memory goes when its scope closes. */
typedef struct {
    gp_matrix stacked; /* 2^m rows; the caller's, and never written */
    gp_digest root;
    gp_codeword codeword;
} gp_swirl_commitment;

/* Serves every commitment, in the caller's scope. `arrival` may be NULL. */
void gp_swirl_commit(gp_swirl_commitment *commitment, gp_matrix stacked,
                     const gp_swirl_parameters *parameters, gp_strategy strategy,
                     const gp_arrival *arrival);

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
