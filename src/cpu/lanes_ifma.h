/* The interface of lanes.h with eight lanes of five 52-bit limbs, for AVX-512 IFMA. */
#include <immintrin.h>

#define LANES 8
#define LIMB_MASK ((UINT64_C(1) << 52) - 1)
#define FOR_LIMBS(i, first, end) _Pragma("GCC unroll 10") for (int i = first; i < end; i++)

/* Limbs are below 2^52, except in loose values, where they are any signed words. */
typedef struct {
    __m512i limb[5];
} vec;

LANE_MATH __m512i all_lanes(uint64_t a) {
    return _mm512_set1_epi64((long long)a);
}

LANE_MATH __m512i low_52(__m512i a) {
    return _mm512_and_si512(a, all_lanes(LIMB_MASK));
}

/* Limb i of kp. It folds to a constant. */
LANE_MATH __m512i modulus_limb(unsigned k, int i) {
    const element kp = modulus_times(k);
    const uint64_t below = i ? kp.limb[i - 1] >> (64 - 12 * i) : 0;
    return all_lanes((below | (i < 4 ? kp.limb[i] << 12 * i : 0)) & LIMB_MASK);
}

/* From four 64-bit words a lane. */
LANE_MATH vec split_words(__m512i w0, __m512i w1, __m512i w2, __m512i w3) {
    return (vec){{low_52(w0), low_52(_mm512_shrdi_epi64(w0, w1, 52)),
                  low_52(_mm512_shrdi_epi64(w1, w2, 40)), low_52(_mm512_shrdi_epi64(w2, w3, 28)),
                  _mm512_srli_epi64(w3, 16)}};
}

/* Swaps the roles of register and position in two 4 x 4 blocks of words, one in each half. */
LANE_MATH void transpose(__m512i w[4]) {
    const __m512i low = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
    const __m512i high = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
    const __m512i a = _mm512_unpacklo_epi64(w[0], w[1]), b = _mm512_unpackhi_epi64(w[0], w[1]);
    const __m512i c = _mm512_unpacklo_epi64(w[2], w[3]), d = _mm512_unpackhi_epi64(w[2], w[3]);
    w[0] = _mm512_permutex2var_epi64(a, low, c);
    w[1] = _mm512_permutex2var_epi64(b, low, d);
    w[2] = _mm512_permutex2var_epi64(a, high, c);
    w[3] = _mm512_permutex2var_epi64(b, high, d);
}

LANE_INLINE vec v_gather(const element *const in[LANES]) {
    __m512i w[4];
    FOR_LIMBS(i, 0, 4) {
        w[i] = _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)in[i])),
                                  _mm256_loadu_si256((const void *)in[i + 4]), 1);
    }
    transpose(w);
    return split_words(w[0], w[1], w[2], w[3]);
}

LANE_INLINE void v_scatter(element *const out[LANES], vec a) {
    __m512i w[4];
    FOR_LIMBS(i, 0, 4) {
        w[i] = _mm512_or_si512(_mm512_srli_epi64(a.limb[i], 12 * i),
                               _mm512_slli_epi64(a.limb[i + 1], 52 - 12 * i));
    }
    transpose(w);
    FOR_LIMBS(i, 0, 4) {
        _mm256_storeu_si256((void *)out[i], _mm512_castsi512_si256(w[i]));
        _mm256_storeu_si256((void *)out[i + 4], _mm512_extracti64x4_epi64(w[i], 1));
    }
}

LANE_INLINE vec v_splat(const element *in) {
    return split_words(all_lanes(in->limb[0]), all_lanes(in->limb[1]), all_lanes(in->limb[2]),
                       all_lanes(in->limb[3]));
}

LANE_MATH lane_mask v_equal(vec a, vec b) {
    __m512i differ = _mm512_setzero_si512();
    FOR_LIMBS(i, 0, 5) {
        differ = _mm512_or_si512(differ, _mm512_xor_si512(a.limb[i], b.limb[i]));
    }
    return _mm512_testn_epi64_mask(differ, differ);
}

LANE_MATH vec v_select(lane_mask mask, vec a, vec b) {
    FOR_LIMBS(i, 0, 5) {
        b.limb[i] = _mm512_mask_mov_epi64(b.limb[i], (__mmask8)mask, a.limb[i]);
    }
    return b;
}

/* The last limb takes the sign of the whole. */
LANE_MATH vec v_carry(vec a) {
    FOR_LIMBS(i, 0, 4) {
        a.limb[i + 1] = _mm512_add_epi64(a.limb[i + 1], _mm512_srai_epi64(a.limb[i], 52));
        a.limb[i] = low_52(a.limb[i]);
    }
    return a;
}

