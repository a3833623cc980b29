/* The device takes a layer's rounds two at a time, until so few nodes are left that the host is
 * quicker than a round trip. */
#include "proto/gkr.h"

#include <string.h>

#include "proto/prism.h"
#include "proto/sumcheck.h"

enum { LOG_HOST_NODES = GP_LOG_FEW_NODES - 1, FEW_NODES = 1 << GP_LOG_FEW_NODES };

/* A layer's sum is that of eq(point, x) (p0 q1 + p1 q0 + lambda q0 q1) over its pairs x. */
typedef struct {
    gp_sumcheck sumcheck;
    gp_bb4 lambda;
    const gp_bb4 *point; /* the coordinates that are not yet bound */
    gp_bb4 eq;           /* of the others and their challenges */
} layer;

/* Takes the sums at 1 and 2, without eq's factors for this coordinate and the earlier ones. */
static gp_bb4 send(layer *l, gp_bb4 at_1, gp_bb4 at_2) {
    const gp_bb4 values[] = {gp_bb4_mul(at_1, l->eq), gp_bb4_mul(at_2, l->eq)};
    const gp_bb4 challenge = gp_sumcheck_eq_round(&l->sumcheck, values, *l->point, gp_bb4_of(0));
    l->eq = gp_bb4_mul(l->eq, gp_eq_cube(l->point++, &challenge, 1));
    return challenge;
}

/* The quadratic with these values at the three places. */
static gp_bb4 quadratic_at(const gp_bb4 *places, gp_bb4 x) {
    const gp_bb4 bend = gp_bb4_mul(places[2], gp_bb4_sub(x, gp_bb4_of(1)));
    return gp_bb4_line(places[0], gp_bb4_add(places[1], bend), x);
}

static gp_bb4 send_places(layer *l, const gp_bb4 *places) {
    return send(l, places[1], quadratic_at(places, gp_bb4_of(2)));
}

/* Two rounds, from gp_level_sums. The claim gives the grid's missing corner. */
static void send_grid(layer *l, gp_bb4 *grid) {
    gp_bb4 weights[4], places[GP_PLACES], rest = l->sumcheck.claim;
    gp_eq_corners(weights, l->point, 2, l->eq);
    for (size_t x = 1; x < 4; x++)
        rest = gp_bb4_sub(rest, gp_bb4_mul(weights[x], grid[x % 2 + GP_PLACES * (x / 2)]));
    grid[0] = gp_bb4_mul(rest, gp_bb4_inv(weights[0]));

    for (size_t i = 0; i < GP_PLACES; i++)
        places[i] = gp_bb4_line(grid[i], grid[i + GP_PLACES], l->point[1]);
    const gp_bb4 challenge = send_places(l, places);
    for (size_t j = 0; j < GP_PLACES; j++)
        places[j] = quadratic_at(grid + GP_PLACES * j, challenge);
    send_places(l, places);
}

/* Leaves the nodes that remain on the host, and returns the logarithm of their number. */
static unsigned rounds_on_device(layer *l, gp_fraction *nodes, gp_level level) {
    const gp_bb4 *challenges = NULL;
    for (unsigned left = level.log_nodes; left > LOG_HOST_NODES; left -= 2) {
        gp_bb4 grid[GP_GRID];
        gp_level_sums(grid, &level, challenges, l->point + 2, l->lambda);
        challenges = l->sumcheck.challenges;
        send_grid(l, grid);
    }
    gp_level_fold(&level, challenges);
    gp_level_read(nodes, &level);
    gp_matrix_free(&level.cells);
    return level.log_nodes;
}

/* The line through `a` and `b`, at 2. */
static gp_fraction beyond(gp_fraction a, gp_fraction b) {
    return (gp_fraction){gp_bb4_sub(gp_bb4_add(b.p, b.p), a.p),
                         gp_bb4_sub(gp_bb4_add(b.q, b.q), a.q)};
}

/* sum + weight (p0 q1 + p1 q0) */
static gp_bb4 add_numerator(gp_bb4 sum, gp_bb4 weight, gp_fraction a, gp_fraction b) {
    return gp_bb4_mul_add(gp_bb4_mul_add(a.p, b.q, gp_bb4_mul(b.p, a.q)), weight, sum);
}

/* With p0 + factor q0 for each p0, a pair's summand is the numerator of its sum. */
static void shear(gp_fraction *nodes, size_t pairs, gp_bb4 factor) {
    for (size_t x = 0; x < pairs; x++)
        nodes[2 * x].p = gp_bb4_mul_add(nodes[2 * x].q, factor, nodes[2 * x].p);
}

