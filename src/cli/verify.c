#include "base/log.h"
#include "cli/command.h"

static gp_status run_verify(gp_run *run) {
    gp_document *key = &run->documents[0], *proof = &run->documents[1];
    const gp_scheme *scheme, *proof_scheme;
    gp_stage("read");
    GP_TRY(gp_run_read_document(run, key, &scheme, run->files[0], NULL, SIZE_MAX));
    GP_TRY(gp_require_document(key, GP_KEY));
    GP_TRY(gp_run_read_document(run, proof, &proof_scheme, run->files[1],
                                run->file_count > 2 ? run->files[2] : NULL, GP_MAX_JSON_BYTES));
    if (proof->kind == GP_PROOF && proof_scheme != scheme)
        return GP_FAIL(GP_INVALID, "%s: is a %s proof, but %s is a %s key", proof->name,
                       proof_scheme->name, key->name, scheme->name);
    GP_TRY(gp_require_document(proof, GP_PROOF));
    gp_stage("verify");
    GP_TRY(scheme->verify(key, proof));
    gp_stage(NULL);
    puts("valid");
    return GP_OK;
}

const gp_command GP_VERIFY_COMMAND = {
    "verify", "KEY PROOF [PUBLIC]", "Check a proof made by gpuprove or an upstream prover.", 2, 3,
    0,        run_verify,
};
