/* Powers and inverses in the field F; field.c includes this once for each. */

F FN(pow_u256)(F a, gp_u256 exponent) {
    unsigned bit = 256;
    while (bit > 0 && !gp_u256_bits(exponent, bit - 1, 1))
        bit--;
    F out = FN(one)();
    while (bit-- > 0) {
        out = FN(sqr)(out);
        if (gp_u256_bits(exponent, bit, 1)) out = FN(mul)(out, a);
    }
    return out;
}

F FN(pow)(F a, uint64_t exponent) {
    return FN(pow_u256)(a, (gp_u256){{exponent}});
}

F FN(inv)(F a) {
    gp_u256 exponent = M.p;
    exponent.limb[0] -= 2;
    return FN(pow_u256)(a, exponent);
}

#undef F
#undef FN
#undef M
