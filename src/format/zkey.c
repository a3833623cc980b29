#include "format/zkey.h"

enum { PROTOCOL = 1, HEADER = 2, SUM_WIRES = 3, HINTS = 4, SELECTORS = 7, SRS = 14 };
_Static_assert(sizeof(gp_sum_wire) == 72, "gp_sum_wire is read as it lies in the file");

static gp_status open_sections(gp_iden3 *file, const gp_input *input) {
    return gp_iden3_open(file, input, GP_FILE_ZKEY, "a snarkjs .zkey", 1);
}

gp_status gp_zkey_protocol(const char **protocol, const gp_input *input) {
    gp_iden3 file;
    gp_cursor section;
    GP_TRY(open_sections(&file, input));
    GP_TRY(gp_iden3_section(&section, &file, PROTOCOL));
    const uint32_t id = gp_take_u32(&section);
    *protocol = id == 1 ? "groth16" : id == 2 ? "plonk" : id == 10 ? "fflonk" : NULL;
    return *protocol ? GP_OK : GP_BAD_INPUT(input, "is for an unknown protocol, number %u", id);
}

static gp_status read_header(gp_zkey *zkey, const gp_iden3 *file) {
    gp_cursor header;
    GP_TRY(gp_iden3_section(&header, file, HEADER));
    GP_TRY(gp_iden3_prime(file, &header, &GP_FQ));
    GP_TRY(gp_iden3_prime(file, &header, &GP_FR));
    zkey->wires = gp_take_u32(&header);
    zkey->publics = gp_take_u32(&header);
    const uint32_t n = gp_take_u32(&header);
    zkey->log_n = gp_log2_up(n);
    zkey->sums = gp_take_u32(&header);
    zkey->gates = gp_take_u32(&header);
    gp_take_into(&header, &zkey->k1, sizeof zkey->k1);
    gp_take_into(&header, &zkey->k2, sizeof zkey->k2);
    gp_take_into(&header, zkey->commitments, sizeof zkey->commitments);
    gp_take_into(&header, &zkey->srs.tau_g2, sizeof zkey->srs.tau_g2);
    GP_TRY(gp_iden3_header_end(file, &header));
    if (n != (size_t)1 << zkey->log_n || zkey->gates > n || zkey->publics > zkey->gates ||
        (size_t)zkey->sums + zkey->publics >= zkey->wires)
        return GP_BAD_INPUT(file, "the counts in the header contradict each other");
    return GP_OK;
}

gp_status gp_zkey_open(gp_zkey *zkey, const gp_input *input) {
    *zkey = (gp_zkey){input->name, .srs.name = input->name};
    gp_iden3 file;
    GP_TRY(open_sections(&file, input));
    GP_TRY(read_header(zkey, &file));
    const size_t n = (size_t)1 << zkey->log_n;
    GP_TRY(gp_iden3_sized_section(&zkey->sum_wires, &file, SUM_WIRES,
                                  zkey->sums * sizeof(gp_sum_wire)));
    for (unsigned j = 0; j < GP_COUNT(zkey->hints); j++)
        GP_TRY(gp_iden3_sized_section(&zkey->hints[j], &file, HINTS + j, (size_t)4 * zkey->gates));
    for (unsigned j = 0; j < GP_COUNT(zkey->selectors); j++)
        GP_TRY(gp_iden3_sized_section(&zkey->selectors[j], &file, SELECTORS + j,
                                      5 * n * sizeof(gp_fr)));
    return gp_iden3_sized_section(&zkey->srs.points, &file, SRS, (n + 6) * sizeof(gp_g1));
}

gp_sum_wire gp_zkey_sum_wire(const gp_zkey *zkey, size_t i) {
    gp_sum_wire sum;
    memcpy(&sum, zkey->sum_wires.data + i * sizeof sum, sizeof sum);
    return sum;
}

uint32_t gp_zkey_hint(const gp_zkey *zkey, size_t column, size_t row) {
    uint32_t wire;
    memcpy(&wire, zkey->hints[column].data + row * sizeof wire, sizeof wire);
    return wire;
}

/* A polynomial is stored as n coefficients, then its values on the domain of size 4n. */
gp_fr gp_zkey_selector(const gp_zkey *zkey, size_t column, size_t row) {
    gp_fr value;
    const size_t at = ((size_t)1 << zkey->log_n) + 4 * row;
    memcpy(&value, zkey->selectors[column].data + at * sizeof value, sizeof value);
    return value;
}
