#!/usr/bin/env bash
# Checks gpuprove against the upstream tools. See docs/conformance.md.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
package=$root/tools/conformance
suite=${1:-}
work=$root/build/conformance
[[ $suite == circom ]] || work+=/$suite
circuits=$work/circuits
results=${3:-$work/results}
exporter=$root/build/cargo/release/gpuprove-$suite
[[ $suite != swirl ]] || exporter=$root/build/cargo-openvm/release/gpuprove-openvm
export GPUPROVE=${GPUPROVE:-$root/build/gpuprove}
export GPUPROVE_DEVICES=${GPUPROVE_DEVICES:-auto}
# shellcheck source=tools/lib/rust.sh
source "$root/tools/lib/rust.sh"

usage() {
    cat >&2 <<'END'
usage: tools/conformance.sh SUITE                  all three phases
       tools/conformance.sh SUITE compile          circuits and witnesses
       tools/conformance.sh SUITE prove [RESULTS]  keys and proofs (needs only gpuprove)
       tools/conformance.sh SUITE check [RESULTS]  judge them
SUITE is circom, zksync, boojum or swirl.
END
    exit 2
}

need() {
    command -v "$1" >/dev/null || {
        echo "conformance: cannot find $1; $2" >&2
        exit 1
    }
}

need_gpuprove() {
    need "$GPUPROVE" "build it, or name it in GPUPROVE"
}

need_circuits() {
    [[ -d $circuits ]] || {
        echo "conformance: $circuits is missing; run the compile phase first" >&2
        exit 1
    }
}

install_packages() {
    need npm "install Node.js 20.19 or newer, with npm"
    need zstd "install the zstd package"
    if [[ ! $package/node_modules/.package-lock.json -nt $package/package-lock.json ]]; then
        (cd "$package" && npm ci --ignore-scripts --no-audit --no-fund)
    fi
}

circom_compile() {
    install_packages
    node "$package/compile.js" "$circuits"
}

build_exporter() {
    if [[ $suite == swirl ]]; then
        need cargo "install Rust 1.91.1 or newer"
        openvm_cargo build --quiet --locked --release
    else
        zksync_cargo build --quiet --locked --release --bin "gpuprove-$suite"
    fi
}

# Usage: export_circuit NAME FOLDER
# Upstream's provers print as they go, so their output is shown only on failure.
export_circuit() {
    local log
    echo "exporting $1, and proving it upstream" >&2
    log=$("$exporter" export "$1" "$2" --prove 2>&1) || {
        echo "$log" >&2
        exit 1
    }
}

zksync_compile() {
    local name points=$((9 * 2 ** 12 + 2))
    build_exporter
    zksync_cargo test --quiet --locked --release --test library
    rm -rf "$circuits"
    for name in $("$exporter" list); do
        export_circuit "$name" "$circuits/$name"
    done
    "$exporter" srs "$points" "$circuits/srs.key"
    "$exporter" srs "$points" "$circuits/compact.key" --compact
}

# Prints the folder of upstream's Solidity templates.
zksync_templates() {
    local manifest
    manifest=$(zksync_cargo metadata --locked --format-version 1 |
        grep -oE '[^"]*/zksync_solidity_vk_codegen-[^"/]*/Cargo.toml')
    echo "$(dirname "$manifest")/template"
}

export_compressed() {
    local name
    need zstd "install the zstd package"
    rm -rf "$circuits"
    for name in $("$exporter" list); do
        export_circuit "$name" "$circuits"
        zstd -q --rm --long "$circuits/$name".*
    done
}

boojum_compile() {
    build_exporter
    zksync_cargo test --quiet --locked --release --test assemblies
    export_compressed
}

swirl_compile() {
    build_exporter
    openvm_cargo test --quiet --locked --release --test library
    export_compressed
}

prove() {
    need_gpuprove
    need_circuits
    "$package/$suite-prove.sh" "$circuits" "$results"
}

check() {
    local upstream=()
    need_gpuprove
    need_circuits
    install_packages
    if [[ $suite != circom ]]; then
        build_exporter
        upstream=("$exporter")
    fi
    [[ $suite != zksync ]] || upstream+=("$(zksync_templates)")
    node --test-reporter=spec "$package/$suite.js" "$circuits" "$results" "${upstream[@]}"
}

[[ $suite =~ ^(circom|zksync|boojum|swirl)$ && $# -le 3 ]] || usage
case ${2:-all} in
    compile) "${suite}_compile" ;;
    prove) prove ;;
    check) check ;;
    all)
        need_gpuprove
        "${suite}_compile"
        prove
        check
        ;;
    *) usage ;;
esac
