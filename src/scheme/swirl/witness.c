/* Reads and checks a witness, which stays in its file but for the short traces. */
#include <stdlib.h>

#include "scheme/swirl/circuit.h"

static void free_details(void *details) {
    gp_swirl_witness *w = details;
    gp_swirl_shape_free(&w->shape);
    gp_arrays_free(&w->arrays);
    free(w);
}

static gp_status check_tie(const gp_swirl_circuit *c, gp_sections from) {
    uint8_t own[GP_SWIRL_DIGEST_SIZE];
    const void *stated;
    if (strcmp(from.file->scheme, GP_SWIRL_NAME) != 0)
        return GP_BAD_INPUT(from.file, "is for %s, not " GP_SWIRL_NAME, from.file->scheme);
    GP_TRY(gp_take_array(&stated, &(size_t){1}, from, "circuit", sizeof own));
    gp_swirl_digest_write(own, c->key.parameters.hash, c->key.pre_hash);
    if (memcmp(own, stated, sizeof own) == 0) return GP_OK;
    return GP_BAD_INPUT(from.file, "was written for another circuit than %s", c->base.name);
}

static gp_status read_shape(gp_swirl_shape *shape, const gp_swirl_key *key, gp_sections from) {
    const void *data;
    GP_TRY(gp_take_array(&data, &(size_t){key->air_count}, from, "heights", sizeof(uint32_t)));
    const uint32_t *heights = data;
    uint8_t log_heights[GP_SWIRL_MAX_AIRS];
    for (size_t id = 0; id < key->air_count; id++) {
        if (heights[id] & (heights[id] - 1))
            return GP_BAD_INPUT(from.file, "AIR %zu (%s) has %u rows, which is not a power of two",
                                id, key->airs[id].name, heights[id]);
        log_heights[id] = heights[id] ? (uint8_t)gp_log2_up(heights[id]) : GP_ABSENT;
    }
    const gp_status status = gp_swirl_shape_new(shape, key, log_heights);
    return status == GP_INVALID ? GP_BAD_INPUT(from.file, "%s", gp_error()) : status;
}

static gp_status read_publics(gp_swirl_witness *w, gp_sections from) {
    const gp_swirl_shape *s = &w->shape;
    const gp_bb *values;
    GP_TRY(gp_take_small(&values, &(size_t){s->public_count}, from, "public"));
    for (size_t id = 0; id < s->key->air_count; id++) {
        const gp_swirl_trace *t = gp_swirl_trace_of(s, id);
        if (!t) continue;
        memcpy(w->publics + t->first_public, values, t->air->public_count * sizeof *values);
        values += t->air->public_count;
    }
    return GP_OK;
}

static size_t cells_of(const gp_swirl_trace *t, size_t j) {
    return t->air->widths[j] << t->log_height;
}

static gp_status read_cached(gp_swirl_witness *w, const gp_swirl_circuit *c, gp_sections from) {
    const gp_swirl_shape *s = &w->shape;
    size_t count = 0, parts = 0;
    GP_FOR_TRACES (t, s)
        for (size_t j = gp_first_cached(t->air); j < t->air->part_count; j++, parts++)
            count += cells_of(t, j);
    const gp_bb *cells;
    const void *data;
    GP_TRY(gp_take_small(&cells, &count, from, "cached"));
    GP_TRY(gp_take_array(&data, &parts, from, "roots", GP_SWIRL_DIGEST_SIZE));
    const uint8_t *root = data;
    w->identity = XXH3_128bits(cells, count * sizeof *cells);
    for (size_t i = 0; i < s->trace_count; i++) {
        const gp_swirl_trace *t = &s->traces[i];
        w->cells[i][1] = c->preprocessed[t->id];
        for (size_t j = gp_first_cached(t->air); j < t->air->part_count; j++) {
            const uint64_t place[] = {w->identity.low64, w->identity.high64, t->parts[j]->width,
                                      t->log_height, t->parts[j]->commitment};
            w->identity = XXH3_128bits(place, sizeof place);
            w->cells[i][j] = cells;
            if (!gp_swirl_digest_read(&w->roots[t->parts[j]->commitment], s->key->parameters.hash,
                                      root))
                return GP_BAD_INPUT(from.file, "section roots: a value is not below the modulus");
            cells += cells_of(t, j);
            root += GP_SWIRL_DIGEST_SIZE;
        }
    }
    return GP_OK;
}

