/* The file that --resume names. */
#ifndef GP_CLI_SECRET_H
#define GP_CLI_SECRET_H

#include "gpuprove/status.h"
#include "math/mac.h"

/* Makes the file if it is not there. Runs that start together get the same key. `folder` is where
 * the proofs go, or NULL. */
gp_status gp_secret_open(gp_mac_key *key, const char *path, const char *folder);

#endif
