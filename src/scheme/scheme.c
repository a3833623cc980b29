#include "scheme/scheme.h"

#include <strings.h>

#include "format/zkey.h"
#include "scheme/boojum/boojum.h"
#include "scheme/circom/fflonk/fflonk.h"
#include "scheme/circom/plonk/plonk.h"
#include "scheme/swirl/swirl.h"
#include "scheme/zksync/fflonk/fflonk.h"
#include "scheme/zksync/plonk/plonk.h"

static const gp_scheme *const SCHEMES[] = {&GP_PLONK,         &GP_FFLONK, &GP_ZKSYNC_PLONK,
                                           &GP_ZKSYNC_FFLONK, &GP_BOOJUM, &GP_SWIRL};

gp_status gp_scheme_find(const gp_scheme **scheme, const char *name, const char *file) {
    char known[128] = "";
    for (size_t i = 0; i < GP_COUNT(SCHEMES); i++) {
        *scheme = SCHEMES[i];
        if ((file ? strcmp : strcasecmp)(name, SCHEMES[i]->name) == 0) return GP_OK;
        snprintf(strchr(known, 0), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                 SCHEMES[i]->name);
    }
    if (!file) return GP_FAIL(GP_USAGE, "there is no scheme %s; gpuprove has: %s", name, known);
    return GP_FAIL(GP_BAD_FILE, "%s: is for %s, which gpuprove does not support; it has: %s", file,
                   strcmp(name, "groth16") ? name : "Groth16", known);
}

gp_status gp_scheme_for(const gp_scheme **scheme, const gp_input *circuit, const char *requested) {
    const gp_file_kind kind = gp_identify(circuit);
    const char *own = NULL;
    if (requested) GP_TRY(gp_scheme_find(scheme, requested, NULL));
    if (kind == GP_FILE_ZKEY)
        GP_TRY(gp_zkey_protocol(&own, circuit));
    else if (kind == GP_FILE_CIRCUIT)
        GP_TRY(gp_container_scheme(&own, circuit, "circuit"));
    else if (kind != GP_FILE_R1CS)
        return gp_wrong_kind(circuit, "an .r1cs circuit, a .zkey or a gpuprove circuit");
    else if (!requested)
        *scheme = &GP_PLONK;

    if (own) GP_TRY(gp_scheme_find(scheme, own, circuit->name));
    if (own && requested && strcasecmp(requested, own) != 0)
        return GP_FAIL(GP_USAGE, "%s: is for %s, not %s", circuit->name, own, requested);
    if ((kind != GP_FILE_CIRCUIT) == (*scheme)->circom) return GP_OK;
    return GP_FAIL(own ? GP_BAD_FILE : GP_USAGE, "%s: is %s, which %s does not take", circuit->name,
                   gp_description(circuit), (*scheme)->name);
}

gp_status gp_verdict(bool holds, const gp_document *key, const gp_document *proof) {
    if (holds) return GP_OK;
    return GP_FAIL(GP_INVALID,
                   "%s: the proof is invalid for %s and these public inputs; is that the key of "
                   "its circuit?",
                   proof->name, key->name);
}
