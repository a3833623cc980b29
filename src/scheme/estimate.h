/* Decides whether a job repays starting a GPU, where the choice of device is left open.
 *
 * Each of these weighs a job, or a part of one, and starts the GPU if the CPU would take longer
 * than that start. A device that is needed before any has done so is the CPU. */
#ifndef GP_SCHEME_ESTIMATE_H
#define GP_SCHEME_ESTIMATE_H

#include "scheme/prover.h"

/* A circuit, a setup or witnesses, by size alone, so that a GPU starts while they are read. */
void gp_estimate_input(gp_device *device, size_t bytes);
/* Transforms of 2^log_n rows, whose results have this size in all. */
void gp_estimate_ntts(gp_device *device, size_t bytes, unsigned log_n);
void gp_estimate_msms(gp_device *device, size_t points);
/* Encoding and hashing so many values of leaves. */
void gp_estimate_trees(gp_device *device, gp_hash hash, size_t values);
/* `derives` tells whether Lagrange points are to be made from a ceremony's. */
void gp_estimate_setup(gp_device *device, const gp_circuit *circuit, bool derives);
/* Loading the setup, and the prover's proofs, if any. Call it once. */
void gp_estimate_proofs(const gp_prover *prover);

#endif
