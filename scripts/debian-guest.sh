# shellcheck shell=bash
# Guests made of Debian's own binary kernel and perf.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# Since Linux 7, linux-image-RELEASE only names the packages with the files.
#
# fetch_kernel ARCH SUITE FLAVOUR
fetch_kernel() {
    local package parts
    private_apt "$1" "$2"
    has_package "linux-image-$3" || die "Debian's $2 has no kernel for $1"
    package=$(dependencies "linux-image-$3" linux-image-)
    mapfile -t parts < <(dependencies "$package" "linux-[a-z]*-[0-9]")
    apt_fetch download "$package" "${parts[@]}"
    dpkg-deb -f "$package"_*.deb Version >version
    unpack_debs
    arrange_kernel
}

# The guest mounts this directory at /.vpmu/tools.  /.vpmu/debian is a link to
# that, or else a copy in memory of just what perf needs to start.
#
# fetch_tools ARCH SUITE [NEWER_PERF_SUITE NEWER_PERF_DEB]
fetch_tools() {
    local libraries name
    unpack_with_dependencies "$1" "$2" linux-perf binutils busybox-static \
        ncurses-base
    mv "$(find . -type f -path '*/bin/busybox')" busybox
    libraries=$(echo usr/lib/*-linux-gnu*)
    rm -rf bin sbin etc var usr/share/{locale,man}
    find usr/share/doc -type f ! -name copyright -delete
    mkdir bin
    for name in addr2line nm objdump readelf; do
        cp "usr/bin/$name" bin/
    done
    relocate /.vpmu/debian "/.vpmu/debian/$libraries:/.vpmu/tools/$libraries" \
        usr/bin/perf bin/*
    ln -s "$(find usr -path '*/terminfo/x' -printf %h)" terminfo
    ln -s "$libraries"/perl/5.?? perl-arch
    ln -s usr/share/perl/5.?? perl
    ln -s "$libraries/perl-base" perl-base
    [ -z "${3-}" ] || (add_newer_perf "$1" "$3" "$4" "$libraries")
}

# Add the pinned perf 7, for "perf annotate" (see guest/perf/wrapper.c) and for
# "vpmu perf".  Its libraries come from SUITE, or a backport's from the base suite.
#
# add_newer_perf ARCH SUITE DEB LIBRARY_DIRECTORY
add_newer_perf() {
    local root=/.vpmu/tools/newer
    mkdir packages
    cd packages || exit
    cp "$3" linux-perf.deb
    unpack_with_dependencies "$1" "${2%-backports}" ./linux-perf.deb
    relocate "$root" "$root/$4" usr/bin/perf
    copy_program usr/bin/perf . ../newer
    cd .. && rm -r packages
}

# copy_program FILE FROM TO: copy FILE, and the libraries that it needs.
copy_program() {
    local library file
    install -D "$2/$1" "$3/$1"
    for library in $(patchelf --print-needed "$2/$1"); do
        file=$(cd "$2" && echo usr/lib/*-linux-gnu*/"$library")
        [ -n "$file" ] || die "Debian's packages lack $library, for $1"
        [ -e "$3/$file" ] || copy_program "$file" "$2" "$3"
    done
}

# debian_initramfs TRIPLET DIGEST KERNEL VERSION TOOLS [MODULE]
debian_initramfs() {
    local modules
    modules=root/.vpmu/modules/$(<"$3/release")
    need_packages patchelf
    start_root "$1" "$5/busybox"
    copy_boot_modules "$3/modules" "$modules" "${@:6}"
    archive_root >small-initramfs
    copy_program usr/bin/perf "$5" root/.vpmu/debian
    archive_root >initramfs
    rm -r root
    copy_modules "$3/modules" kvm kvm-amd
}

# Debian drops a kernel's packages some time after it has a newer one.  Then
# the cached kernel goes too, and the script starts again.
#
# download_for_kernel KERNEL PACKAGE
download_for_kernel() {
    local version
    version=$(<"$1/version")
    if ! apt-cache madison "$2" | grep -F " $version |"; then
        rm -rf "$1"
        touch "$cache/logs/again.$$"
        die "Debian no longer has $2; fetching its current kernel"
    fi
    apt_fetch download "$2=$version"
}

# The trap on EXIT, of a script whose own are the $arguments.
start_again() {
    if [ -e "$cache/logs/again.$$" ]; then
        rm "$cache/logs/again.$$"
        [ -n "${VPMU_AGAIN-}" ] || VPMU_AGAIN=1 exec "$0" "${arguments[@]}"
    fi
}

# Debian's headers, with the compiler and the tools that built the kernel.  The
# machine's own may be too old for its configuration.
#
# fetch_headers ARCH SUITE TRIPLET KERNEL VERSION
fetch_headers() {
    local root release needs
    root=$(final_directory)
    release=$(<"$4/release")
    private_apt "$1" "$2"
    download_for_kernel "$4" "linux-headers-$release"
    needs=$(dpkg-deb -f ./*.deb Depends)
    download_for_kernel "$4" "$(grep -o 'linux-headers-[^ ]*-common' <<<"$needs")"
    unpack_debs
    ln -s "usr/src/linux-headers-$release" build
    unpack_with_dependencies "$(dpkg --print-architecture)" "$2" \
        "$(grep -o 'linux-kbuild-[^ ,]*' <<<"$needs")" \
        "$(grep -o 'gcc-[0-9]*$' build/.kernelvariables)-${3//_/-}"

    relocate_toolchain
    mkdir bin
    ln -sr -t bin usr/bin/"$3"-* usr/bin/pahol[e]
    sed -i -e "s|/usr/src/|$root&|" -e "1i export PATH := $root/bin:\$(PATH)" \
        -e "1i export CROSS_COMPILE ?= $3-" build/Makefile
}

# build_module HEADERS SOURCE
build_module() {
    need_packages make
    mkdir obj
    cp "$2" obj
    echo "obj-m := $(basename "$2" .c).o" >obj/Kbuild
    make -C "$1/build" M="$PWD/obj" modules
    mv obj/*.ko .
    rm -r obj
}

# fetch_vmlinux ARCH SUITE KERNEL VERSION
fetch_vmlinux() {
    local release
    release=$(<"$3/release")
    private_apt "$1" "$2"
    download_for_kernel "$3" "linux-image-$release-dbg"
    # It comes first, before gigabytes of modules.
    tar -xO --occurrence "./usr/lib/debug/boot/vmlinux-$release" \
        < <(dpkg-deb --fsys-tarfile ./*.deb) >vmlinux
    rm -r apt ./*.deb
}

# Print the directory of the selected guest's headers, for the kernel $1.
debian_headers() {
    cached "headers-$arch" "fetching the kernel's headers for $arch" \
        fetch_headers "$debian_arch" "$suite" "$triplet" "$1" "$(<"$1/version")"
}

# Print the path of a module that Debian leaves out: that of the file $2 in
# Linux's source, for the kernel $1.
missing_module() {
    local linux headers name=${2##*/} dir
    linux=$(linux_source)
    [ -f "$linux/src/$2" ] || die "Linux $(<"$1/release") has no ${name%.c}"
    headers=$(debian_headers "$1")
    dir=$(cached "${name%.c}-$arch" "building ${name%.c} for $arch" \
        build_module "$headers" "$linux/src/$2")
    echo "$dir/${name%.c}.ko"
}

# Print the directory of Debian's kernel for the selected guest and suite.
debian_kernel() {
    [ -n "${flavour-}" ] || die "Debian's $suite has no kernel for $arch"
    cached "debian-kernel-$arch" "fetching Debian's kernel for $arch" \
        fetch_kernel "$debian_arch" "$suite" "$flavour" \
        "$(declare -f arrange_kernel)"
}

debian_tools() {
    local pin=linux-perf:$debian_arch perf_suite='' perf_deb=''
    if [ "$suite" = trixie ]; then
        perf_suite=$(get_pin_suite "$pin")
        perf_deb=$(get_pinned_file "$pin")
    fi
    cached "debian-perf-$arch" "fetching Debian's perf for $arch" fetch_tools \
        "$debian_arch" "$suite" "$perf_suite" "$perf_deb" \
        "$(declare -f add_newer_perf)"
}

# Print the root port's driver, if it is wanted and the kernel $1 lacks it.
port_driver() {
    if wants port && [[ " ${extras[*]} " = *" dwc-pcie "* ]] &&
        ! grep -q '^CONFIG_DWC_PCIE_PMU=' "$1/config"; then
        missing_module "$1" drivers/perf/dwc_pcie_pmu.c
    fi
}

# Write the ELF file inside the bzImage $1 to ./kernel.  The header's fields are
# setup_sects, payload_offset and payload_length.  The payload ends with 4 bytes
# that hold its decompressed size.
#
# extract_bzimage_payload FILE VERSION
extract_bzimage_payload() {
    local start=$((($(number_at "$1" 0x1f1 1) + 1) * 512))
    need_packages zstd
    dd if="$1" iflag=skip_bytes,count_bytes bs=1M status=none \
        skip=$((start + $(number_at "$1" 0x248 4))) \
        count=$(($(number_at "$1" 0x24c 4) - 4)) | zstd -dc >kernel
}

# Print the decompressed form of the x86 kernel in the directory $1, if it has a
# PVH entry point.  An emulated CPU needs seconds to decompress a bzImage.
get_pvh_kernel() {
    local dir
    grep -qx CONFIG_PVH=y "$1/config" || return 0
    dir=$(cached "pvh-kernel-$arch" "decompressing the kernel for $arch" \
        extract_bzimage_payload "$1/kernel" "$(<"$1/version")")
    echo "$dir/kernel"
}

# Print where the kernel $1 is, and what of its parts is wanted.
print_debian_kernel() {
    local dir pvh_kernel
    pvh_kernel=$(get_pvh_kernel "$1")
    echo "kernel=$1/kernel"
    [ -z "$pvh_kernel" ] || echo "pvh_kernel=$pvh_kernel"
    echo "modules=$1/modules"
    if wants modules; then
        dir=$(debian_headers "$1")
        echo "kernel_build=$dir/build"
        dir=$(missing_module "$1" lib/test_lockup.c)
        echo "test_lockup=$dir"
    fi
    if wants vmlinux; then
        dir=$(cached "vmlinux-$arch" "fetching vmlinux for $arch" \
            fetch_vmlinux "$debian_arch" "$suite" "$1" "$(<"$1/version")")
        echo "vmlinux=$dir/vmlinux"
    fi
}

build_debian_guest() {
    local kernel tools driver dir key
    kernel=$(debian_kernel)
    tools=$(debian_tools)
    driver=$(port_driver "$kernel")
    key=$({
        init_digest
        boot_modules_digest
        declare -f copy_program
        cat "$tools/VERSIONS"
    } | digest)
    dir=$(cached_build "initramfs-$arch" "building the initramfs for $arch" \
        debian_initramfs "$triplet" "$key" "$kernel" "$(<"$kernel/version")" \
        "$tools" ${driver:+"$driver"})

    print_debian_kernel "$kernel"
    echo "initramfs=$dir/initramfs"
    echo "small_initramfs=$dir/small-initramfs"
    [ "$arch" != x86_64 ] || echo "kvm_modules=$dir/kvm"
    echo "tools=$tools"
}
