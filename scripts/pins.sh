# shellcheck shell=bash
# The files that are pinned by version and digest in pins.txt.
#
# SPDX-License-Identifier: GPL-2.0-or-later

pins_file=$top/scripts/pins.txt

# Print the rows of pins.txt for the name $1.
get_pin_rows() {
    grep "^$1 " "$pins_file" || die "$pins_file has no row for '$1'"
}

# Print the suite that the name $1 was pinned from.
get_pin_suite() {
    local suite
    read -r _ suite _ < <(get_pin_rows "$1")
    echo "$suite"
}

# Print the pinned version of QEMU, without Debian's epoch and suffixes.
get_qemu_version() {
    local version
    read -r _ _ version _ < <(get_pin_rows qemu)
    version=${version#*:}
    echo "${version%%[-+]*}"
}

# download_url URL FILE: with apt's transports, proxies and passwords.
download_url() {
    /usr/lib/apt/apt-helper -o APT::Sandbox::User="$(id -un)" download-file "$@"
}

# download_from_pool PATH FILE: by name, whether or not an index still lists it.
download_from_pool() {
    private_apt amd64 trixie
    download_url "$(get_apt_mirror)$1" "$2"
}

# Debian's snapshot archive keeps every file that was ever in the pool.
#
# download_from_snapshot NAME[:ARCH] VERSION FILE
download_from_snapshot() {
    local options=()
    need_packages devscripts libjson-perl
    [[ $1 != *:* ]] || options=(--binary --architecture "${1#*:}")
    # debsnap also fails for a missing file that we do not need.
    debsnap --force --destdir . "${options[@]}" "${1%:*}" "$2" || [ -f "$3" ]
}

# Run a download function in an empty directory.  If that yields FILE with the
# digest SHA256, keep it as ./pinned.  Failure is not fatal.
#
# try_download FILE SHA256 FUNCTION ARG...
try_download() {
    local status
    [ ! -f pinned ] || return 0
    mkdir attempt
    # Not "( ... ) || ...": bash would ignore errors inside the function.
    set +e
    (set -e; cd attempt; "${@:3}"; sha256sum --check <<<"$2  $1")
    status=$?
    set -e
    ((status)) || mv "attempt/$1" pinned
    rm -rf attempt
}

# Fetch one of the files that these ROWS of pins.txt name, as ./pinned.
#
# fetch_pinned_file ROWS
fetch_pinned_file() {
    local rows row name version sha256 location file
    mapfile -t rows <<<"$1"
    for row in "${rows[@]}"; do
        read -r name _ version sha256 location <<<"$row"
        file=$cache/downloads/${location##*/}
        [ -f "$file" ] || continue
        sha256sum --check <<<"$sha256  $file" ||
            die "$file does not have the pinned SHA-256 digest $sha256:" \
                "replace it or delete it"
        cp "$file" pinned
        return
    done
    for row in "${rows[@]}"; do
        read -r name _ version sha256 location <<<"$row"
        file=${location##*/}
        if [[ $location = *://* ]]; then
            try_download "$file" "$sha256" download_url "$location" "$file"
        else
            try_download "$file" "$sha256" download_from_pool "$location" "$file"
            try_download "$file" "$sha256" download_from_snapshot "$name" \
                "$version" "$file"
        fi
    done
    read -r name _ version sha256 location <<<"${rows[0]}"
    [ -f pinned ] ||
        die "no source has ${location##*/} (Debian's $name $version) with the" \
            "SHA-256 digest $sha256: put a copy in $cache/downloads/"
}

# Print the path of the pinned file with the name $1.
get_pinned_file() {
    local rows version dir
    rows=$(get_pin_rows "$1")
    read -r _ _ version _ <<<"$rows"
    dir=$(cached "pinned-${1/:/-}" "fetching $1 $version" fetch_pinned_file \
        "$rows")
    echo "$dir/pinned"
}
