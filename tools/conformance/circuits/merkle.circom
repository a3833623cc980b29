pragma circom 2.1.0;

include "circomlib/circuits/poseidon.circom";
include "circomlib/circuits/switcher.circom";

// The root of a Poseidon Merkle tree, from a leaf and its path.
template MerklePath(depth) {
    signal input leaf;
    signal input siblings[depth];
    signal input isRight[depth];
    signal output root;

    signal nodes[depth + 1];
    signal pairs[depth][2];
    nodes[0] <== leaf;
    for (var i = 0; i < depth; i++) {
        isRight[i] * (isRight[i] - 1) === 0;
        (pairs[i][0], pairs[i][1]) <== Switcher()(isRight[i], nodes[i], siblings[i]);
        nodes[i + 1] <== Poseidon(2)(pairs[i]);
    }
    root <== nodes[depth];
}

component main = MerklePath(20);
