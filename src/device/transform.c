/* NTTs and bit reversal.
 *
 * With m = n / P, piece t of the values lies on a coset where X^m is a constant c[t]. So it is a
 * local transform of the residue modulo X^m - c[t]. The P residues' coefficients i are in turn a
 * small transform of coefficients i, i + m, ..., which share a piece. One exchange lies between. */
#include "device/internal.h"

void gp_use_generator(gp_device *device, uint64_t generator) {
    device->largest_root = gp_fr_root_from(generator, GP_FR_TWO_ADICITY);
}

gp_fr gp_domain_root(const gp_device *device, unsigned log_n) {
    return gp_fr_pow(device->largest_root, UINT64_C(1) << (GP_FR_TWO_ADICITY - log_n));
}

static bool same_transform(const gp_ntt *a, const gp_ntt *b) {
    return a->field == b->field && a->log_n == b->log_n && a->inverse == b->inverse &&
           a->reversed_in == b->reversed_in && a->reversed_out == b->reversed_out &&
           gp_element_equal(a->field, a->root, b->root) &&
           gp_element_equal(a->field, a->shift, b->shift);
}

gp_block *gp_twiddles_for(gp_shard *shard, const gp_ntt *ntt) {
    gp_device *device = shard->device;
    for (size_t i = 0; i < device->twiddle_count; i++)
        if (device->twiddles[i].block->shard == shard &&
            same_transform(&device->twiddles[i].ntt, ntt))
            return device->twiddles[i].block;
    const size_t bytes = GP_ASK(shard, twiddles_size, ntt);
    const bool kept = device->twiddle_count < GP_COUNT(device->twiddles);
    gp_block *block = kept ? gp_block_new_lasting(shard, bytes) : gp_block_new(shard, bytes, 1);
    if (kept) {
        device->twiddles[device->twiddle_count].ntt = *ntt;
        device->twiddles[device->twiddle_count++].block = block;
    }
    GP_BRING(block);
    GP_RUN(shard, twiddles, gp_at(block, 0), ntt);
    return block;
}

static void transform_locally(gp_block *out, gp_block *in, size_t length, size_t columns,
                              const gp_ntt *ntt) {
    gp_block *twiddles = gp_twiddles_for(out->shard, ntt);
    GP_BRING(out, in, twiddles);
    GP_RUN(out->shard, ntt, gp_at(out, 0), gp_at(in, 0), length, columns, ntt, gp_at(twiddles, 0));
}

/* The transform between a piece's values and its residue. */
static gp_ntt piece_transform(const gp_ntt *ntt, size_t piece, size_t pieces) {
    const gp_field f = ntt->field;
    return (gp_ntt){f, gp_element_pow(f, ntt->root, pieces),
                    gp_element_mul(f, ntt->shift, gp_element_pow(f, ntt->root, piece)),
                    ntt->log_n - gp_log2_up(pieces), ntt->inverse};
}

/* The small transform: P points on the coset of shift^m. */
static gp_across crossing(const gp_ntt *ntt, size_t pieces) {
    const gp_field f = ntt->field;
    const size_t m = ((size_t)1 << ntt->log_n) / pieces;
    const gp_element root = gp_element_pow(f, ntt->root, ntt->inverse ? m * (pieces - 1) : m);
    const gp_element shift = gp_element_pow(f, ntt->shift, m), one = gp_element_one(f);
    const gp_element ratio = ntt->inverse ? gp_element_inv(f, shift) : one;
    gp_across across = {f,
                        pieces,
                        {ntt->inverse ? one : shift},
                        {ntt->inverse ? gp_element_inv(f, gp_element_from_u64(f, pieces)) : one}};
    for (size_t t = 1; t < pieces; t++) {
        across.points[t] = gp_element_mul(f, across.points[t - 1], root);
        across.factors[t] = gp_element_mul(f, across.factors[t - 1], ratio);
    }
    return across;
}

