pragma circom 2.0.0;

// Small enough for eight rows, yet it uses every selector and needs sum wires.
template Cubic() {
    signal input k;
    signal input x;
    signal output y;

    signal square <== (x + 1) * (x + 2);
    signal cube <== square * (x + k);
    y <== cube + 3 * square + x + 5;
}

component main {public [k]} = Cubic();
