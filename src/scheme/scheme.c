#include "scheme/scheme.h"

#include <strings.h>

#include "format/zkey.h"
#include "scheme/plonk/plonk.h"

static const gp_scheme *const SCHEMES[] = {&GP_PLONK};

gp_status gp_scheme_find(const gp_scheme **scheme, const char *name, const char *file) {
    char known[128] = "";
    for (size_t i = 0; i < GP_COUNT(SCHEMES); i++) {
        *scheme = SCHEMES[i];
        if (strcasecmp(name, SCHEMES[i]->name) == 0) return GP_OK;
        snprintf(strchr(known, 0), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                 SCHEMES[i]->name);
    }
    if (!file) return GP_FAIL(GP_USAGE, "there is no scheme %s; gpuprove has: %s", name, known);
    return GP_FAIL(GP_BAD_FILE, "%s: is for %s, which gpuprove does not support; it has: %s", file,
                   strcmp(name, "groth16") ? name : "Groth16", known);
}

gp_status gp_scheme_for(const gp_scheme **scheme, const gp_input *circuit, const char *requested) {
    if (requested) GP_TRY(gp_scheme_find(scheme, requested, NULL));
    switch (gp_identify(circuit)) {
    case GP_FILE_R1CS:
        if (!requested) *scheme = &GP_PLONK;
        return GP_OK;
    case GP_FILE_ZKEY: {
        const char *protocol = NULL;
        GP_TRY(gp_zkey_protocol(&protocol, circuit));
        GP_TRY(gp_scheme_find(scheme, protocol, circuit->name));
        if (requested && strcasecmp(requested, protocol) != 0)
            return GP_FAIL(GP_USAGE, "%s: is for %s, not %s", circuit->name, protocol, requested);
        return GP_OK;
    }
    default:
        return gp_wrong_kind(circuit, "an .r1cs circuit or a .zkey");
    }
}

void gp_circuit_close(gp_circuit *circuit) {
    if (circuit) circuit->scheme->close(circuit);
}
