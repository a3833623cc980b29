/* A tree of fractions, and the rounds of its layers. */
#include "quartics.h"

typedef struct {
    gp_bb4 p, q;
} fraction;

static const char *const KINDS[] = {"nodes", "leaves", "leaves' parents"};

/* On both sides of a group, a tile and a chunk. */
static const size_t ROWS[] = {0, 16, 32, 48, 128, 144, 256, 272, 1024, 1040, 2064, 4112, 17008};

static size_t columns_of(gp_fraction_kind kind) {
    return GP_BB4_DEGREE + (kind == GP_NODES ? GP_BB4_DEGREE : 1);
}

static gp_fractions random_level(size_t rows, gp_fraction_kind kind) {
    gp_bb *cells = random_elements(GP_BABYBEAR, rows * columns_of(kind));
    /* The largest sums of products. */
    for (size_t i = 0, extreme = !random_below(8); extreme && i < rows * columns_of(kind); i++)
        cells[i] = GP_BABYBEAR_P - 1;
    return (gp_fractions){cells, rows, random_quartic(), kind};
}

static gp_fractions on_device(gp_fractions host) {
    host.cells =
        (gp_bb *)device_input(host.cells, host.rows * columns_of(host.kind) * sizeof(gp_bb));
    return host;
}

static fraction parent(fraction a, fraction b) {
    static gp_bb factor;
    if (!factor) factor = gp_bb_inv(GP_BB_RADIX);
    return (fraction){gp_bb4_scale(gp_bb4_mul_add(a.p, b.q, gp_bb4_mul(b.p, a.q)), factor),
                      gp_bb4_scale(gp_bb4_mul(a.q, b.q), factor)};
}

/* Node r of the level that is `steps` above the cells. */
static fraction subtree(const gp_fractions *in, unsigned steps, size_t r) {
    if (steps) return parent(subtree(in, steps - 1, 2 * r), subtree(in, steps - 1, 2 * r + 1));
    if (r >= in->rows) return (fraction){.q = in->padding};
    return (fraction){
        in->kind == GP_NODES ? quartic_at(in->cells, in->rows, r) : gp_bb4_of(in->cells[r]),
        quartic_at(in->cells + (columns_of(in->kind) - GP_BB4_DEGREE) * in->rows, in->rows, r)};
}

static fraction node(const gp_fractions *in, unsigned steps, size_t r) {
    return subtree(in, steps + (in->kind == GP_LEAVES_PARENTS), r);
}

static void set_node(const gp_fractions *out, size_t r, fraction a) {
    set_quartic(out->cells, out->rows, r, a.p);
    set_quartic(out->cells + GP_BB4_DEGREE * out->rows, out->rows, r, a.q);
}

static gp_fractions new_nodes(size_t rows) {
    return (gp_fractions){host_buffer(rows * sizeof(fraction)), rows};
}

static void expect_nodes(const gp_bb *found, const gp_fractions *expected) {
    expect_elements(found, expected->cells, expected->rows * columns_of(GP_NODES), sizeof *found);
}

static void check_add(size_t rows, gp_fraction_kind kind) {
    begin_check("%zu rows of %s", rows, KINDS[kind]);
    const gp_fractions host = random_level(rows, kind), in = on_device(host);
    gp_bb *out[GP_TREE_STEP];
    for (unsigned i = 0; i < GP_TREE_STEP; i++)
        out[i] =
            random_below(5) ? device_output(gp_fraction_rows(&in, i + 1) * sizeof(fraction)) : NULL;
    SUMCHECK(add_fractions, out, &in);
    for (unsigned i = 0; i < GP_TREE_STEP; i++) {
        if (!out[i]) continue;
        const gp_fractions expected = new_nodes(gp_fraction_rows(&in, i + 1));
        for (size_t r = 0; r < expected.rows; r++)
            set_node(&expected, r, node(&host, i + 1, r));
        expect_nodes(out[i], &expected);
    }
    end_check();
}

static void test_add(void) {
    for (size_t i = 0; i < GP_COUNT(ROWS); i++)
        for (gp_fraction_kind kind = 0; kind < GP_COUNT(KINDS); kind++)
            check_add(ROWS[i], kind);
}

/* One side of a group's pair, whose two lowest bits take the given weights. */
static fraction blend(const gp_fractions *in, size_t group, size_t side, const gp_bb4 *low,
                      const gp_bb4 *high) {
    fraction sum = {0};
    for (size_t x = 0; x < 4; x++) {
        const fraction a = node(in, 0, 8 * group + 2 * x + side);
        const gp_bb4 weight = gp_bb4_mul(low[x % 2], high[x / 2]);
        sum = (fraction){gp_bb4_mul_add(a.p, weight, sum.p), gp_bb4_mul_add(a.q, weight, sum.q)};
    }
    return sum;
}

