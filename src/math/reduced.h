/* Finds values from a file that are not below their modulus. */
#ifndef GP_MATH_REDUCED_H
#define GP_MATH_REDUCED_H

#include <stddef.h>
#include <stdint.h>

/* The index of the first of these unaligned integers that is not below r, or else `count`. */
size_t gp_first_unreduced(const void *values, size_t count);
/* The same for Goldilocks values. */
size_t gp_first_unreduced_word(const void *values, size_t count);
/* The same for BabyBear values, which are aligned. */
size_t gp_first_unreduced_small(const uint32_t *values, size_t count);

#endif
