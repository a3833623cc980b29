/* A contract's two arguments as text: two lists of quoted hexadecimal words. */
#ifndef GP_FORMAT_CALLDATA_H
#define GP_FORMAT_CALLDATA_H

#include <stdio.h>

#include "base/bytes.h"

/* Each list holds gp_u256. */
void gp_calldata_write(FILE *stream, const gp_buffer *first, const gp_buffer *second);
/* The lengths of the two lists, however they are spaced. False if the text is something else. */
bool gp_calldata_measure(size_t lengths[2], gp_bytes text);

#endif
