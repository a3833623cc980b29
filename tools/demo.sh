#!/usr/bin/env bash
# Builds gpuprove, then sets up, proves and verifies a small circuit.
# Usage: tools/demo.sh [MESON_OPTION...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/lib/build.sh

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

require "${build_packages[@]}"
configure "$@"
ninja -C "$build" gpuprove

out=$build/demo
mkdir -p "$out"
printf '\nThe proof below shows knowledge of two factors of 2^67 - 1, and hides them.\n'
show "$build/gpuprove" devices
show "$build/gpuprove" setup testdata/demo/circuit.r1cs --insecure-test-srs -o "$out/circuit.setup"
show "$build/gpuprove" prove "$out/circuit.setup" testdata/demo/witness.wtns --out-dir "$out"
show "$build/gpuprove" dump "$out/witness.proof"
show "$build/gpuprove" verify "$out/circuit.vk" "$out/witness.proof"
