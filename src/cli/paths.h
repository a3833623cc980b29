/* Names outputs, and keeps them from replacing the run's inputs or each other. */
#ifndef GP_CLI_PATHS_H
#define GP_CLI_PATHS_H

#include <limits.h>
#include <stdbool.h>

#include "gpuprove/status.h"

/* `path` with `extension` in place of its own and of any .zst, in `folder` if that is not NULL. */
gp_status gp_path_derive(char out[PATH_MAX], const char *path, const char *folder,
                         const char *extension);

/* Each takes NULL too. An output may be claimed again only for the same `purpose`, a phrase such as
 * "the key"; it is also checked for being writable. */
gp_status gp_claim_input(const char *path);
gp_status gp_claim_output(const char *path, const char *purpose);
bool gp_claims_clashed(void);
void gp_claims_free(void);

#endif
