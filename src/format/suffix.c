#include "format/suffix.h"

#include <string.h>
#include <strings.h>

#define ZSTD_SUFFIX ".zst"

static bool ends_with(const char *path, size_t length, const char *suffix) {
    const size_t size = strlen(suffix);
    return length >= size && strncasecmp(path + length - size, suffix, size) == 0;
}

bool gp_names_json(const char *path) {
    return ends_with(path, strlen(path), ".json");
}

bool gp_names_text(const char *path) {
    return ends_with(path, gp_length_before_zstd(path), ".txt");
}

bool gp_names_zstd(const char *path) {
    return ends_with(path, strlen(path), ZSTD_SUFFIX);
}

size_t gp_length_before_zstd(const char *path) {
    return strlen(path) - (gp_names_zstd(path) ? strlen(ZSTD_SUFFIX) : 0);
}
