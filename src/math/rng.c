#include "math/rng.h"

#include "base/random.h"
#include "math/keccak.h"

gp_status gp_rng_init(gp_rng *rng, const uint64_t *insecure_seed) {
    *rng = (gp_rng){{insecure_seed ? *insecure_seed : 0}};
    return insecure_seed ? GP_OK : gp_random_bytes(rng->key, sizeof rng->key);
}

gp_fr gp_rng_fr(gp_rng *rng) {
    gp_fr out;
    do {
        gp_keccak hash = {0};
        gp_keccak_absorb(&hash, rng, sizeof *rng);
        gp_keccak_finish(&hash, (uint8_t *)out.limb);
        rng->counter++;
        out.limb[3] >>= 2;
    } while (!gp_fr_is_reduced(out));
    return out;
}
