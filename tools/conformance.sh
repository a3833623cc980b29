#!/usr/bin/env bash
# Checks gpuprove against the upstream tools. See docs/conformance.md.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
package=$root/tools/conformance
circuits=$root/build/conformance/circuits
results=${3:-$root/build/conformance/results}
export GPUPROVE=${GPUPROVE:-$root/build/gpuprove}
export GPUPROVE_DEVICES=${GPUPROVE_DEVICES:-auto}

usage() {
    cat >&2 <<'END'
usage: tools/conformance.sh circom                  all three phases
       tools/conformance.sh circom compile          circuits and witnesses (needs Node.js)
       tools/conformance.sh circom prove [RESULTS]  keys and proofs (needs only gpuprove)
       tools/conformance.sh circom check [RESULTS]  judge them (needs Node.js)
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

compile() {
    install_packages
    node "$package/compile.js" "$circuits"
}

prove() {
    need_gpuprove
    need_circuits
    "$package/prove.sh" "$circuits" "$results"
}

check() {
    need_gpuprove
    need_circuits
    install_packages
    node --test-reporter=spec "$package/check.js" "$circuits" "$results"
}

[[ ${1:-} == circom && $# -le 3 ]] || usage
case ${2:-all} in
    compile) compile ;;
    prove) prove ;;
    check) check ;;
    all)
        need_gpuprove
        compile
        prove
        check
        ;;
    *) usage ;;
esac