/* Folds 2^log_nodes down to one pair. */
static void rounds_on_host(layer *l, gp_fraction *nodes, unsigned log_nodes) {
    gp_bb4 weights[FEW_NODES / 4];
    gp_eq_corners(weights, l->point + 1, log_nodes - 2, gp_bb4_of(1));
    shear(nodes, (size_t)1 << (log_nodes - 1), l->lambda);
    for (size_t count = (size_t)1 << (log_nodes - 2); count; count /= 2) {
        gp_bb4 at_1 = {{0}}, at_2 = {{0}};
        for (size_t g = 0; g < count; g++) {
            const gp_fraction *four = nodes + 4 * g;
            at_1 = add_numerator(at_1, weights[g], four[2], four[3]);
            at_2 =
                add_numerator(at_2, weights[g], beyond(four[0], four[2]), beyond(four[1], four[3]));
        }
        const gp_bb4 challenge = send(l, at_1, at_2);
        for (size_t i = 0; i < 2 * count; i++)
            nodes[i] = gp_fraction_line(nodes[2 * i - i % 2], nodes[2 * i - i % 2 + 2], challenge);
        for (size_t g = 0; g < count / 2; g++)
            weights[g] = gp_bb4_add(weights[2 * g], weights[2 * g + 1]);
    }
    shear(nodes, 1, gp_bb4_neg(l->lambda));
}

/* Level k has 2^k nodes. Those up to `top` are on the host, from node 2^k on. */
typedef struct {
    gp_level levels[GP_MAX_VARIABLES + 1];
    unsigned top, late; /* `late` is 0, or a level that is yet to be computed */
    gp_fraction nodes[2 * FEW_NODES];
} tree;

/* Computes the levels from k - 1 - first to k - end. */
static void add_levels(tree *t, unsigned k, unsigned first, unsigned end) {
    gp_level above[GP_TREE_STEP];
    gp_level_add(above, first, end, &t->levels[k]);
    for (unsigned i = first; i < end; i++)
        t->levels[k - 1 - i] = above[i];
}

static void grow(tree *t, gp_level leaves, bool thrifty) {
    const unsigned last = leaves.log_nodes;
    t->top = last <= GP_LOG_FEW_NODES ? last : LOG_HOST_NODES;
    t->late = thrifty && last - t->top > 2 ? last - 2 : 0;
    t->levels[last] = leaves;
    t->levels[last - 1] = gp_level_of_parents(&leaves);
    for (unsigned k = last - 1, steps; k > t->top; k -= steps) {
        steps = (unsigned)gp_min(k - t->top, GP_TREE_STEP);
        add_levels(t, k, k - 1 == t->late, steps);
    }
    gp_level_read(t->nodes + ((size_t)1 << t->top), &t->levels[t->top]);
    gp_matrix_free(&t->levels[t->top].cells);
    for (size_t i = (size_t)1 << t->top; --i;)
        t->nodes[i] = gp_fraction_sum(t->nodes[2 * i], t->nodes[2 * i + 1]);
}

/* The rounds over level k's pairs. Returns the one pair that is left. */
static const gp_fraction *prove_layer(layer *l, tree *t, unsigned k) {
    if (k == t->late) add_levels(t, k + 1, 0, 1);
    gp_fraction *nodes = k <= t->top ? t->nodes + ((size_t)1 << k) : t->nodes;
    rounds_on_host(l, nodes, k <= t->top ? k : rounds_on_device(l, nodes, t->levels[k]));
    return nodes;
}

void gp_gkr_prove(gp_gkr_proof *proof, gp_duplex *transcript, gp_level leaves, bool thrifty) {
    tree t;
    grow(&t, leaves, thrifty);
    proof->root = t.nodes[1];
    gp_duplex_absorb_ext(transcript, &proof->root.q, 1);

    layer l = {{transcript, 3, .messages = proof->messages}};
    gp_fraction claim = proof->root;
    for (unsigned k = 1; k <= leaves.log_nodes; k++) {
        gp_bb4 next[GP_MAX_VARIABLES], *sent = proof->claims + (size_t)4 * (k - 1);
        const gp_fraction *pair = t.nodes + 2;
        if (k > 1) {
            l = (layer){l.sumcheck, gp_duplex_challenge(transcript), proof->point, gp_bb4_of(1)};
            l.sumcheck.claim = gp_bb4_mul_add(l.lambda, claim.q, claim.p);
            l.sumcheck.challenges = next + 1;
            pair = prove_layer(&l, &t, k);
        }
        memcpy(sent, pair, 2 * sizeof *pair);
        gp_duplex_absorb_ext(transcript, sent, 4);
        next[0] = gp_duplex_challenge(transcript);
        claim = gp_fraction_line(pair[0], pair[1], next[0]);
        memcpy(proof->point, next, k * sizeof *next);
    }
}
