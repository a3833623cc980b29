#include "format/container.h"

#include <assert.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "base/disk.h"
#include "format/identify.h"
#include "gpuprove/util.h"

#define NEWEST_VERSION 2
#define ALIGNMENT 64
#define PIECE_BYTES ((size_t)4 << 20)

typedef struct {
    char magic[8];
    uint32_t version, count;
    char kind[16], scheme[GP_SCHEME_NAME_SIZE];
    uint64_t checksum; /* of the table, seeded with the hash of the fields above */
} header;

typedef struct {
    char name[GP_SECTION_NAME_SIZE];
    uint64_t offset, size, checksum;
} entry;

static_assert(sizeof(header) == ALIGNMENT && sizeof(entry) == ALIGNMENT, "these lie in the file");
static_assert(offsetof(header, kind) == GP_CONTAINER_KIND_OFFSET, "identify.c looks there");

static const uint8_t ZEROS[ALIGNMENT];

static size_t padding(size_t size) {
    return -size % ALIGNMENT;
}

static uint64_t table_checksum(const header *head, const entry *table) {
    return XXH3_64bits_withSeed(table, head->count * sizeof *table,
                                XXH3_64bits(head, offsetof(header, checksum)));
}

/* A step is short, so that the checksum finds it in the cache. */
static uint64_t checksum_testing(gp_bytes piece, uint64_t seed, gp_section_test *test) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset_withSeed(&state, seed);
    for (gp_cursor rest = {piece}; rest.rest.size;) {
        const gp_bytes step = gp_take(&rest, gp_min(rest.rest.size, 16 << 10));
        if (!test->passes(step)) test->failed = true;
        XXH3_64bits_update(&state, step.data, step.size);
    }
    return XXH3_64bits_digest(&state);
}

/* Version 1 takes a section as one piece, and so on one thread. */
static void section_checksums(uint64_t *out, const gp_container *container, uint32_t version,
                              gp_section_test *test) {
    const size_t piece = version == 1 ? SIZE_MAX : PIECE_BYTES;
    size_t starts[GP_MAX_SECTIONS + 1] = {0}, bytes = 0;
    for (size_t i = 0; i < container->count; i++) {
        out[i] = 0;
        bytes += container->sections[i].bytes.size;
        starts[i + 1] = starts[i] + 1 + (gp_max(container->sections[i].bytes.size, 1) - 1) / piece;
    }
#pragma omp parallel for schedule(dynamic) if (bytes > PIECE_BYTES)
    for (size_t k = 0; k < starts[container->count]; k++) {
        size_t i = 0;
        while (starts[i + 1] <= k)
            i++;
        const size_t number = k - starts[i];
        gp_cursor cursor = {container->sections[i].bytes};
        if (number) gp_take(&cursor, number * piece);
        const gp_bytes own = gp_take(&cursor, gp_min(cursor.rest.size, piece));
        const uint64_t checksum = test && strcmp(container->sections[i].name, test->section) == 0
                                      ? checksum_testing(own, number, test)
                                      : XXH3_64bits_withSeed(own.data, own.size, number);
#pragma omp atomic
        out[i] += checksum;
    }
}

/* The oldest that costs a reader nothing. */
static uint32_t version_for(const gp_container *container) {
    for (size_t i = 0; i < container->count; i++)
        if (container->sections[i].bytes.size > PIECE_BYTES) return NEWEST_VERSION;
    return 1;
}

static gp_status cut_short(const gp_input *input) {
    return GP_BAD_INPUT(input, "the file is cut short");
}

static gp_status damaged(const gp_input *input, const char *part) {
    return GP_BAD_INPUT(input, "the file is damaged: its %s is wrong", part);
}

static gp_status read_sections(gp_container *container, const gp_input *input, gp_cursor cursor,
                               const entry *table, const char *prefix, gp_section_test *test) {
    const size_t count = container->count;
    const entry *kept[GP_MAX_SECTIONS];
    container->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (table[i].name[GP_SECTION_NAME_SIZE - 1] ||
            table[i].offset != input->content.size - cursor.rest.size)
            return damaged(input, "table of sections");
        const gp_bytes bytes = gp_take(&cursor, table[i].size),
                       gap = gp_take(&cursor, padding(table[i].size));
        if (cursor.overrun) return cut_short(input);
        if (memcmp(gap.data, ZEROS, gap.size) != 0) return damaged(input, "padding");
        if (strncmp(table[i].name, prefix, strlen(prefix)) != 0) continue;
        kept[container->count] = &table[i];
        gp_container_add(container, table[i].name, bytes);
    }
    if (cursor.rest.size) return damaged(input, "length");

    uint64_t checksums[GP_MAX_SECTIONS];
    section_checksums(checksums, container, container->version, test);
    for (size_t i = 0; i < container->count; i++)
        if (checksums[i] != kept[i]->checksum)
            return GP_BAD_INPUT(input, "the file is damaged: section %s fails its checksum",
                                kept[i]->name);
    return GP_OK;
}

