/* Derives the fixed columns from a circuit and its hints on the device, and commits to them. */
#include "proto/show.h"
#include "scheme/boojum/circuit.h"

#define LOG_FEW_COSETS 3
#define LOG_CUTS 2

static gp_poly *upload_indices(gp_device *device, const uint32_t *indices, size_t count) {
    return count ? gp_upload(device, "hints", GP_TYPE_INDEX, indices, count, count) : NULL;
}

gp_poly *gp_boojum_upload_hints(const gp_boojum_circuit *c, gp_device *device, size_t first,
                                size_t columns) {
    const size_t n = gp_boojum_rows(&c->b);
    return upload_indices(device, c->hints + first * n, columns * n);
}

static void fill_constants(gp_matrix out, const gp_boojum_circuit *c) {
    const size_t count = c->pattern_count * out.columns;
    if (!count) return;
    gp_poly *patterns =
        gp_upload(out.device, "patterns", GP_TYPE_GOLDILOCKS, c->patterns, count, count);
    gp_poly *rows = upload_indices(out.device, c->rows, out.rows);
    gp_matrix_gather_rows(out, patterns, rows);
    gp_poly_free(rows);
    gp_poly_free(patterns);
}

static gp_matrix fixed_values(gp_boojum_circuit *c, gp_device *device) {
    const gp_boojum *b = &c->b;
    gp_poly *hints = gp_boojum_upload_hints(c, device, 0, b->variables);
    gp_poly *links = gp_link_cells("links", hints, 1, c->base.wires, false);
    c->variable_hints = c->strategy.cuts ? NULL : hints;
    if (c->strategy.cuts) gp_poly_free(hints);
    const gp_matrix fixed = gp_boojum_new_columns(b, device, GP_SETUP);
    gp_matrix_name_cells(gp_matrix_slice(fixed, 0, b->variables), links, b->shifts);
    gp_poly_free(links);
    fill_constants(gp_matrix_slice(fixed, b->variables, b->constants), c);
    for (size_t j = 0; j < b->table_columns; j++)
        gp_matrix_write(gp_matrix_slice(fixed, b->variables + b->constants + j, 1),
                        c->tables + j * b->table_rows, b->table_rows);
    return fixed;
}

/* The quotient reads its own number of them. A high LDE factor
 * comes with few queries, whose leaves are cheap to compute again. */
size_t gp_boojum_kept_cosets(const gp_boojum_circuit *c) {
    const size_t most = gp_max(c->b.log_chunks, LOG_FEW_COSETS);
    return c->strategy.leaves ? (size_t)1 << gp_min(c->b.fri.log_blowup, most) : 0;
}

static void commit_setup(gp_boojum_circuit *c, gp_device *device, gp_strategy strategy) {
    const gp_boojum *b = &c->b;
    c->strategy = strategy;
    gp_device_stage(device, "fixed columns");
    gp_cut_cosets(device, strategy.cuts ? LOG_CUTS : 0);
    const gp_matrix coefficients = gp_boojum_new_columns(b, device, GP_SETUP);
    c->fixed = fixed_values(c, device);
    gp_matrix_interpolate_to(coefficients, c->fixed, 1);
    if (!strategy.sigmas) gp_matrix_free(&c->fixed);
    gp_device_stage(device, "setup tree");
    gp_commit_polynomials(
        &c->setup, coefficients, b->fri.log_blowup,
        gp_max((size_t)strategy.cosets << b->log_chunks, gp_boojum_kept_cosets(c)), b->fri.shape);
}

void gp_boojum_preprocess(gp_circuit *circuit, gp_device *device) {
    gp_boojum_circuit *c = (gp_boojum_circuit *)circuit;
    commit_setup(c, device, (gp_strategy){0});
    gp_oracle_cap(c->cap, &c->setup);
}

static void prepare_graphs(const gp_boojum_graphs *graphs, gp_device *device) {
    gp_graph *all[3 + GP_COUNT(graphs->quotient)] = {graphs->fractions, graphs->stage_2,
                                                     graphs->deep};
    size_t count = 3;
    for (size_t k = 0; k < GP_COUNT(graphs->quotient); k++)
        if (graphs->quotient[k]) all[count++] = graphs->quotient[k];
    gp_device_stage(device, "compile gates");
    gp_prepare_graphs(device, all, count);
}

void gp_boojum_load(gp_circuit *circuit, gp_device *device, gp_strategy strategy) {
    gp_boojum_circuit *c = (gp_boojum_circuit *)circuit;
    const gp_boojum *b = &c->b;
    commit_setup(c, device, strategy);
    c->witness_hints =
        strategy.cuts ? NULL : gp_boojum_upload_hints(c, device, b->variables, b->witnesses);
    const gp_matrix setup = c->setup.coefficients;
    gp_show_columns("sigma", setup, 0, b->variables, false);
    gp_show_columns("constant", setup, b->variables, b->constants, false);
    gp_show_columns("table", setup, b->variables + b->constants, b->table_columns, false);
    prepare_graphs(&c->graphs, device);
}
