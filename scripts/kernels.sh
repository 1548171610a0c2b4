# shellcheck shell=bash
# Kernels that we did not build: what an image is, and where its modules are.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# What init loads, unless the kernel has it built in or not at all: the way to
# the launcher, shared directories, the PMUs' helpers, and QEMU's disks.
boot_modules=(virtio_pci virtio_console virtiofs overlay msr cpuid intel-uncore
              virtio_blk nvme arm_spe_pmu arm_smmuv3_pmu)

# bytes_at FILE OFFSET COUNT: in hexadecimal.
bytes_at() {
    od -An -v -tx1 -j "$2" -N "$3" -- "$1" 2>/dev/null | tr -d ' \n' || true
}

# number_at FILE OFFSET SIZE: little-endian.
number_at() {
    od -An --endian=little -tu"$3" -j "$2" -N "$3" -- "$1" | tr -d ' '
}

is_bzimage() {
    [ "$(bytes_at "$1" 0x202 4)" = 48647253 ]
}

# An arm64 kernel may come compressed inside an EFI program.
is_zboot() {
    [ "$(bytes_at "$1" 4 4)" = 7a696d67 ]
}

unwrap_zboot() {
    need_packages zstd
    dd if="$1" iflag=skip_bytes,count_bytes bs=1M status=none \
        skip="$(number_at "$1" 8 4)" count="$(number_at "$1" 12 4)" |
        zstd -dc >kernel
}

# Print the guest that the image $1 is for, or "another architecture".
image_arch() {
    if is_bzimage "$1"; then
        (($(number_at "$1" 0x236 2) & 1)) && echo x86_64 || echo i386
        return
    fi
    guest_by_header "$(bytes_at <(gzip -dcf <"$1") 0 60)"
}

# Print what "uname -r" is going to say, or nothing if $1 is not Linux.
image_release() {
    local at=0 before='Linux version '
    if is_bzimage "$1"; then
        at=$(($(number_at "$1" 0x20e 2) + 0x200)) before=^
    fi
    sed -n '1s/.* //p' < <(gzip -dcf <"$1" | tail -c +$((at + 1)) |
        grep -zaom1 "${before}[0-9]\+\.[0-9][-+._~[:alnum:]]*" |
        tr '\0' '\n' | sed 's/^/ /')
}

# Write modules.dep and its like into ./modules, for the release $1.
index_modules() {
    need_packages kmod
    mkdir -p index/usr/lib/modules
    ln -s usr/lib index/lib
    ln -s "$PWD/modules" "index/lib/modules/$1"
    /sbin/depmod -b index "$1"
    rm -r index
}

# The guest's modprobe reads only these two kinds, of those that Linux makes.
decompress_modules() {
    need_packages zstd
    find modules \( -name '*.ko.gz' -o -name '*.ko.zst' \) -print0 |
        xargs -0r -P "$jobs" -n 100 zstd -dq --rm
}

# Leave only "kernel", "config", "release" and "modules", of the packages that
# were unpacked here.  They need not have had them all.
arrange_kernel() {
    local file
    file=$(find . -type f \( -name vmlinuz -o -name 'vmlinu[xz]-*' \) \
        -print -quit)
    if [ -n "$file" ]; then
        if is_zboot "$file"; then
            unwrap_zboot "$file"
        else
            mv "$file" kernel
        fi
        image_release kernel >release
    fi
    find . -mindepth 2 -type f \( -path './boot/config-*' -o \
        -path '*/lib/modules/*/config' \) -exec mv {} config \; -quit
    file=$(find . -type d -path '*/lib/modules/*' -print -quit)
    if [[ $file && $(first_module "$file") ]]; then
        mv "$file" modules
        decompress_modules
        index_modules "${file##*/}"
    fi
    rm -rf boot etc lib usr
}

# unpack_kernel STAMP DEB...
unpack_kernel() {
    local deb
    for deb in "${@:2}"; do
        dpkg-deb -x "$deb" . || die "'$deb' is a damaged package"
    done
    arrange_kernel
}

