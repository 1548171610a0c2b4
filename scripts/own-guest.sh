# shellcheck shell=bash
# Linux 6.12 and its perf, compiled from Debian's source without a change.
#
# SPDX-License-Identifier: GPL-2.0-or-later

need_compile_packages() {
    need_packages "${compiler_packages[@]}" gcc libc6-dev make bc bison flex \
        lz4 xz-utils libelf-dev pkgconf python3
}

fetch_linux() {
    unpack_packages amd64 trixie linux-source-6.12
    tar -I "xz -T$jobs" -xf usr/src/linux-source-6.12.tar.xz
    mv linux-source-6.12 src
    rm -r usr
}

fetch_suites_linux() {
    private_apt amd64 "$1"
    apt_fetch download "$(dependencies linux-source linux-source-)"
    unpack_debs
    mkdir src
    tar -I "xz -T$jobs" -C src --strip-components=1 \
        -xf usr/src/linux-source-*.tar.xz
    rm -r usr
}

linux_source() {
    if [ "${distro:-trixie}" = trixie ]; then
        cached linux "fetching the source of Linux 6.12" fetch_linux
    else
        cached linux "fetching the source of $distro's Linux" \
            fetch_suites_linux "$distro"
    fi
}

# Stop if Kconfig dropped an option that the fragments $@ ask for, and that no
# later one takes back.
check_config() {
    # /proc/sys has two names, of which a kernel knows one.
    local lost excused=PROC_SYSCTL
    # Linux 7 has no 32-bit x86 with more than 8 CPUs.
    [[ $arch != i386 ]] || grep -q X86_BIGSMP obj/.config ||
        excused+='|X86_BIGSMP|NR_CPUS'
    lost=$(awk -F '[ =]' '/^CONFIG_/ { wanted[$1] = $0 }
                          /^# CONFIG_/ { delete wanted[$2] }
                          END { for (name in wanted) print wanted[name] }' "$@" |
        grep -vxFf obj/.config | grep -vE "^CONFIG_($excused)=") || return 0
    die "the kernel's configuration lacks: $lost"
}

# build_kernel LINUX ARCH TRIPLET IMAGE CONFIG_DIGEST FLAG...
build_kernel() {
    local make=(make -C "$1/src" O="$PWD/obj" ARCH="$2" CROSS_COMPILE="$3-"
                KBUILD_BUILD_USER=vpmu KBUILD_BUILD_HOST=vpmu -j"$jobs"
                HOSTCFLAGS=-Wno-error "${@:6}")
    local files=("${fragments[@]/#/$top/}")

    need_compile_packages
    "${make[@]}" tinyconfig
    cat "${files[@]}" >>obj/.config
    "${make[@]}" olddefconfig
    check_config "${files[@]}"
    expect_objects "$kernel_objects"
    "${make[@]}" "${4##*/}" modules
    cp "obj/$4" kernel
    cp obj/vmlinux .
    find obj -name '*.ko' -exec cp -t . {} +
    # What is left is enough to build modules against.
    "${make[@]}" clean
}

# build_perf LINUX ARCH TRIPLET LIBRARIES MODELS
build_perf() {
    local multiarch libdirs
    need_compile_packages
    multiarch=$("$3-gcc" -print-multiarch)
    libdirs=("$4/usr/lib/$multiarch" "$4/lib/$multiarch")
    mkdir obj
    expect_objects 480
    PATH=/usr/bin:$PATH PKG_CONFIG_SYSROOT_DIR=$4 \
        PKG_CONFIG_LIBDIR=${libdirs[0]}/pkgconfig \
        make -C "$1/src/tools/perf" -f Makefile.perf -j"$jobs" O="$PWD/obj" \
        ARCH="$2" CROSS_COMPILE="$3-" PKG_CONFIG=pkgconf WERROR=0 \
        EXTRA_CFLAGS="-O1 -g0 -I$4/usr/include -I$4/usr/include/$multiarch" \
        LDFLAGS="-static ${libdirs[*]/#/-L}" prefix=/.vpmu \
        JEVENTS_MODEL="$5" \
        NO_LIBPYTHON=1 NO_LIBPERL=1 NO_SLANG=1 NO_LIBBPF=1 NO_LIBUNWIND=1 \
        NO_LIBCRYPTO=1 NO_LIBNUMA=1 NO_LIBAUDIT=1 NO_LIBCAP=1 NO_JVMTI=1 \
        NO_LIBLLVM=1 NO_CAPSTONE=1 NO_LIBPFM4=1 NO_LIBDEBUGINFOD=1 \
        NO_LIBBABELTRACE=1 NO_SHELLCHECK=1 NO_SDT=1 "$PWD/obj/perf"
    grep -qx CONFIG_LIBELF=y obj/.config-detected ||
        die "perf was built without libelf, and could name no symbol"
    "$3-strip" --strip-debug -o perf obj/perf
    rm -r obj
}

# Print the directory of our own kernel for the selected guest.
own_kernel() {
    local linux
    linux=$(linux_source)
    # Debugging information for these few files gives gdb the types that perf
    # uses and the lines of the PMU drivers, and adds no time to the build.
    cached_build "kernel-$arch" "building Linux for $arch" build_kernel \
        "$linux" "$linux_arch" "$triplet" "$image" \
        "$(digest_files "${fragments[@]}")" \
        CFLAGS_{callchain,core-book3s,mpc7450-pmu,perf_event}.o="-g \
            -fno-eliminate-unused-debug-types" "${kernel_flags[@]}"
}

# Print the path of our own perf for the selected guest.
own_perf() {
    local linux libraries dir
    linux=$(linux_source)
    libraries=$(perf_libraries)
    ! needs_own_userland || export NO_LIBTRACEEVENT=1
    dir=$(cached_build "perf-$arch" "building perf for $arch" build_perf \
        "$linux" "$linux_arch" "$triplet" "$libraries" "$perf_models")
    echo "$dir/perf"
}

print_own_kernel() {
    local kernel
    kernel=$(own_kernel)
    echo "kernel=$kernel/kernel"
    echo "vmlinux=$kernel/vmlinux"
    echo "kernel_build=$kernel/obj"
    echo "test_lockup=$kernel/test_lockup.ko"
}

# own_initramfs TRIPLET INIT_DIGEST BUSYBOX [PERF]
own_initramfs() {
    start_root "$1" "$3"
    [ -z "${4-}" ] || install -D "$4" root/.vpmu/own/perf
    archive_root >initramfs
    rm -r root
}

build_own_guest() {
    local busybox perf=() dir
    print_own_kernel
    busybox=$(own_busybox)
    is_quick || perf=("$(own_perf)")
    dir=$(cached_build "initramfs-$arch" "building the initramfs for $arch" \
        own_initramfs "$triplet" "$(init_digest)" "$busybox" "${perf[@]}")
    echo "initramfs=$dir/initramfs"
}
