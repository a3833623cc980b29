/* Naive references that the checks at scale share with the others. */
#include "harness.h"

gp_g1 times_generator(gp_fr scalar) {
    const gp_g1 generator = gp_g1_generator();
    return gp_g1_combine(&generator, &scalar, 1);
}

gp_fr horner(const gp_fr *in, size_t n, gp_fr x) {
    gp_fr sum = gp_fr_zero();
    while (n-- > 0)
        sum = gp_fr_add(gp_fr_mul(sum, x), in[n]);
    return sum;
}

void reference_link(uint32_t *out, const uint32_t *hints, size_t rows, size_t columns,
                    size_t wires) {
    struct {
        bool seen;
        uint32_t first, last;
    } *ends = host_buffer(wires * sizeof *ends);
    for (size_t visit = 0; visit < rows * columns; visit++) {
        const uint32_t cell = (uint32_t)(visit % columns * rows + visit / columns);
        const uint32_t wire = hints[cell];
        out[cell] = cell;
        if (wire == GP_EMPTY_HINT) continue;
        if (ends[wire].seen)
            out[cell] = ends[wire].last;
        else
            ends[wire].first = cell;
        ends[wire].seen = true;
        ends[wire].last = cell;
    }
    for (size_t wire = 0; wire < wires; wire++)
        if (ends[wire].seen) out[ends[wire].first] = ends[wire].last;
}
