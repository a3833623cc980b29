/* What lanes.h and lanes_words.h both build from their own functions. */
#include <string.h>

static const element ZERO;

LANE_INLINE vec v_zero(void) {
    return v_splat(&ZERO);
}

LANE_INLINE vec v_add(vec a, vec b) {
    return v_carry(loose_add(a, b));
}

/* in[first + lane], or zero from in[end] on. */
LANE_INLINE vec v_load_before(const element *in, size_t first, size_t end) {
    if (first + LANES <= end) return v_load(in + first);
    if (first >= end) return v_zero();
    element all[LANES] = {0};
    memcpy(all, in + first, (end - first) * sizeof *in);
    return v_load(all);
}

/* Writes out[first + lane], stopping before out[end]. */
LANE_INLINE void v_store_before(element *out, size_t first, size_t end, vec a) {
    if (first + LANES <= end) {
        v_store(out + first, a);
    } else if (first < end) {
        element all[LANES];
        v_store(all, a);
        memcpy(out + first, all, (end - first) * sizeof *out);
    }
}

/* Asks the cache for LANES neighbouring elements. */
LANE_INLINE void v_prefetch(const element *in) {
    for (size_t lane = 0; lane < LANES; lane += 64 / sizeof *in)
        __builtin_prefetch(in + lane);
}

/* first * ratio^lane, below p. */
static inline vec v_powers(element first, element ratio) {
    element powers[LANES] = {first};
    for (size_t lane = 1; lane < LANES; lane++)
        powers[lane] = FIELD(mul)(powers[lane - 1], ratio);
    return v_load(powers);
}
