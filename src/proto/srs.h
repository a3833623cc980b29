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

/* A check that an SRS of at least two points holds the powers of the secret in tau_g2. */
typedef struct {
    const gp_srs *srs;
    gp_fr rho;
    gp_g1 sum; /* of rho^i * point i */
} gp_srs_check;

/* Checks each point by itself. */
gp_status gp_srs_check_start(gp_srs_check *check, const gp_srs *srs);
/* Part of a device job. */
void gp_srs_check_sum(gp_srs_check *check, gp_device *device);
gp_status gp_srs_check_finish(const gp_srs_check *check);

/* The test SRS, whose secret everyone knows. Making its points is part of a device job. */
gp_g2 gp_srs_test_tau_g2(void);
void gp_srs_test_points(gp_g1 *host, size_t count, gp_device *device);

#endif
