#include "cli/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "format/suffix.h"

gp_status gp_make_folder(const char *path) {
    char part[PATH_MAX];
    for (size_t end = 0; path && path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        snprintf(part, sizeof part, "%.*s", (int)end, path);
        if (mkdir(part, 0777) && errno != EEXIST)
            return GP_FAIL(GP_BAD_FILE, "%s: cannot make the folder: %s", part, strerror(errno));
    }
    return GP_OK;
}

gp_status gp_path_derive(char out[PATH_MAX], const char *path, const char *folder,
                         const char *extension) {
    if (strcmp(path, "-") == 0)
        return GP_FAIL(GP_USAGE, "no %s file can be named after '-'; name the output", extension);
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const size_t length = gp_length_before_zstd(name);
    const char *dot = memrchr(name, '.', length);
    const char *start = folder ? name : path, *end = dot && dot > name ? dot : name + length;
    if (snprintf(out, PATH_MAX, "%s%s%.*s%s", folder ? folder : "", folder ? "/" : "",
                 (int)(end - start), start, extension) >= PATH_MAX)
        return GP_FAIL(GP_BAD_FILE, "%s: the output's name is too long", path);
    return GP_OK;
}
