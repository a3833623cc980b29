#include "scheme/verifying.h"

gp_status gp_expect_publics(gp_fr **publics, const gp_document *key, const gp_document *proof,
                            size_t count) {
    const size_t given = (size_t)cJSON_GetArraySize(proof->publics);
    *publics = NULL;
    if (given != count)
        return GP_FAIL(GP_INVALID, "%s: has %zu public inputs, but %s takes %zu",
                       proof->publics_name, given, key->name, count);
    return gp_document_publics(publics, proof);
}

gp_status gp_verdict(bool holds, const gp_document *key, const gp_document *proof) {
    if (holds) return GP_OK;
    return GP_FAIL(GP_INVALID, "%s: the proof is invalid for %s and these public inputs",
                   proof->name, key->name);
}
