# shellcheck shell=bash
# The cache: where things are built, and how a build step is run.
#
# SPDX-License-Identifier: GPL-2.0-or-later

set -euo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C
# The builds below are not sub-makes of ours, and pick their own compilers.
unset MAKEFLAGS MAKELEVEL MFLAGS CDPATH ARCH CROSS_COMPILE DESTDIR OUT PREFIX
# Nor may their git commands act on a repository that the caller named.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
# QEMU's generators start hundreds of times, and would compile themselves anew.
unset PYTHONDONTWRITEBYTECODE

die() {
    printf 'vpmu: %s\n' "$*" >&2
    exit 1
}

# Every run of a guest comes through here twice, so start few processes.
mapfile -d '' -t paths < <(realpath -zm -- "${BASH_SOURCE[0]}/../.." \
    "${VPMU_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vpmu}")
top=${paths[0]} cache=${paths[1]}
jobs=${VPMU_JOBS:-$(nproc)}
# CC selects the host's compiler only, so cross builds must not inherit it.  Our
# own scripts inherit it as VPMU_HOST_CC.
host_cc=${CC:-${VPMU_HOST_CC:-gcc}}
export VPMU_HOST_CC=$host_cc
unset CC

# shellcheck source=scripts/architectures.sh
. "$top/scripts/architectures.sh"

[[ $jobs =~ ^[1-9][0-9]*$ ]] || die "VPMU_JOBS must be a number, not '$jobs'"

open_cache() {
    case $cache in
    *[!A-Za-z0-9/._+-]*)
        die "QEMU and Linux cannot be built under '$cache':" \
            "set VPMU_CACHE to a path made of letters, digits and ._+-"
        ;;
    esac
    [[ -d $cache/locks && -d $cache/logs ]] ||
        mkdir -p "$cache"/{locks,logs} ||
        die "cannot create the cache: set VPMU_CACHE to a writable directory"
}

[ -n "${may_need_no_cache-}" ] || open_cache

is_quick() {
    [ -n "${VPMU_QUICK-}" ]
}

