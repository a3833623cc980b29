/* XYZZ formulas are from the Explicit-Formulas Database: dbl-2008-s-1, add-2008-s, madd-2008-s. */
#include "gpuprove/g1.h"

#include <string.h>

#include "gpuprove/util.h"

#define add gp_fq_add
#define sub gp_fq_sub
#define mul gp_fq_mul
#define sqr gp_fq_sqr

gp_g1 gp_g1_generator(void) {
    return (gp_g1){gp_fq_one(), gp_fq_from_u64(2)};
}

gp_g1 gp_g1_neg(gp_g1 p) {
    return (gp_g1){p.x, gp_fq_neg(p.y)};
}

bool gp_g1_is_valid(gp_g1 p) {
    if (!gp_fq_is_reduced(p.x) || !gp_fq_is_reduced(p.y)) return false;
    const gp_fq three = add(gp_fq_one(), add(gp_fq_one(), gp_fq_one()));
    return gp_g1_is_infinity(p) || gp_fq_equal(sqr(p.y), add(mul(sqr(p.x), p.x), three));
}

size_t gp_g1_first_invalid(const void *points, size_t count) {
    size_t bad = count;
#pragma omp parallel for reduction(min : bad) if (count > 1024)
    for (size_t i = 0; i < count; i++) {
        gp_g1 point;
        memcpy(&point, (const char *)points + i * sizeof point, sizeof point);
        if (i < bad && !gp_g1_is_valid(point)) bad = i;
    }
    return bad;
}

gp_xyzz gp_xyzz_from_g1(gp_g1 p) {
    const gp_fq z = gp_g1_is_infinity(p) ? gp_fq_zero() : gp_fq_one();
    return (gp_xyzz){p.x, p.y, z, z};
}

/* 6M + 3S. Infinity stays infinity, and the curve has no point of order two. */
gp_xyzz gp_xyzz_double(gp_xyzz p) {
    const gp_fq u = add(p.y, p.y), v = sqr(u), w = mul(u, v), s = mul(p.x, v), xx = sqr(p.x);
    const gp_fq m = add(xx, add(xx, xx)), x = sub(sqr(m), add(s, s));
    return (gp_xyzz){x, sub(mul(m, sub(s, x)), mul(w, p.y)), mul(v, p.zz), mul(w, p.zzz)};
}

/* Adds two finite points that share the denominators of `p`; the other has numerators x and y. */
static gp_xyzz add_aligned(gp_xyzz p, gp_fq x, gp_fq y) {
    const gp_fq dx = sub(x, p.x), dy = sub(y, p.y);
    if (gp_fq_is_zero(dx)) return gp_fq_is_zero(dy) ? gp_xyzz_double(p) : (gp_xyzz){0};
    const gp_fq dx2 = sqr(dx), dx3 = mul(dx, dx2), q = mul(p.x, dx2);
    const gp_fq x3 = sub(sub(sqr(dy), dx3), add(q, q));
    return (gp_xyzz){x3, sub(mul(dy, sub(q, x3)), mul(p.y, dx3)), mul(p.zz, dx2), mul(p.zzz, dx3)};
}

/* 12M + 2S. */
gp_xyzz gp_xyzz_add(gp_xyzz p, gp_xyzz q) {
    if (gp_fq_is_zero(p.zz)) return q;
    if (gp_fq_is_zero(q.zz)) return p;
    const gp_xyzz scaled = {mul(p.x, q.zz), mul(p.y, q.zzz), mul(p.zz, q.zz), mul(p.zzz, q.zzz)};
    return add_aligned(scaled, mul(q.x, p.zz), mul(q.y, p.zzz));
}

/* 8M + 2S. */
gp_xyzz gp_xyzz_add_g1(gp_xyzz p, gp_g1 q) {
    if (gp_g1_is_infinity(q)) return p;
    if (gp_fq_is_zero(p.zz)) return gp_xyzz_from_g1(q);
    return add_aligned(p, mul(q.x, p.zz), mul(q.y, p.zzz));
}

void gp_xyzz_normalize(gp_g1 *out, const gp_xyzz *in, size_t count) {
    gp_fq product = gp_fq_one();
    for (size_t i = 0; i < count; i++) {
        out[i].x = product;
        if (!gp_fq_is_zero(in[i].zz)) product = mul(product, in[i].zzz);
    }
    gp_fq inverse = gp_fq_inv(product);
    for (size_t i = count; i-- > 0;) {
        if (gp_fq_is_zero(in[i].zz)) {
            out[i] = (gp_g1){0};
            continue;
        }
        const gp_fq inverse_zzz = mul(inverse, out[i].x), inverse_z = mul(inverse_zzz, in[i].zz);
        inverse = mul(inverse, in[i].zzz);
        out[i] = (gp_g1){mul(in[i].x, sqr(inverse_z)), mul(in[i].y, inverse_zzz)};
    }
}

gp_g1 gp_xyzz_to_g1(gp_xyzz p) {
    gp_g1 out;
    gp_xyzz_normalize(&out, &p, 1);
    return out;
}

/* Double-and-add, with the doublings shared by a group of points. */
gp_g1 gp_g1_combine(const gp_g1 *points, const gp_fr *scalars, size_t count) {
    enum { GROUP = 32 };
    gp_xyzz total = {0};
    for (size_t first = 0; first < count; first += GROUP) {
        const size_t size = gp_min(GROUP, count - first);
        gp_u256 plain[GROUP];
        for (size_t i = 0; i < size; i++)
            plain[i] = gp_fr_to_u256(scalars[first + i]);
        gp_xyzz sum = {0};
        for (unsigned bit = 254; bit-- > 0;) {
            sum = gp_xyzz_double(sum);
            for (size_t i = 0; i < size; i++)
                if (gp_u256_bits(plain[i], bit, 1)) sum = gp_xyzz_add_g1(sum, points[first + i]);
        }
        total = gp_xyzz_add(total, sum);
    }
    return gp_xyzz_to_g1(total);
}

void gp_g1_comb(gp_g1 table[GP_COMB_SIZE], gp_g1 base) {
    for (size_t row = 0; row < GP_COMB_SIZE; row += 256) {
        gp_xyzz multiples[256] = {0};
        for (size_t digit = 1; digit < 256; digit++)
            multiples[digit] = gp_xyzz_add_g1(multiples[digit - 1], base);
        gp_xyzz_normalize(table + row, multiples, 256);
        base = gp_xyzz_to_g1(gp_xyzz_double(multiples[128]));
    }
}
