/* One thread's share of a gp_course over BabyBear. Values are in Montgomery form. */
#ifndef GPUPROVE_CPU_MATRIX_COURSE_H
#define GPUPROVE_CPU_MATRIX_COURSE_H

#include "cpu/babybear.h"
#include "cpu/matrix/rows.h"

enum { STRETCH = 16 * ROWS };

/* A stretch of rows in one layer, and the block in hand. */
typedef struct {
    const gp_routine_data *data;
    gp_routine_kind kind;
    size_t layer, first, end;
    block weights[GP_BB4_DEGREE], planes[GP_BB4_DEGREE];
    uint64_t totals[GP_MAX_SUMS][GP_BB4_DEGREE][ROWS];
} stretch;

static inline size_t stretch_count(const gp_routine_data *data) {
    return gp_div_up(data->rows, STRETCH) * data->course.layers;
}

static inline void start_stretch(stretch *s, const gp_routine_data *data, gp_routine_kind kind,
                                 size_t index) {
    s->data = data;
    s->kind = kind;
    s->layer = index % data->course.layers;
    s->first = index / data->course.layers * STRETCH;
    s->end = gp_min(s->first + STRETCH, data->rows);
    if (gp_is_sum(kind)) memset(s->totals, 0, sizeof s->totals);
}

/* Rows beyond the last weigh nothing. */
static inline void start_block(stretch *s) {
    const gp_course *course = &s->data->course;
    for (size_t i = 0; i < ROWS && gp_is_sum(s->kind); i++) {
        const size_t row = s->first + i, index = row >> course->log_period << course->log_step;
        FOR_PARTS (k)
            s->weights[k].row[i] = row < s->end ? course->weights[k * course->plane + index] : 0;
    }
}

static inline void load_cell(block *out, const stretch *s, uint32_t source, uint32_t column,
                             uint32_t rotation) {
    const gp_routine_data *data = s->data;
    const gp_bb *cells = data->sources[source];
    load_rows(out, cells + s->layer * data->course.layer_stride + column * data->rows,
              s->first + rotation, data->rows, data->course.log_spread);
    if (s->kind == GP_BB_SCALED_SUM) return;
    FOR_BLOCK(i) out->part[i] = to_montgomery(out->part[i]);
}

LANE_INLINE quartic quartic_at(const block planes[GP_BB4_DEGREE], int i) {
    return (quartic){{planes[0].part[i], planes[1].part[i], planes[2].part[i], planes[3].part[i]}};
}

static inline void add_up(stretch *s, uint32_t output) {
    for (int i = 0; i < REGISTERS; i++) {
        const quartic weighed = quartic_mul(quartic_at(s->planes, i), quartic_at(s->weights, i));
        FOR_PARTS (k)
            for (int lane = 0; lane < WORDS; lane++)
                s->totals[output][k][i * WORDS + lane] += weighed.c[k][lane];
    }
}

static inline void store_cell(stretch *s, uint32_t column, uint32_t plane, const block *value) {
    const gp_routine_data *data = s->data;
    if (gp_is_sum(s->kind)) {
        s->planes[plane] = *value;
        if (plane == GP_BB4_DEGREE - 1) add_up(s, column);
        return;
    }
    FOR_BLOCK(i) s->planes->part[i] = from_montgomery(value->part[i]);
    gp_bb *out = data->sources[GP_OUTPUT];
    store_rows(out + plane * data->course.plane + column * data->rows, s->first, data->rows,
               s->planes);
}

/* Touches no output that the stretch has added nothing to. */
static inline void end_stretch(const stretch *s) {
    const gp_course *course = &s->data->course;
    const size_t period = (size_t)1 << course->log_period;
    uint64_t *out = s->data->sources[GP_OUTPUT];
    for (size_t output = 0; output < GP_MAX_SUMS && gp_is_sum(s->kind); output++)
        for (size_t i = 0; i < GP_BB4_DEGREE * period; i++) {
            uint64_t total = 0;
            for (size_t row = i / GP_BB4_DEGREE; row < ROWS; row += period)
                total += s->totals[output][i % GP_BB4_DEGREE][row];
            const size_t at = (output * course->layers + s->layer) * GP_BB4_DEGREE * period + i;
            if (total) __atomic_fetch_add(&out[at], total, __ATOMIC_RELAXED);
        }
}

#endif
