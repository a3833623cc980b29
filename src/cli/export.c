#include <stdlib.h>

#include "cli/command.h"
#include "math/u256.h"

static void print_word(FILE *stream, size_t index, gp_u256 word) {
    fprintf(stream, "%s\"%s\"", index ? "," : "", gp_u256_hex(word).text);
}

/* The contract's two arguments: the proof's words, and the public inputs. */
static gp_status write_calldata(FILE *stream, const gp_scheme *scheme, const gp_document *proof) {
    gp_buffer words = {0};
    gp_fr *publics;
    gp_status status = gp_document_publics(&publics, proof);
    if (status == GP_OK) status = scheme->calldata(&words, proof);
    if (status == GP_OK) {
        fputs("[", stream);
        for (size_t i = 0; i < words.size / sizeof(gp_u256); i++)
            print_word(stream, i, ((const gp_u256 *)words.data)[i]);
        fputs("],[", stream);
        for (size_t i = 0, count = (size_t)cJSON_GetArraySize(proof->publics); i < count; i++)
            print_word(stream, i, gp_fr_to_u256(publics[i]));
        fputs("]\n", stream);
    }
    free(words.data);
    free(publics);
    return status;
}

static gp_status run_export(gp_run *run) {
    const char *path = run->options.value[GP_OPT_OUTPUT];
    const char *publics_path = run->options.value[GP_OPT_PUBLIC];
    const bool calldata = strcmp(run->files[0], "calldata") == 0;
    if (!calldata && (strcmp(run->files[0], "json") != 0 || run->file_count > 2))
        return GP_FAIL(GP_USAGE, "usage: gpuprove export %s", GP_EXPORT_COMMAND.usage);

    gp_document *document = &run->documents[0];
    const gp_scheme *scheme;
    GP_TRY(gp_run_read_document(run, document, &scheme, run->files[1],
                                run->file_count > 2 ? run->files[2] : NULL));
    if (calldata || publics_path) GP_TRY(gp_require_document(document, GP_PROOF));
    if (!path) path = "-";
    GP_TRY(gp_claim_output(path, "the export"));
    GP_TRY(gp_claim_output(publics_path, "the public inputs"));

    GP_TRY(gp_output_open(&run->outputs[0], path));
    GP_TRY(calldata ? write_calldata(run->outputs[0].stream, scheme, document)
                    : gp_json_write(run->outputs[0].stream, document->body));
    if (!publics_path) return GP_OK;
    GP_TRY(gp_output_open(&run->outputs[1], publics_path));
    return gp_json_write(run->outputs[1].stream, document->publics);
}

const gp_command GP_EXPORT_COMMAND = {
    "export",
    "(calldata PROOF [PUBLIC] | json FILE) [-o OUT] [--public FILE]",
    "Write a proof as contract calldata, or a proof or key as snarkjs's JSON.",
    2,
    3,
    GP_TAKES(OUTPUT) | GP_TAKES(PUBLIC),
    run_export,
};
