/* Builds an assembly's columns on the device. An index of GP_EMPTY_HINT gathers a zero. */
#include "scheme/zksync/assembly.h"

gp_poly *gp_upload_plain(gp_device *device, const char *name, const gp_u256 *host, size_t count) {
    gp_poly *poly = gp_upload(device, name, GP_TYPE_FR, host, count, count);
    gp_assign(poly, gp_from_plain(gp_row(poly)));
    return poly;
}

/* Writes `count` indices from `first` on, and fills up to n with none. */
static void write_indices(gp_poly *poly, size_t first, const uint32_t *host, size_t count,
                          size_t n) {
    uint32_t none[1 << 15];
    memset(none, 0xff, sizeof none);
    gp_poly_write(poly, first, host, count);
    for (; count < n; count += GP_COUNT(none))
        gp_poly_write(poly, first + count, none, gp_min(GP_COUNT(none), n - count));
}

static gp_poly *load_source(gp_device *device, const gp_assembly *assembly,
                            gp_pattern_column column) {
    if (column == GP_COLUMN_MAIN || column == GP_COLUMN_RESCUE) {
        gp_fr bits[4];
        for (unsigned gates = 0; gates < GP_COUNT(bits); gates++)
            bits[gates] = gp_fr_from_u64(gates >> (column - GP_COLUMN_MAIN) & 1);
        return gp_upload(device, "bits", GP_TYPE_FR, bits, GP_COUNT(bits), GP_COUNT(bits));
    }
    gp_poly *source =
        gp_map("tables", GP_VALUES, assembly->table_count, gp_constant(device, gp_fr_one()));
    for (size_t i = 0; column == GP_COLUMN_TYPE && i < assembly->table_count; i++)
        gp_poly_write(source, i, &assembly->tables[i].id, 1);
    return source;
}

void gp_assembly_load(gp_loaded_assembly *loaded, gp_device *device, const gp_assembly *assembly) {
    const size_t n = (size_t)1 << assembly->base.log_n, rows = assembly->base.gates;
    const size_t width = gp_features_width(assembly->features), patterns = assembly->pattern_count;
    gp_use_generator(device, GP_ZKSYNC_GENERATOR);
    *loaded = (gp_loaded_assembly){assembly, n};
    loaded->hints = gp_poly_new(device, "hints", GP_TYPE_INDEX, GP_VALUES, width * n);
    for (size_t j = 0; j < width; j++)
        write_indices(loaded->hints, j * n, assembly->hints[j], rows, n);
    loaded->rows = gp_poly_new(device, "rows", GP_TYPE_INDEX, GP_VALUES, n);
    write_indices(loaded->rows, 0, assembly->rows, rows, n);

    gp_poly *constants =
        gp_upload_plain(device, "constants", assembly->constants, assembly->constant_count);
    for (gp_pattern_column c = 0; c < GP_PATTERN_COLUMNS; c++) {
        if (!gp_features_have(assembly->features, c)) continue;
        loaded->patterns[c] =
            gp_upload(device, "patterns", GP_TYPE_INDEX, assembly->patterns[c], patterns, patterns);
        loaded->sources[c] =
            c < GP_GATE_COEFFICIENTS ? constants : load_source(device, assembly, c);
    }
}

void gp_assembly_label_factors(gp_fr k[GP_MAX_WIDTH]) {
    static const uint64_t factors[GP_MAX_WIDTH] = {1, 5, 7, 10};
    for (unsigned j = 0; j < GP_MAX_WIDTH; j++)
        k[j] = gp_fr_from_u64(factors[j]);
}

void gp_assembly_permutation(gp_permutation *permutation, const char *const *sigma_names,
                             const gp_loaded_assembly *loaded) {
    *permutation = (gp_permutation){gp_features_width(loaded->assembly->features), .forward = true};
    gp_assembly_label_factors(permutation->k);
    gp_permutation_build(permutation, sigma_names, loaded->hints, loaded->assembly->base.wires);
}

gp_term gp_pattern_term(const gp_loaded_assembly *loaded, gp_pattern_column column) {
    return gp_gathered(loaded->sources[column], loaded->patterns[column], 0);
}

gp_poly *gp_pattern_values(const char *name, const gp_loaded_assembly *loaded, gp_term term) {
    gp_poly *patterns = gp_map("patterns", GP_VALUES, loaded->assembly->pattern_count, term);
    gp_poly *values = gp_map(name, GP_VALUES, loaded->n, gp_gathered(patterns, loaded->rows, 0));
    gp_poly_free(patterns);
    return values;
}

gp_poly *gp_assembly_wire(const char *name, const gp_loaded_assembly *loaded,
                          const gp_poly *witness, unsigned column) {
    return gp_map(
        name, GP_VALUES, loaded->n,
        gp_from_plain(gp_gathered(witness, loaded->hints, (ptrdiff_t)(column * loaded->n))));
}

void gp_assembly_inputs(gp_fr *host, const gp_loaded_assembly *loaded, const gp_poly *witness) {
    const size_t count = loaded->assembly->base.publics;
    gp_poly_read(host, witness, 0, count);
    for (size_t i = 0; i < count; i++)
        host[i] = gp_fr_from_u256(gp_fr_limbs(host[i]));
}