static void step_across(gp_block *out, gp_block *in, size_t length, size_t width,
                        const gp_across *across) {
    GP_BRING(out, in);
    GP_RUN(out->shard, across, gp_at(out, 0), gp_at(in, 0), length, width, across);
}

/* Row t of piece s's small transforms is coefficients s, s + P, ... of residue t. At each turn
 * every piece has another partner, so no link is wanted twice. */
static void trade(gp_block *const *rows, gp_block *const *residues, size_t width, bool inverse) {
    const gp_device *device = rows[0]->shard->device;
    gp_exchange exchange = {0};
    GP_FOR_PIECES (turn, device) {
        GP_FOR_PIECES (s, device) {
            const size_t t = s ^ turn;
            const gp_view row = gp_block_view(&rows[s], t * width, 1),
                          residue = gp_block_view(&residues[t], s, device->layout.pieces);
            gp_exchange_add(&exchange, inverse ? row : residue, inverse ? residue : row, width);
        }
    }
    gp_exchange_run(&exchange);
}

static bool can_split(const gp_device *device, unsigned log_n) {
    return log_n >= 2 * gp_log2_up(device->layout.pieces);
}

/* One column, in natural orders. The first step's result waits in `out`. */
static void transform_split(gp_poly *out, const gp_poly *in, size_t length, const gp_ntt *ntt) {
    gp_device *device = in->device;
    const size_t pieces = device->layout.pieces, m = ((size_t)1 << ntt->log_n) / pieces;
    const gp_across across = crossing(ntt, pieces);
    gp_block *const *results = gp_handle_of(out)->pieces, *traded[GP_MAX_PIECES] = {0};
    GP_FOR_PIECES (p, device) {
        const gp_ntt own = piece_transform(ntt, p, pieces);
        if (ntt->inverse)
            transform_locally(results[p], gp_piece(in, p), m, 1, &own);
        else
            step_across(results[p], gp_piece(in, p), gp_dealt(device, p, length), m / pieces,
                        &across);
        traded[p] = gp_block_new(results[p]->shard, m, results[p]->size);
    }
    trade(ntt->inverse ? traded : results, ntt->inverse ? results : traded, m / pieces,
          ntt->inverse);
    GP_FOR_PIECES (p, device) {
        const gp_ntt own = piece_transform(ntt, p, pieces);
        if (ntt->inverse)
            step_across(results[p], traded[p], m, m / pieces, &across);
        else
            transform_locally(results[p], traded[p], m, 1, &own);
        gp_block_free(traded[p]);
    }
}

/* Each piece's shard takes some whole columns. */
static void transform_dealt(gp_poly *out, const gp_poly *in, size_t length, size_t columns,
                            const gp_ntt *ntt) {
    gp_device *device = in->device;
    const size_t n = (size_t)1 << ntt->log_n, size = gp_type_size(in->type);
    gp_block *inputs[GP_MAX_PIECES], *results[GP_MAX_PIECES];
    gp_exchange exchange = {0};
    size_t done = 0;
    GP_FOR_PIECES (p, device) {
        inputs[p] =
            gp_block_new(gp_shard_of(device, p), gp_dealt(device, p, columns) * length, size);
        gp_exchange_add(&exchange, gp_block_view(&inputs[p], 0, 1), gp_view_of(in, done, 1),
                        inputs[p]->length);
        done += inputs[p]->length;
    }
    gp_exchange_run(&exchange);
    GP_FOR_PIECES (p, device) {
        const size_t own = gp_dealt(device, p, columns);
        results[p] = gp_block_new(inputs[p]->shard, own * n, size);
        if (own) transform_locally(results[p], inputs[p], length, own, ntt);
        gp_block_free(inputs[p]);
    }
    done = 0;
    GP_FOR_PIECES (p, device) {
        gp_exchange_add(&exchange, gp_view_of(out, done, 1), gp_block_view(&results[p], 0, 1),
                        results[p]->length);
        done += results[p]->length;
    }
    gp_exchange_run(&exchange);
}

