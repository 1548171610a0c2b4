# shellcheck shell=bash
# The benchmark's programs.  They are compiled, since Debian has no binaries for
# some of the guests, and static, so that every guest can run them.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# Fetch the programs, and turn each into C files that need no build system.
fetch_workloads() {
    need_packages tcl
    fetch_sources lua5.4 sqlite3 tcc
    (cd sqlite3 && ./configure && make -s sqlite3.c shell.c)
    (cd tcc && ./configure --cpu=x86_64)
    rm lua5.4/src/luac.c
    echo "#define DEB_HOST_MULTIARCH \"\"" >lua5.4/src/lua5.4-deb-multiarch.h
    # What tcc is to compile.  Without __GNUC__ the headers are plain C.
    printf '#include "%s.c"\n' l{api,code,gc,lex,parser,table,vm} |
        gcc -E -P -U__GNUC__ -nostdinc -I{lua5.4/src,tcc/include} \
            -I/usr/include{,/"$(gcc -print-multiarch)"} - >input.c
}

# build_workloads SOURCES TRIPLET
build_workloads() {
    local cc=("$2-gcc" -static -O2 -w)
    "${cc[@]}" -o sqlite3 -DSQLITE_{THREADSAFE=0,OMIT_LOAD_EXTENSION} \
        "$1"/sqlite3/{sqlite3,shell}.c -lm
    "${cc[@]}" -o lua "$1"/lua5.4/src/*.c -lm
    "${cc[@]}" -o tcc -D{TCC_TARGET_X86_64,CONFIG_TCC_STATIC} "$1/tcc/tcc.c" -lm
    cp "$1/input.c" .
}

# print_workloads ARCH
print_workloads() {
    local sources dir
    select_guest "$1"
    need_compiler
    sources=$(cached_build workloads-source "fetching Lua, SQLite and TinyCC" \
        fetch_workloads)
    dir=$(cached_build "workloads-$arch" "building the workloads for $arch" \
        build_workloads "$sources" "$triplet")
    echo "workloads=$dir"
    echo "cc=$triplet-gcc"
}
