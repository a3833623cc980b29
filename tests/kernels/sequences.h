/* Geometric sequences, which are made on the device and whose results have closed forms. */
#ifndef GPUPROVE_TESTS_KERNELS_SEQUENCES_H
#define GPUPROVE_TESTS_KERNELS_SEQUENCES_H

#include "harness.h"

enum { SAMPLES = 24 };

/* first * ratio^i. */
typedef struct {
    gp_fr first, ratio;
} sequence;

sequence random_sequence(void);
gp_fr term(sequence s, size_t i);
/* The sum of term i * x^i for i < n, where ratio * x is not 1. */
gp_fr value_at(sequence s, size_t n, gp_fr x);
gp_fr *device_sequence(sequence s, size_t n);
gp_column plain_column(const gp_fr *data, size_t n);

/* An index below n: the first, the last, and then random ones. */
size_t sample(size_t number, size_t n);
void expect_evaluation(const gp_fr *device, size_t n, gp_fr x, gp_fr expected);
/* Samples on the host; then all elements at once, by their value at a random point. */
void expect_sequence(const gp_fr *device, size_t n, sequence s);

/* test_scaled_ntt.c */

/* BN254, both ways, in natural order and then perhaps with bit-reversed values. */
void check_ntt_on(unsigned log_n, gp_fr shift, bool reversed_too);
/* BN254, forward; the time is per column. */
void check_fr_columns(unsigned log_n, size_t columns);
/* A small field: to natural values, to bit-reversed ones, and back. Times are per column. */
void check_columns(gp_field field, unsigned log_n, size_t columns, gp_element shift);

#endif
