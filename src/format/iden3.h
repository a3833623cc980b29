/* The framing of circom's and snarkjs's binary files: four letters, a u32 version, a u32 section
 * count, then sections in any order as u32 id, u64 length and data, all little-endian. */
#ifndef GP_FORMAT_IDEN3_H
#define GP_FORMAT_IDEN3_H

#include <stdio.h>

#include "format/identify.h"
#include "gpuprove/field.h"

#define GP_IDEN3_SECTIONS 32
/* The bytes before the first section, and before each section's data. */
#define GP_IDEN3_FRAMING 12

typedef struct {
    const char *name;
    gp_bytes sections[GP_IDEN3_SECTIONS]; /* by id; `data` is NULL for one that is absent */
} gp_iden3;

/* `wanted` describes `kind` in messages. */
gp_status gp_iden3_open(gp_iden3 *file, const gp_input *input, gp_file_kind kind,
                        const char *wanted, uint32_t newest_version);

gp_status gp_iden3_section(gp_cursor *out, const gp_iden3 *file, unsigned id);
/* A section that must have exactly `size` bytes. */
gp_status gp_iden3_sized_section(gp_bytes *out, const gp_iden3 *file, unsigned id, size_t size);
/* Reads a u32 size and a prime, which must be BN254's `modulus`. */
gp_status gp_iden3_prime(const gp_iden3 *file, gp_cursor *header, const gp_modulus *modulus);
/* Fails if reading the header ran past its end. */
gp_status gp_iden3_header_end(const gp_iden3 *file, const gp_cursor *header);

void gp_iden3_write_start(FILE *stream, const char magic[4], uint32_t version, uint32_t sections);
/* The section's `size` bytes are to follow. */
void gp_iden3_write_section(FILE *stream, uint32_t id, uint64_t size);
void gp_iden3_write_prime(FILE *stream, const gp_modulus *modulus);

#endif
