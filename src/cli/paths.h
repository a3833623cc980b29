/* The names and folders of outputs. */
#ifndef GP_CLI_PATHS_H
#define GP_CLI_PATHS_H

#include <limits.h>

#include "gpuprove/status.h"

/* `path` with `extension` in place of its own and of any .zst, in `folder` if that is not NULL. */
gp_status gp_path_derive(char out[PATH_MAX], const char *path, const char *folder,
                         const char *extension);
/* With its parents. Takes NULL too. */
gp_status gp_make_folder(const char *path);

#endif
