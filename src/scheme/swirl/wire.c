/* Upstream's encoding of a proof. One walk through it both writes and reads: every count in it
 * follows from the key and the traces' heights. */
#include "format/witness.h"
#include "scheme/swirl/proof.h"

typedef struct {
    const gp_swirl_parameters *parameters;
    gp_buffer *out; /* NULL when reading */
    gp_cursor in;
    const char *file;
    gp_status status; /* the first fault */
} codec;

static void move(codec *c, void *data, size_t size) {
    if (c->out) {
        gp_buffer_append(c->out, data, size);
        return;
    }
    gp_take_into(&c->in, data, size);
    if (c->in.overrun && c->status == GP_OK)
        c->status = GP_FAIL(GP_BAD_FILE, "%s: the proof is cut short", c->file);
}

static void require(codec *c, bool holds, const char *what, const char *complaint) {
    if (!holds && c->status == GP_OK)
        c->status = GP_FAIL(GP_INVALID, "%s: %s %s", c->file, what, complaint);
}

static void move_count(codec *c, const char *what, size_t count) {
    uint32_t stored = (uint32_t)count;
    move(c, &stored, sizeof stored);
    if (stored != count && c->status == GP_OK)
        c->status = GP_FAIL(GP_INVALID, "%s: has %u for %s, but the key and the heights give %zu",
                            c->file, stored, what, count);
}

static void move_values(codec *c, const char *what, void *values, size_t count) {
    move(c, values, count * sizeof(gp_bb));
    require(c, c->out || gp_first_unreduced_small(values, count) == count, what,
            "hold a value that is not below the modulus");
}

static void move_ext(codec *c, const char *what, gp_bb4 *values, size_t count) {
    move_values(c, what, values, GP_BB4_DEGREE * count);
}

/* Every `stride`th of `count` times as many. */
static void move_spaced(codec *c, const char *what, gp_bb4 *values, size_t count, size_t stride) {
    for (size_t i = 0; i < count; i++)
        move_ext(c, what, &values[i * stride], 1);
}

/* After a count of groups. */
static void move_list(codec *c, const char *what, gp_bb4 *values, size_t count, size_t group) {
    move_count(c, what, count);
    move_ext(c, what, values, count * group);
}

static void move_digests(codec *c, const char *what, gp_digest *digests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[GP_SWIRL_DIGEST_SIZE];
        if (c->out) gp_swirl_digest_write(bytes, c->parameters->hash, digests[i]);
        move(c, bytes, sizeof bytes);
        require(c, c->out || gp_swirl_digest_read(&digests[i], c->parameters->hash, bytes), what,
                "hold a value that is not below the modulus, or are of another hash");
    }
}

static void move_presence(codec *c, const gp_swirl_shape *s) {
    for (size_t first = 0; first < s->key->air_count; first += 8) {
        unsigned bits = 0;
        for (unsigned i = 0; i < 8; i++)
            bits |= (unsigned)(gp_swirl_trace_of(s, first + i) != NULL) << i;
        uint8_t stored = (uint8_t)bits;
        move(c, &stored, 1);
        require(c, stored == bits, "the AIRs that are present", "go beyond the key's");
    }
}

static void move_preamble(codec *c, gp_swirl_proof *proof, const gp_swirl_shape *s) {
    const size_t airs = s->key->air_count;
    move_count(c, "the version", GP_SWIRL_CODEC_VERSION);
    move_digests(c, "the roots", proof->roots, 1);
    move_count(c, "the AIRs", airs);
    move_presence(c, s);
    for (size_t id = 0; id < airs; id++) {
        const gp_swirl_trace *t = gp_swirl_trace_of(s, id);
        if (!t) continue;
        move_count(c, "a height", t->log_height);
        move_count(c, "an AIR's cached roots", t->air->part_count - gp_first_cached(t->air));
        if (t->air->preprocessed) proof->roots[t->parts[1]->commitment] = t->air->root;
        for (size_t j = gp_first_cached(t->air); j < t->air->part_count; j++)
            move_digests(c, "the roots", &proof->roots[t->parts[j]->commitment], 1);
    }
    move_count(c, "the AIRs", airs);
    for (size_t id = 0; id < airs; id++) {
        const gp_swirl_trace *t = gp_swirl_trace_of(s, id);
        move_count(c, "an AIR's public values", t ? t->air->public_count : 0);
        if (t)
            move_values(c, "the public values", proof->publics + t->first_public,
                        t->air->public_count);
    }
}

