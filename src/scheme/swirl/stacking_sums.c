/* The device's side of the stacked reduction. It reads the traces twice: to batch their columns,
 * and to evaluate them. A stretch takes one read. */
#include "device/matrix/multilinear.h"
#include "scheme/swirl/stacking.h"

/* A longer one saves a wait, and doubles the host's work. */
enum { LOG_STRETCH = 5 };

static gp_span take(gp_span *pool, size_t length) {
    const gp_span span = gp_subspan(*pool, 0, length);
    *pool = gp_subspan(*pool, length, pool->length - length);
    return span;
}

static gp_span cells_of(const gp_stacking *s, const gp_swirl_part *part) {
    return gp_span_of_cells(gp_swirl_columns(s->prover, part));
}

/* Room for the batches of the parts that have at least `least` bits. */
static gp_span new_batches(const gp_stacking *s, unsigned least) {
    const gp_swirl_shape *shape = s->prover->shape;
    size_t length = 0;
    GP_FOR_PARTS (part, shape)
        if (part->trace->log_lifted >= least)
            length += (size_t)1 << (part->trace->log_lifted - s->bound);
    return gp_span_new(s->prover->device, length);
}

/* tables[bits] becomes eq at r over a part's variables beyond the stretch. */
static void make_tables(gp_span *tables, const gp_stacking *s, unsigned least) {
    const gp_swirl_prover *p = s->prover;
    gp_matrix columns[GP_SWIRL_MAX_LOG_DOMAIN + 1];
    const unsigned firsts[GP_COUNT(columns)] = {0};
    size_t count = 0;
    GP_FOR_PARTS (part, p->shape) {
        const unsigned bits = part->trace->log_lifted;
        if (bits < least || tables[bits].length) continue;
        tables[bits] = gp_span_new(p->device, (size_t)1 << (bits - s->next));
        columns[count++] = tables[bits].column;
    }
    if (count)
        gp_matrix_eq_tables(columns, firsts, count, p->r + 1 + s->next - p->parameters->log_skip,
                            gp_bb4_of(GP_BB_RADIX));
}

/* Parts of `least` bits or more span the stretch. Those with one fewer have just ended, and their
 * columns lie in `ended`, still to be weighed by `high`. */
static void read_sums(gp_stacking *s, unsigned least, gp_span ended, gp_span high) {
    const gp_swirl_shape *shape = s->prover->shape;
    const size_t size = (size_t)1 << (s->next - s->bound);
    size_t length = 0, count = 0;
    GP_FOR_PARTS (part, shape) {
        const unsigned bits = part->trace->log_lifted;
        if (bits >= least) length += size << part->trace->air->rotates;
        if (bits + 1 == least) length += part->width;
    }
    gp_span tables[GP_SWIRL_MAX_LOG_DOMAIN + 1] = {0};
    make_tables(tables, s, least);
    const gp_span results = gp_span_new(s->prover->device, length);
    gp_span pool = results;
    GP_FOR_PARTS (part, shape) {
        const unsigned bits = part->trace->log_lifted;
        for (int next = 0; bits >= least && next <= part->trace->air->rotates; next++)
            s->list[count++] = (gp_weighing){take(&pool, size), s->batches[part - shape->parts],
                                             tables[bits], .delayed = next};
        if (bits + 1 == least)
            s->list[count++] =
                (gp_weighing){take(&pool, part->width), take(&ended, part->width * high.length),
                              high, .along = true};
    }
    gp_weigh(s->list, count);
    gp_span_read(s->results, results);
}

void gp_stacking_first_sums(gp_stacking *s) {
    const gp_swirl_prover *p = s->prover;
    gp_span pool = new_batches(s, 0);
    const gp_scope scope = gp_scope_open(p->device);
    const gp_span powers = gp_span_of_weights(p->device, s->powers, p->shape->column_count);
    for (size_t i = 0; i < p->shape->part_count; i++) {
        const gp_swirl_part *part = &p->shape->parts[i];
        s->batches[i] = take(&pool, (size_t)1 << part->trace->log_lifted);
        s->list[i] = (gp_weighing){s->batches[i], cells_of(s, part),
                                   gp_subspan(powers, part->first_column, part->width)};
    }
    gp_weigh(s->list, p->shape->part_count);
    s->next = p->parameters->log_skip;
    read_sums(s, 0, (gp_span){0}, (gp_span){0});
    gp_scope_close(p->device, scope);
}

/* A column is evaluated in two steps, so that neither table of weights is long. */
void gp_stacking_next_sums(gp_stacking *s) {
    const gp_swirl_prover *p = s->prover;
    const gp_swirl_shape *shape = p->shape;
    const unsigned bound = s->next, log_low = (unsigned)gp_min(bound, GP_LOG_LOW_TABLE);
    const size_t stretch = (size_t)1 << (bound - s->bound);
    size_t width = 0, count = 0;
    s->bound = bound;
    s->next = (unsigned)gp_min(bound + LOG_STRETCH, p->parameters->log_height);
    GP_FOR_PARTS (part, shape) {
        const unsigned bits = part->trace->log_lifted;
        if (bits > bound) s->next = (unsigned)gp_min(s->next, bits);
        if (bits == bound) width += part->width;
    }
    if (bound > shape->traces[0].log_lifted) return;

    gp_span batches = new_batches(s, bound + 1);
    const gp_scope scope = gp_scope_open(p->device);
    const gp_span binding = gp_span_of_weights(p->device, s->binding, stretch);
    const gp_span low = gp_span_of_weights(p->device, s->low, width ? (size_t)1 << log_low : 0);
    const gp_span high =
        gp_span_of_eq(p->device, p->u + 1 + log_low - p->parameters->log_skip, bound - log_low);
    const gp_span ended = gp_span_new(p->device, width * high.length);
    gp_span pool = ended;
    GP_FOR_PARTS (part, shape) {
        gp_span *batch = &s->batches[part - shape->parts];
        if (part->trace->log_lifted > bound) {
            s->list[count] = (gp_weighing){take(&batches, batch->length / stretch), *batch, binding,
                                           .along = true};
            *batch = s->list[count++].out;
        } else if (part->trace->log_lifted == bound) {
            s->list[count++] = (gp_weighing){take(&pool, part->width * high.length),
                                             cells_of(s, part), low, .along = true};
        }
    }
    gp_weigh(s->list, count);
    read_sums(s, bound + 1, ended, high);
    gp_scope_close(p->device, scope);
}
