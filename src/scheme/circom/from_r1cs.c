/* Turns R1CS constraints into gates. The verification key depends on every choice here, and must
 * equal snarkjs's; docs/plonk.md states the rules. */
#include <omp.h>
#include <stdlib.h>

#include "format/r1cs.h"
#include "scheme/circom/builder.h"

/* What a thread converts at a time. */
#define PIECE_BYTES ((size_t)1 << 20)

typedef gp_r1cs_term term;

/* Terms by ascending wire. */
typedef struct {
    term *terms;
    size_t count;
} sum;

/* A sum that fits a gate; terms that it lacks are wire 0 with weight 0. */
typedef struct {
    term terms[GP_WIDTH];
    gp_fr constant;
} short_sum;

/* Cuts `s` down to `limit` terms, using its array as a ring: the two oldest terms leave, and the
 * wire of their sum joins. */
static short_sum shorten(gp_gate_builder *builder, sum s, size_t limit) {
    short_sum out = {0};
    if (s.count && s.terms[0].wire == 0) {
        out.constant = s.terms[0].weight;
        s = (sum){s.terms + 1, s.count - 1};
    }
    size_t oldest = 0, left = s.count;
    for (; left > limit; left--, oldest += 2) {
        const term x = s.terms[oldest % s.count], y = s.terms[(oldest + 1) % s.count];
        const uint32_t wire = gp_gate_builder_add_sum(
            builder, &(gp_sum_wire){{x.wire, y.wire}, {x.weight, y.weight}});
        const gp_fr selectors[GP_SELECTORS] = {
            [GP_QL] = gp_fr_neg(x.weight), [GP_QR] = gp_fr_neg(y.weight), [GP_QO] = gp_fr_one()};
        gp_gate_builder_add_gate(builder, (uint32_t[]){x.wire, y.wire, wire}, selectors);
        s.terms[(oldest + left) % s.count] = (term){gp_fr_one(), wire};
    }
    for (size_t i = 0; i < left; i++)
        out.terms[i] = s.terms[(oldest + i) % s.count];
    return out;
}

/* s = 0 */
static void add_linear(gp_gate_builder *builder, sum s) {
    const short_sum cut = shorten(builder, s, GP_WIDTH);
    const term *t = cut.terms;
    gp_gate_builder_add_gate(builder, (uint32_t[]){t[0].wire, t[1].wire, t[2].wire},
                             (gp_fr[]){{{0}}, t[0].weight, t[1].weight, t[2].weight, cut.constant});
}

/* a * b - c = 0 */
static void add_product(gp_gate_builder *builder, const sum sides[3]) {
    short_sum cut[3];
    for (int side = 0; side < 3; side++)
        cut[side] = shorten(builder, sides[side], 1);
    const term a = cut[0].terms[0], b = cut[1].terms[0], c = cut[2].terms[0];
    const gp_fr selectors[GP_SELECTORS] = {
        [GP_QM] = gp_fr_mul(a.weight, b.weight),
        [GP_QL] = gp_fr_mul(a.weight, cut[1].constant),
        [GP_QR] = gp_fr_mul(b.weight, cut[0].constant),
        [GP_QO] = gp_fr_neg(c.weight),
        [GP_QC] = gp_fr_sub(gp_fr_mul(cut[0].constant, cut[1].constant), cut[2].constant)};
    gp_gate_builder_add_gate(builder, (uint32_t[]){a.wire, b.wire, c.wire}, selectors);
}

/* k * x - y. Terms that cancel stay, with weight 0. */
static void merge(gp_buffer *out, gp_fr k, sum x, sum y) {
    out->size = 0;
    for (size_t i = 0, j = 0; i < x.count || j < y.count;) {
        const uint32_t x_wire = i < x.count ? x.terms[i].wire : UINT32_MAX;
        const uint32_t y_wire = j < y.count ? y.terms[j].wire : UINT32_MAX;
        term t = {gp_fr_zero(), x_wire < y_wire ? x_wire : y_wire};
        if (x_wire == t.wire) t.weight = gp_fr_mul(k, x.terms[i++].weight);
        if (y_wire == t.wire) t.weight = gp_fr_sub(t.weight, y.terms[j++].weight);
        gp_buffer_append(out, &t, sizeof t);
    }
}

static sum take(const gp_buffer *buffer, bool drop_zeros) {
    const sum all = {buffer->data, buffer->size / sizeof(term)};
    if (!drop_zeros) return all;
    sum kept = {all.terms};
    for (size_t i = 0; i < all.count; i++)
        if (!gp_fr_is_zero(all.terms[i].weight)) kept.terms[kept.count++] = all.terms[i];
    return kept;
}

static bool is_constant(sum s) {
    return s.count == 1 && s.terms[0].wire == 0;
}

