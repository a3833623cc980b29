/* 256-bit integers as text and as big-endian bytes. */
#ifndef GP_MATH_U256_H
#define GP_MATH_U256_H

#include "gpuprove/field.h"

typedef struct {
    char text[80];
} gp_u256_string;

gp_u256_string gp_u256_decimal(gp_u256 a);
/* The same digits without a NUL. Returns their end, and may overwrite up to 8 bytes from `out` on.
 */
char *gp_u256_print(char *out, gp_u256 a);
/* "0x" and 64 digits. */
gp_u256_string gp_u256_hex(gp_u256 a);

/* Reads decimal digits, or hexadecimal ones after 0x, and nothing else. A number of more than 256
 * bits reads as 2^256 - 1, which no field holds. */
bool gp_u256_parse(gp_u256 *out, const char *text);
bool gp_u256_read(gp_u256 *out, const char *text, size_t size);

void gp_u256_to_big_endian(uint8_t out[32], gp_u256 a);
gp_u256 gp_u256_from_big_endian(const uint8_t in[32]);

#endif
