#include "scheme/seal.h"

#include <stdlib.h>

#include "base/log.h"

gp_sealer gp_sealer_for(const gp_mac_key *key, const gp_setup *setup, const uint64_t *insecure_seed,
                        gp_bytes witness) {
    gp_sealer sealer = {key, setup};
    const uint64_t start[] = {setup->container.checksum, insecure_seed != NULL,
                              insecure_seed ? *insecure_seed : 0};
    memcpy(sealer.tag, start, sizeof start);
    gp_mac(key, sealer.tag, witness.data, witness.size);
    return sealer;
}

static gp_status add_proof(gp_sealer *sealer, const gp_document *proof) {
    gp_buffer body = {0};
    const gp_status status = gp_document_encode(&body, proof);
    if (status == GP_OK) gp_mac(sealer->key, sealer->tag, body.data, body.size);
    free(body.data);
    return status;
}

gp_status gp_seal(gp_sealer sealer, gp_document *proof) {
    GP_TRY(add_proof(&sealer, proof));
    gp_buffer_append(&proof->attachment, sealer.tag, sizeof sealer.tag);
    return proof->attachment.failed ? GP_NO_MEMORY() : GP_OK;
}

/* The seal comes first, so only a proof that was made here reaches the verifier. */
static gp_status check(gp_sealer sealer, gp_input *file, gp_document *proof, const char *path) {
    const gp_scheme *scheme = sealer.setup->circuit->scheme;
    GP_TRY(gp_input_open(file, path));
    GP_TRY(gp_document_read(proof, file));
    if (proof->kind != GP_PROOF || !proof->publics || proof->attachment.size != sizeof sealer.tag)
        return GP_BAD_INPUT(file, "has no seal");
    const bool same_scheme = strcmp(proof->scheme, scheme->name) == 0;
    if (same_scheme) GP_TRY(add_proof(&sealer, proof));
    if (!same_scheme || memcmp(proof->attachment.data, sealer.tag, sizeof sealer.tag) != 0)
        return GP_BAD_INPUT(file, "is sealed for another witness, setup, secret or seed");
    return scheme->verify(&sealer.setup->key, proof);
}

gp_status gp_seal_find(gp_sealer sealer, bool *found, const char *path) {
    struct stat info;
    *found = false;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode)) return GP_OK;
    gp_input file;
    gp_document proof = {0};
    const gp_status status = check(sealer, &file, &proof, path);
    gp_document_free(&proof);
    gp_input_close(&file);
    if (status == GP_DEVICE) return status;
    *found = status == GP_OK;
    if (!*found) gp_log(GP_INFO, "%s; proving again", gp_error());
    return GP_OK;
}
