#include "format/body.h"

#include "format/boojum.h"
#include "format/identify.h"
#include "format/record/record.h"
#include "format/swirl.h"

bool gp_body_is_binary(const gp_input *input) {
    return gp_swirl_is_proof(input) || gp_boojum_is_binary(input) || gp_record_is_binary(input) ||
           gp_swirl_is_key(input);
}

const char *gp_body_description(const gp_input *input) {
    const char *description = gp_record_description(input);
    if (!description) description = gp_boojum_description(input);
    if (!description && gp_swirl_is_proof(input)) description = "a SWIRL proof";
    if (!description && gp_swirl_is_key(input)) description = "a SWIRL verification key";
    return description;
}

static gp_status decode(gp_document *document, const gp_input *input) {
    if (gp_is_swirl(document) || gp_swirl_is_proof(input))
        return gp_swirl_take_body(document, input->content);
    if (gp_boojum_is_binary(input)) return gp_boojum_take_bincode(document, input->content);
    if (gp_record_is_binary(input)) return gp_record_decode(document, input);
    if (gp_swirl_is_key(input))
        return GP_BAD_INPUT(input, "is OpenVM's own form of a key, which gpuprove does not read; "
                                   "give the .vk or the .setup from gpuprove setup");
    if (gp_identify(input) != GP_FILE_JSON) return gp_wrong_kind(input, "a key or a proof");
    GP_TRY(gp_json_parse(&document->body, input->name, input->content));
    if (!cJSON_IsObject(document->body))
        return gp_wrong_kind(input, "a key or a proof; public inputs come last, after the proof");
    return gp_boojum_take_json(document);
}

/* Finds the scheme and kind of JSON that is a record's or snarkjs's. */
static gp_status recognise(gp_document *document) {
    if (gp_record_recognise(document)) return GP_OK;
    const char *protocol =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(document->body, "protocol"));
    if (!protocol)
        return GP_BAD_INPUT(document, "is JSON without a \"protocol\" or ZKsync's members, not a "
                                      "key or a proof");
    snprintf(document->scheme, sizeof document->scheme, "%s", protocol);
    document->kind = cJSON_HasObjectItem(document->body, "nPublic") ? GP_KEY : GP_PROOF;
    return GP_OK;
}

gp_status gp_body_read(gp_document *document, const gp_input *input) {
    GP_TRY(decode(document, input));
    if (!*document->scheme) GP_TRY(recognise(document));
    if ((gp_is_boojum(document) || gp_is_swirl(document)) && !document->binary.size)
        return GP_BAD_INPUT(document, "does not hold the %s %s that it announces", document->scheme,
                            gp_document_kind_name(document->kind));
    if (!gp_is_record(document) || document->kind != GP_PROOF) return GP_OK;
    GP_TRY(gp_record_check(document));
    return document->publics ? GP_OK : gp_record_take_publics(document);
}

static gp_status print(gp_buffer *out, const gp_document *document) {
    if (gp_is_record(document)) return gp_json_print_compact(out, document->body);
    if (!gp_is_boojum(document)) return gp_json_print(out, document->body);
    cJSON *json = gp_boojum_json(document);
    const gp_status status = gp_json_print_compact(out, json);
    cJSON_Delete(json);
    return status;
}

gp_status gp_body_encode(gp_buffer *out, const gp_document *document, gp_encoding encoding) {
    if (gp_is_swirl(document) && encoding != GP_NATIVE)
        return GP_FAIL(GP_USAGE, "%s: a SWIRL %s has no %s; export it as native", document->name,
                       gp_document_kind_name(document->kind),
                       encoding == GP_JSON ? "JSON form" : "form in bincode");
    if (gp_is_swirl(document) || (gp_is_boojum(document) && encoding == GP_BINCODE)) {
        gp_buffer_append(out, document->binary.data, document->binary.size);
        return out->failed ? GP_NO_MEMORY() : GP_OK;
    }
    return encoding == GP_JSON ? print(out, document) : gp_record_encode(out, document, encoding);
}

gp_status gp_body_require_json(const char *scheme, const char *path) {
    if (strcmp(scheme, GP_SWIRL_NAME) != 0) return GP_OK;
    return GP_FAIL(GP_USAGE, "%s: SWIRL's keys and proofs have no JSON form", path);
}

gp_encoding gp_body_stored_encoding(const gp_document *document) {
    if (gp_is_swirl(document)) return GP_NATIVE;
    return gp_is_boojum(document) && document->kind == GP_PROOF ? GP_BINCODE : GP_JSON;
}

/* SWIRL's proofs have megabytes, and next to nothing that compresses. */
int gp_body_zstd_level(const gp_document *document) {
    return gp_is_swirl(document) && document->kind == GP_PROOF ? -20 : 3;
}
