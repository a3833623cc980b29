/* Coset c of 2^k holds rows c, c + 2^k, ..., so it has whole leaves. The cosets are as long as the
 * columns if one kernel can encode those, whose rows are then split, or if they are not kept.
 * Otherwise the codeword is a single one. */
#include "device/matrix/codeword.h"

#include <stdlib.h>
#include <string.h>

#include "device/matrix/internal.h"

enum {
    LOG_STRIP_CELLS = 24,  /* of columns that are made only to be used at once */
    LOG_BUSY_THREADS = 17, /* a thread joins rows' digests only while this many are left */
};

void gp_matrix_encode_blocks(gp_matrix out, gp_matrix in, unsigned log_block) {
    GP_REQUIRE(out.device, log_block <= GP_MAX_LOG_BLOCK && in.rows >> log_block &&
                               out.rows == in.rows && out.columns == in.columns);
    GP_BRING(out.block, in.block == out.block ? NULL : in.block);
    GP_MATRIX_RUN(gp_holder(out), encode_blocks, gp_cells(out), gp_cells(in), in.rows * in.columns,
                  log_block);
}

static size_t strip_width(size_t width, size_t rows) {
    return gp_min(width, gp_div_up(1 << LOG_STRIP_CELLS, rows));
}

static void encode_split(gp_matrix out, gp_matrix in, const gp_encoding *encoding) {
    gp_shard *shard = gp_holder(out);
    gp_block *scratch = gp_block_new(shard, GP_MATRIX_ASK(shard, encode_size, encoding), 1);
    GP_BRING(out.block, in.block, scratch);
    GP_MATRIX_RUN(shard, encode, gp_cells(out), gp_cells(in), encoding, gp_at(scratch, 0));
    gp_block_free(scratch);
}

static void encode_natural(gp_matrix out, gp_matrix in, const gp_encoding *e) {
    const size_t most = e->log_block ? strip_width(in.columns, in.rows) : in.columns;
    gp_matrix room = gp_bb_matrix_new(in.device, in.rows, e->log_block ? most : 0);
    for (size_t column = 0; column < in.columns; column += most) {
        const size_t width = gp_min(most, in.columns - column);
        const gp_matrix strip = gp_matrix_slice(e->log_block ? room : in, 0, width);
        if (e->log_block)
            gp_matrix_encode_blocks(strip, gp_matrix_slice(in, column, width), e->log_block);
        for (size_t c = 0; c < e->count; c++)
            gp_matrix_extend_to(
                gp_matrix_view(out, c * e->pitch + column * out.rows, out.rows, width), strip,
                gp_bb_pow(gp_bb_root(e->log_rows), e->first + c));
    }
    gp_matrix_free(&room);
}

/* Writes the columns that `c` names to `room`, from its column `place` on. Returns those and all
 * after them. */
static gp_matrix encode(gp_matrix room, size_t place, const gp_codeword *codeword,
                        const gp_cosets *c) {
    const gp_matrix out = gp_matrix_slice(room, place, room.columns - place);
    const gp_matrix in = gp_matrix_slice(codeword->columns, c->begin, c->end - c->begin);
    const gp_encoding encoding = {in.columns,
                                  c->first,
                                  c->count,
                                  c->pitch,
                                  gp_log2_up(in.rows),
                                  codeword->code.log_block,
                                  codeword->code.log_rows};
    if (in.columns) (c->log_split ? encode_split : encode_natural)(out, in, &encoding);
    return out;
}

/* All the cosets, with room for `columns` each. */
static gp_cosets cosets_of(const gp_codeword *codeword, size_t columns) {
    const gp_code code = codeword->code;
    const unsigned log_n = gp_log2_up(codeword->columns.rows),
                   log_split = gp_log_split(log_n, code.log_block);
    const unsigned log_rows = log_split || !code.kept ? log_n : code.log_rows,
                   log_cosets = code.log_rows - log_rows;
    return (gp_cosets){code.hash,
                       .pitch = columns << log_rows,
                       codeword->columns.columns,
                       0,
                       (size_t)1 << log_cosets,
                       log_rows,
                       log_cosets,
                       code.log_group,
                       code.log_group - codeword->level,
                       log_split};
}

static gp_matrix new_room(gp_device *device, const gp_cosets *c) {
    return gp_bb_matrix_new(device, (size_t)1 << c->log_rows, c->count * c->pitch >> c->log_rows);
}

/* `length` columns after `begin`, or the end: sponges pause only where a whole block follows. */
static size_t pause_after(const gp_cosets *c, size_t begin, size_t length) {
    const size_t block = gp_block_length(c->hash), end = begin + gp_round_up(length, block);
    return end + block <= c->width ? end : c->width;
}

/* Half of the columns that have not come. The work on them takes about as long as the next take to
 * come. */
static size_t next_arrival(const gp_codeword *codeword, const gp_cosets *c,
                           const gp_arrival *arrival) {
    const size_t left = c->width - c->begin;
    const bool whole = !arrival || left * codeword->columns.rows <= arrival->few_cells;
    return whole ? c->width : pause_after(c, c->begin, gp_div_up(left, 2));
}

/* Columns that are not kept are taken a block at a time. */
static size_t next_pause(const gp_codeword *codeword, const gp_cosets *c, size_t arrived) {
    return codeword->code.kept ? arrived : pause_after(c, c->begin, 1);
}

