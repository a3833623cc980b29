#include "format/calldata.h"

#include "math/u256.h"

static void write_words(FILE *stream, const gp_buffer *words) {
    fputs("[", stream);
    for (size_t i = 0; i < words->size / sizeof(gp_u256); i++)
        fprintf(stream, "%s\"%s\"", i ? "," : "",
                gp_u256_hex(((const gp_u256 *)words->data)[i]).text);
    fputs("]", stream);
}

void gp_calldata_write(FILE *stream, const gp_buffer *first, const gp_buffer *second) {
    write_words(stream, first);
    fputs(",", stream);
    write_words(stream, second);
    fputs("\n", stream);
}

/* The brackets must make two lists, and each word has an x and two quotes. */
bool gp_calldata_measure(size_t lengths[2], gp_bytes text) {
    char marks[8] = "";
    size_t count = 0, quotes[2] = {0}, words = 0;
    for (size_t i = 0; i < text.size && count + 1 < sizeof marks; i++) {
        const char c = (char)text.data[i];
        if (c == '[' || c == ']' || c == '{' || (c == ',' && count == 2)) marks[count++] = c;
        quotes[count > 2] += c == '"';
        words += c == 'x' || c == 'X';
    }
    lengths[0] = quotes[0] / 2;
    lengths[1] = quotes[1] / 2;
    return strcmp(marks, "[],[]") == 0 && words && 2 * words == quotes[0] + quotes[1];
}