/* Both numerators come first here. */
static void move_gkr(codec *c, gp_swirl_gkr_proof *gkr, const gp_swirl_shape *s) {
    move_values(c, "the nonces", &gkr->nonce, 1);
    move_ext(c, "GKR's claims", &gkr->denominator, 1);
    move_count(c, "GKR's layers", s->layers);
    for (size_t i = 0; i < 2 * (size_t)s->layers; i++)
        move_spaced(c, "GKR's claims", &gkr->claims[i / 2 * 4 + i % 2], 2, 2);
    move_ext(c, "GKR's rounds", gkr->rounds, 3 * gp_rounds_before(s->layers));
}

static void move_openings(codec *c, gp_bb4 *openings, const gp_swirl_trace *t) {
    move_count(c, "an AIR's parts", t->air->part_count);
    for (size_t j = 0; j < t->air->part_count; j++) {
        const size_t count = t->parts[j]->width << t->air->rotates;
        move_count(c, "a part's openings", count);
        move_spaced(c, "the columns' openings", openings + 2 * t->parts[j]->first_column, count,
                    t->air->rotates ? 1 : 2);
    }
}

static void move_constraints(codec *c, gp_swirl_constraint_proof *proof, const gp_swirl_shape *s) {
    const unsigned degree = c->parameters->degree + 1;
    move_count(c, "the traces' sums", s->trace_count);
    move_spaced(c, "the traces' sums", proof->sums, s->trace_count, 2);
    move_spaced(c, "the traces' sums", proof->sums + 1, s->trace_count, 2);
    move_list(c, "the constraints' coefficients", proof->skip,
              gp_skip_length(c->parameters->log_skip, degree), 1);
    move_count(c, "the constraints' rounds", s->rounds);
    if (s->rounds) move_count(c, "the degree of the constraints' rounds", degree);
    move_ext(c, "the constraints' rounds", proof->rounds, (size_t)s->rounds * degree);
    for (size_t t = 0; t < s->trace_count; t++)
        move_openings(c, proof->openings, &s->traces[t]);
}

static void move_stacking(codec *c, gp_swirl_stacking_proof *proof, const gp_swirl_shape *s) {
    const gp_swirl_parameters *p = c->parameters;
    move_list(c, "the stacking's coefficients", proof->skip, gp_skip_length(p->log_skip, 2), 1);
    move_list(c, "the stacking's rounds", proof->rounds, p->log_height - p->log_skip, 2);
    move_count(c, "the commitments", s->commitment_count);
    for (size_t i = 0, first = 0; i < s->commitment_count; first += s->widths[i++])
        move_list(c, "the stacked openings", proof->openings + first, s->widths[i], 1);
}

static void move_rows(codec *c, gp_swirl_opened *opened) {
    move_values(c, "the opened rows", opened->rows,
                opened->queries * opened->width << c->parameters->log_fold);
}

static void move_paths(codec *c, gp_swirl_opened *trees, size_t count) {
    for (size_t i = 0; i < count; i++)
        move_digests(c, "the paths", trees[i].paths, trees[i].queries * trees[i].depth);
}

static void move_queries(codec *c, gp_swirl_whir_proof *whir, const gp_swirl_shape *s) {
    const size_t folded = c->parameters->rounds - 1;
    move_count(c, "the commitments", s->commitment_count);
    move_count(c, "the queries", whir->stacked->queries);
    move_count(c, "a path's length", whir->stacked->depth);
    for (size_t i = 0; i < s->commitment_count; i++)
        move_count(c, "a stacked width", s->widths[i]);
    for (size_t i = 0; i < s->commitment_count; i++)
        move_rows(c, &whir->stacked[i]);
    move_paths(c, whir->stacked, s->commitment_count);
    for (size_t i = 0; i < folded; i++) {
        move_count(c, "the queries", whir->folded[i].queries);
        move_rows(c, &whir->folded[i]);
    }
    move_count(c, "a path's length", folded ? whir->folded->depth : 0);
    move_paths(c, whir->folded, folded);
}

