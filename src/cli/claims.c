#include "cli/claims.h"

#include <search.h>
#include <stdlib.h>

#include "base/output.h"
#include "format/ceremony.h"
#include "format/suffix.h"
#include "format/zkey.h"

#define AN_INPUT "an input"

/* Trees of strings: a real path, a NUL, then its purpose. `claims` owns them. */
static void *claims, *contested;

static int by_path(const void *a, const void *b) {
    return strcmp(a, b);
}

static gp_status claim(const char *path, const char *target, const char *purpose) {
    char *const *found = tfind(target, &claims, by_path);
    if (found) {
        const char *earlier = *found + strlen(*found) + 1;
        if (strcmp(earlier, purpose) == 0) return GP_OK;
        if (!tsearch(*found, &contested, by_path)) return GP_NO_MEMORY();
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

/* Some of these cannot be made again, and a forgotten option value is enough to name one. */
static bool is_precious(const gp_input *file, gp_output_kind kind) {
    const char *protocol = "";
    switch (gp_identify(file)) {
    case GP_FILE_R1CS:
    case GP_FILE_CIRCUIT:
    case GP_FILE_HINTS:
    case GP_FILE_WITNESS:
    case GP_FILE_WITNESS_VEC:
    case GP_FILE_WTNS:
        return true;
    case GP_FILE_CONTAINER:
        return kind != GP_WRITES_SETUP;
    case GP_FILE_ZKEY:
        return kind != GP_WRITES_ZKEY ||
               (gp_zkey_protocol(&protocol, file) == GP_OK && strcmp(protocol, "groth16") == 0);
    default:
        return gp_is_ceremony(gp_identify(file));
    }
}

static gp_status check_replaceable(const char *path, const char *purpose, gp_output_kind kind) {
    gp_input file;
    const gp_status opened = gp_input_open(&file, path);
    gp_status status = opened == GP_DEVICE ? opened : GP_OK;
    if (opened == GP_OK && is_precious(&file, kind))
        status = GP_FAIL(GP_USAGE, "%s: is already %s; move it away, or choose another name for %s",
                         path, gp_description(&file), purpose);
    gp_input_close(&file);
    return status;
}

gp_status gp_claim_output(const char *path, const char *purpose, gp_output_kind kind) {
    char target[PATH_MAX];
    if (!path) return GP_OK;
    if (strcmp(path, "-") == 0) return claim("standard output", ">", purpose);
    if (kind != GP_WRITES_DOCUMENT && gp_names_zstd(path))
        return GP_FAIL(GP_USAGE, "%s: %s is not compressed; write it to - and pipe it to zstd",
                       path, purpose);
    if (gp_output_target(target, path)) {
        GP_TRY(claim(path, target, purpose));
        GP_TRY(check_replaceable(path, purpose, kind));
    }
    return gp_output_check(path);
}

gp_status gp_claim_name(const char *path, const char *purpose) {
    char target[PATH_MAX];
    return path && gp_output_target(target, path) ? claim(path, target, purpose) : GP_OK;
}

bool gp_claim_contested(const char *path) {
    char target[PATH_MAX];
    if (path && strcmp(path, "-") == 0) return tfind(">", &contested, by_path);
    return path && gp_output_target(target, path) && tfind(target, &contested, by_path);
}

static void keep(void *entry) {
    (void)entry;
}

void gp_claims_free(void) {
    tdestroy(contested, keep);
    tdestroy(claims, free);
    claims = contested = NULL;
}
