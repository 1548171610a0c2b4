# shellcheck shell=bash
# Guests: an unmodified Linux, its perf, busybox and our init.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# Set what describe_guest does for the architecture $1, and what follows from it.
select_guest() {
    arch=$1 suite='' flavour='' kernel_flags=()
    describe_guest "$1"
    fragments=(common "$1" extras "${extras[@]}")
    fragments=("${fragments[@]/#/guest/config/}")
    fragments=("${fragments[@]/%/.config}")
    if [ "${triplet%%-*}" = "$HOSTTYPE" ]; then
        sysroot=/
        compiler_packages=(gcc libc6-dev)
    else
        sysroot=/usr/$triplet
        compiler_packages=("gcc-${triplet//_/-}" "libc6-dev-$debian_arch-cross")
    fi
}

# Take Debian's binaries and sources from the suite $1, unless that is empty.
select_distro() {
    distro=$1 suite=${1:-${suite-}}
}

# Was the feature $1 among those that scripts/build was asked for?
wants() {
    [[ " ${features[*]} " = *" $1 "* ]]
}

# compile_static TRIPLET OUTPUT SOURCE...
compile_static() {
    local strict=()
    ! is_debian || strict=(-Werror)
    "$1-gcc" -std=gnu2x -static -s -O2 -Wall -Wextra "${strict[@]}" \
        -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 -o "${@:2}"
}

# start_root TRIPLET BUSYBOX: put what every initramfs has in ./root.
start_root() {
    need_packages "${compiler_packages[@]}" cpio
    mkdir -p root/.vpmu/{bin,busybox}
    compile_static "$1" root/.vpmu/init "$top"/guest/init/{,*/}*.c
    compile_static "$1" root/.vpmu/bin/perf "-DGUEST_$arch" \
        "$top"/guest/perf/*.c
    cp "$2" root/.vpmu/bin/busybox
    install "$top/guest/modprobe" root/.vpmu/bin
    ln -s modprobe root/.vpmu/bin/modinfo
}

archive_root() {
    (cd root && find . | sort | cpio -o -H newc -R 0:0 --quiet)
}

# Print a key for what those functions make.
init_digest() {
    {
        digest_files guest/{init,modprobe,perf}
        declare -f compile_static start_root archive_root
    } | digest
}

# Debian has some cross compilers for x86 hosts only.  The launcher knows this
# status, and leaves such machines out when it builds them all.
need_compiler() {
    local compiler=${compiler_packages[0]}
    if ! command -v "$triplet-gcc" >/dev/null && has_apt && has_package gcc &&
        ! has_package "$compiler"; then
        echo "vpmu: this host's distribution has no $compiler" >&2
        exit 3
    fi
    need_packages "${compiler_packages[@]}"
}

# Build the guest for architecture $1, and print where its parts are.
build_guest() {
    select_guest "$1"
    need_compiler
    if [ -n "$suite" ]; then
        build_debian_guest
    else
        build_own_guest
    fi
    echo "sysroot=$sysroot"
    echo "cc=$triplet-gcc"
}