# Print the path $1 with its ~ expanded, which in "make PREFIX=~/.local" only
# some shells do.
user_path() {
    local first=${1%%/*} home=${HOME-}
    if [[ $first = \~* ]]; then
        [ "$first" = \~ ] || home=$(getent passwd "${first#\~}" | cut -d: -f6) ||
            die "there is no user '${first#\~}', for '$1'"
        first=$home
    fi
    printf '%s\n' "$first${1#"${1%%/*}"}"
}

# path_of NAME PART...: build PART, and print the path that it calls NAME.
path_of() {
    "$top/scripts/build" "${@:2}" | sed -n "s/^$1=//p"
}

# Print a short key for standard input.
digest() {
    sha256sum | cut -c1-16
}

# Print the versions of the host's compiler and of the cross compilers $@, on one
# line.  A missing compiler adds nothing: require_host_compiler reports it.
get_compiler_versions() {
    local compiler version
    for compiler in "$host_cc" "$@"; do
        # shellcheck disable=SC2086 # CC may have several words
        version=$($compiler --version 2>/dev/null) || true
        printf '%s;' "${version%%$'\n'*}"
    done
}

# Stop unless the host's compiler is GCC 16 or later.
require_host_compiler() {
    local macros found
    # shellcheck disable=SC2086 # CC may have several words
    macros=$($host_cc -E -P -x c - <<<'__clang__ __GNUC__' 2>/dev/null) || true
    [[ $macros =~ ^__clang__\ ([0-9]+)$ ]] && ((BASH_REMATCH[1] >= 16)) && return
    found=$(get_compiler_versions)
    found=${found%;}
    die "building needs GCC 16 or later, but '$host_cc' is" \
        "${found:-not installed}: put GCC 16 first in PATH, or name it in CC" \
        "(see docs/guides/installing.md)"
}

# digest_files PATH...: a key for the names and contents of checkout files.
digest_files() {
    (cd "$top" && find "$@" -type f -print0 | sort -z | xargs -0 sha256sum) |
        digest
}

# get_build_key PATH...: as digest_files, and for the host's compiler.
get_build_key() {
    { get_compiler_versions && digest_files "$@"; } | digest
}

# Run "FUNCTION ARG..." while no other build holds the lock NAME, unless
# "PREDICATE ARG..." succeeds.  That is tried again each second, as another build
# may produce the result and pass the lock to a third.
#
# locked_unless PREDICATE NAME FUNCTION ARG...
locked_unless() {
    local predicate=$1 name=$2
    shift 2
    ! "$predicate" "${@:2}" || return 0
    (
        if ! flock -n 9; then
            echo "vpmu: waiting for another build ($name)" >&2
            until flock -w 1 9; do
                ! "$predicate" "${@:2}" || exit 0
            done
        fi
        "$predicate" "${@:2}" || "$@"
    ) 9>"$cache/locks/$name"
}

# locked NAME COMMAND...: run COMMAND while no other build holds NAME.
locked() {
    locked_unless false "$@"
}

# Tell show_progress that make is about to compile some $1 files.
expect_objects() {
    echo "vpmu-objects: $1"
}

# Copy standard input to the log $2, and show how much of step $1 is done.
# ninja and apt say so themselves; make's compilations are counted.
show_progress() {
    local line fraction='' objects=0 expected=0 text
    local shown=$SECONDS start=$SECONDS interval=20
    [ ! -t 2 ] || interval=1
    tee "$2" | while IFS= read -r line; do
        if [[ $line =~ ^\[([0-9]+)/([1-9][0-9]*)\] ]]; then
            fraction=$((100 * BASH_REMATCH[1] / BASH_REMATCH[2]))%
        elif [[ $line =~ ^(dl|pm)status:.*:([0-9]+)\.[0-9]+: ]]; then
            fraction=${BASH_REMATCH[2]}%
        elif [[ $line =~ ^vpmu-objects:\ ([0-9]+)$ ]]; then
            objects=0 expected=${BASH_REMATCH[1]}
        elif [[ $line = '  CC '* ]] && ((objects + 1 < expected)); then
            fraction=$((100 * ++objects / expected))%
        fi
        ((SECONDS >= shown + interval)) || continue
        shown=$SECONDS
        text="$1: ${fraction:+$fraction after }$((SECONDS - start)) s"
        if [ -t 2 ]; then
            printf '\r\033[K  %.76s\r' "$text" >&2
        else
            printf 'vpmu: %s\n' "$text" >&2
        fi
    done
    [ ! -t 2 ] || printf '\r\033[K' >&2
}

# step TITLE COMMAND...: run COMMAND with its output in a log.
step() {
    local title=$1 log status
    shift
    log=$cache/logs/${title//[^A-Za-z0-9_]/-}.$$.log
    echo "vpmu: $title" >&2
    # Not "COMMAND || ...": bash would ignore errors inside a function.
    set +e
    (set -e; "$@") </dev/null 2>&1 | show_progress "$title" "$log"
    status=${PIPESTATUS[0]}
    set -e
    if ((status)); then
        # A step that says why it ended needs no log.
        ! tail -n 1 "$log" | grep '^vpmu: ' >&2 || exit 1
        sed '/^..status:/d' "$log" | tail -n 40 >&2
        die "$title failed; the whole log is $log"
    fi
    rm -f "$log"
}

make_entry() {
    local dir=$1 title=$2 function=$3
    shift 3
    [ ! -d "$dir" ] || return 0
    rm -rf "$dir.partial"
    mkdir -p "$dir.partial"
    (cd "$dir.partial" && step "$title" "$function" "$@")
    mv "$dir.partial" "$dir"
}

# cached NAME TITLE FUNCTION ARG...: print the directory that FUNCTION fills.
#
# FUNCTION runs in an empty directory, which gets its final name only when
# complete.  The key is the function's text and arguments, so every input must
# be among those: another entry's path, or a digest.
cached() {
    local name=$1 dir
    shift
    dir=$cache/$name-$({
        declare -f "$2"
        printf '%s\0' "${@:3}" ${compiler_versions:+"$compiler_versions"}
    } | digest)
    if [ ! -d "$dir" ]; then
        open_cache
        locked "${dir##*/}" make_entry "$dir" "$@"
    fi
    echo "$dir"
}

