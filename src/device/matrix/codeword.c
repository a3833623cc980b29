/* Coset c of 2^k holds rows c, c + 2^k, ..., so it has whole leaves, and no transform runs over
 * zeros. Its rows are split if one kernel can encode them. Otherwise they are in natural order, and
 * columns are encoded a few at a time, so that their coefficients take little room. */
#include "device/matrix/codeword.h"

#include <stdlib.h>
#include <string.h>

#include "device/matrix/internal.h"

enum {
    LOG_STRIP_CELLS = 24,
    LOG_BUSY_THREADS = 19, /* a thread joins rows' digests only while this many are left */
};

void gp_matrix_encode_blocks(gp_matrix out, gp_matrix in, unsigned log_block) {
    GP_REQUIRE(out.device, log_block <= GP_MAX_LOG_BLOCK && in.rows >> log_block &&
                               out.rows == in.rows && out.columns == in.columns);
    GP_BRING(out.block, in.block == out.block ? NULL : in.block);
    GP_MATRIX_RUN(gp_holder(out), encode_blocks, gp_cells(out), gp_cells(in), in.rows * in.columns,
                  log_block);
}

static unsigned log_cosets_of(const gp_codeword *codeword) {
    return codeword->code.log_rows - codeword->code.log_part;
}

static unsigned log_split_of(const gp_codeword *codeword) {
    const gp_code code = codeword->code;
    return codeword->columns.rows == (size_t)1 << code.log_part
               ? gp_log_split(code.log_part, code.log_block)
               : 0;
}

static size_t strip_width(const gp_codeword *codeword) {
    const gp_matrix all = codeword->columns;
    return gp_min(all.columns,
                  codeword->code.log_block ? gp_div_up(1 << LOG_STRIP_CELLS, all.rows) : SIZE_MAX);
}

static void encode_split(gp_matrix out, gp_matrix in, gp_encoding encoding) {
    gp_shard *shard = gp_holder(out);
    gp_block *scratch = gp_block_new(shard, GP_MATRIX_ASK(shard, encode_size, &encoding), 1);
    GP_BRING(out.block, in.block, scratch);
    if (in.columns)
        GP_MATRIX_RUN(shard, encode, gp_cells(out), gp_cells(in), &encoding, gp_at(scratch, 0));
    gp_block_free(scratch);
}

/* Writes the columns from `begin` to before `end` of `count` cosets from `first` on. Those lie end
 * to end in `out`. */
static void encode(gp_matrix out, const gp_codeword *codeword, size_t first, size_t count,
                   size_t begin, size_t end) {
    const gp_matrix all = codeword->columns;
    const unsigned log_block = codeword->code.log_block;
    if (log_split_of(codeword)) {
        encode_split(gp_matrix_slice(out, begin, end - begin),
                     gp_matrix_slice(all, begin, end - begin),
                     (gp_encoding){end - begin, first, count, all.columns * all.rows,
                                   codeword->code.log_part, log_block, codeword->code.log_rows});
        return;
    }
    const size_t most = strip_width(codeword);
    const gp_bb root = gp_bb_root(codeword->code.log_rows);
    gp_matrix room = gp_bb_matrix_new(all.device, all.rows, log_block ? most : 0);
    for (size_t column = begin; column < end; column += most) {
        const size_t width = gp_min(most, end - column);
        const gp_matrix in = gp_matrix_slice(all, column, width);
        const gp_matrix strip = log_block ? gp_matrix_slice(room, 0, width) : in;
        if (log_block) gp_matrix_encode_blocks(strip, in, log_block);
        for (size_t c = 0; c < count; c++)
            gp_matrix_extend_to(gp_matrix_slice(out, c * all.columns + column, width), strip,
                                gp_bb_pow(root, first + c));
    }
    gp_matrix_free(&room);
}

/* Of arriving columns, a quarter of those left: the work on them then takes about as long as the
 * next take to come. A sponge pauses only where a whole block follows. */
static size_t next_pause(size_t begin, size_t width, size_t block) {
    const size_t end = begin + gp_round_up(gp_div_up(width - begin, 4), block);
    return end + block <= width ? end : width;
}

static void hash_cosets(const gp_codeword *codeword, gp_matrix room, gp_cosets c,
                        const gp_arrival *arrival) {
    gp_block *tree = codeword->tree;
    const size_t block = gp_block_length(c.hash);
    const bool pauses = arrival && next_pause(0, c.width, block) < c.width;
    gp_block *capacities =
        pauses ? gp_block_new(tree->shard, c.count << c.log_rows, sizeof(gp_digest)) : NULL;
    do {
        c.begin = c.end;
        c.end = pauses ? next_pause(c.begin, c.width, block) : c.width;
        if (arrival) arrival->fetch(arrival->context, c.end * codeword->columns.rows);
        encode(room, codeword, c.first, c.count, c.begin, c.end);
        gp_bring((gp_block *[]){tree, capacities, room.block}, 3, 2);
        c.values = gp_cells(room);
        c.capacities = pauses ? gp_at(capacities, 0) : NULL;
        GP_MATRIX_RUN(tree->shard, hash_cosets, gp_at(tree, 0), &c);
    } while (c.end < c.width);
    gp_block_free(capacities);
}

/* No path has the levels within the leaves, which are most of a tree. */
static void keep_top(gp_codeword *codeword, gp_block *top) {
    gp_block *whole = codeword->tree;
    gp_exchange exchange = {0};
    gp_exchange_add(&exchange, gp_block_view(&top, 0, 1),
                    gp_block_view(&whole, whole->length - top->length, 1), top->length - 1);
    gp_exchange_run(&exchange);
    gp_block_free(whole);
    codeword->tree = top;
    codeword->level = 0;
}