# Print the directory with the files of the package $1, and of those beside it
# that hold the rest of the same kernel.
kernel_package() {
    local name debs=("$1")
    name=$(dpkg-deb -f "$1" Package 2>/dev/null) || die "'$1' is a damaged package"
    name=${name#linux-*-}
    name=${name#unsigned-}
    debs+=("${1%/*}"/linux-{base,binary,modules}-"${name%-unsigned}"_*.deb)
    cached_briefly "unpacking ${1##*/}" unpack_kernel \
        "$(stat -c '%s %.9Y' "${debs[@]}"; declare -f arrange_kernel)" "${debs[@]}"
}

is_package() {
    [[ -f $1 && $(bytes_at "$1" 0 14) = 213c617263683e0a64656269616e ]]
}

is_build_directory() {
    [[ -f $1/.config && -d $1/arch ]]
}

# Print the modules below the directory $1.  A build may have stale ones too.
list_modules() (
    cd "$1" || exit
    if ! is_build_directory .; then
        find . -name '*.ko*' -xtype f -regextype egrep \
            -regex '.*\.ko(\.(gz|xz|zst))?'
    elif [ -f modules.order ]; then
        sed 's/\.k\?o$/.ko/' modules.order | xargs -r ls -d 2>/dev/null || true
    fi
)

first_module() {
    head -n 1 < <(list_modules "$1")
}

# Print the release that the modules in the directory $1 were built for.
modules_release() {
    local file
    file=$(first_module "$1")
    [ -n "$file" ] || return 0
    [[ $file = *.ko ]] || need_packages zstd
    sed -n '1s/^vermagic=//p' < <(
        if [[ $file = *.ko ]]; then cat; else zstd -dc; fi <"$1/$file" |
            grep -ao 'vermagic=[-+._~[:alnum:]]*')
}

# copy_and_index DIRECTORY RELEASE STAMP
copy_and_index() {
    mkdir modules
    (cd "$1" && { list_modules . && printf '%s\n' modules.builtin*; } |
        grep . | xargs -d '\n' cp -L --parents --reflink=auto -t "$OLDPWD/modules")
    decompress_modules
    index_modules "$2"
}

# Print a directory that can be the guest's /lib/modules/RELEASE.
#
# usable_modules DIRECTORY RELEASE
usable_modules() {
    local dir
    if [ -s "$1/modules.dep" ] && ! is_build_directory "$1" &&
        ! grep -qE '\.ko\.(gz|zst):' "$1/modules.dep" &&
        [ -z "$(find "$1" -name '*.ko*' -type l -print -quit)" ]; then
        echo "$1"
        return
    fi
    dir=$(cached_briefly "indexing the modules of $2" copy_and_index "$1" "$2" \
        "$(modules_stamp "$1")")
    echo "$dir/modules"
}

# Print a key that changes when a module in the directory $1 does.
modules_stamp() {
    (cd "$1" && list_modules . | xargs -rd '\n' stat -Lc '%n %s %.9Y') | digest
}

# Print the files of the modules $2... below the directory $1, in an order in
# which they load.
module_files() {
    local name
    for name in "${@:2}"; do
        grep -E "(^|/)${name//[-_]/[-_]}\.ko(\.xz)?:" "$1/modules.dep" |
            tr -d : | tr ' ' '\n' | tac || true
    done | awk 'NF && !seen[$0]++'
}

# copy_modules FROM TO NAME...: unpacked, and numbered in that order.
copy_modules() {
    local file name n=10
    need_packages xz-utils
    mkdir -p "$2"
    module_files "$1" "${@:3}" | while read -r file; do
        name=${file##*/}
        xz -dcf "$1/$file" >"$2/$n-${name%.xz}"
        n=$((n + 1))
    done
}

# copy_boot_modules FROM TO [FILE]: what init may load, and one more.
copy_boot_modules() {
    copy_modules "$1" "$2" "${boot_modules[@]}" dwc_pcie_pmu
    copy_modules "$1" "$2/9p" 9pnet_virtio 9p
    copy_modules "$1" "$2/network" virtio_net
    [ -z "${3-}" ] || cp "$3" "$2/"
}

boot_modules_digest() {
    {
        declare -f module_files copy_modules copy_boot_modules
        echo "${boot_modules[@]}"
    } | digest
}
