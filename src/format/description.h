/* Reads the members of a circuit's description, which are bare numbers, lists and names. After a
 * fault, which the reader keeps, numbers are 0 and lists are empty. */
#ifndef GP_FORMAT_DESCRIPTION_H
#define GP_FORMAT_DESCRIPTION_H

#include "format/json.h"
#include "gpuprove/poseidon2.h"

/* `most` is below 2^32. */
unsigned gp_member_number(gp_json_reader *r, const char *name, size_t least, size_t most);
bool gp_member_flag(gp_json_reader *r, const char *name);
/* The first item of a list, or NULL. */
const cJSON *gp_member_list(gp_json_reader *r, size_t *length, const char *name, size_t least,
                            size_t most);
/* The member "hash", which names one of these two. */
gp_hash gp_member_hash(gp_json_reader *r, gp_hash own_field, gp_hash bn254);

#endif
