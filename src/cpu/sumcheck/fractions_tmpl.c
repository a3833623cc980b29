/* A tree of fractions, and the rounds of its layers. */
#include "cpu/sumcheck/rows.h"

typedef struct {
    quartic p, q;
} fraction;

static fraction add_nodes(const fraction *a, const fraction *b) {
    return (fraction){quartic_add(quartic_mul(a->p, b->q), quartic_mul(b->p, a->q)),
                      quartic_mul(a->q, b->q)};
}

/* Rows first + lane * step of the cells. */
static fraction load_cells(const gp_fractions *in, size_t first, size_t step) {
    const size_t rows = in->rows, numerators = in->kind == GP_NODES ? GP_BB4_DEGREE : 1;
    fraction out = {
        .q = quartic_spaced(in->cells + numerators * rows, rows, first, step, rows, in->padding)};
    for (size_t i = 0; i < numerators; i++)
        out.p.c[i] = load_spaced(in->cells + i * rows, first, step, rows, 0);
    return out;
}

/* The same of the level. */
static fraction load(const gp_fractions *in, size_t first, size_t step) {
    if (in->kind != GP_LEAVES_PARENTS) return load_cells(in, first, step);
    const fraction a = load_cells(in, 2 * first, 2 * step);
    const fraction b = load_cells(in, 2 * first + 1, 2 * step);
    return (fraction){quartic_add(quartic_scale(b.q, a.p.c[0]), quartic_scale(a.q, b.p.c[0])),
                      quartic_mul(a.q, b.q)};
}

static void store(gp_bb *out, size_t rows, size_t first, size_t step, const fraction *a) {
    for (size_t i = 0; i < GP_BB4_DEGREE; i++)
        for (size_t lane = 0, r = first; lane < WORDS && r < rows; lane++, r += step) {
            out[i * rows + r] = a->p.c[i][lane];
            out[(GP_BB4_DEGREE + i) * rows + r] = a->q.c[i][lane];
        }
}

/* A lane takes a whole subtree. */
static void add_fractions(gp_backend *b, gp_bb *const *out, const gp_fractions *in) {
    (void)b;
    const size_t roots = gp_fraction_rows(in, GP_TREE_STEP);
#pragma omp parallel for if (roots > CHUNK)
    for (size_t root = 0; root < roots; root += WORDS) {
        size_t width = 1 << GP_TREE_STEP;
        fraction nodes[1 << GP_TREE_STEP];
        for (size_t i = 0; i < width; i++)
            nodes[i] = load(in, root * width + i, width);
        for (unsigned level = 0; width /= 2; level++)
            for (size_t i = 0; i < width; i++) {
                nodes[i] = add_nodes(&nodes[2 * i], &nodes[2 * i + 1]);
                if (out[level])
                    store(out[level], gp_fraction_rows(in, level + 1), root * width + i, width,
                          &nodes[i]);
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
    for (size_t pair = 0; pair < out.rows / 2; pair += WORDS)
        for (size_t side = 0, r = 8 * pair; side < 2; side++, r++) {
            const fraction node = line(line(load(in, r, 8), load(in, r + 2, 8), x[0]),
                                       line(load(in, r + 4, 8), load(in, r + 6, 8), x[0]), x[1]);
            store(out.cells, out.rows, 2 * pair + side, 2, &node);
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

/* A lane takes a group. */
static void add_groups(quartic *sums, const gp_fractions *in, size_t group, quartic weight,
                       gp_bb4 lambda) {
    const quartic factor = quartic_splat(gp_bb4_to_montgomery(lambda));
    summand grid[GP_GRID];
    for (size_t x = 0; x < 4; x++) {
        const fraction a = load(in, 8 * group + 2 * x, 8), b = load(in, 8 * group + 2 * x + 1, 8);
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
