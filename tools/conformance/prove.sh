#!/usr/bin/env bash
# Usage: prove.sh CIRCUITS RESULTS
# Sets up and proves every circuit in CIRCUITS. Run through tools/conformance.sh, which sets
# GPUPROVE and GPUPROVE_DEVICES. The blinding is seeded, so all devices must write equal results.
set -euo pipefail

circuits=$1
results=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Shows messages only on failure, since most of these runs warn of the test SRS.
gpuprove() {
    "$GPUPROVE" "$@" --devices "$GPUPROVE_DEVICES" 2>"$scratch/log" || {
        cat "$scratch/log" >&2
        return 1
    }
}

# Prints the name of the smallest ceremony file that can serve the circuit, if there is one.
ceremony_for() {
    local needed power
    [[ -n ${GPUPROVE_TEST_DATA:-} ]] || return 0
    needed=$(gpuprove dump "$1" | sed -n 's/^ptau power: *//p') || return
    for power in 8 11; do
        if ((needed <= power)); then
            printf 'powersOfTau28_hez_final_%02d.ptau' "$power"
            return
        fi
    done
}

for r1cs in "$circuits"/*/circuit.r1cs.zst; do
    folder=$(dirname "$r1cs")
    name=$(basename "$folder")
    out=$results/$name
    ceremony=$(ceremony_for "$r1cs")
    srs=(--insecure-test-srs)
    [[ -z $ceremony ]] || srs=(--srs "$GPUPROVE_TEST_DATA/ptau/$ceremony")

    echo "proving $name on $GPUPROVE_DEVICES with ${ceremony:-the test SRS}" >&2
    mkdir -p "$out"
    rm -f "$out"/{srs.txt,circuit.vk,witness.proof,public.json,calldata.txt}
    echo "${ceremony:-test}" >"$out/srs.txt"
    gpuprove setup "$r1cs" "${srs[@]}" -o "$scratch/circuit.setup" --vk "$out/circuit.vk"
    gpuprove prove "$scratch/circuit.setup" "$folder/witness-0.wtns.zst" --insecure-seed 1 \
        -o "$out/witness.proof" --public "$out/public.json"
    gpuprove export calldata "$out/witness.proof" -o "$out/calldata.txt"
done