/* The elements of one residue modulo P, reversed among themselves, are a stretch of the result.
 * `out` may be `in`. */
static void reverse(gp_poly *out, const gp_poly *in, gp_field field, unsigned log_n) {
    gp_device *device = in->device;
    const unsigned log_parts = (unsigned)gp_min(gp_log2_up(device->layout.pieces), log_n);
    const size_t parts = (size_t)1 << log_parts, m = (size_t)1 << (log_n - log_parts);
    const gp_scope scope = gp_scope_open(device);
    gp_block *stretches[GP_MAX_PIECES];
    gp_exchange exchange = {0};
    for (size_t p = 0; p < parts; p++) {
        gp_block *own = stretches[p] =
            gp_block_new(gp_shard_of(device, p), m, gp_facts(field).size);
        gp_exchange_add(&exchange, gp_block_view(&own, 0, 1), gp_view_of(in, p, parts), m);
        gp_exchange_run(&exchange);
        GP_BRING(own);
        GP_RUN(own->shard, reverse, gp_at(own, 0), field, log_n - log_parts, 1);
    }
    for (size_t p = 0; p < parts; p++)
        gp_exchange_add(&exchange, gp_view_of(out, gp_reverse_bits(p, log_parts) * m, 1),
                        gp_block_view(&stretches[p], 0, 1), m);
    gp_exchange_run(&exchange);
    gp_scope_close(device, scope);
}

void gp_transform_columns(gp_poly *out, const gp_poly *in, size_t length, size_t columns,
                          const gp_ntt *ntt) {
    gp_device *device = in->device;
    GP_REQUIRE(device, in != out && in->type == out->type && in->type == gp_type_of(ntt->field));
    GP_REQUIRE(device, length == (size_t)1 << ntt->log_n || !(ntt->inverse || ntt->reversed_in));
    gp_check_range(in, 0, columns * length);
    gp_note_writing(out, 0, columns << ntt->log_n);
    const gp_scope scope = gp_scope_open(device);
    if (device->layout.pieces == 1) {
        transform_locally(gp_piece(out, 0), gp_piece(in, 0), length, columns, ntt);
    } else if (columns != 1 || !can_split(device, ntt->log_n)) {
        transform_dealt(out, in, length, columns, ntt);
    } else {
        gp_poly *natural =
            ntt->reversed_in ? gp_poly_new(device, in->name, in->type, in->form, length) : NULL;
        if (natural) reverse(natural, in, ntt->field, ntt->log_n);
        transform_split(out, natural ? natural : in, length, ntt);
        gp_poly_free(natural);
        if (ntt->reversed_out) reverse(out, out, ntt->field, ntt->log_n);
    }
    gp_scope_close(device, scope);
}

static gp_poly *transform(const char *name, const gp_poly *in, unsigned log_n, gp_form form,
                          size_t length) {
    gp_device *device = in->device;
    GP_REQUIRE(device, in->form.coefficients != form.coefficients && length >> log_n);
    const gp_fr shift = form.coefficients ? in->form.shift : form.shift;
    const gp_ntt ntt = {
        GP_BN254, {gp_domain_root(device, log_n)}, {shift}, log_n, form.coefficients};
    gp_poly *out = gp_poly_new(device, name, GP_TYPE_FR, form, length);
    gp_transform_columns(out, in, in->length, 1, &ntt);
    return out;
}

gp_poly *gp_interpolate(const char *name, const gp_poly *values, size_t length) {
    const unsigned log_n = gp_log2_up(values->length);
    GP_REQUIRE(values->device, values->length == (size_t)1 << log_n);
    gp_poly *out = transform(name, values, log_n, GP_COEFFICIENTS, length);
    gp_poly_clear(out, values->length, length - values->length);
    return out;
}

gp_poly *gp_evaluate_on(const gp_poly *coefficients, unsigned log_n, gp_form form) {
    return transform(coefficients->name, coefficients, log_n, form, (size_t)1 << log_n);
}
