pragma circom 2.0.0;

include "circomlib/circuits/eddsaposeidon.circom";

// The verifier's `enabled` input is pinned, or it would accept any signature.
template Signature() {
    signal input key[2];
    signal input message;
    signal input r[2];
    signal input s;

    component verifier = EdDSAPoseidonVerifier();
    verifier.enabled <== 1;
    verifier.Ax <== key[0];
    verifier.Ay <== key[1];
    verifier.M <== message;
    verifier.R8x <== r[0];
    verifier.R8y <== r[1];
    verifier.S <== s;
}

component main {public [key, message]} = Signature();
