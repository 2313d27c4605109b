# shellcheck shell=bash
# Completion for prism. The words come from the program's --help; where it has none, Bash offers files.

_prism() {
    local program=${1/#\~/$HOME} typed=$2 before=$3 command=${COMP_WORDS[1]} words='' help entry
    if [[ $before == = ]]; then # Bash breaks --name=value into three words
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p') --help --version"
    elif help=$("$program" help "$command" 2>/dev/null); then
        entry=$(grep -F -- "  $before " <<<"$help")
        if [[ $before == --* && $entry =~ :\ ([a-z]+)\ \(default\)(.*)\.$ ]]; then
            words="${BASH_REMATCH[1]} ${BASH_REMATCH[2]//,/}"
        elif [[ $typed == -* ]]; then
            words="$(grep -o -- '^  --[a-z-]*' <<<"$help") --help"
        elif [[ $command == nodes ]]; then
            words=$("$program" nodes | sed -n 's/^  \([a-z_]\+\) .*/\1/p')
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}

complete -o default -F _prism prism
