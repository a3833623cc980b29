#!/usr/bin/env bash
# Usage: boojum-prove.sh CIRCUITS RESULTS
# Sets up every exported circuit in CIRCUITS, and proves it from both forms of its witness. Run
# through tools/conformance.sh, which sets GPUPROVE and GPUPROVE_DEVICES.
set -euo pipefail

# shellcheck source=tools/conformance/proving.sh
source "$(dirname "${BASH_SOURCE[0]}")/proving.sh"

for circuit in "$circuits"/*.circuit.zst; do
    name=$(basename "$circuit" .circuit.zst)
    out=$results/$name

    echo "proving $name on $GPUPROVE_DEVICES" >&2
    mkdir -p "$out"
    rm -f "$out"/{circuit.vk,witness.proof,witnessvec.proof}
    gpuprove setup "$circuit" --hints "$circuits/$name.hints.zst" -o "$scratch/circuit.setup" \
        --vk "$out/circuit.vk"
    for form in witness witnessvec; do
        gpuprove prove "$scratch/circuit.setup" "$circuits/$name.$form.zst" -o "$out/$form.proof"
    done
done