gp_digest gp_commit_codeword(gp_codeword *codeword, gp_matrix columns, gp_code code,
                             const gp_arrival *arrival) {
    gp_device *device = columns.device;
    GP_REQUIRE(device, code.log_group <= gp_min(code.log_part, GP_MAX_LOG_GROUP) &&
                           code.log_part <= code.log_rows && code.log_rows <= GP_BB_TWO_ADICITY);
    const unsigned log_cosets = code.log_rows - code.log_part;
    const unsigned log_at_once = code.kept ? code.log_rows : code.log_part;
    const unsigned joined =
        (unsigned)gp_min(code.log_group, log_at_once - gp_min(log_at_once, LOG_BUSY_THREADS));
    const size_t count = (size_t)1 << (log_at_once - code.log_part);
    const gp_tree_shape shape = {code.hash};
    const bool trimmed = !code.kept && joined < code.log_group;
    gp_block *top = trimmed ? gp_tree_new(device, shape, code.log_rows - code.log_group) : NULL;
    *codeword =
        (gp_codeword){code, columns, .tree = gp_tree_new(device, shape, code.log_rows - joined),
                      code.log_group - joined};
    gp_matrix room = gp_bb_matrix_new(device, (size_t)1 << code.log_part, count * columns.columns);
    for (size_t first = 0; !(first >> log_cosets); first += count)
        hash_cosets(codeword, room,
                    (gp_cosets){code.hash, NULL, columns.columns, first, count, code.log_part,
                                log_cosets, code.log_group, joined, log_split_of(codeword)},
                    first ? NULL : arrival);
    if (!code.kept) gp_matrix_free(&room);
    codeword->cosets = room;
    gp_digest root;
    gp_tree_hash(codeword->tree, shape);
    gp_tree_cap(&root, codeword->tree, shape);
    if (trimmed) keep_top(codeword, top);
    return root;
}

/* Where the i-th row to open starts, if the cosets lie `pitch` apart. */
static uint64_t start_of(const gp_codeword *codeword, const uint32_t *rows, size_t i,
                         size_t pitch) {
    const gp_code code = codeword->code;
    const size_t row = (rows[i >> code.log_group] + (i << (code.log_rows - code.log_group))) %
                       ((size_t)1 << code.log_rows);
    const unsigned log_cosets = log_cosets_of(codeword), log_split = log_split_of(codeword);
    const size_t chunk = (row >> log_cosets) % ((size_t)1 << log_split);
    return row % ((size_t)1 << log_cosets) * pitch + (chunk << (code.log_part - log_split)) +
           (row >> log_cosets >> log_split);
}

/* Every row's place is picked from every coset, so that the work does not depend on the rows. */
static void open_again(gp_bb *values, const gp_codeword *codeword, gp_block *starts,
                       const uint32_t *rows) {
    gp_device *device = codeword->columns.device;
    const size_t count = starts->length, width = codeword->columns.columns,
                 most = strip_width(codeword);
    const size_t cosets = (size_t)1 << log_cosets_of(codeword);
    const gp_matrix room = gp_bb_matrix_new(device, (size_t)1 << codeword->code.log_part, most);
    gp_block *out = gp_block_new(starts->shard, count * most, sizeof *values);
    gp_bb *found = malloc(count * most * sizeof *found + 1);
    if (!found) gp_device_note(device, GP_NO_MEMORY());
    for (size_t column = 0; found && column < width; column += most) {
        gp_codeword strip = *codeword;
        strip.columns = gp_matrix_slice(strip.columns, column, gp_min(most, width - column));
        const gp_matrix coset = gp_matrix_slice(room, 0, strip.columns.columns);
        for (size_t c = 0; c < cosets; c++) {
            encode(coset, &strip, c, 1, 0, coset.columns);
            gp_pick(out, 0, coset, starts, count);
            gp_block_read(found, out, 0, count * coset.columns);
            for (size_t i = 0; i < count; i++)
                if (rows[i >> codeword->code.log_group] % cosets == c)
                    memcpy(values + i * width + column, found + i * coset.columns,
                           coset.columns * sizeof *found);
        }
    }
    free(found);
}

void gp_codeword_open(gp_bb *values, gp_digest *paths, const gp_codeword *codeword,
                      const uint32_t *rows, size_t count) {
    gp_device *device = codeword->columns.device;
    const gp_code code = codeword->code;
    const size_t total = count << code.log_group, width = codeword->columns.columns;
    for (size_t i = 0; i < count; i++)
        GP_REQUIRE(device, rows[i] >> (code.log_rows - (paths ? code.log_group : 0)) == 0);
    uint64_t *places = malloc((total + 1) * sizeof *places);
    if (!places) {
        gp_device_note(device, GP_NO_MEMORY());
        return;
    }
    for (size_t i = 0; i < total; i++)
        places[i] = start_of(codeword, rows, i, code.kept ? width << code.log_part : 0);
    const gp_scope scope = gp_scope_open(device);
    gp_block *starts = gp_block_from(device->shards, places, total, sizeof *places);
    free(places);
    if (code.kept) {
        gp_block *out = gp_block_new(device->shards, total * width, sizeof *values);
        gp_pick(out, 0, gp_matrix_slice(codeword->cosets, 0, width), starts, total);
        gp_block_read(values, out, 0, total * width);
    } else {
        open_again(values, codeword, starts, rows);
    }
    gp_scope_close(device, scope);
    if (paths)
        gp_tree_paths(paths, codeword->tree, (gp_tree_shape){code.hash}, codeword->level, rows,
                      count);
}
