pragma circom 2.0.0;

// Holds only if 0 <= value < 2^width.
template FitsIn(width) {
    signal input value;
    signal bits[width];

    var sum = 0;
    for (var i = 0; i < width; i++) {
        bits[i] <-- (value >> i) & 1;
        bits[i] * (bits[i] - 1) === 0;
        sum += bits[i] * 2 ** i;
    }
    sum === value;
}

// "I know two factors of `product`, and neither is below `minimum`."
// The range checks keep the multiplication from wrapping around the field's modulus.
template Factors(width) {
    signal input minimum;
    signal input factors[2];
    signal output product;

    component inRange[2];
    for (var i = 0; i < 2; i++) {
        inRange[i] = FitsIn(width);
        inRange[i].value <== factors[i] - minimum;
    }
    product <== factors[0] * factors[1];
}

component main {public [minimum]} = Factors(48);
