#include "format/document.h"

#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

#include "format/body.h"
#include "format/identify.h"
#include "format/suffix.h"

const char *gp_document_kind_name(gp_document_kind kind) {
    return kind == GP_KEY ? "key" : "proof";
}

/* Covers the header's text and the body, so that neither can be swapped unnoticed. */
static uint64_t checksum(gp_bytes header, gp_bytes body) {
    return XXH3_64bits_withSeed(body.data, body.size, XXH3_64bits(header.data, header.size));
}

static gp_status read_header(gp_document *document, const gp_input *input) {
    gp_cursor cursor = {input->header};
    const uint32_t version = gp_take_u32(&cursor);
    const uint64_t stored = gp_take_u64(&cursor);
    if (version != GP_DOCUMENT_VERSION)
        return GP_BAD_INPUT(input, "has format version %u, but this gpuprove reads version %d",
                            version, GP_DOCUMENT_VERSION);
    if (cursor.overrun || stored != checksum(cursor.rest, input->content))
        return GP_BAD_INPUT(input, "the file is damaged: it fails its checksum");

    const gp_bytes text =
        gp_take(&cursor, strnlen((const char *)cursor.rest.data, cursor.rest.size));
    if (cursor.rest.size) gp_take(&cursor, 1);
    gp_buffer_append(&document->attachment, cursor.rest.data, cursor.rest.size);
    if (document->attachment.failed) return GP_NO_MEMORY();

    cJSON *header;
    GP_TRY(gp_json_parse(&header, input->name, text));
    gp_json_reader reader = {input->name, header, GP_BAD_FILE};
    const char *kind = gp_json_text(&reader, "kind");
    document->kind = strcmp(kind, "key") == 0 ? GP_KEY : GP_PROOF;
    gp_json_require(&reader, strcmp(kind, gp_document_kind_name(document->kind)) == 0, "kind",
                    "is neither key nor proof");
    snprintf(document->scheme, sizeof document->scheme, "%s", gp_json_text(&reader, "scheme"));
    gp_json_require(&reader, *document->scheme, "scheme", "is empty");
    document->test_srs = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(header, "test_srs"));
    document->publics = cJSON_DetachItemFromObjectCaseSensitive(header, "public");
    gp_json_require(&reader, !document->publics || cJSON_IsArray(document->publics), "public",
                    "is not a list");
    cJSON_Delete(header);
    return reader.status;
}

gp_status gp_document_read(gp_document *document, const gp_input *input) {
    *document = (gp_document){input->name, .publics_name = input->name};
    if (input->header.data && !input->content.size)
        return GP_BAD_INPUT(input, "the file is cut short after its header");
    if (input->header.data) GP_TRY(read_header(document, input));
    return gp_body_read(document, input);
}

gp_status gp_document_read_publics(gp_document *proof, const gp_input *input) {
    const char *wanted = "a JSON list of public inputs";
    if (gp_identify(input) != GP_FILE_JSON) return gp_wrong_kind(input, wanted);
    cJSON_Delete(proof->publics);
    proof->publics_name = input->name;
    GP_TRY(gp_json_parse(&proof->publics, input->name, input->content));
    return cJSON_IsArray(proof->publics) ? GP_OK : gp_wrong_kind(input, wanted);
}

gp_status gp_document_publics(gp_fr **values, const gp_document *proof) {
    *values = calloc((size_t)cJSON_GetArraySize(proof->publics) + 1, sizeof **values);
    if (!*values) return GP_NO_MEMORY();
    gp_json_reader reader = {proof->publics_name, proof->publics, GP_INVALID};
    gp_json_frs(&reader, *values, "public input");
    return reader.status;
}

gp_status gp_expect_publics(gp_fr **publics, const gp_document *key, const gp_document *proof,
                            size_t count) {
    const size_t given = (size_t)cJSON_GetArraySize(proof->publics);
    *publics = NULL;
    if (given != count)
        return GP_FAIL(GP_INVALID, "%s: has %zu public inputs, but %s takes %zu",
                       proof->publics_name, given, key->name, count);
    return gp_document_publics(publics, proof);
}

static ssize_t append(void *buffer, const char *data, size_t size) {
    gp_buffer_append(buffer, data, size);
    return (ssize_t)size;
}

/* A stream from open_memstream would drop bytes without a sign when memory runs out. */
gp_status gp_document_attach(gp_document *key, const gp_container *sections) {
    FILE *stream = fopencookie(&key->attachment, "w", (cookie_io_functions_t){.write = append});
    if (!stream) return GP_NO_MEMORY();
    gp_container_write(stream, sections);
    fclose(stream);
    return key->attachment.failed ? GP_NO_MEMORY() : GP_OK;
}

static gp_status print_header(gp_buffer *out, const gp_document *document) {
    cJSON *header = cJSON_CreateObject();
    gp_json_add(&header, "kind", cJSON_CreateString(gp_document_kind_name(document->kind)));
    gp_json_add(&header, "scheme", cJSON_CreateString(document->scheme));
    gp_json_add(&header, "test_srs", cJSON_CreateBool(document->test_srs));
    if (document->publics)
        gp_json_add(&header, "public", cJSON_CreateArrayReference(document->publics->child));
    const gp_status status = gp_json_print(out, header);
    cJSON_Delete(header);
    if (document->attachment.size) gp_buffer_append(out, "", 1);
    gp_buffer_append(out, document->attachment.data, document->attachment.size);
    return out->failed ? GP_NO_MEMORY() : status;
}

static gp_status write_frames(FILE *stream, gp_bytes header, gp_bytes body, int level) {
    const size_t bound = ZSTD_compressBound(body.size);
    void *packed = malloc(bound);
    const size_t size = packed ? ZSTD_compress(packed, bound, body.data, body.size, level) : 0;
    const gp_status status = packed && !ZSTD_isError(size) ? GP_OK : GP_NO_MEMORY();
    if (status == GP_OK) {
        const uint64_t sum = checksum(header, body);
        const uint32_t start[] = {GP_HEADER_FRAME, (uint32_t)(4 + sizeof sum + header.size),
                                  GP_DOCUMENT_VERSION};
        fwrite(start, sizeof start, 1, stream);
        fwrite(&sum, sizeof sum, 1, stream);
        fwrite(header.data, 1, header.size, stream);
        fwrite(packed, 1, size, stream);
    }
    free(packed);
    return status;
}

gp_status gp_document_check_path(const char *path, const char *scheme) {
    return path && gp_names_json(path) ? gp_body_require_json(scheme, path) : GP_OK;
}

gp_status gp_document_encode(gp_buffer *out, const gp_document *document) {
    return gp_body_encode(out, document, gp_body_stored_encoding(document));
}

gp_status gp_document_write(const gp_output *output, const gp_document *document) {
    const bool bare = gp_names_json(output->path);
    gp_buffer header = {0}, body = {0};
    gp_status status =
        bare ? gp_body_encode(&body, document, GP_JSON) : gp_document_encode(&body, document);
    if (status == GP_OK && bare) fwrite(body.data, 1, body.size, output->stream);
    if (status == GP_OK && !bare) status = print_header(&header, document);
    if (status == GP_OK && !bare)
        status = write_frames(output->stream, gp_buffer_bytes(&header), gp_buffer_bytes(&body),
                              gp_body_zstd_level(document));
    free(header.data);
    free(body.data);
    return status;
}

void gp_document_free(gp_document *document) {
    cJSON_Delete(document->body);
    cJSON_Delete(document->publics);
    free(document->binary.data);
    free(document->attachment.data);
    *document = (gp_document){0};
}
