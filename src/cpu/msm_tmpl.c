/* Pippenger's method with signed digits. The terms that can share buckets form a group: one window
 * without a table, and all windows with one. Each thread starts a group of its own while there are
 * any, and then helps with the one that has most left. */
#define LANE_FIELD gp_fr
#define LANE_MODULUS GP_FR
#include "cpu/lanes.h"

#include "cpu/buckets.h"

#include <omp.h>
#include <stdalign.h>

enum {
    MIN_WINDOW_BITS = 4,
    MAX_WINDOW_BITS = 17, /* on Zen 4, 19 is an eighth slower even for 2^22 points */
    MAX_GROUPS = (254 + MIN_WINDOW_BITS - 1) / MIN_WINDOW_BITS,
    CHUNK = 1024,
};

/* CHUNK scalars, limb by limb. Each is twice its distance from 0 mod r, so below 2^254. */
typedef struct {
    alignas(GP_ALIGNMENT) uint64_t limbs[4][CHUNK];
    uint8_t negative[CHUNK];
    unsigned bits; /* of the largest, which leaves room for its last carry */
} chunk;

typedef struct {
    size_t taken, workers;
    gp_xyzz sum;
} group;

/* One MSM. A step is one window of one chunk. */
typedef struct {
    const gp_bases *bases;
    const chunk *chunks;
    size_t length, chunk_count;
    unsigned window_bits;
    size_t group_count, group_steps;
    group groups[MAX_GROUPS];
} job;

/* The time that one set of buckets takes, in batched additions: one for each term, one and a half
 * for each bucket, and about ten for each row and column of buckets. */
static size_t group_cost(size_t terms, unsigned window_bits) {
    return terms + ((size_t)3 << window_bits >> 2) + ((size_t)20 << window_bits / 2);
}

static size_t cost(size_t length, unsigned window_bits, bool table) {
    const size_t windows = gp_msm_windows(window_bits), threads = (size_t)omp_get_max_threads();
    return table ? threads * group_cost(windows * length / threads, window_bits)
                 : windows * group_cost(length, window_bits);
}

static unsigned best_window_bits(size_t length, bool table) {
    unsigned best = MIN_WINDOW_BITS;
    for (unsigned bits = best + 1; bits <= MAX_WINDOW_BITS; bits++)
        if (cost(length, bits, table) < cost(length, best, table)) best = bits;
    return best;
}

/* A table has to save a tenth. */
static unsigned table_bits(gp_backend *b, size_t count) {
    (void)b;
    const unsigned bits = best_window_bits(count, true);
    const size_t without = cost(count, best_window_bits(count, false), false);
    return count && cost(count, bits, true) < without - without / 10 ? bits : 0;
}

static unsigned window_bits_of(const gp_msm *msm, size_t k) {
    const unsigned bits = msm->bases.window_bits;
    return bits ? bits : best_window_bits(msm->lengths[k], false);
}

/* No more threads than have a term for each bucket. */
static size_t worker_count(size_t length, unsigned window_bits) {
    const size_t terms = length * gp_msm_windows(window_bits);
    return gp_min((size_t)omp_get_max_threads(), 1 + (terms >> (window_bits - 1)));
}

/* The MSMs of a batch run in turn. Scratch holds one's chunks, then each worker's buckets. */
static size_t msm_size(gp_backend *b, const gp_msm *msm) {
    (void)b;
    size_t size = 0;
    for (size_t k = 0; k < msm->count; k++) {
        const size_t length = msm->lengths[k];
        const unsigned bits = window_bits_of(msm, k);
        size = gp_max(size, gp_div_up(length, CHUNK) * sizeof(chunk) +
                                worker_count(length, bits) * LEVEL(gp_buckets_size)(bits));
    }
    return size;
}

static void fill_chunk(chunk *out, const gp_fr *scalars, size_t count) {
    static const gp_fr unit = {{1}};
    uint64_t any[4] = {0};
    for (size_t first = 0; first < count; first += LANES) {
        const vec plus = v_mul(v_load_before(scalars, first, count), v_splat(&unit)); /* < r */
        const vec twice = v_add(plus, plus);
        const lane_mask positive = v_equal(twice, v_reduce(twice, 1));
        gp_fr entries[LANES];
        v_store(entries, v_select(positive, twice, v_sub(v_zero(), twice, 2)));
        for (size_t lane = 0; lane < LANES; lane++) {
            for (int j = 0; j < 4; j++)
                any[j] |= out->limbs[j][first + lane] = entries[lane].limb[j];
            out->negative[first + lane] = ~positive >> lane & 1;
        }
    }
    out->bits = 0;
    for (unsigned j = 0; j < 4; j++)
        if (any[j]) out->bits = 64 * (j + 1) - (unsigned)__builtin_clzll(any[j]);
}

/* Lists a window's non-zero digits. By Booth's recoding a digit is the window as a signed number
 * plus the bit below it, so windows do not depend on each other. The first loop vectorizes. */
