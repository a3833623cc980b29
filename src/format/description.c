#include "format/description.h"

#include <string.h>

unsigned gp_member_number(gp_json_reader *r, const char *name, size_t least, size_t most) {
    return (unsigned)gp_json_within(r, gp_json_count(r, name, SIZE_MAX), name, least, most);
}

bool gp_member_flag(gp_json_reader *r, const char *name) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(r->object, name);
    gp_json_expect(r, cJSON_IsBool(item), name, "is neither true nor false");
    return cJSON_IsTrue(item);
}

/* The first item of a list; NULL if there is none, or after a fault. */
const cJSON *gp_member_list(gp_json_reader *r, size_t *length, const char *name, size_t least,
                            size_t most) {
    const cJSON *items = cJSON_GetObjectItemCaseSensitive(r->object, name);
    char subject[48];
    snprintf(subject, sizeof subject, "the length of %s", name);
    gp_json_expect(r, cJSON_IsArray(items), name, "is not a list");
    *length = gp_json_within(r, (size_t)cJSON_GetArraySize(items), subject, least, most);
    return *length ? items->child : NULL;
}

gp_hash gp_member_hash(gp_json_reader *r, gp_hash own_field, gp_hash bn254) {
    const char *name = gp_json_text(r, "hash");
    const gp_hash hash = strcmp(name, gp_hash_name(bn254)) == 0 ? bn254 : own_field;
    gp_json_require(r, strcmp(name, gp_hash_name(hash)) == 0, "hash",
                    "is neither poseidon2 nor poseidon2-bn254");
    return hash;
}
