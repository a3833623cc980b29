#include "base/text.h"

#include <ctype.h>

gp_bytes gp_trimmed(gp_bytes text) {
    gp_cursor cursor = {text};
    if (gp_starts_with(text, GP_BYTE_ORDER_MARK)) gp_take(&cursor, strlen(GP_BYTE_ORDER_MARK));
    while (cursor.rest.size && isspace(cursor.rest.data[0]))
        gp_take(&cursor, 1);
    while (cursor.rest.size && isspace(cursor.rest.data[cursor.rest.size - 1]))
        cursor.rest.size--;
    return cursor.rest;
}

/* 0 at the end, or if it is malformed, overlong, a surrogate or beyond Unicode. */
static size_t character_size(const uint8_t *c) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (c[0] < 0x80) return c[0] != 0;
    if (c[0] < 0xc0 || c[0] >= 0xf8) return 0;
    const size_t size = 2 + (c[0] >= 0xe0) + (c[0] >= 0xf0);
    uint32_t code = c[0] & 0x7f >> size;
    for (size_t i = 1; i < size; i++) {
        if (c[i] >> 6 != 2) return 0;
        code = code << 6 | (c[i] & 0x3f);
    }
    return code >= least[size] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? size : 0;
}

size_t gp_utf8_span(const char *text) {
    size_t span = 0;
    for (size_t size; (size = character_size((const uint8_t *)text + span));)
        span += size;
    return span;
}

void gp_utf8_mend(char *text) {
    while (*(text += gp_utf8_span(text)))
        *text = '?';
}
