/* Costs are nanoseconds of one core: wall times of `tools/bench commands` on the 16 Xeon cores with
 * AVX-512 IFMA beside an H100, times 16. They need be right only to a factor of two, and only near
 * the crossover, where the GPU's own share of the work is small. */
#include "scheme/estimate.h"

#include <omp.h>
#include <stdlib.h>

#include "base/log.h"
#include "gpuprove/cache.h"

/* No command on the H100 took under 0.25 s. NVRTC added from 0.1 to 9 s to a STARK's first proof.
 */
#define START_SECONDS 0.25
#define COMPILE_SECONDS 2.0
/* In a batch of 2^6 rows, a proof took 0 to 5 ms more on the CPU than on the H100. */
#define LAG_SECONDS 0.002
/* More were not measured, and a container may see many that its quota denies it. */
#define MOST_CORES 16
/* As on a Zen 4, for MSMs and NTTs. */
#define WITHOUT_IFMA 4

/* Under the least of any scheme: 95 for FFLONK's setup file, and 140 for an .r1cs. */
#define INPUT_BYTE 60.0
/* For each of log n: 0.18 for BN254, 0.16 for Goldilocks and 0.11 for BabyBear, at 64 MiB. */
#define NTT_BYTE 0.15
/* 1,070 at 2^21 points, and the reading of a point another 350, which a GPU's start hides. */
#define MSM_POINT 1400.0
/* For each of log n, at 2^16. */
#define LAGRANGE_POINT 6800.0
/* A setup or a proof. PLONK took 19,000 a row at 2^16, and FFLONK with nine points 44,000 to 65,000
 * at 2^15. ZKsync's PLONK took twice what this gives. */
#define KZG_ROW 14000.0
#define KZG_POINT 5000.0
/* From `commit --merkle` of 64 MiB. */
static const double LEAF_VALUE[GP_HASHES] = {143, 536, 73, 238};
/* A nonce of a proof of work costs a permutation, as about so many values do. */
#define NONCE_VALUES 8
/* A STARK's setup or proof took 1.7 to 2.9 times as long as its trees. */
#define STARK_OVER_TREES 2.3

static double cpu_seconds(double cost) {
    const size_t cores =
        gp_min(gp_min((size_t)omp_get_max_threads(), (size_t)omp_get_num_procs()), MOST_CORES);
    return cost * 1e-9 * (gp_device_cpu_has_ifma() ? 1 : WITHOUT_IFMA) / (double)cores;
}

static void weigh(gp_device *device, double cost) {
    if (cpu_seconds(cost) > START_SECONDS) gp_device_want_gpu(device);
}

void gp_estimate_input(gp_device *device, size_t bytes) {
    weigh(device, INPUT_BYTE * (double)bytes);
}

static double ntt_cost(size_t bytes, unsigned log_n) {
    return NTT_BYTE * (double)bytes * log_n;
}

void gp_estimate_ntts(gp_device *device, size_t bytes, unsigned log_n) {
    weigh(device, ntt_cost(bytes, log_n));
}

void gp_estimate_msms(gp_device *device, size_t points) {
    weigh(device, MSM_POINT * (double)points);
}

void gp_estimate_trees(gp_device *device, gp_hash hash, size_t values) {
    weigh(device, LEAF_VALUE[hash] * (double)values);
}

/* Of a setup or a proof. `values` are those that a transparent scheme commits to in it. */
static double scheme_cost(const gp_circuit *circuit, size_t values) {
    if (circuit->scheme->transparent)
        return STARK_OVER_TREES * LEAF_VALUE[circuit->trees.hash] * (double)values;
    return KZG_ROW * (double)((size_t)1 << circuit->log_n) +
           KZG_POINT * (double)circuit->srs_points;
}

void gp_estimate_setup(gp_device *device, const gp_circuit *circuit, bool derives) {
    const size_t steps = derives ? (size_t)circuit->log_n << circuit->log_n : 0;
    weigh(device, scheme_cost(circuit, circuit->trees.setup) + LAGRANGE_POINT * (double)steps);
}

/* An SRS scheme interpolates about 16 polynomials, and a transparent one rebuilds its trees. */
static double load_cost(const gp_circuit *circuit) {
    return circuit->scheme->transparent
               ? scheme_cost(circuit, circuit->trees.setup)
               : ntt_cost(16 * sizeof(gp_fr) << circuit->log_n, circuit->log_n);
}

/* Only a started GPU can tell whether the cache has its kernels. So a setup's first job counts on
 * compiling them, and leaves a note: one that is used again, where the cache lasts, repays that. */
static bool is_familiar(const gp_setup *setup) {
    const uint64_t *key = &setup->container.checksum;
    size_t size;
    void *note = gp_cache_find(key, sizeof *key, &size);
    const bool found = note;
    free(note);
    if (found) return true;
    gp_cache_store(key, sizeof *key, "", 0);
    gp_log(GP_DETAIL, "this setup is new here, so a GPU would first compile its kernels");
    return false;
}

void gp_estimate_proofs(const gp_prover *prover) {
    if (!gp_device_is_undecided(prover->device)) return;
    const gp_circuit *circuit = prover->setup->circuit;
    const size_t values =
        prover->model && circuit->scheme->shaped ? prover->model->committed : circuit->trees.proof;
    const double work =
        NONCE_VALUES * LEAF_VALUE[circuit->trees.hash] * (double)circuit->trees.nonces;
    const double each = LAG_SECONDS + cpu_seconds(scheme_cost(circuit, values) + work),
                 seconds = cpu_seconds(load_cost(circuit)) + each * (double)prover->proofs;
    const bool compiles = circuit->scheme->transparent && prover->proofs;
    if (seconds > START_SECONDS &&
        (!compiles || seconds > START_SECONDS + COMPILE_SECONDS || is_familiar(prover->setup)))
        gp_device_want_gpu(prover->device);
}
