/* Keeps a run's outputs from replacing its inputs, each other, or files that cannot be made again.
 * Each path may be NULL. */
#ifndef GP_CLI_CLAIMS_H
#define GP_CLI_CLAIMS_H

#include <stdbool.h>

#include "gpuprove/status.h"

typedef enum {
    GP_WRITES_PLAIN,
    GP_WRITES_DOCUMENT,
    GP_WRITES_SETUP,
    GP_WRITES_ZKEY
} gp_output_kind;

gp_status gp_claim_input(const char *path);
/* An output may be claimed again only for the same `purpose`, a phrase such as "the key". It must
 * be writable, and may not replace a circuit, witness, ceremony or setup with another kind of file.
 */
gp_status gp_claim_output(const char *path, const char *purpose, gp_output_kind kind);
/* Only keeps others from claiming it: for an output that another process writes. */
gp_status gp_claim_name(const char *path, const char *purpose);
/* Whether a second claim of this path was refused. */
bool gp_claim_contested(const char *path);
void gp_claims_free(void);

#endif
