#include "format/swirl.h"

#include "gpuprove/util.h"

bool gp_is_swirl(const gp_document *document) {
    return strcmp(document->scheme, GP_SWIRL_NAME) == 0;
}

static gp_swirl_presence take_trace(gp_cursor *in, size_t id) {
    const uint32_t log_height = gp_take_u32(in);
    return (gp_swirl_presence){id, log_height,
                               gp_take(in, (size_t)gp_take_u32(in) * GP_SWIRL_DIGEST_SIZE)};
}

/* The public values follow all the traces, so those are gone through twice. */
bool gp_swirl_visit(gp_bytes proof, gp_swirl_visitor *visit, void *context) {
    gp_cursor in = {proof};
    if (gp_take_u32(&in) != GP_SWIRL_CODEC_VERSION) return false;
    gp_take(&in, GP_SWIRL_DIGEST_SIZE);
    const size_t airs = gp_take_u32(&in);
    const uint8_t *present = gp_take(&in, gp_div_up(airs, 8)).data;
    gp_cursor traces = in;
    for (size_t id = 0; id < airs && !in.overrun; id++)
        if (present[id / 8] >> id % 8 & 1) take_trace(&in, id);
    if (!airs || gp_take_u32(&in) != airs) return false;
    for (size_t id = 0; id < airs && !in.overrun; id++) {
        const gp_bytes publics = gp_take(&in, (size_t)gp_take_u32(&in) * sizeof(uint32_t));
        if (!visit || !(present[id / 8] >> id % 8 & 1)) continue;
        gp_swirl_presence air = take_trace(&traces, id);
        air.publics = publics;
        visit(context, &air);
    }
    return !in.overrun;
}

static void count_publics(void *count, const gp_swirl_presence *air) {
    *(size_t *)count += air->publics.size / sizeof(uint32_t);
}

static void add_publics(void *list, const gp_swirl_presence *air) {
    for (gp_cursor values = {air->publics}; values.rest.size;)
        gp_json_push(list, gp_json_from_u256((gp_u256){{gp_take_u32(&values)}}));
}

bool gp_swirl_is_proof(const gp_input *input) {
    return gp_swirl_visit(input->content, NULL, NULL);
}

/* postcard stores seven bits to a byte, lowest first. */
static bool takes_between(gp_cursor *in, uint32_t least, uint32_t most) {
    uint32_t value = 0;
    uint8_t byte = 0x80;
    for (unsigned shift = 0; byte & 0x80 && shift < 28; shift += 7) {
        gp_take_into(in, &byte, 1);
        value |= (uint32_t)(byte & 0x7f) << shift;
    }
    return !in->overrun && byte < 0x80 && least <= value && value <= most;
}

/* l_skip, n_stack, w_stack and log_blowup; then WHIR's k, its rounds, and the first's queries. */
bool gp_swirl_is_key(const gp_input *input) {
    static const uint32_t ranges[][2] = {{0, 27}, {0, 27}, {1, 1 << 24}, {1, 27},
                                         {1, 8},  {1, 27}, {1, 1 << 16}};
    gp_cursor in = {input->content};
    for (size_t i = 0; i < GP_COUNT(ranges); i++)
        if (!takes_between(&in, ranges[i][0], ranges[i][1])) return false;
    return true;
}

gp_status gp_swirl_adopt(gp_document *document, gp_document_kind kind) {
    if (document->binary.failed) return GP_NO_MEMORY();
    document->kind = kind;
    snprintf(document->scheme, sizeof document->scheme, GP_SWIRL_NAME);
    if (kind == GP_KEY || document->publics) return GP_OK;
    size_t count = 0;
    gp_swirl_visit(gp_buffer_bytes(&document->binary), count_publics, &count);
    if (count > GP_SWIRL_MAX_PUBLICS)
        return GP_BAD_INPUT(document, "has more than %zu public values", GP_SWIRL_MAX_PUBLICS);
    document->publics = cJSON_CreateArray();
    gp_swirl_visit(gp_buffer_bytes(&document->binary), add_publics, &document->publics);
    return document->publics ? GP_OK : GP_NO_MEMORY();
}

gp_status gp_swirl_take_body(gp_document *document, gp_bytes body) {
    const bool announced = *document->scheme;
    if (announced && !gp_is_swirl(document))
        return GP_BAD_INPUT(document, "holds a SWIRL proof, which its header does not say");
    gp_buffer_append(&document->binary, body.data, body.size);
    return gp_swirl_adopt(document, announced ? document->kind : GP_PROOF);
}
