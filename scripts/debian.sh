# shellcheck shell=bash
# Debian's packages: installed as build tools, or fetched as sources.
#
# SPDX-License-Identifier: GPL-2.0-or-later

has_apt() {
    command -v apt-get >/dev/null
}

# Ubuntu has apt and the same packages, but cross compilers with other warnings.
is_debian() {
    grep -qsx ID=debian /etc/os-release
}

missing_packages() {
    local package
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null |
            head -n 1)" = installed ] || echo "$package"
    done
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive
               apt-get -o DPkg::Lock::Timeout=600 -o APT::Status-Fd=1)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    # A dead third-party source need not stop us; "install" has the last word.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "$@"
}

# need_packages PACKAGE...: install what is missing.  On other distributions
# that is the user's job, and the build names what it cannot find.
need_packages() {
    local missing
    has_apt || return 0
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    if ((EUID != 0)) && ! { command -v sudo >/dev/null && sudo -v; }; then
        die "packages are missing; as root, run: apt-get install ${missing[*]}"
    fi
    echo "vpmu: missing packages: ${missing[*]}" >&2
    locked apt step "installing packages" apt_install "${missing[@]}"
}

# Print the URI of the mirror of Debian that apt is set up for, if there is one.
get_apt_mirror() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' \
        'Identifier: Packages' | sed -n 1p
}

# Print what the machine's apt knows about reaching a mirror: its proxies, its
# passwords, and whether it trusts dates.  No other setting of its applies.
network_settings() {
    local file parts
    eval "$(apt-config shell file Dir::Etc::netrc/f parts Dir::Etc::netrcparts/d)"
    echo "Dir::Etc::netrc \"$file\"; Dir::Etc::netrcparts \"$parts\";"
    apt-config dump --no-empty \
        Acquire::{http,https,ForceIPv4,Check-Date,Check-Valid-Until}
}

# private_apt ARCH SUITE [deb-src]: point apt at lists of our own in ./apt.
#
# mmdebstrap sets that up apart from the machine's apt, and knows Debian's keys
# and its public mirror.  It is asked to install nothing.
private_apt() {
    local mirror=${VPMU_MIRROR-} base=${2%-backports}
    local lines="1!d; s/^deb /${3-deb} /"
    has_apt || die "this step fetches Debian's packages, and needs apt;" \
        "see docs/guides/installing.md for other hosts"
    need_packages mmdebstrap debian-archive-keyring gpg xz-utils
    unset APT_CONFIG
    [ -n "$mirror" ] || mirror=$(get_apt_mirror)
    # apt shortens file:///PATH and mirror+file:///PATH to a single slash, and
    # mmdebstrap takes only "://" for a URI.
    [[ $mirror != *:/* || $mirror = *://* ]] || mirror=${mirror/:\//:\/\/\/}
    mkdir -m 700 apt
    network_settings >apt/network.conf
    # apt would use a local mirror's packages in place, and download nothing.
    echo 'Dir::Bin::Methods::file "/usr/lib/apt/methods/copy";' >>apt/network.conf
    if [ "$base" != "$2" ]; then
        lines+="; p; s/ $base / $2 /"
        echo "APT::Default-Release \"$2\";" >>apt/network.conf
    fi
    # shellcheck disable=SC2016 # for the hooks' shell
    mmdebstrap --verbose --mode=chrootless --variant=extract --arch="$1" \
        --skip=check/chrootless,cleanup --aptopt=apt/network.conf \
        --aptopt="APT::Sandbox::User \"$(id -un)\"" \
        --aptopt='Acquire::Retries "3"' \
        --setup-hook='cp "$MMDEBSTRAP_APT_CONFIG" apt/apt.conf' \
        --setup-hook="sed -i '$lines' apt/root/etc/apt/sources.list" \
        "$base" "$PWD/apt/root" ${mirror:+"$mirror"} || {
        check_architecture "$1" "$base"
        return 1
    }
    check_architecture "$1" "$base"
    export APT_CONFIG=$PWD/apt/apt.conf
}

# check_architecture ARCH SUITE: of the lists that private_apt fetched.
check_architecture() {
    local release=(apt/root/var/lib/apt/lists/*_"$2"_*Release)
    ((${#release[@]} == 0)) ||
        grep -qE "^Architectures:.* $1( |$)" "${release[@]}" ||
        die "the mirror has no $1 packages in Debian's $2"
}

has_package() {
    grep -qxF -- "$1" < <(apt-cache pkgnames "$1")
}

# Print the dependencies of the package $1 whose names start with $2.
dependencies() {
    apt-cache depends "$1" | sed -n "s/^ *Depends: \\($2.*\\)/\\1/p"
}

# apt-get, with the progress of its downloads.  A partial mirror may have the
# lists of an architecture, and none of its files.
apt_fetch() {
    local errors
    { errors=$(apt-get -o APT::Status-Fd=1 "$@" 2>&1 >&3); } 3>&1 && return
    echo "$errors" >&2
    [[ $errors != *" 404 "* ]] ||
        die "the mirror lacks packages that it lists, perhaps all of that" \
            "architecture: name another with VPMU_MIRROR"
    return 1
}

# Unpack the packages that are in this directory, and delete them.
unpack_debs() {
    local deb
    for deb in *.deb; do
        dpkg-deb -W "$deb"
    done >>VERSIONS
    printf '%s\0' *.deb | xargs -0 -P "$jobs" -I{} dpkg-deb -x {} .
    rm -rf apt ./*.deb
    unset APT_CONFIG
}

# unpack_packages ARCH SUITE PACKAGE...: their files, in this directory.
unpack_packages() {
    private_apt "$1" "$2"
    apt_fetch download "${@:3}"
    unpack_debs
}

# The same, with all that they depend on, and with every library in usr/lib.
unpack_with_dependencies() {
    private_apt "$1" "$2"
    apt_fetch install -y --download-only "${@:3}"
    mv apt/root/var/cache/apt/archives/*.deb .
    unpack_debs
    merge_into_usr lib
}

# Move these directories' files below usr, where Debian 12 has only some.
merge_into_usr() {
    local name
    for name; do
        if [[ -d $name && ! -L $name ]]; then
            mkdir -p "usr/$name"
            cp -aln "$name/." "usr/$name"
            rm -r "$name"
        fi
    done
}

# relocate ROOT LIBRARY_PATH FILE...: make those FILEs that are dynamically
# linked programs use the loader and the libraries that were unpacked with
# them, which will be below ROOT.  Their code is not touched.
relocate() {
    local file loader
    need_packages patchelf
    for file in "${@:3}"; do
        loader=$(patchelf --print-interpreter "$file" 2>/dev/null) || continue
        loader=$(echo usr/lib/*-linux-gnu*/"${loader##*/}")
        [ -f "$loader" ] || die "the packages have no loader for $file"
        # RPATH, unlike RUNPATH, also serves what the libraries need.
        patchelf --force-rpath --set-rpath "$2" "$file"
        patchelf --set-interpreter "$1/$loader" "$file"
    done
}

# Within a cached function: relocate the compiler and tools that it has unpacked.
relocate_toolchain() {
    local root programs
    root=$(final_directory)
    mapfile -t programs < <(find usr/bin usr/lib/{gcc,linux-kbuild}* \
        usr/libexe[c] -type f -executable ! -name '*.so*')
    relocate "$root" "$root/usr/lib/$HOSTTYPE-linux-gnu" "${programs[@]}"
}
