/* snarkjs's dialect. */
#ifndef GP_SCHEME_CIRCOM_FFLONK_DIALECT_H
#define GP_SCHEME_CIRCOM_FFLONK_DIALECT_H

#include "proto/fflonk/protocol.h"
#include "scheme/circom/circuit.h"

/* json.c */
/* w3, w4, w8 and wr. */
void gp_snarkjs_fflonk_roots(gp_fr roots[GP_ZKEY_ROOTS], unsigned log_n);
void gp_snarkjs_fflonk_add_key_members(cJSON **body, const gp_circom_key *key);
void gp_snarkjs_fflonk_read_key_members(gp_circom_key *key, gp_json_reader *reader);
gp_status gp_snarkjs_fflonk_write_proof(gp_document *proof, const gp_fflonk *p, gp_fr inv);
gp_status gp_snarkjs_fflonk_read_proof(gp_fflonk *p, gp_fr *inv, const gp_document *proof);

/* fflonk.c */
extern const gp_fflonk_dialect GP_SNARKJS_DIALECT;

#endif