static gp_fractions naive_fold(const gp_fractions *in, const gp_bb4 *x) {
    const gp_fractions out = new_nodes(gp_fraction_rows(in, 2));
    const gp_bb4 low[] = {gp_bb4_sub(gp_bb4_of(1), x[0]), x[0]};
    const gp_bb4 high[] = {gp_bb4_sub(gp_bb4_of(1), x[1]), x[1]};
    for (size_t r = 0; r < out.rows; r++)
        set_node(&out, r, blend(in, r / 2, r % 2, low, high));
    return out;
}

static void naive_grid(gp_bb4 *grid, const gp_fractions *in, const gp_fraction_rounds *rounds) {
    static const gp_bb4 PLACES[GP_PLACES][2] = {
        {{{1}}, {{0}}}, {{{0}}, {{1}}}, {{{GP_BABYBEAR_P - 1}}, {{1}}}};
    for (size_t g = 0; g < gp_fraction_rows(in, 0) / 8; g++) {
        const gp_bb4 weight = gp_eq_corner(rounds->point, g, rounds->variables);
        for (size_t i = 1; i < GP_GRID; i++) {
            const gp_bb4 *low = PLACES[i % GP_PLACES], *high = PLACES[i / GP_PLACES];
            const fraction sum = parent(blend(in, g, 0, low, high), blend(in, g, 1, low, high));
            grid[i] = gp_bb4_mul_add(gp_bb4_mul_add(sum.q, rounds->lambda, sum.p), weight, grid[i]);
        }
    }
}

static void check_rounds(size_t rows, gp_fraction_kind kind, bool folds) {
    begin_check("%zu rows of %s%s", rows, KINDS[kind], folds ? ", folded" : "");
    const gp_fractions host = random_level(rows, kind);
    gp_fraction_rounds rounds = {on_device(host), .lambda = random_quartic()};
    random_point(rounds.challenges, 2);
    random_point(rounds.point, GP_MAX_VARIABLES);
    const gp_fractions summed = folds ? naive_fold(&host, rounds.challenges) : host;
    rounds.variables = gp_log2_up(gp_fraction_rows(&summed, 0) / 8) + (unsigned)random_below(2);
    if (folds) rounds.folded = device_output(summed.rows * sizeof(fraction));

    gp_bb4 found[GP_GRID] = {0}, expected[GP_GRID] = {0};
    const bool sums = !folds || random_below(5);
    SUMCHECK(fraction_rounds, sums ? found : NULL, &rounds);
    if (folds) expect_nodes(rounds.folded, &summed);
    if (sums) naive_grid(expected, &summed, &rounds);
    for (size_t i = 0; i < GP_GRID; i++)
        CHECK(gp_bb4_equal(found[i], expected[i]), "place %zu of the grid is wrong", i);
    end_check();
}

static void test_rounds(void) {
    for (size_t i = 0; i < GP_COUNT(ROWS); i++)
        for (gp_fraction_kind kind = 0; kind < GP_COUNT(KINDS); kind++) {
            check_rounds(ROWS[i], kind, false);
            check_rounds(ROWS[i], kind, true);
        }
    /* More tiles than the emulator's blocks weigh at once. */
    check_rounds(330000, GP_LEAVES, false);
}

const test_case FRACTION_CASES[] = {
    {"sumcheck_add_fractions", test_add}, {"sumcheck_fraction_rounds", test_rounds}, {0}};

static void bench_fractions(void) {
    static const char *const LABELS[][3] = {
        {"nodes: 3 levels", "nodes: 2 rounds", "nodes: fold, 2 rounds"},
        {"leaves: 3 levels", "leaves: 2 rounds", "leaves: fold, 2 rounds"},
        {"parents: 3 levels", "parents: 2 rounds", "parents: fold, 2 rounds"}};
    FOR_BENCH_SIZES(log_n, 28) {
        const size_t n = (size_t)1 << log_n;
        begin_check("2^%u rows", log_n);
        gp_bb *in = device_cells(n * columns_of(GP_NODES)), *out[GP_TREE_STEP];
        for (unsigned i = 0; i < GP_TREE_STEP; i++)
            out[i] = device_output(gp_round_up(n >> (i + 1), GP_FRACTION_RUN) * sizeof(fraction));
        for (gp_fraction_kind kind = 0; kind < GP_COUNT(KINDS); kind++) {
            gp_fraction_rounds rounds = {{in, n, .kind = kind}, .lambda = random_quartic()};
            random_point(rounds.challenges, 2);
            random_point(rounds.point, GP_MAX_VARIABLES);
            gp_bb4 grid[GP_GRID];
            TIMED(LABELS[kind][0], log_n, SUMCHECK(add_fractions, out, &rounds.level));
            for (unsigned folds = 0; folds < 2; folds++) {
                rounds.folded = folds ? out[1] : NULL;
                rounds.variables = gp_log2_up(gp_fraction_rows(&rounds.level, 2 * folds) / 8);
                TIMED(LABELS[kind][1 + folds], log_n, SUMCHECK(fraction_rounds, grid, &rounds));
            }
        }
        end_check();
    }
}

const test_case FRACTION_BENCH_CASES[] = {{"sumcheck_fractions", bench_fractions}, {0}};
