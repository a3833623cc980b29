#include "scheme/swirl/shape.h"

static gp_status check_height(const gp_swirl_key *key, size_t id, unsigned log_height) {
    const gp_air *air = &key->airs[id];
    if (log_height == GP_ABSENT)
        return air->required ? GP_FAIL(GP_INVALID, "AIR %zu (%s) is required, but has no trace", id,
                                       air->name)
                             : GP_OK;
    if (log_height > key->parameters.log_height)
        return GP_FAIL(GP_INVALID, "AIR %zu (%s) has 2^%u rows, but may have at most 2^%u", id,
                       air->name, log_height, key->parameters.log_height);
    if (air->preprocessed && log_height != air->log_height)
        return GP_FAIL(GP_INVALID, "AIR %zu (%s) has 2^%u rows, but 2^%u are preprocessed", id,
                       air->name, log_height, air->log_height);
    return GP_OK;
}

static void add_trace(gp_swirl_shape *s, size_t id, unsigned log_height) {
    const gp_air *air = &s->key->airs[id];
    const unsigned log_lifted = (unsigned)gp_max(log_height, s->key->parameters.log_skip);
    s->trace_of[id] = s->trace_count;
    s->traces[s->trace_count++] =
        (gp_swirl_trace){air, id, log_height, log_lifted, s->leaves, s->public_count};
    s->leaves += air->interaction_count << log_lifted;
    s->public_count += air->public_count;
}

/* Returns the cells of its commitment so far. */
static size_t add_part(gp_swirl_shape *s, size_t trace, size_t j, size_t first_cell) {
    gp_swirl_trace *t = &s->traces[trace];
    const size_t width = t->air->widths[j];
    t->parts[j] = &s->parts[s->part_count];
    s->parts[s->part_count++] =
        (gp_swirl_part){t, s->commitment_count, width, first_cell, s->column_count};
    s->column_count += width;
    return first_cell + (width << t->log_lifted);
}

static void add_commitment(gp_swirl_shape *s, size_t cells) {
    s->widths[s->commitment_count] = gp_swirl_width(&s->key->parameters, cells);
    s->total_width += s->widths[s->commitment_count++];
}

static void stack(gp_swirl_shape *s) {
    for (size_t t = 0; t < s->trace_count; t++)
        s->common_cells = add_part(s, t, 0, s->common_cells);
    add_commitment(s, s->common_cells);
    for (size_t t = 0; t < s->trace_count; t++)
        for (size_t j = 1; j < s->traces[t].air->part_count; j++)
            add_commitment(s, add_part(s, t, j, 0));
}

/* A term is below 2^59, and the sum is checked after each. */
static bool keeps_limit(const gp_swirl_shape *s, const uint32_t *limit) {
    uint64_t sum = 0;
    for (size_t t = 0; t < s->trace_count && sum < limit[s->key->air_count]; t++)
        sum += (uint64_t)limit[s->traces[t].id] << s->traces[t].log_lifted;
    return sum < limit[s->key->air_count];
}

static gp_status check_sizes(const gp_swirl_shape *s) {
    const gp_swirl_key *key = s->key;
    if (!s->common_cells) return GP_FAIL(GP_INVALID, "no AIR has a common trace");
    if (s->total_width > key->parameters.max_width)
        return GP_FAIL(GP_INVALID, "the traces stack into %zu columns, but the key allows %zu",
                       s->total_width, key->parameters.max_width);
    for (size_t i = 0; i < key->limit_count; i++)
        if (!keeps_limit(s, key->limits + i * (key->air_count + 1)))
            return GP_FAIL(GP_INVALID, "the traces are too high for the key's limit %zu", i);
    if (s->layers > GP_SWIRL_MAX_VARIABLES)
        return GP_FAIL(GP_INVALID, "the traces have 2^%d interactions or more",
                       GP_SWIRL_MAX_VARIABLES);
    return GP_OK;
}

gp_status gp_swirl_shape_new(gp_swirl_shape *shape, const gp_swirl_key *key,
                             const uint8_t *log_heights) {
    const size_t airs = key->air_count;
    gp_swirl_shape *s = shape;
    *s = (gp_swirl_shape){key};
    s->traces = GP_ARRAY(&s->arrays, gp_swirl_trace, airs);
    s->trace_of = GP_ARRAY(&s->arrays, size_t, airs);
    s->parts = GP_ARRAY(&s->arrays, gp_swirl_part, airs * GP_SWIRL_MAX_PARTS);
    s->widths = GP_ARRAY(&s->arrays, size_t, airs * GP_SWIRL_MAX_PARTS);
    GP_TRY(gp_arrays_status(&s->arrays));
    for (size_t id = 0; id < airs; id++) {
        GP_TRY(check_height(key, id, log_heights[id]));
        s->trace_of[id] = SIZE_MAX;
    }
    for (unsigned h = key->parameters.log_height + 1; h--;)
        for (size_t id = 0; id < airs; id++)
            if (log_heights[id] == h) add_trace(s, id, h);
    if (!s->trace_count) return GP_FAIL(GP_INVALID, "no AIR has a trace");
    stack(s);
    s->layers = gp_log2_up(s->leaves + 1);
    s->rounds = s->traces->log_lifted - key->parameters.log_skip;
    s->variables = (unsigned)gp_max(s->layers, s->traces->log_lifted);
    return check_sizes(s);
}

void gp_swirl_shape_free(gp_swirl_shape *shape) {
    gp_arrays_free(&shape->arrays);
    *shape = (gp_swirl_shape){0};
}
