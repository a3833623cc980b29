#include "proto/words.h"

void gp_words_add_points(gp_buffer *words, const gp_g1 *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const gp_u256 point[] = {gp_fq_to_u256(points[i].x), gp_fq_to_u256(points[i].y)};
        gp_buffer_append(words, point, sizeof point);
    }
}

void gp_words_add_scalars(gp_buffer *words, const gp_fr *scalars, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const gp_u256 value = gp_fr_to_u256(scalars[i]);
        gp_buffer_append(words, &value, sizeof value);
    }
}
