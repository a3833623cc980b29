#include "format/json_points.h"

static cJSON *from_fqs(const gp_fq *values, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        gp_json_push(&array, gp_json_from_u256(gp_fq_to_u256(values[i])));
    return array;
}

cJSON *gp_json_from_g1(gp_g1 point) {
    if (gp_g1_is_infinity(point))
        return from_fqs((gp_fq[]){gp_fq_zero(), gp_fq_one(), gp_fq_zero()}, 3);
    return from_fqs((gp_fq[]){point.x, point.y, gp_fq_one()}, 3);
}

cJSON *gp_json_from_g2(gp_g2 point) {
    const gp_fq2 coordinates[] = {point.x, point.y, gp_fq2_one()};
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < 3; i++)
        gp_json_push(&array, from_fqs((gp_fq[]){coordinates[i].c0, coordinates[i].c1}, 2));
    return array;
}

static const cJSON *element(gp_json_reader *reader, const cJSON *list, int size, int i,
                            const char *name) {
    gp_json_expect(reader, cJSON_IsArray(list) && cJSON_GetArraySize(list) == size, name,
                   "is not a point of three coordinates");
    return cJSON_GetArrayItem(list, i);
}

static gp_fq coordinate(gp_json_reader *reader, const cJSON *list, int size, int i,
                        const char *name) {
    return gp_fq_from_u256(
        gp_json_below(reader, element(reader, list, size, i, name), name, &GP_FQ));
}

gp_g1 gp_json_g1(gp_json_reader *reader, const char *name) {
    const cJSON *list = gp_json_member(reader, name);
    gp_fq c[3];
    for (int i = 0; i < 3; i++)
        c[i] = coordinate(reader, list, 3, i, name);
    if (gp_fq_is_zero(c[0]) && gp_fq_equal(c[1], gp_fq_one()) && gp_fq_is_zero(c[2]))
        return (gp_g1){0};
    const gp_g1 point = {c[0], c[1]};
    gp_json_require(reader, gp_fq_equal(c[2], gp_fq_one()), name, "has a z other than 1");
    gp_json_require(reader, gp_g1_is_valid(point) && !gp_g1_is_infinity(point), name,
                    "is not on the curve");
    return point;
}

gp_g2 gp_json_g2(gp_json_reader *reader, const char *name) {
    const cJSON *list = gp_json_member(reader, name);
    gp_fq2 c[3];
    for (int i = 0; i < 3; i++) {
        c[i].c0 = coordinate(reader, element(reader, list, 3, i, name), 2, 0, name);
        c[i].c1 = coordinate(reader, element(reader, list, 3, i, name), 2, 1, name);
    }
    const gp_g2 point = {c[0], c[1]};
    gp_json_require(reader, gp_fq2_equal(c[2], gp_fq2_one()), name, "has a z other than 1");
    gp_json_require(reader, gp_g2_is_valid(point), name,
                    "is not on the curve, or not of its order");
    return point;
}
