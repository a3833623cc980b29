/* The sumcheck driver and GKR, against provers that follow the definitions. */
#include "shards.h"

#include "device/matrix/multilinear.h"
#include "proto/gkr.h"
#include "proto/prism.h"
#include "proto/sumcheck.h"

enum { MAX_LOG = 13, MAX_ROWS = 1 << MAX_LOG, MAX_COLUMNS = 5, MAX_SENT = 3 * MAX_LOG * MAX_LOG };

/* A naive prover: whole tables, and every round's polynomial at every point. */
static struct {
    gp_duplex transcript;
    gp_bb4 columns[MAX_COLUMNS][MAX_ROWS], lambda;
    size_t count;
    gp_bb4 messages[MAX_SENT], *next;
} naive;

typedef gp_bb4 summand(const gp_bb4 *row);

static gp_duplex start_transcripts(void) {
    naive.transcript = (gp_duplex){GP_POSEIDON2_BABYBEAR};
    naive.next = naive.messages;
    return naive.transcript;
}

static gp_bb4 naive_sum(summand *f, size_t pairs, gp_bb x) {
    gp_bb4 sum = {{0}}, row[MAX_COLUMNS];
    for (size_t r = 0; r < pairs; r++) {
        for (size_t c = 0; c < naive.count; c++)
            row[c] =
                gp_bb4_line(naive.columns[c][2 * r], naive.columns[c][2 * r + 1], gp_bb4_of(x));
        sum = gp_bb4_add(sum, f(row));
    }
    return sum;
}

static void naive_rounds(gp_bb4 *challenges, summand *f, unsigned degree, unsigned rounds) {
    for (size_t pairs = (size_t)1 << rounds; pairs /= 2; challenges++) {
        for (gp_bb x = 1; x <= degree; x++) {
            *naive.next = naive_sum(f, pairs, x);
            gp_duplex_absorb_ext(&naive.transcript, naive.next++, 1);
        }
        *challenges = gp_duplex_challenge(&naive.transcript);
        for (size_t c = 0; c < naive.count; c++)
            for (size_t r = 0; r < pairs; r++)
                naive.columns[c][r] =
                    gp_bb4_line(naive.columns[c][2 * r], naive.columns[c][2 * r + 1], *challenges);
    }
}

static void expect_messages(const gp_bb4 *messages, gp_duplex *transcript) {
    for (size_t i = 0; naive.messages + i < naive.next; i++)
        compare("message", i, &messages[i], &naive.messages[i], sizeof *messages);
    assert_same(gp_duplex_challenge(transcript), gp_duplex_challenge(&naive.transcript));
}

static gp_bb4 drawn_quartic(trial *t) {
    gp_bb4 out;
    for (size_t i = 0; i < GP_BB4_DEGREE; i++)
        out.c[i] = (gp_bb)draw_below(t, GP_BABYBEAR_P);
    return out;
}

/* The first t->n rows of each column. */
static void write_quartics(trial *t, gp_matrix out, const gp_bb4 *values) {
    static gp_bb cells[MAX_ROWS];
    for (size_t i = 0; i < out.columns; i++) {
        for (size_t r = 0; r < t->n; r++)
            cells[r] = values[r].c[i];
        gp_matrix_write(gp_matrix_view(out, i * out.rows, t->n, 1), cells, t->n);
    }
}

static void expect_column(trial *t, gp_matrix column, const gp_bb4 *expected) {
    static gp_bb cells[GP_BB4_DEGREE * MAX_ROWS];
    gp_matrix_read(cells, column);
    for (size_t i = 0; is_real(t) && i < GP_BB4_DEGREE * column.rows; i++)
        compare("cell", i, &cells[i], &expected[i % column.rows].c[i / column.rows], sizeof *cells);
}

/* More tables than one call of a kernel takes, as views of two blocks. */
static void tables_job(trial *t) {
    enum { COUNT = 70, BITS = 5, ROOM = GP_BB4_DEGREE << BITS };
    gp_bb4 point[7 + BITS], expected[1 << BITS];
    for (size_t i = 0; i < GP_COUNT(point); i++)
        point[i] = drawn_quartic(t);
    const gp_bb4 scale = drawn_quartic(t), x = drawn_quartic(t);
    const gp_matrix rooms[] = {gp_bb_matrix_new(t->device, ROOM, COUNT),
                               gp_bb_matrix_new(t->device, ROOM, COUNT)};
    gp_matrix tables[COUNT], halves[COUNT];
    unsigned firsts[COUNT];
    for (unsigned i = 0; i < COUNT; i++) {
        tables[i] = gp_matrix_view(rooms[0], (size_t)i * ROOM, 2u << i % BITS, GP_BB4_DEGREE);
        halves[i] = gp_matrix_view(rooms[1], (size_t)i * ROOM, 1u << i % BITS, GP_BB4_DEGREE);
        firsts[i] = i % 7;
    }
    gp_matrix_eq_tables(tables, firsts, COUNT, point, scale);
    gp_matrix_halve(halves, tables, COUNT, x);
    for (unsigned i = 0; i < COUNT; i++) {
        const gp_bb4 *own = point + firsts[i];
        gp_eq_corners(expected, own + 1, i % BITS, gp_bb4_mul(scale, gp_eq_cube(own, &x, 1)));
        expect_column(t, halves[i], expected);
    }
}

static void test_tables(void) {
    run_length(tables_job, 1);
}

