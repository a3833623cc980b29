/* A record's two binary encodings. Both hold the members in order, with nothing between them.
 *
 *              integers, words   an option's flag   a point
 *     native   big-endian        8 bytes            x, y, with c1 before c0; infinity is 0x40, 0...
 *     bincode  little-endian     1 byte             x, y, then a byte that marks infinity */
#include <stdlib.h>

#include "format/record/layout.h"
#include "gpuprove/util.h"
#include "math/u256.h"

#define MAX_BYTES ((size_t)16 << 20) /* as its JSON takes twenty times that in memory */
#define INFINITY_MARK (UINT64_C(0x40) << 56)

/* One walk serves both ways: it reads if there is no `out`. */
typedef struct {
    gp_encoding encoding;
    gp_buffer *out;
    gp_cursor in; /* `overrun` also stands for a flag or a length that cannot be */
} codec;

/* Moves a little-endian integer of up to 32 bytes. */
static void move(codec *c, void *value, size_t size) {
    uint8_t stored[sizeof(gp_u256)], *bytes = value;
    if (!c->out) gp_take_into(&c->in, stored, size);
    for (size_t i = 0; i < size; i++) {
        uint8_t *place = &stored[c->encoding == GP_NATIVE ? size - 1 - i : i];
        if (c->out)
            *place = bytes[i];
        else
            bytes[i] = *place;
    }
    if (c->out) gp_buffer_append(c->out, stored, size);
}

static bool move_flag(codec *c, bool flag) {
    uint64_t value = flag;
    move(c, &value, c->encoding == GP_NATIVE ? sizeof value : 1);
    c->in.overrun |= value > 1;
    return value;
}

static size_t move_count(codec *c, const gp_member *member, uint64_t count) {
    if (member->form == GP_OPTION) return move_flag(c, count);
    if (member->form != GP_LIST)
        count = member->form == GP_MARKER ? 0 : member->form == GP_ONE ? 1 : 2;
    if (member->form == GP_LIST || (member->form == GP_COUNTED_PAIR && c->encoding == GP_NATIVE))
        move(c, &count, sizeof count);
    c->in.overrun |= member->form == GP_COUNTED_PAIR && count != 2;
    return count;
}

/* The mark is in the first byte, where no coordinate has that bit. */
static void move_native_point(codec *c, gp_stored *value, unsigned words) {
    uint64_t *first = &value->words[words / 2 - 1].limb[3];
    if (value->infinity) *first |= INFINITY_MARK;
    for (unsigned i = 0; i < words; i++)
        move(c, &value->words[words == 4 ? i ^ 1 : i], sizeof(gp_u256));
    value->infinity = *first & INFINITY_MARK;
    *first &= ~INFINITY_MARK;
}

static void move_value(codec *c, const gp_member *member, gp_stored *value) {
    const unsigned words = gp_stored_words(member->type);
    for (unsigned i = 0; i < member->tags; i++)
        move(c, &value->tags[i], sizeof value->tags[i]);
    if (words > 1 && c->encoding == GP_NATIVE) {
        move_native_point(c, value, words);
        return;
    }
    for (unsigned i = 0; i < words; i++)
        move(c, &value->words[i], member->type == GP_U64 ? sizeof(uint64_t) : sizeof(gp_u256));
    if (words > 1) value->infinity = move_flag(c, value->infinity);
}

/* Whether the bytes are exactly one such record. With `body`, also adds the members to it. */
static bool decode(cJSON **body, const gp_layout *layout, gp_encoding encoding, gp_bytes bytes) {
    if (bytes.size > MAX_BYTES || (encoding == GP_NATIVE && !layout->has_native)) return false;
    codec c = {encoding, .in = {bytes}};
    for (const gp_member *member = layout->members; member->name; member++) {
        cJSON *json = body ? gp_member_empty(member) : NULL;
        for (size_t left = move_count(&c, member, 0); left && !c.in.overrun; left--) {
            gp_stored value = {0};
            move_value(&c, member, &value);
            if (body) gp_member_append(&json, member, &value);
        }
        if (body) gp_json_add(body, member->name, json);
    }
    return !c.in.overrun && !c.in.rest.size;
}

static const gp_layout *match(gp_encoding *encoding, gp_bytes bytes) {
    for (const gp_layout *layout = GP_LAYOUT; layout < GP_LAYOUT + GP_LAYOUTS; layout++)
        for (*encoding = GP_NATIVE; *encoding <= GP_BINCODE; ++*encoding)
            if (decode(NULL, layout, *encoding, bytes)) return layout;
    return NULL;
}

static bool is_last_row(uint64_t n) {
    return n >= 3 && n >> GP_FR_TWO_ADICITY == 0 && (n & (n + 1)) == 0;
}

/* Each starts with n, one less than a power of two; fflonk-cuda's proofs have 0 there. */
bool gp_record_is_binary(const gp_input *input) {
    gp_cursor cursor = {input->content};
    const uint64_t n = gp_take_u64(&cursor);
    gp_encoding encoding;
    return is_last_row(n) || is_last_row(__builtin_bswap64(n)) ||
           (n == 0 && match(&encoding, input->content));
}

const char *gp_record_description(const gp_input *input) {
    gp_encoding encoding;
    const gp_layout *layout = match(&encoding, input->content);
    if (!layout) return NULL;
    return layout->kind == GP_KEY ? "a ZKsync verification key" : "a ZKsync proof";
}

gp_status gp_record_decode(gp_document *document, const gp_input *input) {
    gp_encoding encoding;
    if (input->content.size > MAX_BYTES)
        return GP_BAD_INPUT(
            input, "starts as a binary ZKsync key or proof does, but has more than %zu bytes",
            MAX_BYTES);
    const gp_layout *layout = match(&encoding, input->content);
    if (!layout)
        return GP_BAD_INPUT(input, "starts as a binary ZKsync key or proof does, but is cut short, "
                                   "damaged or something else");
    document->body = cJSON_CreateObject();
    decode(&document->body, layout, encoding, input->content);
    return document->body ? GP_OK : GP_NO_MEMORY();
}

gp_status gp_record_encode(gp_buffer *out, const gp_document *document, gp_encoding encoding) {
    const gp_layout *layout = gp_layout_of(document);
    if (!layout || (encoding == GP_NATIVE && !layout->has_native))
        return GP_FAIL(GP_USAGE, "%s: a %s %s has no %s encoding", document->name, document->scheme,
                       gp_document_kind_name(document->kind),
                       encoding == GP_NATIVE ? "native" : "bincode");
    codec c = {encoding, out};
    gp_json_reader reader = {document->name, document->body, GP_BAD_FILE};
    for (const gp_member *member = layout->members; member->name; member++) {
        size_t count;
        const cJSON *item = gp_member_values(&reader, &count, member);
        move_count(&c, member, count);
        for (size_t i = 0; i < count; i++, item = item->next) {
            gp_stored value = gp_member_value(&reader, member, item);
            move_value(&c, member, &value);
        }
    }
    return out->failed ? GP_NO_MEMORY() : reader.status;
}
