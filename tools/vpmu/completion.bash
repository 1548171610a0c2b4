# shellcheck shell=bash
# bash completion for vpmu, which knows its own machines and options.
#
# SPDX-License-Identifier: GPL-2.0-or-later

_vpmu() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 words
    local before=" ${COMP_WORDS[*]:1:COMP_CWORD-1} "
    COMPREPLY=()
    # An empty reply falls back to file names.
    [[ $before != *" -- "* ]] || return 0

    if ((COMP_CWORD == 1)); then
        words="list build run replay gate perf --help --version"
    elif [[ ${COMP_WORDS[1]} = perf ]] ||
        [[ ${COMP_WORDS[1]} = replay && $word != -* ]]; then
        return 0
    elif [[ $previous = --accel ]]; then
        words="tcg kvm nested"
    elif [[ $previous = --distro ]]; then
        words="bookworm trixie trixie-backports"
    elif [[ $word = -* && ${COMP_WORDS[1]} != build ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            grep -o -e ' --[a-z][a-z-]*\(=fail\)\?')
    elif ((COMP_CWORD == 2)) || [[ ${COMP_WORDS[1]} = build ]]; then
        words=$("$program" list 2>/dev/null | awk 'NR > 1 { print $1 }')
    else
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _vpmu vpmu