LANE_MATH vec loose_add(vec a, vec b) {
    FOR_LIMBS(i, 0, 5) {
        a.limb[i] = _mm512_add_epi64(a.limb[i], b.limb[i]);
    }
    return a;
}

LANE_MATH vec loose_sub(vec a, vec b, unsigned k) {
    FOR_LIMBS(i, 0, 5) {
        a.limb[i] = _mm512_sub_epi64(_mm512_add_epi64(a.limb[i], modulus_limb(k, i)), b.limb[i]);
    }
    return a;
}

LANE_MATH vec subtract_modulus(__mmask8 lanes, vec a, unsigned k) {
    FOR_LIMBS(i, 0, 5) {
        a.limb[i] = _mm512_mask_sub_epi64(a.limb[i], lanes, a.limb[i], modulus_limb(k, i));
    }
    return a;
}

/* The last limb decides alone. Fewer than 2^10 terms leave it less than 2^11 from its true value.
 */
LANE_MATH vec loose_trim(vec a, unsigned k) {
    const __m512i surely_above = _mm512_add_epi64(modulus_limb(k, 4), all_lanes(1 << 11));
    return subtract_modulus(_mm512_cmpgt_epi64_mask(a.limb[4], surely_above), a, k);
}

LANE_MATH vec v_reduce(vec a, unsigned k) {
    const vec less = v_carry(subtract_modulus(0xff, a, k));
    return v_select(_mm512_movepi64_mask(less.limb[4]), a, less);
}

/* Trimming leaves p too much only just above a multiple of p. */
LANE_MATH vec v_canonical(vec a) {
    a = v_carry(loose_trim(loose_trim(a, 2), 1));
    if (__builtin_expect(_mm512_cmpge_epi64_mask(a.limb[4], modulus_limb(1, 4)), 0))
        a = v_reduce(a, 1);
    return a;
}

/* Adds a * b to two neighbouring columns. */
LANE_MATH void mul_add(__m512i t[2], __m512i a, __m512i b) {
    t[0] = _mm512_madd52lo_epu64(t[0], a, b);
    t[1] = _mm512_madd52hi_epu64(t[1], a, b);
}

/* Adds the multiple of p that clears column i, and carries what is left of it into the next. To
 * divide by 2^256 rather than 2^260, the last round clears only 48 bits, and keeps its column.
 * The cleared bits carry exactly when they were not zero, which saves a product. */
LANE_MATH void clear_column(__m512i t[10], int i) {
    __m512i m = _mm512_madd52lo_epu64(_mm512_setzero_si512(), t[i],
                                      all_lanes(LANE_MODULUS.neg_inv & LIMB_MASK));
    if (i < 4) {
        const __m512i rounded_up = _mm512_add_epi64(t[i], all_lanes(LIMB_MASK));
        t[i + 1] = _mm512_add_epi64(t[i + 1], _mm512_srli_epi64(rounded_up, 52));
        t[i + 1] = _mm512_madd52hi_epu64(t[i + 1], m, modulus_limb(1, 0));
    } else {
        m = _mm512_and_si512(m, all_lanes(LIMB_MASK >> 4));
        mul_add(t + i, m, modulus_limb(1, 0));
    }
    FOR_LIMBS(j, 1, 5) {
        mul_add(t + i + j, m, modulus_limb(1, j));
    }
}

/* The cleared columns over 2^256. Each holds at most 20 half products, so it is below 2^57. */
LANE_MATH vec shift_columns(const __m512i t[10]) {
    vec out;
    FOR_LIMBS(i, 0, 5) {
        out.limb[i] = _mm512_slli_epi64(t[5 + i], 4);
    }
    out.limb[0] = _mm512_add_epi64(out.limb[0], _mm512_srli_epi64(t[4], 48));
    return v_carry(out);
}

LANE_MATH vec v_mul(vec a, vec b) {
    __m512i t[10] = {0};
    FOR_LIMBS(i, 0, 5) {
        FOR_LIMBS(j, 0, 5) {
            mul_add(t + i + j, a.limb[j], b.limb[i]);
        }
        clear_column(t, i);
    }
    return shift_columns(t);
}

LANE_MATH vec v_sqr(vec a) {
    __m512i t[10] = {0};
    FOR_LIMBS(i, 0, 5) {
        FOR_LIMBS(j, i + 1, 5) {
            mul_add(t + i + j, a.limb[i], a.limb[j]);
        }
        FOR_LIMBS(j, 2 * i, 2 * i + 2) {
            t[j] = _mm512_add_epi64(t[j], t[j]);
        }
        mul_add(t + 2 * i, a.limb[i], a.limb[i]);
    }
    FOR_LIMBS(i, 0, 5) {
        clear_column(t, i);
    }
    return shift_columns(t);
}
