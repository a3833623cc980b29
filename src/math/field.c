#include "gpuprove/field.h"

#include "gpuprove/element.h"

#define F gp_fr
#define FN(name) gp_fr_##name
#define M GP_FR
#include "math/pow_tmpl.h"

#define F gp_fq
#define FN(name) gp_fq_##name
#define M GP_FQ
#include "math/pow_tmpl.h"

gp_fr gp_fr_root(unsigned log_n) {
    /* 5^((r - 1) / 2^28) */
    static const gp_u256 largest = {
        {0x9bd61b6e725b19f0, 0x402d111e41112ed4, 0x00e0a7eb8ef62abc, 0x2a3c09f0a58a7e85}};
    return gp_fr_pow(gp_fr_from_u256(largest), UINT64_C(1) << (GP_FR_TWO_ADICITY - log_n));
}

gp_fr gp_fr_root_from(uint64_t generator, unsigned log_n) {
    return gp_element_root_from(GP_BN254, gp_element_from_u64(GP_BN254, generator), log_n).fr;
}
