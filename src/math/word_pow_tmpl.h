/* Powers in F, a field of one word or its extension. With its MODULUS and GENERATOR, a prime field
 * gets inverses and roots of unity too. */

F FN(pow)(F a, uint64_t exponent) {
    F out = ONE;
    for (; exponent; exponent >>= 1, a = FN(mul)(a, a))
        if (exponent & 1) out = FN(mul)(out, a);
    return out;
}

#ifdef MODULUS
F FN(inv)(F a) {
    return FN(pow)(a, MODULUS - 2);
}

F FN(root)(unsigned log_n) {
    return FN(pow)(GENERATOR, (MODULUS - 1) >> log_n);
}
#endif

#undef F
#undef FN
#undef ONE
#undef MODULUS
#undef GENERATOR
