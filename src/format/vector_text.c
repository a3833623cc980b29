/* Reads a vector's text in pieces on all threads: once to count, and once to convert. */
#include <stdlib.h>

#include "format/vector.h"
#include "gpuprove/util.h"
#include "math/u256.h"

#define PIECE_BYTES ((size_t)256 << 10)
#define MAX_DIGITS 255
#define QUOTED_BYTES 40

/* Whole lines. */
typedef struct {
    gp_cursor text;
    size_t lines, items; /* in it; then, before it */
} piece;

static bool is_break(uint8_t c) {
    return c == '\n' || c == '\r';
}

static bool is_blank(uint8_t c) {
    return c == ' ' || c == '\t';
}

/* The index of the first blank or control character from `at` on, or the size. */
static size_t next_gap(gp_bytes text, size_t at) {
    const uint64_t ones = UINT64_MAX / 255;
    for (uint64_t word; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        /* A borrow spoils only the marks after the first. */
        const uint64_t marks = (word - (' ' + 1) * ones) & ~word & 0x80 * ones;
        if (marks) return at + (size_t)__builtin_ctzll(marks) / 8;
    }
    while (at < text.size && text.data[at] > ' ')
        at++;
    return at;
}

/* A line ends with LF, CR or both. */
static gp_cursor take_line(gp_cursor *text) {
    size_t size = next_gap(text->rest, 0);
    while (size < text->rest.size && !is_break(text->rest.data[size]))
        size = next_gap(text->rest, size + 1);
    const gp_cursor line = {gp_take(text, size)};
    gp_take(text, gp_starts_with(text->rest, "\r\n") ? 2 : gp_min(text->rest.size, 1));
    return line;
}

/* Whether anything is left. */
static bool skip_blanks(gp_cursor *line) {
    while (line->rest.size && is_blank(line->rest.data[0]))
        gp_take(line, 1);
    return line->rest.size;
}

static gp_bytes take_word(gp_cursor *line) {
    size_t size = next_gap(line->rest, 0);
    while (size < line->rest.size && !is_blank(line->rest.data[size]))
        size = next_gap(line->rest, size + 1);
    return gp_take(line, size);
}

/* For a line that is not blank. */
static gp_status read_item(const gp_item_kind *kind, uint8_t *out, gp_cursor line) {
    gp_u256 numbers[2];
    size_t count = 0;
    for (; count < kind->numbers && skip_blanks(&line); count++) {
        const gp_bytes word = take_word(&line);
        if (word.size > MAX_DIGITS ||
            !gp_u256_read(&numbers[count], (const char *)word.data, word.size))
            return GP_FAIL(GP_BAD_FILE, "'%.*s%s' is not a whole number in decimal or 0x digits",
                           (int)gp_min(word.size, QUOTED_BYTES), (const char *)word.data,
                           word.size > QUOTED_BYTES ? "..." : "");
    }
    if (count < kind->numbers || skip_blanks(&line))
        return GP_FAIL(GP_BAD_FILE, "a line holds one %s%s", kind->noun,
                       kind->numbers == 1 ? "" : ", as x y");
    const char *fault = gp_item_store(kind, out, numbers);
    return fault ? GP_FAIL(GP_BAD_FILE, "the %s %s", kind->noun, fault) : GP_OK;
}

static void count_piece(piece *p) {
    size_t lines = 0, items = 0;
    for (gp_cursor text = p->text; text.rest.size; lines++) {
        gp_cursor line = take_line(&text);
        items += skip_blanks(&line);
    }
    p->lines = lines;
    p->items = items;
}

static gp_status read_piece(const gp_vector *vector, const gp_item_kind *kind, piece p) {
    for (; p.text.rest.size; p.lines++) {
        gp_cursor line = take_line(&p.text);
        if (!skip_blanks(&line)) continue;
        if (read_item(kind, (uint8_t *)vector->owned + p.items++ * gp_item_size(kind), line) !=
            GP_OK)
            return GP_BAD_INPUT(&vector->input, "line %zu: %s", p.lines + 1, gp_error());
    }
    return GP_OK;
}

static gp_status read_pieces(gp_vector *vector, const gp_item_kind *kind, piece *pieces,
                             size_t count) {
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++)
        count_piece(&pieces[i]);
    size_t lines = 0, items = 0;
    for (piece *p = pieces; p < pieces + count; p++) {
        const piece counted = *p;
        *p = (piece){counted.text, lines, items};
        lines += counted.lines;
        items += counted.items;
    }
    GP_TRY(gp_vector_allocate(vector, kind, items));

    size_t bad = count;
#pragma omp parallel for schedule(dynamic) reduction(min : bad) if (count > 1)
    for (size_t i = 0; i < count; i++)
        if (i < bad && read_piece(vector, kind, pieces[i]) != GP_OK) bad = i;
    /* Messages are kept per thread, so this one meets the first fault again. */
    return bad < count ? read_piece(vector, kind, pieces[bad]) : GP_OK;
}

gp_status gp_vector_read_text(gp_vector *vector, const gp_item_kind *kind) {
    gp_cursor text = {vector->input.content};
    if (gp_starts_with(text.rest, GP_BYTE_ORDER_MARK)) gp_take(&text, 3);
    piece *pieces = calloc(text.rest.size / PIECE_BYTES + 1, sizeof *pieces);
    if (!pieces) return GP_NO_MEMORY();
    size_t count = 0;
    while (text.rest.size) {
        gp_cursor after = text;
        gp_take(&after, gp_min(PIECE_BYTES, after.rest.size));
        take_line(&after);
        pieces[count++].text.rest = gp_take(&text, text.rest.size - after.rest.size);
    }
    const gp_status status = read_pieces(vector, kind, pieces, count);
    free(pieces);
    return status;
}