# As cached, for a FUNCTION that compiles.  The key also has the versions of the
# host's compiler and, if a guest is selected, of that guest's.
cached_build() {
    local compiler_versions
    compiler_versions=$(get_compiler_versions ${triplet:+"$triplet-gcc"})
    cached "$@"
}

# As cached, for what is made of a user's own files, and so changes with each of
# their builds.  The last 16 that were used are kept.
cached_briefly() {
    local dir
    dir=$(cached yours "$@")
    touch "$dir"
    stat -c '%.9Y %n' "$cache"/yours-???????????????? | sort -rn |
        sed '1,16d; s/^[^ ]* //' | xargs -r rm -rf
    echo "$dir"
}

# Within such a FUNCTION: the name that its directory is going to have.
final_directory() {
    echo "${PWD%.partial}"
}

# is_stamped FILE KEY: was FILE written by a finished build of KEY?
is_stamped() {
    [ -f "$1" ] && [ "$(<"$1")" = "$2" ]
}

# Incremental builds link to a checkout's files, so each checkout has its own.
work=$(printf %s "$top" | sha256sum)
work=$cache/work/${work::16}

# Create this checkout's directory, and drop those of deleted checkouts.
claim_work() {
    local owner
    [ ! -L "$work/checkout" ] || return 0
    for owner in "$cache"/work/*/checkout; do
        [ -e "$owner" ] || rm -rf "${owner%/checkout}"
    done
    mkdir -p "$work"
    ln -sfn "$top" "$work/checkout"
}

# Set $state to a line that changes with the settings, with the compilers that
# the NAME=PATH lines $1 depend on, and when an entry of the cache comes or goes.
note_state() {
    local entries=("$cache"/*-????????????????) guest_cc=()
    [[ ! $1 =~ (^|$'\n')cc=([^$'\n']+) ]] || guest_cc=("${BASH_REMATCH[2]}")
    state="${VPMU_KEEP_QEMU-} ${VPMU_QEMU_SRC:+$(qemu_source_key)} ${entries[*]}"
    state+=" $(get_compiler_versions "${guest_cc[@]}")"
}

# Print the NAME=PATH lines of the file $1, if they still hold.
recall() {
    local lines line state edited
    [ -f "$1" ] && mapfile -t lines <"$1" || return
    note_state "$(<"$1")"
    [ "${lines[0]-}" = "$state" ] || return
    for line in "${lines[@]:1}"; do
        [[ $line != *=/* || -e ${line#*=} ]] || return
    done
    edited=$(find "$top"/{accel,guest,hw,include,meson.build,patches,qapi} \
        "$top"/{scripts,target,tests/qtest,tools} -cnewer "$1" -print -quit) &&
        [ -z "$edited" ] && printf '%s\n' "${lines[@]:1}"
}

# remembered COMMAND...: print what COMMAND printed last time, unless the
# checkout, the cache or a setting has changed.  Going through every step to
# find nothing to do would take as long as resuming a guest does.
remembered() {
    local words=$*${VPMU_QUICK:+ quickly} began=$EPOCHSECONDS answer state
    local file=$work/answers/${words//[^A-Za-z0-9_]/-}
    ! recall "$file" || return 0
    answer=$("$@")
    note_state "$answer"
    mkdir -p "${file%/*}"
    printf '%s\n' "$state" "$answer" >"$file.$$"
    # An edit made meanwhile must be newer, even where times are coarse.
    touch -d "@$((began - 2))" "$file.$$"
    mv "$file.$$" "$file"
    echo "$answer"
}
