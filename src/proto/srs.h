/* The structured reference string of KZG commitments: tau^i * G1 for i < count, and tau * G2. */
#ifndef GP_PROTO_SRS_H
#define GP_PROTO_SRS_H

#include "base/bytes.h"
#include "device/poly.h"
#include "math/pairing.h"

typedef struct {
    const char *name; /* of its file */
    gp_bytes points;  /* gp_g1 values, unaligned and unchecked */
    gp_g2 tau_g2;
} gp_srs;

static inline size_t gp_srs_count(const gp_srs *srs) {
    return srs->points.size / sizeof(gp_g1);
}

/* Checks the first `count` >= 2 points: on the curve, and powers of the secret in tau_g2. */
gp_status gp_srs_check(gp_device *device, const gp_srs *srs, size_t count);

/* Makes the test SRS, whose secret everyone knows, in `storage`. */
gp_status gp_srs_make_test(gp_device *device, gp_srs *srs, gp_buffer *storage, size_t count);
bool gp_srs_is_test(gp_g2 tau_g2);

#endif
