/* Points and scalars as a contract takes them: plain integers, appended as gp_u256. */
#ifndef GP_PROTO_WORDS_H
#define GP_PROTO_WORDS_H

#include "base/bytes.h"
#include "gpuprove/g1.h"

void gp_words_add_points(gp_buffer *words, const gp_g1 *points, size_t count);
void gp_words_add_scalars(gp_buffer *words, const gp_fr *scalars, size_t count);

#endif
