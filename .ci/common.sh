# shellcheck shell=bash
# What the CI scripts share. Source it from the repository's root.
source tools/lib/packages.sh

# Tools that come from no Debian package are kept here between runs.
# shellcheck disable=SC2034 # for the scripts that source this one
cache=${XDG_CACHE_HOME:-$HOME/.cache}/gpuprove

# Usage: step TITLE COMMAND...
step() {
    printf '\n==== %s (at %d s)\n' "$1" "$SECONDS"
    "${@:2}"
}
