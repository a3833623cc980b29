#include "format/iden3.h"

#include <inttypes.h>

#include "math/u256.h"

gp_status gp_iden3_open(gp_iden3 *file, const gp_input *input, gp_file_kind kind,
                        const char *wanted, uint32_t newest_version) {
    *file = (gp_iden3){input->name};
    if (gp_identify(input) != kind) return gp_wrong_kind(input, wanted);
    gp_cursor cursor = {input->content};
    gp_take(&cursor, 4);
    const uint32_t version = gp_take_u32(&cursor), count = gp_take_u32(&cursor);
    if (version > newest_version)
        return GP_BAD_INPUT(file, "has format version %u; the newest known is %u", version,
                            newest_version);

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = gp_take_u32(&cursor);
        const uint64_t size = gp_take_u64(&cursor);
        if (cursor.overrun) break;
        if (size > cursor.rest.size)
            return GP_BAD_INPUT(
                file, "the file is cut short: section %u needs %" PRIu64 " bytes, but %zu are left",
                id, size, cursor.rest.size);
        const gp_bytes section = gp_take(&cursor, size);
        if (id >= GP_IDEN3_SECTIONS) continue;
        if (file->sections[id].data) return GP_BAD_INPUT(file, "has section %u twice", id);
        file->sections[id] = section;
    }
    if (cursor.overrun) return GP_BAD_INPUT(file, "the file is cut short: sections are missing");
    return GP_OK;
}

gp_status gp_iden3_section(gp_cursor *out, const gp_iden3 *file, unsigned id) {
    *out = (gp_cursor){file->sections[id]};
    return out->rest.data ? GP_OK : GP_BAD_INPUT(file, "section %u is missing", id);
}

gp_status gp_iden3_sized_section(gp_bytes *out, const gp_iden3 *file, unsigned id, size_t size) {
    gp_cursor cursor;
    GP_TRY(gp_iden3_section(&cursor, file, id));
    *out = cursor.rest;
    if (out->size != size)
        return GP_BAD_INPUT(file, "section %u has %zu bytes, but the header calls for %zu", id,
                            out->size, size);
    return GP_OK;
}

gp_status gp_iden3_prime(const gp_iden3 *file, gp_cursor *header, const gp_modulus *modulus) {
    const gp_bytes bytes = gp_take(header, gp_take_u32(header));
    GP_TRY(gp_iden3_header_end(file, header));
    gp_u256 prime = {{0}};
    if (bytes.size > sizeof prime)
        return GP_BAD_INPUT(file,
                            "is for another prime, of %zu bytes; only BN254 (bn128) is supported",
                            bytes.size);
    if (bytes.size) memcpy(&prime, bytes.data, bytes.size);
    if (memcmp(&prime, &modulus->p, sizeof prime) != 0)
        return GP_BAD_INPUT(file, "is for another prime, %s; only BN254 (bn128) is supported",
                            gp_u256_decimal(prime).text);
    return GP_OK;
}

gp_status gp_iden3_header_end(const gp_iden3 *file, const gp_cursor *header) {
    return header->overrun ? GP_BAD_INPUT(file, "the header is cut short") : GP_OK;
}

void gp_iden3_write_start(FILE *stream, const char magic[4], uint32_t version, uint32_t sections) {
    fwrite(magic, 1, 4, stream);
    fwrite(&version, sizeof version, 1, stream);
    fwrite(&sections, sizeof sections, 1, stream);
}

void gp_iden3_write_section(FILE *stream, uint32_t id, uint64_t size) {
    fwrite(&id, sizeof id, 1, stream);
    fwrite(&size, sizeof size, 1, stream);
}

void gp_iden3_write_prime(FILE *stream, const gp_modulus *modulus) {
    const uint32_t size = sizeof modulus->p;
    fwrite(&size, sizeof size, 1, stream);
    fwrite(&modulus->p, size, 1, stream);
}
