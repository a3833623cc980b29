#!/usr/bin/env bash
# Runs libFuzzer under ASan and UBSan, for some seconds on each target.
# The corpus, which later runs go on from, and any finding are kept in GPUPROVE_CORPUS.
# Usage: [GPUPROVE_BUILD=FOLDER] [GPUPROVE_CORPUS=FOLDER] tools/fuzz.sh SECONDS [TARGET...]
set -euo pipefail
[[ -z ${GPUPROVE_CORPUS:-} ]] || GPUPROVE_CORPUS=$(realpath -m "$GPUPROVE_CORPUS")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
GPUPROVE_BUILD=${GPUPROVE_BUILD:-build-fuzz}
source tools/lib/build.sh

targets=("${@:2}")
((${#targets[@]})) || targets=(read verify prove command)
if [[ ! "${1:-} ${targets[*]}" =~ ^[1-9][0-9]*( (read|verify|prove|command))+$ ]]; then
    say "usage: tools/fuzz.sh SECONDS [read | verify | prove | command]..."
    exit 2
fi
corpus=${GPUPROVE_CORPUS:-$build/corpus}
plain=$PWD/tests/fuzz/arithmetic.txt
flags="-fsanitize=fuzzer-no-link -gline-tables-only -fno-sanitize-recover=all"

require "${build_packages[@]}" clang-14 libcmocka-dev:cmocka.pc llvm-14:llvm-symbolizer-14 zstd
[[ -n $(find /usr/lib/llvm-14 -name 'libclang_rt.fuzzer-*') ]] || apt_install libclang-rt-14-dev
[[ -n $(find /usr/lib/llvm-14 -name omp.h) ]] || apt_install libomp-14-dev
CC=${CC:-clang-14} CXX=${CXX:-clang++-14} configure -Dcuda=disabled -Doptimization=1 \
    -Db_sanitize=address,undefined -Db_lundef=false \
    -Dc_args="$flags -fsanitize-ignorelist=$plain -fsanitize-coverage-ignorelist=$plain"
meson compile -C "$build" gpuprove fuzz
GPUPROVE=$build/gpuprove PYTHONPATH=tests/cli python3 tests/fuzz/seeds.py "$corpus"

# An allocation that a small file cannot justify fails, and the targets judge what follows.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=256
export UBSAN_OPTIONS=print_stacktrace=1 OMP_NUM_THREADS=1
for target in "${targets[@]}"; do
    "$build/tests/fuzz/fuzz" "$corpus/$target" -max_total_time="$1" -max_len=65536 -timeout=60 \
        -malloc_limit_mb=1000000 -close_fd_mask=2 -print_final_stats=1 \
        -entropic_scale_per_exec_time=1 -artifact_prefix="$corpus/$target-"
done
