#include "format/swirl.h"

#include "gpuprove/util.h"
#include "math/u256.h"

bool gp_is_swirl(const gp_document *document) {
    return strcmp(document->scheme, GP_SWIRL_NAME) == 0;
}

/* Goes through the start of a proof. Its public values are added to `publics` unless that is NULL.
 */
static bool read_start(cJSON **publics, gp_bytes proof) {
    gp_cursor in = {proof};
    if (gp_take_u32(&in) != GP_SWIRL_CODEC_VERSION) return false;
    gp_take(&in, GP_SWIRL_DIGEST_SIZE);
    const size_t airs = gp_take_u32(&in);
    const gp_bytes present = gp_take(&in, gp_div_up(airs, 8));
    for (size_t i = 0; i < airs && !in.overrun; i++) {
        if (!(present.data[i / 8] >> i % 8 & 1)) continue;
        gp_take_u32(&in);
        gp_take(&in, (size_t)gp_take_u32(&in) * GP_SWIRL_DIGEST_SIZE);
    }
    if (!airs || gp_take_u32(&in) != airs) return false;
    for (size_t i = 0; i < airs && !in.overrun; i++) {
        gp_cursor values = {gp_take(&in, (size_t)gp_take_u32(&in) * sizeof(uint32_t))};
        while (publics && values.rest.size)
            gp_json_push(publics, cJSON_CreateString(
                                      gp_u256_decimal((gp_u256){{gp_take_u32(&values)}}).text));
    }
    return !in.overrun;
}

bool gp_swirl_is_proof(const gp_input *input) {
    return read_start(NULL, input->content);
}

gp_status gp_swirl_adopt(gp_document *document, gp_document_kind kind) {
    if (document->bincode.failed) return GP_NO_MEMORY();
    document->kind = kind;
    snprintf(document->scheme, sizeof document->scheme, GP_SWIRL_NAME);
    if (kind == GP_KEY || document->publics) return GP_OK;
    document->publics = cJSON_CreateArray();
    read_start(&document->publics, gp_buffer_bytes(&document->bincode));
    return document->publics ? GP_OK : GP_NO_MEMORY();
}

gp_status gp_swirl_take_body(gp_document *document, gp_bytes body) {
    const bool announced = *document->scheme;
    if (announced && !gp_is_swirl(document))
        return GP_BAD_INPUT(document, "holds a SWIRL proof, which its header does not say");
    gp_buffer_append(&document->bincode, body.data, body.size);
    return gp_swirl_adopt(document, announced ? document->kind : GP_PROOF);
}
