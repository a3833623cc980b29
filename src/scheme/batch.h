/* Proves a stream of witnesses. While one is proved, other threads upload the next, read the one
 * after, and check and deliver the last. Several devices take whole proofs in turn if one fits on
 * each, and otherwise share each proof. */
#ifndef GP_SCHEME_BATCH_H
#define GP_SCHEME_BATCH_H

#include <limits.h>
#include <semaphore.h>

#include "math/mac.h"
#include "scheme/prover.h"

typedef struct {
    char witness_path[PATH_MAX], proof_path[PATH_MAX];
    gp_status status;
    bool skipped;      /* as its proof is there already */
    gp_document proof; /* verified, if `status` is GP_OK and it is not skipped */
} gp_task;

typedef struct {
    void *context;
    /* Fills in the next task's paths, and its status if it has failed already; false at the end. It
     * may block, and is cancelled there if the batch stops early. */
    bool (*next)(void *context, gp_task *task);
    /* Gets each task in order, with gp_error() telling why if it failed. A failure that it returns
     * stops the batch. */
    gp_status (*deliver)(void *context, const gp_task *task);
    bool split; /* whether the devices share each proof in any case */
    /* Either may be NULL. */
    const gp_mac_key
        *sealing;     /* to seal proofs with, and to skip witnesses whose proof is sealed */
    sem_t *interrupt; /* once posted, no proof begins, and GP_STOPPED follows those that have */
} gp_batch;

/* Loads the setup too. Returns only a fault that stopped the batch. */
gp_status gp_batch_run(const gp_batch *batch, const gp_prover *prover);

#endif