static void hash_cosets(const gp_codeword *codeword, gp_matrix room, gp_cosets c,
                        const gp_arrival *arrival) {
    gp_block *tree = codeword->tree;
    size_t arrived = next_arrival(codeword, &c, arrival);
    const bool pauses = next_pause(codeword, &c, arrived) < c.width;
    const unsigned level = c.level;
    gp_block *capacities =
        pauses ? gp_block_new(tree->shard, c.count << c.log_rows, sizeof(gp_digest)) : NULL;
    do {
        if (c.begin == arrived) arrived = next_arrival(codeword, &c, arrival);
        if (arrival) arrival->fetch(arrival->context, arrived * codeword->columns.rows);
        c.end = next_pause(codeword, &c, arrived);
        c.level = c.end < c.width ? 0 : level;
        const gp_matrix strip = encode(room, codeword->code.kept ? c.begin : 0, codeword, &c);
        gp_bring((gp_block *[]){tree, capacities, room.block}, 3, 2);
        c.values = gp_cells(strip);
        c.capacities = pauses ? gp_at(capacities, 0) : NULL;
        GP_MATRIX_RUN(tree->shard, hash_cosets, gp_at(tree, 0), &c);
    } while ((c.begin = c.end) < c.width);
    gp_block_free(capacities);
}

gp_digest gp_commit_codeword(gp_codeword *codeword, gp_matrix columns, gp_code code,
                             const gp_arrival *arrival) {
    gp_device *device = columns.device;
    const unsigned log_n = gp_log2_up(columns.rows),
                   log_at_once = code.kept ? code.log_rows - 1 : log_n;
    GP_REQUIRE(device, code.log_group <= gp_min(log_n, GP_MAX_LOG_GROUP) &&
                           log_n <= code.log_rows && code.log_rows <= GP_BB_TWO_ADICITY);
    const unsigned joined =
        (unsigned)gp_min(code.log_group, log_at_once - gp_min(log_at_once, LOG_BUSY_THREADS));
    const gp_tree_shape shape = {code.hash};
    *codeword =
        (gp_codeword){code, columns, .tree = gp_tree_new(device, shape, code.log_rows - joined),
                      code.log_group - joined};
    gp_cosets c =
        cosets_of(codeword, gp_min(columns.columns,
                                   code.kept ? SIZE_MAX : 2 * gp_block_length(code.hash) - 1));
    if (!code.kept) c.count = 1;
    codeword->cosets = new_room(device, &c);
    for (; !(c.first >> c.log_cosets); c.first += c.count)
        hash_cosets(codeword, codeword->cosets, c, c.first ? NULL : arrival);
    if (!code.kept) gp_matrix_free(&codeword->cosets);
    gp_digest root;
    gp_tree_hash(codeword->tree, shape);
    gp_tree_cap(&root, codeword->tree, shape);
    return root;
}

/* Where the i-th row to open starts. */
static uint64_t start_of(const gp_cosets *c, const uint32_t *rows, size_t i) {
    const unsigned log_all = c->log_rows + c->log_cosets;
    const size_t row =
        (rows[i >> c->log_group] + (i << (log_all - c->log_group))) % ((size_t)1 << log_all);
    const size_t chunk = (row >> c->log_cosets) % ((size_t)1 << c->log_split);
    return row % c->count * c->pitch + (chunk << (c->log_rows - c->log_split)) +
           (row >> c->log_cosets >> c->log_split);
}

/* `out` gets the rows of one strip of columns after those of another. */
static void open_again(gp_bb *values, gp_block *out, const gp_codeword *codeword, gp_cosets c,
                       gp_block *starts) {
    gp_device *device = codeword->columns.device;
    const size_t count = starts->length, most = c.pitch >> c.log_rows;
    const gp_matrix room = new_room(device, &c);
    for (; c.begin < c.width; c.begin += most) {
        c.end = gp_min(c.begin + most, c.width);
        encode(room, 0, codeword, &c);
        gp_pick(out, count * c.begin, gp_matrix_slice(room, 0, c.end - c.begin), starts, count);
    }
    gp_bb *found = gp_host_array(device, out->length, sizeof *found);
    if (!found) return;
    gp_block_read(found, out, 0, out->length);
    for (size_t i = 0; i < count; i++)
        for (size_t begin = 0; begin < c.width; begin += most) {
            const size_t width = gp_min(most, c.width - begin);
            memcpy(values + i * c.width + begin, found + count * begin + i * width,
                   width * sizeof *found);
        }
    free(found);
}

void gp_codeword_open(gp_bb *values, gp_digest *paths, const gp_codeword *codeword,
                      const uint32_t *rows, size_t count) {
    gp_device *device = codeword->columns.device;
    const gp_code code = codeword->code;
    const size_t total = count << code.log_group, width = codeword->columns.columns;
    const gp_cosets c =
        cosets_of(codeword, code.kept ? width : strip_width(width, (size_t)1 << code.log_rows));
    for (size_t i = 0; i < count; i++)
        GP_REQUIRE(device, rows[i] >> (code.log_rows - (paths ? code.log_group : 0)) == 0);
    uint64_t *places = gp_host_array(device, total, sizeof *places);
    if (!places) return;
    for (size_t i = 0; i < total; i++)
        places[i] = start_of(&c, rows, i);
    const gp_scope scope = gp_scope_open(device);
    gp_block *starts = gp_block_from(device->shards, places, total, sizeof *places);
    gp_block *out = gp_block_new(device->shards, total * width, sizeof *values);
    free(places);
    if (code.kept) {
        gp_pick(out, 0, gp_matrix_slice(codeword->cosets, 0, width), starts, total);
        gp_block_read(values, out, 0, total * width);
    } else {
        open_again(values, out, codeword, c, starts);
    }
    gp_scope_close(device, scope);
    if (paths)
        gp_tree_paths(paths, codeword->tree, (gp_tree_shape){code.hash}, codeword->level, rows,
                      count);
}
