#include "scheme/verifying.h"

gp_status gp_verdict(bool holds, const gp_document *key, const gp_document *proof) {
    if (holds) return GP_OK;
    return GP_FAIL(
        GP_INVALID,
        "%s: the proof is invalid for %s and these public inputs; is that the key of its circuit?",
        proof->name, key->name);
}
