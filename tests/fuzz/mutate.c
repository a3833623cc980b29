/* Changes one part of a file and wraps it up again, so that the change gets past compression,
 * checksums and the sizes of sections. Now and then the wrapping itself is changed. */
#include <ctype.h>
#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

#include "format/document.h"
#include "format/iden3.h"
#include "fuzz.h"
#include "gpuprove/util.h"

#define GROWTH 256
#define MAX_EXPANDED ((size_t)1 << 20)

static unsigned state;

static size_t below(size_t count) {
    return (size_t)rand_r(&state) % count;
}

static void put(FILE *out, gp_bytes bytes) {
    if (bytes.size) fwrite(bytes.data, 1, bytes.size, out);
}

static void mutate(FILE *out, gp_bytes in);

/* What a writer makes of some bytes. The caller frees it. */
static gp_buffer written(void (*writer)(FILE *, gp_bytes), gp_bytes in) {
    gp_buffer buffer = {0};
    char *data;
    FILE *stream = open_memstream(&data, &buffer.size);
    writer(stream, in);
    fclose(stream);
    buffer.data = data;
    return buffer;
}

/* Near the old one, near a power of two, or small. */
static uint64_t new_number(uint64_t old) {
    const uint64_t choices[] = {old + 1,
                                old - 1,
                                2 * old,
                                old / 2,
                                0,
                                below(40),
                                (UINT64_C(1) << below(64)) - below(2),
                                (UINT64_C(1) << below(33)) - below(2)};
    return choices[below(GP_COUNT(choices))];
}

static bool change_digits(FILE *out, gp_bytes text) {
    size_t start = 0, end = 0, seen = 0;
    for (size_t i = 0; i < text.size; i++)
        if (isdigit(text.data[i]) && !(i && isalnum(text.data[i - 1])) && !below(++seen)) start = i;
    if (!seen) return false;
    uint64_t old = 0;
    for (end = start; end < text.size && isdigit(text.data[end]); end++)
        old = 10 * old + (text.data[end] - '0');
    put(out, (gp_bytes){text.data, start});
    fprintf(out, "%zu", (size_t)new_number(old));
    put(out, (gp_bytes){text.data + end, text.size - end});
    return true;
}

typedef struct {
    cJSON *parent, *item;
    size_t seen;
} choice;

/* Of a long list, only the first few and the last stand. */
static void choose_item(choice *c, cJSON *parent) {
    size_t i = 0;
    for (cJSON *item = parent->child; item; item = item->next) {
        if (!item->string && i++ > 2 && item->next) continue;
        if (!below(++c->seen)) *c = (choice){parent, item, c->seen};
        choose_item(c, item);
    }
}

static void change_item(choice c, const cJSON *other) {
    static const char *const others[] = {"null", "true", "[]", "{}", "\"\"", "-1", "0.5", "1e99"};
    char *text = cJSON_GetStringValue(c.item);
    const size_t how = below(6);
    if (how < 2 && text && *text) {
        text[below(strlen(text))] ^= how ? 1 : 'a' ^ 'A';
        return;
    }
    cJSON *new = how == 2   ? NULL
                 : how == 3 ? cJSON_CreateRaw(others[below(GP_COUNT(others))])
                            : cJSON_Duplicate(how == 4 ? other : c.item, true);
    if (new) cJSON_AddItemToObject(c.parent, c.item->string ? c.item->string : "", new);
    if (how != 5) cJSON_Delete(cJSON_DetachItemViaPointer(c.parent, c.item));
}

/* Drops, repeats or replaces a value, and leaves the text valid. */
static bool change_tree(FILE *out, gp_bytes text) {
    cJSON *json;
    choice chosen = {0}, other = {0};
    if (gp_json_parse(&json, "", text) != GP_OK) return false;
    choose_item(&chosen, json);
    choose_item(&other, json);
    if (chosen.item) change_item(chosen, other.item);
    char *printed = cJSON_PrintUnformatted(json);
    fputs(printed, out);
    cJSON_free(printed);
    cJSON_Delete(json);
    return true;
}

/* Counts gather at the start of a file. */
static void change_word(uint8_t *data, size_t size) {
    const size_t width = below(4) ? 4 : 8;
    uint8_t *word = data + (below((below(2) ? size : gp_min(size, 256)) - 7) & ~(size_t)3);
    uint64_t value = 0;
    memcpy(&value, word, width);
    value = new_number(value);
    memcpy(word, &value, width);
}

static void change_bytes(FILE *out, gp_bytes in) {
    const bool is_json = gp_starts_with(in, "{") || gp_starts_with(in, "[");
    if (is_json && below(6) && (below(2) ? change_digits : change_tree)(out, in)) return;
    const bool is_text = is_json || (in.size && !memchr(in.data, 0, in.size));
    if (is_text && !is_json && !below(3) && change_digits(out, in)) return;
    uint8_t *data = calloc(in.size + GROWTH, 1);
    size_t size = in.size;
    if (size) memcpy(data, in.data, size);
    if (!is_text && size >= 8 && below(2))
        change_word(data, size);
    else
        size = LLVMFuzzerMutate(data, size, size + GROWTH);
    /* Most lengths are fixed by something else. */
    put(out, (gp_bytes){data, is_text || !below(3) ? size : in.size});
    free(data);
}

