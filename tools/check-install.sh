#!/usr/bin/env bash
# Installs gpuprove under a new prefix, and has every scheme prove and verify from there.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(cd "$root" && realpath -m "${GPUPROVE_BUILD:-build}")

usage() {
    cat >&2 <<'END'
usage: [GPUPROVE_DEVICES=LIST] tools/check-install.sh SOURCE [MESON_OPTION...]
SOURCE is one of these. The last two take the last commit, and are deleted once installed.
  built   the build folder as it is
  dist    a fresh build of the archive that `meson dist` makes from that folder
  clone   a fresh build of a clone
The device is by default the first usable GPU, or else the CPU.
END
    exit 2
}

unpack_dist() {
    meson dist -C "$build" --no-tests --formats gztar
    mkdir "$work/source"
    tar -xf "$build/meson-dist/gpuprove-$(version).tar.gz" -C "$work/source" --strip-components 1
}

version() {
    meson introspect --projectinfo "$build" | sed -nE 's/.*"version": "([^"]+)".*/\1/p'
}

# Usage: install_source [MESON_OPTION...]
install_source() {
    meson setup "$work/build" "$work/source" --prefix "$prefix" -Dtests=disabled "$@"
    meson install -C "$work/build"
    rm -rf "$work/source" "$work/build"
}

install_built() {
    meson install -C "$build" --no-rebuild --quiet --destdir "$work/staged"
    mv "$(dirname "$(find "$work/staged" -type d -name bin)")" "$prefix"
}

# `auto` would leave circuits this small to the CPU.
best_device() {
    "$prefix/bin/gpuprove" devices |
        awk -F'\t' '$1 ~ /^[0-9]/ && $2 != "unusable" && gpu == "" {gpu = $1}
            END {print gpu == "" ? "cpu" : gpu}'
}

gpuprove() {
    XDG_CACHE_HOME=$work/cache "$prefix/bin/gpuprove" -q --devices "$devices" "$@"
}

# Usage: proves SCHEME WITNESS SETUP_ARGUMENT...
proves() {
    gpuprove setup "${@:3}" -o "$1.setup" --vk "$1.vk"
    gpuprove prove "$1.setup" "$2" -o "$1.proof"
    printf '%s: ' "$1"
    gpuprove verify "$1.vk" "$1.proof"
}

# Usage: zksync_proves SCHEME FOLDER
zksync_proves() {
    local stem=zksync/$2/circuit
    proves "$1" "$stem.witness" "$stem.circuit" --hints "$stem.hints" --srs zksync/srs.key
}

# Usage: compiles_and_proves SCHEME WITNESS SETUP_ARGUMENT...
compiles_and_proves() {
    rm -rf "$work/cache"
    proves "$@"
    [[ $devices != [0-9]* ]] || ls "$work"/cache/gpuprove/*.kernel >/dev/null
}

check_schemes() {
    devices=${GPUPROVE_DEVICES:-$(best_device)}
    echo "devices: $devices"
    cp -r "$root/testdata" "$work/data"
    cd "$work/data"
    proves plonk tiny/witness.wtns tiny/circuit.r1cs --srs tiny/ceremony.ptau
    proves fflonk tiny/witness.wtns tiny/circuit.r1cs --scheme fflonk --insecure-test-srs
    zksync_proves zksync-plonk lookup
    zksync_proves zksync-fflonk fflonk-plain
    compiles_and_proves boojum boojum/lookup.witness.zst boojum/lookup.circuit.zst \
        --hints boojum/lookup.hints.zst
    compiles_and_proves swirl swirl/tall-pair.witness.zst swirl/tall-pair.circuit.zst
}

check_manuals() {
    local page
    for page in "$root"/man/*.[1-9]; do
        ls "$prefix/share/man/man${page##*.}/${page##*/}"
    done
    ls "$prefix/share/bash-completion/completions/gpuprove"
}

[[ ${1:-} =~ ^(built|dist|clone)$ ]] || usage
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/prefix
case $1 in
    built) install_built ;;
    dist) unpack_dist ;;
    clone) git clone -q "file://$root" "$work/source" ;;
esac
[[ $1 == built ]] || install_source "${@:2}"
check_manuals
check_schemes
