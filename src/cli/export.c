#include <stdlib.h>

#include "base/log.h"
#include "cli/command.h"
#include "format/body.h"
#include "format/calldata.h"
#include "proto/words.h"

/* The contract's two arguments: the proof's words and the public inputs, in its order. */
static gp_status write_calldata(FILE *stream, const gp_scheme *scheme, const gp_document *proof) {
    gp_buffer words = {0}, inputs = {0};
    gp_fr *publics;
    gp_status status = gp_document_publics(&publics, proof);
    if (status == GP_OK) status = scheme->calldata(&words, proof);
    if (status == GP_OK)
        gp_words_add_scalars(&inputs, publics, (size_t)cJSON_GetArraySize(proof->publics));
    if (!inputs.size && scheme->pads_inputs) gp_words_add_scalars(&inputs, &(gp_fr){{0}}, 1);
    if (inputs.failed) status = GP_NO_MEMORY();
    if (status == GP_OK)
        gp_calldata_write(stream, scheme->inputs_first ? &inputs : &words,
                          scheme->inputs_first ? &words : &inputs);
    free(inputs.data);
    free(words.data);
    free(publics);
    return status;
}

static gp_status write_body(FILE *stream, const gp_document *document, gp_encoding encoding) {
    gp_buffer bytes = {0};
    const gp_status status = gp_body_encode(&bytes, document, encoding);
    if (status == GP_OK) fwrite(bytes.data, 1, bytes.size, stream);
    free(bytes.data);
    return status;
}

/* As calldata if there is no `encoding`. */
static gp_status export_document(gp_run *run, const gp_encoding *encoding) {
    const bool calldata = !encoding;
    const char *path = run->options.value[GP_OPT_OUTPUT];
    const char *publics_path = run->options.value[GP_OPT_PUBLIC];
    gp_document *document = &run->documents[0];
    const gp_scheme *scheme;
    GP_TRY(gp_run_read_document(run, document, &scheme, run->files[1],
                                run->file_count > 2 ? run->files[2] : NULL, SIZE_MAX));
    if (calldata && !scheme->calldata)
        return GP_FAIL(GP_USAGE, "%s: is for %s, which has no contract", document->name,
                       scheme->name);
    if (calldata || publics_path) GP_TRY(gp_require_document(document, GP_PROOF));
    if (!path) path = "-";
    GP_TRY(gp_claim_output(path, "the export", GP_WRITES_PLAIN));
    GP_TRY(gp_claim_output(publics_path, "the public inputs", GP_WRITES_PLAIN));

    GP_TRY(gp_output_open(&run->outputs[0], path));
    GP_TRY(calldata ? write_calldata(run->outputs[0].stream, scheme, document)
                    : write_body(run->outputs[0].stream, document, *encoding));
    if (!publics_path) return GP_OK;
    GP_TRY(gp_output_open(&run->outputs[1], publics_path));
    return gp_json_write(run->outputs[1].stream, document->publics);
}

static gp_status export_zkey(gp_run *run) {
    const gp_input *input;
    char derived[PATH_MAX];
    const char *path = run->options.value[GP_OPT_OUTPUT];
    if (!path) {
        GP_TRY(gp_path_derive(derived, run->files[1], NULL, ".zkey"));
        path = derived;
    }
    GP_TRY(gp_claim_output(path, "the export", GP_WRITES_ZKEY));
    gp_stage("read setup");
    GP_TRY(gp_run_open(run, &input, run->files[1]));
    GP_TRY(gp_device_open(&run->device, &run->options.device));
    GP_TRY(gp_setup_open(&run->setup, input));

    const gp_circuit *circuit = run->setup.circuit;
    if (!circuit->scheme->export_zkey)
        return GP_FAIL(GP_USAGE, "%s: is for %s, which has no .zkey", input->name,
                       circuit->scheme->name);
    gp_status status = gp_output_open(&run->outputs[0], path);
    if (status == GP_OK)
        status = circuit->scheme->export_zkey(circuit, run->device, &run->outputs[0]);
    if (status == GP_OK) gp_stage("flush");
    GP_TRY(gp_outputs_close(run->outputs, 1, status));
    gp_log(GP_INFO, "wrote %s", path);
    return GP_OK;
}

static gp_status run_export(gp_run *run) {
    const char *what = run->files[0];
    static const char *const names[] = {
        [GP_NATIVE] = "native", [GP_BINCODE] = "bincode", [GP_JSON] = "json"};
    if (strcmp(what, "calldata") == 0) return export_document(run, NULL);
    for (gp_encoding encoding = 0; encoding < GP_COUNT(names); encoding++)
        if (strcmp(what, names[encoding]) == 0 && run->file_count == 2)
            return export_document(run, &encoding);
    if (strcmp(what, "zkey") == 0 && run->file_count == 2 && !run->options.value[GP_OPT_PUBLIC])
        return export_zkey(run);
    return GP_FAIL(GP_USAGE, "usage: gpuprove export %s", GP_EXPORT_COMMAND.usage);
}

const gp_command GP_EXPORT_COMMAND = {
    "export",
    "(calldata PROOF [PUBLIC] | json|native|bincode FILE [--public FILE] | zkey SETUP) [-o OUT]",
    "Write a proof as contract calldata, or a proof, key or setup in an upstream format.",
    2,
    3,
    GP_TAKES(OUTPUT) | GP_TAKES(PUBLIC),
    run_export,
};
