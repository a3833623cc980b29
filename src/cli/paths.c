#include "cli/paths.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/output.h"

#define AN_INPUT "an input"

gp_status gp_path_derive(char out[PATH_MAX], const char *path, const char *folder,
                         const char *extension) {
    if (strcmp(path, "-") == 0)
        return GP_FAIL(GP_USAGE, "no %s file can be named after '-'; name the output", extension);
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t length = strlen(name);
    if (length > 4 && strcasecmp(name + length - 4, ".zst") == 0) length -= 4;
    const char *dot = memrchr(name, '.', length);
    const char *start = folder ? name : path, *end = dot && dot > name ? dot : name + length;
    if (snprintf(out, PATH_MAX, "%s%s%.*s%s", folder ? folder : "", folder ? "/" : "",
                 (int)(end - start), start, extension) >= PATH_MAX)
        return GP_FAIL(GP_BAD_FILE, "%s: the output's name is too long", path);
    return GP_OK;
}

/* A tree of strings: a real path, a NUL, then its purpose. */
static void *claims;
static bool clashed;

static int by_path(const void *a, const void *b) {
    return strcmp(a, b);
}

static gp_status claim(const char *path, const char *target, const char *purpose) {
    char *const *found = tfind(target, &claims, by_path);
    if (found) {
        const char *earlier = *found + strlen(*found) + 1;
        if (strcmp(earlier, purpose) == 0) return GP_OK;
        clashed = true;
        return GP_FAIL(GP_USAGE, "%s: would be both %s and %s", path, earlier, purpose);
    }
    char *entry;
    if (asprintf(&entry, "%s%c%s", target, 0, purpose) < 0) return GP_NO_MEMORY();
    if (tsearch(entry, &claims, by_path)) return GP_OK;
    free(entry);
    return GP_NO_MEMORY();
}

gp_status gp_claim_input(const char *path) {
    char target[PATH_MAX];
    if (path && strcmp(path, "-") == 0) {
        if (tfind("<", &claims, by_path))
            return GP_FAIL(GP_USAGE, "only one file can come from standard input");
        return claim(path, "<", AN_INPUT);
    }
    return path && gp_output_target(target, path) ? claim(path, target, AN_INPUT) : GP_OK;
}

gp_status gp_claim_output(const char *path, const char *purpose) {
    char target[PATH_MAX];
    if (!path) return GP_OK;
    if (strcmp(path, "-") == 0) return claim("standard output", ">", purpose);
    if (gp_output_target(target, path)) GP_TRY(claim(path, target, purpose));
    return gp_output_check(path);
}

bool gp_claims_clashed(void) {
    return clashed;
}

void gp_claims_free(void) {
    tdestroy(claims, free);
    claims = NULL;
}
