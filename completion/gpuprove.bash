# shellcheck shell=bash
# Completion for gpuprove. Commands, options and their choices come from its --help.

# Usage: _gpuprove_offer WORDS PREFIX
_gpuprove_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# Usage: _gpuprove_value HELP_LINE PREFIX
# Offers the values of an option. Fails if it takes none. An empty reply leaves it to file names.
_gpuprove_value() {
    [[ $1 =~ --[a-z-]+\ ([A-Z:/]+)\ +(.*) ]] || return 1
    local kind=${BASH_REMATCH[1]} text=${BASH_REMATCH[2]} choices=
    case $kind in
        FILE | LIST) return ;;
        DIR)
            compopt -o dirnames 2>/dev/null
            ;;
        WHICH) choices="auto cpu" ;;
        NAME | TREE | FORM | FIELD | ORDER)
            [[ $text != *" or "* ]] ||
                choices=$(sed -E 's/ \([^)]*\)//g; s/.*: //; s/,| or / /g' <<<"$text")
            ;;
    esac
    compopt +o default 2>/dev/null
    _gpuprove_offer "$choices" "$2"
}

_gpuprove() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 commands word command='' help line
    # Bash makes a word of the sign in --option=value.
    [[ $current != = ]] || current=
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()

    commands=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p')
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -n $command || $'\n'$commands$'\n' != *$'\n'"$word"$'\n'* ]] || command=$word
    done
    help=$("$program" ${command:+"$command"} --help 2>/dev/null | grep '^  -')

    if [[ $previous =~ ^--?[a-z][a-z-]*$ ]]; then
        line=$(grep -m1 -E -- "^  (-., )?${previous}[ ,]" <<<"$help")
        ! _gpuprove_value "$line" "$current" || return 0
    fi
    if [[ $current == -* ]]; then
        _gpuprove_offer "$(sed -E 's/^  (-., )?(--[a-z-]+).*/\2/' <<<"$help")" "$current"
    elif [[ -z $command ]]; then
        compopt +o default 2>/dev/null
        _gpuprove_offer "$commands" "$current"
    elif [[ $previous == export ]]; then
        compopt +o default 2>/dev/null
        _gpuprove_offer "calldata json native bincode zkey" "$current"
    fi
}

complete -o default -F _gpuprove gpuprove