static gp_file_kind file_kind(const char *kind) {
    if (strcmp(kind, "circuit") == 0) return GP_FILE_CIRCUIT;
    if (strcmp(kind, "hints") == 0) return GP_FILE_HINTS;
    return strcmp(kind, "witness") == 0 ? GP_FILE_WITNESS : GP_FILE_CONTAINER;
}

/* A damaged kind looks like a setup's, and then fails the checksum. */
static gp_status check_header(const gp_input *input, const char *kind) {
    const char *wanted = gp_kind_description(file_kind(kind));
    if (gp_identify(input) != file_kind(kind) && gp_identify(input) != GP_FILE_CONTAINER)
        return gp_wrong_kind(input, wanted);
    gp_cursor cursor = {input->content};
    const header *head = (const header *)gp_take(&cursor, sizeof *head).data;
    if (!head) return cut_short(input);
    if (head->version == 0 || head->version > NEWEST_VERSION)
        return GP_BAD_INPUT(input, "has format version %u, but this gpuprove reads 1 to %d",
                            head->version, NEWEST_VERSION);
    if (head->count > GP_MAX_SECTIONS) return damaged(input, "count of sections");
    const entry *table = (const entry *)gp_take(&cursor, head->count * sizeof *table).data;
    if (!table) return cut_short(input);
    if (head->checksum != table_checksum(head, table) || head->kind[sizeof head->kind - 1] ||
        head->scheme[sizeof head->scheme - 1])
        return damaged(input, "header checksum");
    if (strcmp(head->kind, kind) != 0)
        return GP_BAD_INPUT(input, "is a gpuprove %s, not %s", head->kind, wanted);
    return GP_OK;
}

static gp_status open_sections(gp_container *container, const gp_input *input, const char *kind,
                               const char *prefix, gp_section_test *test) {
    GP_TRY(check_header(input, kind));
    const header *head = (const header *)input->content.data;
    const entry *table = (const entry *)(head + 1);
    gp_cursor cursor = {input->content};
    gp_take(&cursor, sizeof *head + head->count * sizeof *table);
    *container = (gp_container){input->name,
                                head->kind,
                                head->scheme,
                                .count = head->count,
                                .version = head->version,
                                .checksum = head->checksum};
    return read_sections(container, input, cursor, table, prefix, test);
}

gp_status gp_container_open_part(gp_container *container, const gp_input *input, const char *kind,
                                 const char *prefix) {
    return open_sections(container, input, kind, prefix, NULL);
}

gp_status gp_container_open_testing(gp_container *container, const gp_input *input,
                                    const char *kind, gp_section_test *test) {
    return open_sections(container, input, kind, "", test);
}

gp_status gp_container_open(gp_container *container, const gp_input *input, const char *kind) {
    return open_sections(container, input, kind, "", NULL);
}

gp_status gp_container_scheme(const char **scheme, const gp_input *input, const char *kind) {
    GP_TRY(check_header(input, kind));
    *scheme = ((const header *)input->content.data)->scheme;
    return GP_OK;
}

bool gp_container_has(const gp_container *container, const char *name) {
    for (size_t i = 0; i < container->count; i++)
        if (strcmp(container->sections[i].name, name) == 0) return true;
    return false;
}

gp_status gp_container_find(gp_bytes *out, const gp_container *container, const char *name,
                            size_t element_size) {
    for (size_t i = 0; i < container->count; i++) {
        if (strcmp(container->sections[i].name, name) != 0) continue;
        *out = container->sections[i].bytes;
        if (out->size % element_size == 0) return GP_OK;
        return GP_BAD_INPUT(container, "section %s ends inside an element", name);
    }
    return GP_BAD_INPUT(container, "section %s is missing", name);
}

void gp_container_add(gp_container *container, const char *name, gp_bytes bytes) {
    assert(container->count < GP_MAX_SECTIONS && strlen(name) < GP_SECTION_NAME_SIZE);
    container->sections[container->count++] = (gp_section){name, bytes};
}

void gp_container_write(FILE *stream, const gp_container *container) {
    header head = {{'g', 'p', 'u', 'p', 'r', 'o', 'v', 'e'},
                   version_for(container),
                   (uint32_t)container->count};
    snprintf(head.kind, sizeof head.kind, "%s", container->kind);
    snprintf(head.scheme, sizeof head.scheme, "%s", container->scheme);

    uint64_t checksums[GP_MAX_SECTIONS];
    section_checksums(checksums, container, head.version, NULL);
    entry table[GP_MAX_SECTIONS] = {0};
    size_t offset = sizeof head + container->count * sizeof *table;
    for (size_t i = 0; i < container->count; i++) {
        const gp_section *section = &container->sections[i];
        table[i] = (entry){"", offset, section->bytes.size, checksums[i]};
        snprintf(table[i].name, sizeof table[i].name, "%s", section->name);
        offset += section->bytes.size + padding(section->bytes.size);
    }
    head.checksum = table_checksum(&head, table);

    fwrite(&head, sizeof head, 1, stream);
    fwrite(table, sizeof *table, container->count, stream);
    for (size_t i = 0; i < container->count; i++) {
        const gp_bytes bytes = container->sections[i].bytes;
        gp_disk_write(stream, bytes.data, bytes.size);
        fwrite(ZEROS, 1, padding(bytes.size), stream);
    }
}
