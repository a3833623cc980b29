/* A tree of fractions, and the rounds of its layers. */
#include "cpu/sumcheck/rows.h"

typedef struct {
    quartic p, q;
} fraction;

/* A lane takes a run of nodes: a subtree, a group, or what folds to one pair. */
enum { RUN = 1 << GP_TREE_STEP, COLUMNS = 2 * GP_BB4_DEGREE };

static fraction add_nodes(const fraction *a, const fraction *b) {
    return (fraction){quartic_add(quartic_mul(a->p, b->q), quartic_mul(b->p, a->q)),
                      quartic_mul(a->q, b->q)};
}

static words *part(fraction *a, size_t column) {
    return column < GP_BB4_DEGREE ? &a->p.c[column] : &a->q.c[column - GP_BB4_DEGREE];
}

/* The level above the leaves, for a register of nodes from `first` on. */
static fraction parents_of_leaves(const gp_fractions *in, size_t first) {
    words p[2], sides[2];
    quartic q[2];
    load_runs(p, 2, in->cells, 2 * first, in->rows, 0);
    for (size_t i = 0; i < GP_BB4_DEGREE; i++) {
        load_runs(sides, 2, in->cells + (1 + i) * in->rows, 2 * first, in->rows, in->padding.c[i]);
        q[0].c[i] = sides[0];
        q[1].c[i] = sides[1];
    }
    return (fraction){quartic_add(quartic_scale(q[1], p[0]), quartic_scale(q[0], p[1])),
                      quartic_mul(q[0], q[1])};
}

/* The lanes' runs, from run `index` on. */
static void load(fraction *nodes, const gp_fractions *in, size_t index) {
    if (in->kind == GP_LEAVES_PARENTS) {
        gp_bb cells[COLUMNS][RUN * WORDS];
        for (size_t r = 0; r < GP_COUNT(*cells); r += WORDS) {
            fraction parents = parents_of_leaves(in, index * RUN + r);
            for (size_t c = 0; c < COLUMNS; c++)
                store_some(&cells[c][r], WORDS, *part(&parents, c));
        }
        load(nodes, &(gp_fractions){(gp_bb *)cells, GP_COUNT(*cells)}, 0);
        return;
    }
    const gp_bb *column = in->cells;
    for (size_t c = 0; c < COLUMNS; c++) {
        words run[RUN] = {0};
        if (in->kind == GP_NODES || c == 0 || c >= GP_BB4_DEGREE) {
            load_runs(run, RUN, column, index * RUN, in->rows,
                      c < GP_BB4_DEGREE ? 0 : in->padding.c[c - GP_BB4_DEGREE]);
            column += in->rows;
        }
        for (size_t i = 0; i < RUN; i++)
            *part(&nodes[i], c) = run[i];
    }
}

/* The reverse, for runs of `count` nodes. */
LANE_INLINE void store(gp_bb *out, size_t rows, size_t index, fraction *nodes, size_t count) {
    for (size_t c = 0; c < COLUMNS; c++) {
        words run[RUN];
        for (size_t i = 0; i < count; i++)
            run[i] = *part(&nodes[i], c);
        store_runs(out + c * rows, index * count, rows, run, count);
    }
}

static void add_fractions(gp_backend *b, gp_bb *const *out, const gp_fractions *in) {
    (void)b;
    const size_t roots = gp_fraction_rows(in, GP_TREE_STEP);
#pragma omp parallel for if (roots > CHUNK)
    for (size_t root = 0; root < roots; root += WORDS) {
        fraction nodes[RUN];
        load(nodes, in, root);
#pragma GCC unroll 3
        for (unsigned level = 0; level < GP_TREE_STEP; level++) {
            const size_t count = RUN / 2 >> level;
            for (size_t i = 0; i < count; i++)
                nodes[i] = add_nodes(&nodes[2 * i], &nodes[2 * i + 1]);
            if (out[level]) store(out[level], gp_fraction_rows(in, level + 1), root, nodes, count);
        }
    }
}