static size_t list_terms(gp_bucket_term *terms, const chunk *in, size_t count, unsigned window,
                         unsigned bits) {
    const unsigned limb = window * bits / 64, shift = window * bits % 64;
    const uint64_t *low = in->limbs[limb], *high = in->limbs[gp_min(limb + 1, 3)];
    const uint64_t high_mask = limb < 3 ? UINT64_MAX : 0;
    const uint32_t field_mask = (2u << bits) - 1;
    const uint32_t zero = (uint32_t)-2; /* the codes of +0 and -0 wrap around */
    uint32_t codes[CHUNK];
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = low[i] >> shift | (high[i] & high_mask) << 1 << (63 - shift);
        const uint32_t field = (uint32_t)word & field_mask, negative = field >> bits;
        const uint32_t magnitude = ((field ^ (-negative & field_mask)) + 1) / 2;
        codes[i] = 2 * (magnitude - 1) + (negative ^ in->negative[i]);
    }
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        terms[listed] = (gp_bucket_term){(uint32_t)i, codes[i]};
        listed += codes[i] < zero;
    }
    return listed;
}

/* Steps are counted through all groups. */
static void run_step(const job *j, gp_buckets *buckets, size_t step) {
    const size_t window = step / j->chunk_count, first = step % j->chunk_count * CHUNK;
    const chunk *c = &j->chunks[first / CHUNK];
    if (window * j->window_bits >= c->bits) return;
    const size_t row = j->bases->window_bits ? window : 0;
    gp_bucket_term terms[CHUNK];
    const size_t count =
        list_terms(terms, c, gp_min(CHUNK, j->length - first), (unsigned)window, j->window_bits);
    LEVEL(gp_buckets_add)(buckets, j->bases->points + row * j->bases->count + first, terms, count);
}

/* NULL when no group has enough left to repay another set of buckets. */
static group *join_group(job *j) {
    group *best = NULL;
#pragma omp critical(gp_msm)
    {
        size_t most = group_cost(0, j->window_bits) / CHUNK;
        for (group *g = j->groups; g < j->groups + j->group_count; g++) {
            const size_t taken = __atomic_load_n(&g->taken, __ATOMIC_RELAXED);
            const size_t left = j->group_steps - gp_min(taken, j->group_steps);
            const size_t each = g->workers ? left / g->workers : SIZE_MAX;
            if (each > most) most = each, best = g;
        }
        if (best) best->workers++;
    }
    return best;
}

static void work(job *j, void *memory) {
    for (group *g; (g = join_group(j));) {
        gp_buckets *buckets = LEVEL(gp_buckets_start)(memory, j->window_bits);
        const size_t first_step = (size_t)(g - j->groups) * j->group_steps;
        size_t step;
        while ((step = __atomic_fetch_add(&g->taken, 1, __ATOMIC_RELAXED)) < j->group_steps)
            run_step(j, buckets, first_step + step);
        const gp_xyzz sum = LEVEL(gp_buckets_finish)(buckets);
#pragma omp critical(gp_msm)
        g->sum = gp_xyzz_add(g->sum, sum);
    }
}

static gp_xyzz run_one(const gp_msm *msm, size_t k, void *scratch) {
    const size_t length = msm->lengths[k], chunk_count = gp_div_up(length, CHUNK);
    const unsigned bits = window_bits_of(msm, k);
    chunk *chunks = scratch;
    unsigned scalar_bits = 0;
#pragma omp parallel for schedule(guided) reduction(max : scalar_bits) if (chunk_count > 1)
    for (size_t first = 0; first < length; first += CHUNK) {
        chunk *c = &chunks[first / CHUNK];
        fill_chunk(c, msm->scalars[k] + first, gp_min(CHUNK, length - first));
        if (c->bits > scalar_bits) scalar_bits = c->bits;
    }
    if (!scalar_bits) return (gp_xyzz){0};

    const size_t windows = gp_div_up(scalar_bits, bits);
    const size_t groups = msm->bases.window_bits ? 1 : windows;
    job j = {&msm->bases, chunks, length, chunk_count, bits, groups};
    j.group_steps = windows / groups * chunk_count;
    const size_t workers = worker_count(length, bits), size = LEVEL(gp_buckets_size)(bits);
#pragma omp parallel
    if ((size_t)omp_get_thread_num() < workers)
        work(&j, (char *)(chunks + chunk_count) + (size_t)omp_get_thread_num() * size);

    gp_xyzz sum = {0};
    for (size_t g = groups; g-- > 0;) {
        for (unsigned bit = 0; bit < bits; bit++)
            sum = gp_xyzz_double(sum);
        sum = gp_xyzz_add(sum, j.groups[g].sum);
    }
    /* The denominators depend on how the threads shared the work. */
    return gp_xyzz_from_g1(gp_xyzz_to_g1(sum));
}

static void start_msm(gp_backend *b, const gp_msm *msm, void *scratch) {
    (void)b, (void)msm, (void)scratch;
}

static void run_msm(gp_backend *b, gp_xyzz *host, const gp_msm *msm, void *scratch) {
    (void)b;
    for (size_t k = 0; k < msm->count; k++)
        host[k] = run_one(msm, k, scratch);
}

void LEVEL(gp_cpu_set_msm)(gp_kernels *kernels) {
    kernels->msm_size = msm_size;
    kernels->msm_start = start_msm;
    kernels->msm_finish = run_msm;
    kernels->table_bits = table_bits;
}
