# shellcheck shell=bash
# The QEMU that runs inside an arm64 guest, under that guest's KVM.
#
# SPDX-License-Identifier: GPL-2.0-or-later

nested_devices=(ARM_VIRT VIRTIO_PCI VIRTIO_SERIAL)

# configure_nested DIR OPTION...: set up DIR/build for the tree beside DIR.
configure_nested() {
    local dir=$1
    shift
    need_qemu_packages
    rm -rf "$dir"
    mkdir -p "$dir/build"
    printf 'CONFIG_%s=y\n' "${nested_devices[@]}" >"$dir/devices.mak"
    (cd "$dir/build" && ../../src/configure "$@")
}

# The overlay is C23, for which Debian 12's and 13's cross compilers are too old.
fetch_nested_compiler() {
    unpack_with_dependencies "$(dpkg --print-architecture)" forky \
        gcc-16-aarch64-linux-gnu
    relocate_toolchain
}

# Print the prefix of that compiler's programs.
get_nested_prefix() {
    local dir
    dir=$(cached nested-compiler "fetching GCC 16 for arm64" \
        fetch_nested_compiler)
    echo "$dir/usr/bin/aarch64-linux-gnu-"
}

# Set up $qemu_dir/nested/build for the prepared tree.
prepare_nested() {
    local dir=$qemu_dir/nested root prefix multiarch key
    select_guest arm64
    prefix=$(get_nested_prefix)
    root=$(cached nested-libraries "fetching QEMU's libraries for arm64" \
        unpack_packages arm64 bookworm libc6 libc6-dev linux-libc-dev \
        libglib2.0-dev libpcre2-dev libfdt-dev zlib1g-dev)
    multiarch=$root/usr/lib/$triplet
    export PKG_CONFIG=pkgconf PKG_CONFIG_SYSROOT_DIR=$root
    export PKG_CONFIG_LIBDIR=$multiarch/pkgconfig

    select_configuration "$qemu_dir/src"
    # -O1 builds faster.  QEMU looks for the list of devices in
    # configs/devices/TARGET.
    configure+=(--target-list=aarch64-softmmu --cross-prefix="$prefix"
                --cc="${prefix}gcc-16" --host-cc="$host_cc"
                --static --disable-pie --disable-tcg --disable-plugins
                --disable-pixman --disable-qom-cast-debug -Doptimization=1
                --disable-slirp --without-default-devices
                --with-devices-aarch64=../../../../nested/devices
                --extra-cflags="--sysroot=$root -B$multiarch"
                --extra-ldflags="--sysroot=$root -L$multiarch"
                --extra-ldflags=-fno-link-libatomic --with-pkgversion=vpmu)
    key=$(echo "${configure[@]}" "${nested_devices[@]}" \
        "$("${prefix}gcc-16" --version)" | digest)
    if ! is_stamped "$dir/configured" "$key"; then
        step "configuring QEMU for arm64" configure_nested "$dir" \
            "${configure[@]}"
        echo "$key" >"$dir/configured"
    fi
}

prepare_nested_headers() {
    prepare_nested
    step "generating QEMU's headers for arm64" generate_headers \
        "$qemu_dir/nested/build"
}

nested_headers() {
    select_qemu_dir
    locked "qemu-${work##*/}" prepare_tree
    locked "nested-${work##*/}" prepare_nested_headers
    echo "build=$qemu_dir/nested/build"
}

# update_nested NAME KEY: build the emulator NAME from the prepared tree.
update_nested() {
    local dir=$qemu_dir/nested binary=$qemu_dir/bin/nested-$1
    ! is_stamped "$binary.key" "$2" || return 0
    rm -f "$binary.key"
    prepare_nested
    step "building $1 for arm64" ninja_in "$dir/build" "$1"

    mkdir -p "$qemu_dir/bin"
    "$(get_nested_prefix)strip" -o "$binary.new" "$dir/build/$1"
    mv "$binary.new" "$binary"
    echo "$2" >"$binary.key"
}

# Bring a static, KVM-only qemu-system-$1 up to date, and print where it is.
nested_qemu() {
    local name=qemu-system-$1 binary key
    [ "$1" = aarch64 ] ||
        die "there is no nested QEMU for '$1'; there is: aarch64"
    select_qemu_dir
    binary=$qemu_dir/bin/nested-$name
    key=$(get_build_key "${overlay[@]}" patches scripts/{qemu,nested}.sh)
    if ! [[ ${VPMU_KEEP_QEMU-} && -x $binary ]] &&
        ! is_stamped "$binary.key" "$key"; then
        locked "qemu-${work##*/}" prepare_tree
        locked "nested-${work##*/}" update_nested "$name" "$key"
    fi
    echo "qemu=$binary"
}