static void test_eq_round(void) {
    for (unsigned degree = 1; degree <= GP_MAX_ROUND_DEGREE; degree++) {
        const gp_bb4 xi = random_quartic(), slope = random_quartic();
        gp_bb4 coefficients[GP_MAX_ROUND_DEGREE], t[GP_MAX_ROUND_DEGREE + 2];
        gp_bb4 s[GP_MAX_ROUND_DEGREE + 2], messages[GP_MAX_ROUND_DEGREE], challenge;
        for (size_t i = 0; i < degree; i++)
            coefficients[i] = random_quartic();
        gp_duplex transcript = start_transcripts();
        /* The last point is the challenge. */
        for (gp_bb i = 0; i <= degree + 1; i++) {
            if (i > degree) gp_duplex_absorb_ext(&naive.transcript, s + 1, degree);
            const gp_bb4 x = i > degree ? gp_duplex_challenge(&naive.transcript) : gp_bb4_of(i);
            t[i] = gp_horner(coefficients, degree, x);
            s[i] = gp_bb4_mul_add(gp_eq_cube(&xi, &x, 1), t[i], gp_bb4_mul(slope, x));
        }
        gp_sumcheck sumcheck = {&transcript, degree, gp_bb4_add(s[0], s[1]), messages, &challenge};
        gp_sumcheck_eq_round(&sumcheck, t + 1, xi, slope);
        assert_memory_equal(messages, s + 1, degree * sizeof *s);
        assert_same(sumcheck.claim, s[degree + 1]);
    }
}

/* Node i of level k is at 2^k + i. */
static gp_bb4 numerators[2 * MAX_ROWS], denominators[2 * MAX_ROWS];

/* The columns are p0, q0, p1, q1 and eq. */
static gp_bb4 layer_summand(const gp_bb4 *row) {
    const gp_bb4 p = gp_bb4_mul_add(row[0], row[3], gp_bb4_mul(row[2], row[1]));
    return gp_bb4_mul(row[4], gp_bb4_mul_add(naive.lambda, gp_bb4_mul(row[1], row[3]), p));
}

static void expect_gkr(const gp_gkr_proof *proof, unsigned layers) {
    const gp_bb4 *p = numerators, *q = denominators;
    for (size_t i = (size_t)1 << layers; --i;) {
        numerators[i] = gp_bb4_mul_add(p[2 * i], q[2 * i + 1], gp_bb4_mul(p[2 * i + 1], q[2 * i]));
        denominators[i] = gp_bb4_mul(q[2 * i], q[2 * i + 1]);
    }
    assert_same(proof->root, ((gp_fraction){p[1], q[1]}));
    gp_duplex_absorb_ext(&naive.transcript, &q[1], 1);
    gp_bb4 point[MAX_LOG];
    naive.count = 5;
    for (unsigned j = 0; j < layers; j++) {
        if (j) naive.lambda = gp_duplex_challenge(&naive.transcript);
        for (size_t x = 0; x < (size_t)1 << j; x++) {
            for (size_t c = 0; c < 4; c++)
                naive.columns[c][x] = (c % 2 ? q : p)[((size_t)2 << j) + 2 * x + c / 2];
            naive.columns[4][x] = gp_eq_corner(point, x, j);
        }
        naive_rounds(point + 1, layer_summand, 3, j);
        for (size_t c = 0; c < 4; c++) {
            assert_same(proof->claims[(size_t)4 * j + c], naive.columns[c][0]);
            gp_duplex_absorb_ext(&naive.transcript, naive.columns[c], 1);
        }
        point[0] = gp_duplex_challenge(&naive.transcript);
    }
    assert_memory_equal(proof->point, point, layers * sizeof *point);
}

static unsigned spare_layers;
static bool thrifty;

static void gkr_job(trial *t) {
    const unsigned layers = gp_log2_up(t->n) + spare_layers;
    const size_t first = (size_t)1 << layers;
    const gp_bb4 padding = drawn_quartic(t);
    for (size_t i = 0; i < first; i++) {
        numerators[first + i] = gp_bb4_of(i < t->n ? drawn_quartic(t).c[0] : 0);
        denominators[first + i] = i < t->n ? drawn_quartic(t) : padding;
    }
    const gp_level leaves = gp_level_of_leaves(t->device, t->n, layers, padding);
    write_quartics(t, gp_matrix_slice(leaves.cells, 0, 1), numerators + first);
    write_quartics(t, gp_matrix_slice(leaves.cells, 1, 4), denominators + first);

    gp_duplex transcript = start_transcripts();
    gp_bb4 claims[4 * MAX_LOG], messages[MAX_SENT], point[MAX_LOG];
    gp_gkr_proof proof = {.claims = claims, .messages = messages, .point = point};
    gp_gkr_prove(&proof, &transcript, leaves, thrifty);
    if (!is_real(t)) return;
    expect_gkr(&proof, layers);
    expect_messages(messages, &transcript);
}

static void test_gkr(void) {
    static const struct {
        size_t leaves;
        unsigned spare_layers;
        bool thrifty;
    } SHAPES[] = {{1, 1},         {3, 0},          {16, 1},        {128, 0}, {129, 0},
                  {256, 1, true}, {511, 0},        {530, 0, true}, {20, 6},  {1024, 0},
                  {1100, 0},      {3001, 0, true}, {4096, 1}};
    for (size_t i = 0; i < GP_COUNT(SHAPES); i++) {
        spare_layers = SHAPES[i].spare_layers;
        thrifty = SHAPES[i].thrifty;
        run_length(gkr_job, SHAPES[i].leaves);
    }
}

const test_case SUMCHECK_CASES[] = {
    {"sumcheck: tables", test_tables},
    {"sumcheck: eq factored out", test_eq_round},
    {"sumcheck: GKR", test_gkr},
    {0},
};
