# shellcheck shell=bash
# Configures the build for this machine. Source it from the repository's root.
source tools/lib/packages.sh

build=${GPUPROVE_BUILD:-build}
# shellcheck disable=SC2034 # for the scripts that source this one
build_packages=(
    build-essential:g++ meson ninja-build:ninja pkg-config
    libcjson-dev:libcjson.pc libxxhash-dev:libxxhash.pc libzstd-dev:libzstd.pc
)

# Prints the compute capabilities of this machine's GPUs, such as 86,90.
gpu_architectures() {
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
        sed -nE 's/^([0-9]+)\.([0-9])$/\1\2/p' | sort -nu | paste -sd, || true
}

# Usage: nvcc_fault NVCC ARCHITECTURES
# Prints why that compiler cannot serve, or nothing if it can.
nvcc_fault() {
    local version driver architecture scratch
    version=$("$1" --version 2>/dev/null | sed -nE 's/.*release ([0-9]+).*/\1/p') || true
    driver=$(nvidia-smi 2>/dev/null | sed -nE 's/.*CUDA Version: *([0-9]+).*/\1/p') || true
    if ((${version:-0} < 12)); then
        echo "$1 is older than CUDA 12"
    elif ((version > ${driver:-version})); then
        echo "$1 is for CUDA $version, but the driver supports only CUDA $driver"
    else
        scratch=$(mktemp -d)
        touch "$scratch/empty.cu"
        for architecture in ${2//,/ }; do
            if ! (cd "$scratch" && "$1" -arch="sm_$architecture" -ptx empty.cu &>log); then
                echo "$1 cannot compile for sm_$architecture: $(grep -m1 -E 'error|fatal' "$scratch/log")"
                break
            fi
        done
        rm -r "$scratch"
    fi
}

# Sets cuda_options for Meson, and puts the chosen nvcc first on PATH.
choose_cuda() {
    local gpus nvcc fault="there is no nvcc on PATH or in /usr/local/cuda"
    gpus=$(gpu_architectures)
    cuda_options=(-Dcuda=disabled)
    while [[ $gpus == [1-7][0-9],* ]]; do gpus=${gpus#*,}; done
    if [[ $gpus == [1-7][0-9] ]]; then
        say "Building for the CPU alone: a GPU needs compute capability 8.0 or more."
        return
    fi
    for nvcc in "$(command -v nvcc)" /usr/local/cuda/bin/nvcc; do
        [[ -x $nvcc ]] || continue
        fault=$(nvcc_fault "$nvcc" "${gpus:-80}")
        [[ -z $fault ]] || continue
        [[ $nvcc == "$(command -v nvcc)" ]] || PATH=$(dirname "$nvcc"):$PATH
        cuda_options=(-Dcuda=enabled ${gpus:+"-Dgpu_architectures=$gpus"})
        return
    done
    say "Building for the CPU alone: $fault."
    [[ -z $gpus ]] || cat >&2 <<'END'
To use this machine's GPU, install the CUDA Toolkit from https://developer.nvidia.com/cuda-downloads
and run this again. Take version 12 or newer, but no newer than the one that nvidia-smi shows.
END
}

# Usage: configure [MESON_OPTION...]
# Starts afresh if the folder was configured elsewhere, by other tools or with other options. Files
# in it that are not Meson's stay.
configure() {
    local configuration stamp=$build/configuration.txt
    choose_cuda
    configuration=$(
        echo "$PWD ${cuda_options[*]} $* ${CC:-} ${CXX:-}"
        command -v meson ninja nvcc pytest || true
        for tool in meson cc c++ nvcc; do "$tool" --version 2>/dev/null || true; done
    )
    if [[ -f $stamp && $(<"$stamp") == "$configuration" ]] &&
        ninja -C "$build" build.ninja &>/dev/null; then
        return
    fi
    rm -rf "$stamp" "$build"/{meson-private,meson-info,build.ninja,.ninja_log,.ninja_deps}
    meson setup "$build" "${cuda_options[@]}" "$@"
    echo "$configuration" >"$stamp"
}
