pragma circom 2.1.0;

include "circomlib/circuits/babyjub.circom";
include "circomlib/circuits/poseidon.circom";

// Never proved: its witness holds the points and the hash from which eddsa.circom's input is made.
template Signer() {
    signal input secret;
    signal input nonce;
    signal input message;
    signal output key[2];
    signal output r[2];
    signal output challenge;

    (key[0], key[1]) <== BabyPbk()(secret);
    (r[0], r[1]) <== BabyPbk()(nonce);
    challenge <== Poseidon(5)([r[0], r[1], key[0], key[1], message]);
}

component main = Signer();
