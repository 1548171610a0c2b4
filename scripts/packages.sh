# shellcheck shell=bash
# Debian's packages, unpacked for a guest's root.
#
# The guest lays top/ over the host's files, if it has those, and bottom/ under
# them.  No script of a package's is run.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# Print "LINK TARGET" for the alternatives that the package $1 plainly sets up.
list_alternatives() {
    { dpkg-deb -I "$1" postinst 2>/dev/null || true; } | tr -d "\"'" |
        tr '\\\n\t' '   ' | { grep -oE -- \
        '--(install|slave) +/[-+./_[:alnum:]]+ +[^ ]+ +/[-+./_[:alnum:]]+ ' ||
        true; } | awk '{ print $2, $4 }'
}

link_alternatives() {
    local link target parent
    while read -r link target; do
        parent=$(realpath -m ".${link%/*}")
        # An absolute link on the way would lead to the host's own files.
        if [[ $parent = "$(pwd -P)"/* && -d $parent && ! -L .$link &&
            ! -e .$link ]]; then
            ln -s "$target" ".$link"
        fi
    done
}

# Unpack the packages in the directory $1, with /bin and its like in /usr.
make_layer() (
    cd "$1" || exit
    local deb name alternatives debs=(*.deb)
    ((${#debs[@]})) || return 0
    alternatives=$(for deb in "${debs[@]}"; do list_alternatives "$deb"; done)
    unpack_debs
    mv VERSIONS "../VERSIONS.$1"
    for name in bin sbin lib lib32 lib64; do
        merge_into_usr "$name"
        [[ -L $name || ! -d usr/$name ]] || ln -s "usr/$name" "$name"
    done
    link_alternatives <<<"$alternatives"
    find . -type f -perm /6000 -exec chmod a-s {} +
)

# HOST_LIBC is empty for a guest that does not have the host's programs.  That
# one needs what every Debian system has, and what a compiler links to.
#
# fetch_packages ARCH SUITE HOST_LIBC KEY NAME...
fetch_packages() {
    local name libc names=("${@:5}")
    private_apt "$1" "$2"
    for name in "${names[@]}"; do
        has_package "$name" ||
            die "--package: Debian's $2 has no package '$name' for $1"
    done
    [ -n "$3" ] || names+=("?essential ?architecture($1)" libstdc++6)
    apt_fetch install -y --download-only "${names[@]}"
    libc=$(apt-cache show --no-all-versions libc6 | sed -n 's/^Version: //p')
    mkdir top bottom
    mv apt/root/var/cache/apt/archives/*.deb top
    rm -r apt

    # The host's programs run with newer libraries, but not with older ones.
    if [ -n "$3" ] && dpkg --compare-versions "$libc" lt "$3"; then
        find top \( -name 'lib*.deb' -o -name 'zlib*.deb' \) -exec mv -t bottom {} +
    fi
    make_layer top
    make_layer bottom
    if [[ $3 && -d top/etc ]]; then
        cp -aln top/etc bottom
        rm -r top/etc
    fi
}

# Print the directory with the packages $2..., for the selected guest.  $1 is
# not empty if that has the host's programs.
guest_packages() {
    local libc='' names name
    for name in "${@:2}"; do
        [[ $name =~ ^[a-z0-9][-+.a-z0-9]+$ ]] ||
            die "--package: '$name' is not the name of a Debian package"
    done
    [ -z "$1" ] || libc=$(getconf GNU_LIBC_VERSION)
    mapfile -t names < <(printf '%s\n' "${@:2}" | sort -u)
    cached "packages-$arch" "fetching packages for $arch" fetch_packages \
        "$debian_arch" "${suite:-trixie}" "${libc#* }" \
        "$(declare -f make_layer list_alternatives | digest)" "${names[@]}"
}