static fraction line(fraction a, fraction b, gp_bb4 x) {
    const quartic factor = quartic_splat(gp_bb4_to_montgomery(x));
    return (fraction){quartic_line(a.p, b.p, factor), quartic_line(a.q, b.q, factor)};
}

static gp_fractions fold(const gp_fraction_rounds *rounds) {
    const gp_fractions *in = &rounds->level, out = {rounds->folded, gp_fraction_rows(in, 2)};
    const gp_bb4 *x = rounds->challenges;
#pragma omp parallel for if (out.rows > FEW_ROWS)
    for (size_t pair = 0; pair < out.rows / 2; pair += WORDS) {
        fraction n[RUN];
        load(n, in, pair);
        for (size_t i = 0; i < 2; i++)
            n[i] = line(line(n[i], n[i + 2], x[0]), line(n[i + 4], n[i + 6], x[0]), x[1]);
        store(out.cells, out.rows, pair, n, 2);
    }
    return out;
}

/* A pair's summand is the sum of two products. */
typedef struct {
    quartic left[2], right[2];
} summand;

static summand difference(const summand *a, const summand *b) {
    return (summand){
        {quartic_sub(a->left[0], b->left[0]), quartic_sub(a->left[1], b->left[1])},
        {quartic_sub(a->right[0], b->right[0]), quartic_sub(a->right[1], b->right[1])}};
}

static void add_groups(quartic *sums, const gp_fractions *in, size_t group, quartic weight,
                       gp_bb4 lambda) {
    const quartic factor = quartic_splat(gp_bb4_to_montgomery(lambda));
    summand grid[GP_GRID];
    fraction nodes[RUN];
    load(nodes, in, group);
    for (size_t x = 0; x < 4; x++) {
        const fraction a = nodes[2 * x], b = nodes[2 * x + 1];
        const quartic p = quartic_mul(a.p, weight), q = quartic_mul(a.q, weight);
        grid[x % 2 + GP_PLACES * (x / 2)] =
            (summand){{quartic_add(p, quartic_mul(q, factor)), q}, {b.q, b.p}};
    }
    for (size_t j = 0; j < 2; j++)
        grid[2 + GP_PLACES * j] = difference(&grid[1 + GP_PLACES * j], &grid[GP_PLACES * j]);
    for (size_t i = 0; i < GP_PLACES; i++)
        grid[i + (size_t)2 * GP_PLACES] = difference(&grid[i + GP_PLACES], &grid[i]);
    for (size_t i = 1; i < GP_GRID; i++)
        for (size_t k = 0; k < 2; k++)
            sums[i] = quartic_add(sums[i], quartic_mul(grid[i].left[k], grid[i].right[k]));
}

static void fraction_rounds(gp_backend *b, gp_bb4 *host, const gp_fraction_rounds *rounds) {
    (void)b;
    const gp_fractions in = rounds->folded ? fold(rounds) : rounds->level;
    if (!host) return;
    const size_t groups = gp_fraction_rows(&in, 0) / 8;
    split_eq eq;
    split_eq_init(&eq, rounds->point, rounds->variables, gp_bb4_of(GP_BB_RADIX));
    gp_bb4 totals[GP_GRID] = {0};
#pragma omp parallel for reduction(add : totals) if (groups > CHUNK)
    for (size_t start = 0; start < groups; start += CHUNK) {
        const size_t count = gp_min(groups - start, CHUNK);
        const gp_bb4 factor = eq_of_chunk(&eq, start);
        quartic sums[GP_GRID] = {0};
        for (size_t g = 0; g < count; g += WORDS)
            add_groups(sums, &in, start + g, quartic_load(eq.low, CHUNK, g, count), rounds->lambda);
        for (size_t i = 1; i < GP_GRID; i++)
            totals[i] = gp_bb4_mul_add(quartic_total(sums[i]), factor, totals[i]);
    }
    memcpy(host + 1, totals + 1, (GP_GRID - 1) * sizeof *host);
}

void LEVEL(gp_cpu_set_fractions)(gp_sumcheck_kernels *kernels) {
    kernels->add_fractions = add_fractions;
    kernels->fraction_rounds = fraction_rounds;
}
