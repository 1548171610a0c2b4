# shellcheck shell=bash
# busybox and perf's libraries, for the guests that we compile.  Where Debian
# has no binaries they are built, and laid out as its packages would be.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# fetch_sources NAME...
fetch_sources() {
    local name
    need_packages dpkg-dev
    private_apt amd64 bookworm deb-src
    for name; do
        apt_fetch source "$name"
        mv "$name"-*/ "$name"
    done
    rm -r apt ./*_*
}

# A static program of sparc64's glibc 2.36 takes its argc for the size of its
# stack, so that with three arguments execvp() finds no room.  Ours are linked
# with a copy of the library whose limit on alloca() is fixed.
#
# mend_libc TRIPLET DIRECTORY
mend_libc() {
    [ "$1" = sparc64-linux-gnu ] || return 0
    mkdir -p "$2"
    cp "$("$1-gcc" -print-file-name=libc.a)" "$2"
    "$1-gcc" -O2 -c -o alloca_cutoff.o -x c - <<<\
        'int __libc_alloca_cutoff(unsigned long n) { return n <= 65536; }'
    "$1-ar" rs "$2/libc.a" alloca_cutoff.o
    rm alloca_cutoff.o
}

# build_busybox SOURCES TRIPLET
build_busybox() {
    local make=(make -C "$1/busybox" O="$PWD/obj" CROSS_COMPILE="$2-" -j"$jobs")
    need_compile_packages
    mkdir -p obj bin
    mend_libc "$2" obj/lib
    "${make[@]}" defconfig
    # The rest of networking is half of the build, and guests have none.
    sed -i -e 's/^# CONFIG_STATIC is not set/CONFIG_STATIC=y/' \
        -e '/^# Networking Utilities/,/^# Process Utilities/s/=y$/=n/' \
        -e '/^# Login.Password Management/,/^# Linux Ext2/s/=y$/=n/' \
        -e '/^CONFIG_SHA[0-9]*_HWACCEL/s/=y$/=n/' obj/.config
    "${make[@]}" oldconfig
    expect_objects 480
    LDFLAGS=-L$PWD/obj/lib "${make[@]}" busybox
    cp obj/busybox bin/
    rm -r obj
}

# build_libraries SOURCES TRIPLET
build_libraries() {
    local include=$PWD/usr/include lib
    need_compile_packages
    need_packages m4
    lib=$PWD/usr/lib/$("$2-gcc" -print-multiarch)
    mkdir -p "$include" "$lib" obj/elfutils
    mend_libc "$2" "$lib"
    cp -r "$1/zlib" obj/

    (cd obj/zlib && CHOST=$2 ./configure --static && make -j"$jobs" libz.a)
    cp obj/zlib/{zlib,zconf}.h "$include"
    cp obj/zlib/libz.a "$lib"

    (cd obj/elfutils && "$1/elfutils/configure" --host="$2" --disable-nls \
        --disable-{lib,}debuginfod --disable-demangler \
        --without-{bzlib,lzma,zstd} CFLAGS="-O1 -Wno-error" \
        CPPFLAGS="-I$include" LDFLAGS="-L$lib")
    make -C obj/elfutils/lib -j"$jobs"
    make -C obj/elfutils/libelf -j"$jobs" libelf.a
    cp "$1"/elfutils/libelf/{libelf,gelf}.h "$include"
    "$2-ar" rcs "$lib/libelf.a" obj/elfutils/{lib,libelf}/*.o
    rm -r obj
}

needs_own_userland() {
    [[ $debian_arch = powerpc || $debian_arch = sparc64 ]]
}

# Print the path of the selected guest's busybox.
own_busybox() {
    local sources dir
    if needs_own_userland; then
        sources=$(cached busybox-source "fetching busybox" fetch_sources busybox)
        dir=$(cached_build "busybox-$arch" "building busybox for $arch" \
            build_busybox "$sources" "$triplet" "$(declare -f mend_libc)")
    else
        dir=$(cached "busybox-$arch" "fetching busybox for $arch" \
            unpack_packages "$debian_arch" bookworm busybox-static)
    fi
    echo "$dir/bin/busybox"
}

# Print the directory of the libraries for the selected guest's perf.
perf_libraries() {
    local sources
    if needs_own_userland; then
        sources=$(cached libraries-source "fetching perf's libraries" \
            fetch_sources elfutils zlib)
        cached_build "libraries-$arch" "building perf's libraries for $arch" \
            build_libraries "$sources" "$triplet" "$(declare -f mend_libc)"
    else
        cached "libraries-$arch" "fetching perf's libraries for $arch" \
            unpack_packages "$debian_arch" bookworm libelf-dev libdw-dev \
            zlib1g-dev liblzma-dev libbz2-dev libzstd-dev libtraceevent-dev
    fi
}
