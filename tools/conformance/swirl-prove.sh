#!/usr/bin/env bash
# Usage: swirl-prove.sh CIRCUITS RESULTS
# Sets up and proves every exported circuit in CIRCUITS. Run through tools/conformance.sh, which
# sets GPUPROVE and GPUPROVE_DEVICES.
set -euo pipefail
# shellcheck source=tools/conformance/proving.sh
source "$(dirname "${BASH_SOURCE[0]}")/proving.sh"

mkdir -p "$results"
for circuit in "$circuits"/*.circuit.zst; do
    name=$(basename "$circuit" .circuit.zst)

    echo "proving $name on $GPUPROVE_DEVICES" >&2
    rm -f "$results/$name".{vk,proof}
    gpuprove setup "$circuit" -o "$scratch/circuit.setup" --vk "$results/$name.vk"
    gpuprove prove "$scratch/circuit.setup" "$circuits/$name.witness.zst" -o "$results/$name.proof"
done
