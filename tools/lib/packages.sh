# shellcheck shell=bash
# Installs what a script needs and the machine lacks.

say() {
    printf '%s\n' "$*" >&2
}

has() {
    command -v "$1" >/dev/null
}

apt_install() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    if ! has apt-get || { ((EUID != 0)) && ! has sudo; }; then
        say "Install these packages, or their equivalents, and run this again: $*"
        exit 1
    fi
    say "Installing $*"
    # One broken source should not keep the others from serving.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qqy --no-install-recommends "$@"
}

# Usage: require PACKAGE[:COMMAND | :MODULE.pc]...
# Installs each Debian package whose command or pkg-config module is missing. The command's name
# defaults to the package's.
require() {
    local wanted sign missing=()
    for wanted; do
        sign=${wanted#*:}
        case $sign in
            *.pc) pkg-config --exists "${sign%.pc}" 2>/dev/null ;;
            *) has "$sign" ;;
        esac || missing+=("${wanted%%:*}")
    done
    ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}
