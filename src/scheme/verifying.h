/* A verifier's last word. */
#ifndef GP_SCHEME_VERIFYING_H
#define GP_SCHEME_VERIFYING_H

#include "format/document.h"

/* GP_OK, or GP_INVALID with a message that names both files. */
gp_status gp_verdict(bool holds, const gp_document *key, const gp_document *proof);

#endif
