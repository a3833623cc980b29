/* Steps that the verifiers of all schemes take alike. */
#ifndef GP_SCHEME_VERIFYING_H
#define GP_SCHEME_VERIFYING_H

#include "format/document.h"

/* The proof's public inputs, which must number `count`. The caller frees them even on failure. */
gp_status gp_expect_publics(gp_fr **publics, const gp_document *key, const gp_document *proof,
                            size_t count);
/* GP_OK, or GP_INVALID with a message that names both files. */
gp_status gp_verdict(bool holds, const gp_document *key, const gp_document *proof);

#endif
