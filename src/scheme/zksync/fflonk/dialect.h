/* ZKsync's dialect. */
#ifndef GP_SCHEME_ZKSYNC_FFLONK_DIALECT_H
#define GP_SCHEME_ZKSYNC_FFLONK_DIALECT_H

#include "proto/fflonk/protocol.h"
#include "scheme/zksync/assembly.h"

/* Upstream's verifier takes no larger domain. */
#define GP_ZKSYNC_FFLONK_MAX_LOG_N 23

/* fflonk.c */
/* A key, without its points. */
gp_fflonk gp_zksync_fflonk_start(unsigned log_n, size_t public_count);

/* records.c */
gp_status gp_zksync_fflonk_write_key(gp_document *document, gp_fflonk key);
gp_status gp_zksync_fflonk_read_key(gp_fflonk *key, const gp_document *document);

/* What a proof holds besides the members of a gp_fflonk. */
typedef struct {
    uint64_t last_row; /* n - 1, or 0 as upstream's GPU prover leaves it */
    gp_fr *inputs;     /* public_count of them */
    gp_fr inverses[GP_FF_DENOMINATORS];
} gp_zksync_fflonk_extras;

gp_status gp_zksync_fflonk_write_proof(gp_document *document, gp_fflonk p,
                                       gp_zksync_fflonk_extras extras);
/* Needs p->public_count and room for the inputs. */
gp_status gp_zksync_fflonk_read_proof(gp_fflonk *p, gp_zksync_fflonk_extras *extras,
                                      const gp_document *document);

#endif
