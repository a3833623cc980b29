# shellcheck shell=bash
# The Rust toolchains for the exporters. Source it with the repository's root in $root.

# Usage: zksync_cargo COMMAND [ARGUMENT...]
# ZKsync's crates need the unstable features of about this version, which RUSTC_BOOTSTRAP allows.
zksync_cargo() (
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/gpuprove/rust-1.87.0
    if [[ ! -x $prefix/bin/cargo ]]; then
        command -v micromamba >/dev/null || {
            echo "Install micromamba, which fetches Rust 1.87, and run this again." >&2
            exit 1
        }
        micromamba create -qy -p "$prefix" -c conda-forge rust=1.87.0 >&2 || exit
    fi
    cd "${root:?}/tools/zksync" && PATH=$prefix/bin:$PATH RUSTC_BOOTSTRAP=1 \
        CARGO_TARGET_DIR=$root/build/cargo cargo "$@"
)

# Usage: openvm_cargo COMMAND [ARGUMENT...]
# OpenVM's crates take any recent stable Rust.
openvm_cargo() (
    cd "${root:?}/tools/openvm" && CARGO_TARGET_DIR=$root/build/cargo-openvm cargo "$@"
)
