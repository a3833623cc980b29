#include "format/ptau.h"

enum { HEADER = 1, TAU_G1 = 2, TAU_G2 = 3, CONTRIBUTIONS = 7, LAGRANGE_G1 = 12 };

gp_status gp_ptau_open(gp_ptau *ptau, const gp_input *input) {
    gp_iden3 file;
    gp_cursor header;
    GP_TRY(gp_iden3_open(&file, input, GP_FILE_PTAU, "a .ptau ceremony file", 1));
    GP_TRY(gp_iden3_section(&header, &file, HEADER));
    GP_TRY(gp_iden3_prime(&file, &header, &GP_FQ));
    const uint32_t power = gp_take_u32(&header);
    GP_TRY(gp_iden3_header_end(&file, &header));
    if (power < 1 || power > GP_FR_TWO_ADICITY)
        return GP_BAD_INPUT(input, "has power %u, which is not between 1 and %d", power,
                            GP_FR_TWO_ADICITY);

    *ptau = (gp_ptau){{input->name},
                      power,
                      gp_take_u32(&(gp_cursor){file.sections[CONTRIBUTIONS]}),
                      file.sections[LAGRANGE_G1]};
    const size_t n = (size_t)1 << power;
    gp_bytes g2;
    GP_TRY(gp_iden3_sized_section(&ptau->srs.points, &file, TAU_G1, (2 * n - 1) * sizeof(gp_g1)));
    GP_TRY(gp_iden3_sized_section(&g2, &file, TAU_G2, n * sizeof(gp_g2)));
    memcpy(&ptau->srs.tau_g2, g2.data + sizeof(gp_g2), sizeof(gp_g2));
    return GP_OK;
}

gp_bytes gp_ptau_lagrange(const gp_ptau *ptau, unsigned log_n) {
    gp_cursor cursor = {ptau->prepared};
    gp_take(&cursor, (sizeof(gp_g1) << log_n) - sizeof(gp_g1));
    return gp_take(&cursor, sizeof(gp_g1) << log_n);
}