/* A hint file names its circuit by a checksum. */
static void tie_hints(gp_buffer *tied, gp_container *files) {
    gp_bytes bytes;
    gp_container circuit, hints;
    if (gp_container_find(&bytes, files, "circuit", 1) ||
        gp_container_open(&circuit, &(gp_input){"", bytes}, "circuit") ||
        gp_container_find(&bytes, files, "hints", 1) ||
        gp_container_open(&hints, &(gp_input){"", bytes}, "hints"))
        return;
    for (gp_section *s = hints.sections; s < hints.sections + hints.count; s++)
        if (strcmp(s->name, "circuit") == 0)
            s->bytes = (gp_bytes){(const uint8_t *)&circuit.checksum, sizeof circuit.checksum};
    gp_document holder = {0};
    gp_document_attach(&holder, &hints);
    *tied = holder.attachment;
    for (gp_section *s = files->sections; s < files->sections + files->count; s++)
        if (strcmp(s->name, "hints") == 0) s->bytes = gp_buffer_bytes(tied);
}

static bool change_container(FILE *out, gp_bytes in) {
    static const char *const kinds[] = {"bundle", "setup", "circuit", "hints", "witness"};
    gp_container file;
    size_t kind = 0;
    while (gp_container_open(&file, &(gp_input){"", in}, kinds[kind]) != GP_OK)
        if (++kind == GP_COUNT(kinds)) return false;
    if (!file.count) return false;
    /* A description decides the most, so it has a second chance. */
    gp_section *section = &file.sections[below(file.count)];
    if (!gp_starts_with(section->bytes, "{")) section = &file.sections[below(file.count)];
    gp_buffer changed = written(mutate, section->bytes), tied = {0};
    section->bytes = gp_buffer_bytes(&changed);
    if (kind && !below(50)) *section = file.sections[--file.count];
    if (!kind) tie_hints(&tied, &file);
    gp_container_write(out, &file);
    free(changed.data);
    free(tied.data);
    return true;
}

static bool change_iden3(FILE *out, gp_bytes in) {
    const gp_input input = {"", in};
    const gp_file_kind kind = gp_identify(&input);
    gp_iden3 file;
    if ((kind != GP_FILE_R1CS && kind != GP_FILE_WTNS && kind != GP_FILE_ZKEY &&
         kind != GP_FILE_PTAU) ||
        gp_iden3_open(&file, &input, kind, "", UINT32_MAX) != GP_OK)
        return false;
    uint32_t count = 0, chosen = 0;
    for (uint32_t id = 0; id < GP_IDEN3_SECTIONS; id++)
        if (file.sections[id].data && !below(++count)) chosen = id;
    if (!count) return false;
    gp_buffer changed = written(change_bytes, file.sections[chosen]);
    file.sections[chosen] = gp_buffer_bytes(&changed);
    put(out, (gp_bytes){in.data, 8});
    fwrite(&count, sizeof count, 1, out);
    for (uint32_t id = 0; id < GP_IDEN3_SECTIONS; id++) {
        if (file.sections[id].data) gp_iden3_write_section(out, id, file.sections[id].size);
        put(out, file.sections[id]);
    }
    free(changed.data);
    return true;
}

/* Its text, or the attachment after that. */
static void change_header(FILE *out, gp_bytes header) {
    gp_cursor in = {header};
    const gp_bytes text = gp_take(&in, strnlen((const char *)header.data, header.size));
    const bool attachment = in.rest.size && below(8);
    (attachment ? put : change_bytes)(out, text);
    if (attachment) put(out, gp_take(&in, 1));
    gp_buffer aligned = written(put, in.rest);
    (attachment ? mutate : put)(out, gp_buffer_bytes(&aligned));
    free(aligned.data);
}

static void put_header(FILE *out, gp_bytes header, gp_bytes body) {
    const uint32_t start[] = {GP_HEADER_FRAME, (uint32_t)(12 + header.size), GP_DOCUMENT_VERSION};
    const uint64_t sum =
        XXH3_64bits_withSeed(body.data, body.size, XXH3_64bits(header.data, header.size));
    fwrite(start, sizeof start, 1, out);
    fwrite(&sum, sizeof sum, 1, out);
    put(out, header);
}

/* A zstd file, with or without the header of a key or a proof. */
static bool change_compressed(FILE *out, gp_bytes in) {
    static uint8_t expanded[MAX_EXPANDED], packed[2 * MAX_EXPANDED];
    gp_cursor start = {in};
    const uint32_t magic = gp_take_u32(&start);
    if (magic != GP_HEADER_FRAME && magic != ZSTD_MAGICNUMBER) return false;
    const gp_bytes body = {expanded, ZSTD_decompress(expanded, sizeof expanded, in.data, in.size)};
    if (ZSTD_isError(body.size)) return false;
    gp_cursor frame = {gp_take(&start, magic == GP_HEADER_FRAME ? gp_take_u32(&start) : 0)};
    gp_take(&frame, 12);

    const bool in_header = frame.rest.size && below(2);
    gp_buffer copy = written(put, body);
    gp_buffer header = written(in_header ? change_header : put, frame.rest);
    gp_buffer changed = written(in_header ? put : mutate, gp_buffer_bytes(&copy));
    if (frame.rest.size) put_header(out, gp_buffer_bytes(&header), gp_buffer_bytes(&changed));
    put(out,
        (gp_bytes){packed, ZSTD_compress(packed, sizeof packed, changed.data, changed.size, 1)});
    free(copy.data);
    free(header.data);
    free(changed.data);
    return true;
}

static void mutate(FILE *out, gp_bytes in) {
    if (!below(25) ||
        !(change_container(out, in) || change_iden3(out, in) || change_compressed(out, in)))
        change_bytes(out, in);
}

static void change_bundle(FILE *out, gp_bytes in) {
    if (!change_container(out, in)) put(out, in);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    state = seed;
    gp_buffer changed = written(change_bundle, (gp_bytes){data, size});
    if (changed.size <= room) memcpy(data, changed.data, size = changed.size);
    free(changed.data);
    return size;
}