static bool is_reduced(gp_bytes piece) {
    const size_t count = piece.size / sizeof(gp_bb);
    return gp_first_unreduced_small((const gp_bb *)piece.data, count) == count;
}

static gp_status out_of_range(const gp_swirl_witness *w, size_t cell) {
    const gp_swirl_trace *t = w->shape.traces;
    for (; cell >= cells_of(t, 0); t++)
        cell -= cells_of(t, 0);
    return GP_BAD_INPUT(w, "AIR %zu (%s), column %zu, row %zu: the value is not below the modulus",
                        t->id, t->air->name, cell >> t->log_height,
                        cell % ((size_t)1 << t->log_height));
}

static gp_status read_common(gp_witness *witness, gp_swirl_witness *w, gp_sections from,
                             bool in_range) {
    const gp_swirl_shape *s = &w->shape;
    size_t count = 0;
    GP_FOR_TRACES (t, s) {
        count += cells_of(t, 0);
        if (t->log_height == t->log_lifted) witness->count = count;
    }
    const void *data;
    GP_TRY(gp_take_array(&data, &count, from, "common", sizeof(gp_bb)));
    const gp_bb *cells = data;
    const size_t bad = in_range ? count : gp_first_unreduced_small(cells, count);
    if (bad < count) return out_of_range(w, bad);
    witness->values = (const uint8_t *)cells;
    const gp_swirl_parameters *p = &s->key->parameters;
    witness->room = s->widths[0] << p->log_height;
    /* WHIR's codewords together are as one column of the extension. */
    witness->committed = (s->total_width + 4) << (p->log_height + p->log_blowup);

    w->rest = GP_ARRAY(&w->arrays, gp_bb, s->common_cells - witness->count);
    GP_TRY(gp_arrays_status(&w->arrays));
    for (size_t i = 0; i < s->trace_count; cells += cells_of(&s->traces[i++], 0)) {
        const gp_swirl_trace *t = &s->traces[i];
        w->cells[i][0] = cells;
        if (t->log_height < t->log_lifted)
            gp_strided_copy(w->rest + (t->parts[0]->first_cell - witness->count),
                            (size_t)1 << (t->log_lifted - t->log_height), cells, 1, cells_of(t, 0),
                            sizeof *cells);
    }
    return GP_OK;
}

gp_status gp_swirl_read_witness(const gp_circuit *circuit, gp_witness *witness,
                                const gp_input *input) {
    const gp_swirl_circuit *c = (const gp_swirl_circuit *)circuit;
    gp_container file, taken = {0};
    const gp_sections from = {&file, &taken};
    gp_section_test range = {"common", is_reduced};
    GP_TRY(gp_container_open_testing(&file, input, "witness", &range));
    GP_TRY(check_tie(c, from));
    gp_swirl_witness *w = calloc(1, sizeof *w);
    if (!w) return GP_NO_MEMORY();
    *witness = (gp_witness){input->name, .details = w, .free_details = free_details};
    w->name = input->name;
    GP_TRY(read_shape(&w->shape, &c->key, from));
    w->cells = gp_array(&w->arrays, w->shape.trace_count, sizeof *w->cells);
    w->publics = GP_ARRAY(&w->arrays, gp_bb, w->shape.public_count);
    w->roots = GP_ARRAY(&w->arrays, gp_digest, w->shape.commitment_count);
    GP_TRY(gp_arrays_status(&w->arrays));
    GP_TRY(read_publics(w, from));
    GP_TRY(read_cached(w, c, from));
    return read_common(witness, w, from, !range.failed);
}
