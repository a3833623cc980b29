#!/usr/bin/env bash
# Usage: circom-prove.sh CIRCUITS RESULTS
# Sets up and proves every circuit in CIRCUITS, into RESULTS/SCHEME. Run through
# tools/conformance.sh, which sets GPUPROVE and GPUPROVE_DEVICES. The blinding is seeded, so all
# devices must write equal results.
set -euo pipefail

# shellcheck source=tools/conformance/proving.sh
source "$(dirname "${BASH_SOURCE[0]}")/proving.sh"

# Prints the name of the smallest ceremony file of this power or more, if there is one.
ceremony_for() {
    local power
    [[ -n ${GPUPROVE_TEST_DATA:-} ]] || return 0
    for power in 8 11; do
        if (($1 <= power)); then
            printf 'powersOfTau28_hez_final_%02d.ptau' "$power"
            return
        fi
    done
}

prove() {
    local scheme=$1 folder=$2
    local name=${folder##*/} r1cs=$folder/circuit.r1cs.zst
    local out=$results/$scheme/$name srs=(--insecure-test-srs) power ceremony
    rm -rf "$out"
    power=$(gpuprove dump "$r1cs" --scheme "$scheme" | sed -n 's/^ptau power: *//p')
    ceremony=$(ceremony_for "$power")
    [[ -z $ceremony ]] || srs=(--srs "$GPUPROVE_TEST_DATA/ptau/$ceremony")

    echo "proving $name with $scheme on $GPUPROVE_DEVICES and ${ceremony:-the test SRS}" >&2
    mkdir -p "$out"
    echo "${ceremony:-test}" >"$out/srs.txt"
    gpuprove setup "$r1cs" --scheme "$scheme" "${srs[@]}" -o "$scratch/circuit.setup" \
        --vk "$out/circuit.vk"
    gpuprove prove "$scratch/circuit.setup" "$folder/witness-0.wtns.zst" --insecure-seed 1 \
        -o "$out/witness.proof" --public "$out/public.json"
    gpuprove export calldata "$out/witness.proof" -o "$out/calldata.txt"
}

for scheme in plonk fflonk; do
    for folder in "$circuits"/*; do
        # That one is too slow on a small CPU; circom.js skips it too.
        [[ $scheme/${folder##*/} == fflonk/sha256* ]] || prove "$scheme" "$folder"
    done
done
