#include "cli/command.h"

#include <assert.h>
#include <stdlib.h>

static gp_status open_within(gp_run *run, const gp_input **input, const char *path, size_t most) {
    assert(run->input_count < GP_COUNT(run->inputs));
    gp_input *slot = &run->inputs[run->input_count++];
    *input = slot;
    return gp_input_open_within(slot, path, most);
}

gp_status gp_run_open(gp_run *run, const gp_input **input, const char *path) {
    return open_within(run, input, path, SIZE_MAX);
}

gp_status gp_run_read_document(gp_run *run, gp_document *document, const gp_scheme **scheme,
                               const char *path, const char *publics_path, size_t most) {
    const gp_input *input;
    GP_TRY(open_within(run, &input, path, most));
    GP_TRY(gp_document_open(document, scheme, input));
    if (!publics_path) return GP_OK;
    GP_TRY(open_within(run, &input, publics_path, GP_MAX_JSON_BYTES));
    return gp_document_read_publics(document, input);
}

gp_status gp_require_document(const gp_document *document, gp_document_kind kind) {
    if (document->kind != kind)
        return GP_BAD_INPUT(document, "holds a %s, not a %s", gp_document_kind_name(document->kind),
                            gp_document_kind_name(kind));
    if (kind == GP_PROOF && !document->publics)
        return GP_FAIL(GP_USAGE, "%s: holds no public inputs; name their JSON file after it",
                       document->name);
    return GP_OK;
}

void gp_run_free(gp_run *run) {
    gp_device_close(run->device);
    gp_witness_free(&run->witness);
    gp_setup_close(&run->setup);
    gp_ceremony_close(&run->ceremony);
    for (size_t i = 0; i < GP_COUNT(run->documents); i++)
        gp_document_free(&run->documents[i]);
    for (size_t i = 0; i < run->input_count; i++)
        gp_input_close(&run->inputs[i]);
    for (size_t i = 0; i < run->vector_count; i++)
        gp_vector_close(&run->vectors[i]);
    free(run->vectors);
    gp_vector_writer_close(&run->writer);
    gp_claims_free();
}
