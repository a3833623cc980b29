/* BN254's points as snarkjs writes them in JSON: x, y, 1, and infinity as 0, 1, 0. */
#ifndef GP_FORMAT_JSON_POINTS_H
#define GP_FORMAT_JSON_POINTS_H

#include "format/json.h"
#include "math/pairing.h"

cJSON *gp_json_from_g1(gp_g1 point);
cJSON *gp_json_from_g2(gp_g2 point);
gp_g1 gp_json_g1(gp_json_reader *reader, const char *name);
gp_g2 gp_json_g2(gp_json_reader *reader, const char *name);

#endif
