# shellcheck shell=bash
# The same QEMU without the overlay, for comparison.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# build_stock SOURCE SOURCE_KEY TARGET OPTION...
build_stock() {
    local plugins=(tests/tcg/plugins/libinsn.so contrib/plugins/libcache.so)
    unpack_qemu "$1"
    configure_qemu "$PWD" "${@:4}" --target-list="$3-softmmu"
    ninja_in build "qemu-system-$3" "${plugins[@]}"
    cp "build/qemu-system-$3" "${plugins[@]/#/build/}" .
    mv src/pc-bios .
    rm -rf src build
}

stock_qemu() {
    local dir
    check_target "$1"
    select_tree
    select_configuration "$qemu_dir/src"
    # Its firmware must not be that of a checkout, which may be deleted.
    dir=$(cached_build "stock-$1" "building unpatched qemu-system-$1" \
        build_stock "$qemu_src" "${qemu_dir##*-}" "$1" \
        "${configure[@]/%=$qemu_dir\/src\/pc-bios/=}")
    echo "qemu=$dir/qemu-system-$1"
    echo "firmware=$dir/pc-bios"
    echo "plugins=$dir"
}