/* buffers[3] is spare room. */
static void add_constraint(gp_gate_builder *builder, gp_buffer buffers[4], bool drop_zeros) {
    const sum a = take(&buffers[0], drop_zeros), b = take(&buffers[1], drop_zeros),
              c = take(&buffers[2], drop_zeros);
    if (!a.count || !b.count) {
        add_linear(builder, c);
    } else if (is_constant(a) || is_constant(b)) {
        const sum factor = is_constant(a) ? a : b, other = is_constant(a) ? b : a;
        merge(&buffers[3], factor.terms[0].weight, other, c);
        add_linear(builder, take(&buffers[3], drop_zeros));
    } else {
        add_product(builder, (sum[]){a, b, c});
    }
    builder->out_of_memory |= buffers[3].failed;
}

/* Constraints `first` to `end`, with the file read up to them. */
typedef struct {
    gp_r1cs r1cs;
    uint32_t first, end;
} piece;

static void cut_pieces(gp_buffer *pieces, gp_r1cs *r1cs) {
    for (uint32_t next = 0; next < r1cs->constraints;) {
        piece p = {*r1cs, next};
        for (; next < r1cs->constraints &&
               p.r1cs.unread.rest.size - r1cs->unread.rest.size < PIECE_BYTES;
             next++)
            gp_r1cs_skip(r1cs);
        p.end = next;
        gp_buffer_append(pieces, &p, sizeof p);
    }
}

static gp_status add_piece(gp_gate_builder *builder, piece p, bool drop_zeros) {
    gp_buffer buffers[4] = {0};
    gp_status status = gp_gate_builder_check(builder);
    for (uint32_t i = p.first; i < p.end && status == GP_OK; i++) {
        status = gp_r1cs_read(&p.r1cs, i, buffers);
        if (status != GP_OK) break;
        add_constraint(builder, buffers, drop_zeros);
        status = gp_gate_builder_check(builder);
    }
    for (size_t i = 0; i < GP_COUNT(buffers); i++)
        free(buffers[i].data);
    return status;
}

/* Builds pieces apart on all threads, and appends them in order up to the first that fails. Returns
 * how many it appended. */
static size_t add_side_by_side(gp_gate_builder *builder, const piece *pieces, size_t count,
                               bool drop_zeros) {
    size_t added = 0;
    _Atomic bool stopped = false;
#pragma omp parallel for ordered schedule(dynamic)
    for (size_t i = 0; i < count; i++) {
        const gp_r1cs *r1cs = &pieces[i].r1cs;
        gp_gates gates = {0};
        gp_gate_builder own = {0};
        const bool built =
            !stopped &&
            gp_gate_builder_start(&own, &gates, r1cs->name, r1cs->wires, 0, 0) == GP_OK &&
            add_piece(&own, pieces[i], drop_zeros) == GP_OK;
#pragma omp ordered
        {
            stopped = stopped || !built || gp_gate_builder_check(builder) != GP_OK;
            if (!stopped) gp_gate_builder_append(builder, &own);
            added += !stopped;
        }
        gp_gate_builder_free(&own);
        gp_gates_free(&gates);
    }
    return added;
}

/* Messages are kept per thread, so this one meets the first fault again. */
static gp_status add_all(gp_gate_builder *builder, gp_r1cs *r1cs, gp_buffer *list,
                         bool drop_zeros) {
    for (uint32_t wire = 1; wire <= r1cs->publics; wire++)
        add_linear(builder, (sum){&(term){gp_fr_one(), wire}, 1});
    cut_pieces(list, r1cs);
    if (list->failed) return GP_NO_MEMORY();
    const piece *pieces = list->data;
    const size_t count = list->size / sizeof *pieces;
    const bool threaded = count > 1 && omp_get_max_threads() > 1;
    for (size_t i = threaded ? add_side_by_side(builder, pieces, count, drop_zeros) : 0; i < count;
         i++)
        GP_TRY(add_piece(builder, pieces[i], drop_zeros));
    return gp_r1cs_end(r1cs);
}

gp_status gp_gates_from_r1cs(gp_gates *gates, const gp_input *input, bool drop_zero_terms) {
    gp_r1cs r1cs;
    GP_TRY(gp_r1cs_open(&r1cs, input));
    gp_gate_builder builder;
    gp_buffer pieces = {0};
    gp_status status = gp_gate_builder_start(&builder, gates, input->name, r1cs.wires, r1cs.publics,
                                             (size_t)r1cs.publics + r1cs.constraints);
    if (status == GP_OK) status = add_all(&builder, &r1cs, &pieces, drop_zero_terms);
    free(pieces.data);
    return gp_gate_builder_finish(&builder, status);
}
