#include "math/reduced.h"

#include <string.h>

#include "gpuprove/element.h"

size_t gp_first_unreduced(const void *values, size_t count) {
    size_t bad = count;
#pragma omp parallel for reduction(min : bad) if (count > 1 << 16)
    for (size_t i = 0; i < count; i++) {
        gp_u256 value;
        memcpy(&value, (const char *)values + i * sizeof value, sizeof value);
        if (i < bad && !gp_u256_less(value, GP_FR.p)) bad = i;
    }
    return bad;
}

size_t gp_first_unreduced_word(const void *values, size_t count) {
    size_t bad = count;
#pragma omp parallel for reduction(min : bad) if (count > 1 << 18)
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, (const char *)values + i * sizeof word, sizeof word);
        if (word >= GP_GOLDILOCKS_P && i < bad) bad = i;
    }
    return bad;
}

/* All are first tested by sign bits alone, which vectorises. */
size_t gp_first_unreduced_small(const uint32_t *values, size_t count) {
    uint32_t beyond = 0;
    for (size_t i = 0; i < count; i++)
        beyond |= values[i] | (GP_BABYBEAR_P - 1 - values[i]);
    size_t bad = beyond >> 31 ? 0 : count;
    while (bad < count && values[bad] < GP_BABYBEAR_P)
        bad++;
    return bad;
}