static void move_whir(codec *c, gp_swirl_whir_proof *whir, const gp_swirl_shape *s) {
    const gp_swirl_parameters *p = c->parameters;
    const size_t folds = (size_t)p->rounds * p->log_fold;
    move_values(c, "the nonces", &whir->mu_nonce, 1);
    move_list(c, "WHIR's rounds", whir->rounds, folds, 2);
    move_count(c, "WHIR's roots", p->rounds - 1);
    move_digests(c, "WHIR's roots", whir->roots, p->rounds - 1);
    move_ext(c, "the values out of the domain", whir->outside, p->rounds - 1);
    move_values(c, "the nonces", whir->fold_nonces, folds);
    move_values(c, "the nonces", whir->query_nonces, p->rounds);
    move_queries(c, whir, s);
    move_list(c, "the final coefficients", whir->final, (size_t)1 << p->log_final, 1);
}

static void move_proof(codec *c, gp_swirl_proof *proof, const gp_swirl_shape *s) {
    move_preamble(c, proof, s);
    move_gkr(c, &proof->gkr, s);
    move_constraints(c, &proof->constraints, s);
    move_stacking(c, &proof->stacking, s);
    move_whir(c, &proof->whir, s);
}

gp_status gp_swirl_proof_write(gp_document *document, gp_swirl_proof *proof,
                               const gp_swirl_shape *shape) {
    gp_buffer_reserve(&document->binary, gp_swirl_proof_size(shape));
    move_proof(&(codec){&shape->key->parameters, &document->binary}, proof, shape);
    return gp_swirl_adopt(document, GP_PROOF);
}

/* A first look, for the heights alone. */
static gp_status read_shape(gp_swirl_shape *shape, const gp_swirl_key *key, codec c) {
    uint8_t present[GP_SWIRL_MAX_AIRS / 8] = {0}, log_heights[GP_SWIRL_MAX_AIRS];
    move_count(&c, "the version", GP_SWIRL_CODEC_VERSION);
    gp_take(&c.in, GP_SWIRL_DIGEST_SIZE);
    require(&c, gp_take_u32(&c.in) == key->air_count, "the proof",
            "has another number of AIRs, so it is for another key");
    move(&c, present, gp_div_up(key->air_count, 8));
    for (size_t id = 0; id < key->air_count; id++) {
        const size_t cached = key->airs[id].part_count - gp_first_cached(&key->airs[id]);
        log_heights[id] = GP_ABSENT;
        if (!(present[id / 8] >> id % 8 & 1)) continue;
        log_heights[id] = (uint8_t)gp_min(gp_take_u32(&c.in), GP_ABSENT - 1);
        move_count(&c, "an AIR's cached roots", cached);
        gp_take(&c.in, cached * GP_SWIRL_DIGEST_SIZE);
    }
    GP_TRY(c.status);
    const gp_status status = gp_swirl_shape_new(shape, key, log_heights);
    return status == GP_INVALID ? GP_FAIL(status, "%s: %s", c.file, gp_error()) : status;
}

/* In memory, a proof has at most twice its bytes, and a root and a header for each commitment. */
gp_status gp_swirl_proof_read(gp_swirl_proof *proof, gp_swirl_shape *shape, const gp_swirl_key *key,
                              const gp_document *document) {
    codec c = {&key->parameters, .in = {gp_buffer_bytes(&document->binary)}, document->name};
    GP_TRY(read_shape(shape, key, c));
    if (gp_swirl_proof_size(shape) / 2 > c.in.rest.size + 64 * shape->commitment_count)
        return GP_BAD_INPUT(document, "the proof is cut short, or is for another key");
    GP_TRY(gp_swirl_proof_new(proof, shape));
    move_proof(&c, proof, shape);
    GP_TRY(c.status);
    return c.in.rest.size ? GP_BAD_INPUT(document, "%zu bytes follow the proof", c.in.rest.size)
                          : GP_OK;
}
