# shellcheck shell=bash
# QEMU: its source, and builds of it with and without the overlay.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# The directories whose files are linked into QEMU's tree.
overlay=(accel hw include qapi target tests/qtest)

# What every target has besides its $quick_boards.
quick_devices=(VIRTIO_PCI VIRTIO_SERIAL VIRTIO_NET)

need_qemu_packages() {
    need_packages gcc libc6-dev make git ninja-build pkgconf flex bison \
        xz-utils python3 python3-{pip,setuptools,venv,wheel} libglib2.0-dev \
        libpixman-1-dev libfdt-dev libattr1-dev libslirp-dev zlib1g-dev
}

# Print the tarball or tree to build from.
qemu_source() {
    if [ -n "${VPMU_QEMU_SRC-}" ]; then
        realpath -e -- "$VPMU_QEMU_SRC" 2>/dev/null ||
            die "VPMU_QEMU_SRC: there is no '$VPMU_QEMU_SRC'"
    else
        get_pinned_file qemu
    fi
}

# Print a key that changes when that tarball or tree is replaced.
qemu_source_key() {
    local source file
    source=$(qemu_source)
    file=$source
    [ ! -d "$source" ] || file=$source/VERSION
    [ -f "$file" ] ||
        die "'$source' is not a QEMU source tree: it has no VERSION"
    { stat -c '%n %s %Y' -- "$file" && get_qemu_version; } | digest
}

# Copy the tarball or tree $1 to ./src.
copy_qemu_source() {
    need_qemu_packages
    mkdir src
    if [ -d "$1" ]; then
        tar -C "$1" --exclude=.git --exclude=./build -cf - . | tar -C src -xf -
    else
        tar -C src --strip-components=1 --no-same-owner -xf "$1"
    fi
    [ -f src/VERSION ] || die "'$1' holds no QEMU source"
}

# As copy_qemu_source, and make ./src ready to configure.
unpack_qemu() {
    local version blob
    version=$(get_qemu_version)
    copy_qemu_source "$1"
    [ "$(<src/VERSION)" = "$version" ] ||
        die "'$1' is QEMU $(<src/VERSION), but vpmu needs $version"
    # Debian strips these.  meson needs them to exist, but we never use them.
    grep -o "edk2-[a-z0-9_-]*\.fd" src/pc-bios/meson.build | sort -u |
        while read -r blob; do
            touch -a "src/pc-bios/$blob.bz2"
        done
    for blob in src/pc-bios/dtb/*.dts; do
        touch -a "${blob%s}b"
    done
}

# The backports follow Debian's next release, so take only what trixie lacks.
fetch_extras() {
    local stable=("${firmware_packages[@]}" meson python3-pycotap)
    unpack_packages amd64 trixie-backports "${stable[@]/%//trixie}" \
        python3-qemu-qmp
    arrange_firmware
}

# Print the unpacked packages that make up for what Debian strips from QEMU.
debian_extras() {
    cached qemu-extras "fetching firmware and meson" fetch_extras \
        "${firmware_packages[@]}" "$(declare -f arrange_firmware)"
}

# Set $configure and the environment for a build of the tree $1.
select_configuration() {
    local extras firmware=$1/pc-bios targets=("${qemu_targets[@]/%/-softmmu}")
    configure=(--target-list="${targets[*]}" --without-default-features
               --enable-tcg --enable-kvm --enable-fdt=system --enable-plugins
               --enable-pixman --enable-virtfs --enable-attr --enable-slirp
               --disable-docs --disable-tools --disable-guest-agent
               --disable-install-blobs --disable-debug-info
               --extra-cflags=-Wno-invalid-pch)
    if [ ! -f "$firmware/bios-256k.bin" ]; then
        extras=$(debian_extras)
        firmware=$extras/usr/share/qemu:$extras/usr/share/seabios
        export PYTHONPATH=$extras/usr/lib/python3/dist-packages
        configure+=(--python=/usr/bin/python3 --disable-download)
    fi
    # Only vpmu's own files have -Werror: see hw/pmu/meson.build.  meson would
    # forget a --disable-werror when it regenerates the build.
    configure+=(--extra-cflags=-Wno-error)
    configure+=(--firmwarepath="$firmware")
}

# configure_qemu DIR OPTION...: set up DIR/build for DIR/src.
configure_qemu() {
    local dir=$1
    shift
    need_qemu_packages
    require_host_compiler
    rm -rf "$dir/build"
    mkdir "$dir/build"
    # GCC 16 links its own libatomic unless told not to.  QEMU would then use it
    # for 128-bit atomics, and need a library that the distribution lacks.
    (cd "$dir/build" && ../src/configure --cc="$host_cc" \
        --extra-ldflags='-fno-link-libatomic -static-libgcc' "$@")
}

# Make the tree $1 link to exactly the overlay's files.
link_overlay() {
    local file
    find "$1" -type l -lname "$work/checkout/*" ! -xtype f -delete
    (cd "$top" && find "${overlay[@]}" -type f ! -name '.*' -print0) |
        while IFS= read -rd '' file; do
            [ ! -L "$1/$file" ] || continue
            [ ! -e "$1/$file" ] || die "$file exists in QEMU: patch it instead"
            mkdir -p "$1/${file%/*}"
            ln -s "$work/checkout/$file" "$1/$file"
        done
}

new_tree() {
    unpack_qemu "$1"
    series_init src
}

# Set $qemu_dir, which holds this checkout's src, build and bin.
select_qemu_dir() {
    local key
    qemu_src=$(qemu_source)
    key=$(qemu_source_key)
    qemu_dir=$work/qemu-$key
    claim_work
}

prepare_tree() {
    make_entry "$qemu_dir" "unpacking QEMU" new_tree "$qemu_src"
    series_apply "$qemu_dir/src"
    link_overlay "$qemu_dir/src"
}

# As select_qemu_dir, and see that the tree is there.
select_tree() {
    select_qemu_dir
    [ -d "$qemu_dir" ] || locked "qemu-${work##*/}" prepare_tree
}

# write_if_changed FILE: from standard input, so that ninja sees no change.
write_if_changed() {
    local text
    text=$(cat)
    is_stamped "$1" "$text" || echo "$text" >"$1"
}

# The build has only the quick devices until something needs them all.  From
# then on it has all, and keeps most of the objects that it has compiled.
device_set() {
    [ -e "$qemu_dir/all-devices" ] && echo all || echo quick
}

write_device_lists() {
    local target names
    mkdir -p "$qemu_dir/devices"
    for target in "${qemu_targets[@]}"; do
        read -ra names <<<"${quick_boards[$target]} ${quick_devices[*]}"
        if [ "$(device_set)" = all ]; then
            echo "include ../src/configs/devices/$target-softmmu/default.mak"
        else
            printf 'CONFIG_%s=y\n' "${names[@]}"
        fi | write_if_changed "$qemu_dir/devices/$target.mak"
    done
}

configure_tree() {
    local build=$qemu_dir/build target key
    select_configuration "$qemu_dir/src"
    configure+=(--with-pkgversion=vpmu --without-default-devices)
    for target in "${qemu_targets[@]}"; do
        # QEMU looks for the list in configs/devices/TARGET.
        configure+=("--with-devices-$target=../../../../devices/$target")
    done
    write_device_lists
    key=$(echo "${configure[@]}" "$(get_compiler_versions)" \
        "$(declare -f configure_qemu)" | digest)
    # ninja deletes build.ninja if it is interrupted while regenerating that.
    if ! is_stamped "$build/configured" "$key" || [ ! -f "$build/build.ninja" ]
    then
        step "configuring QEMU $(<"$qemu_dir/src/VERSION")" configure_qemu \
            "$qemu_dir" "${configure[@]}"
        echo "$key" >"$build/configured"
    fi
    if [[ $(device_set) = all && ! -e $build/all-devices ]]; then
        step "configuring QEMU with every device" \
            "$build/pyvenv/bin/meson" configure -Ddefault_devices=true "$build"
        touch "$build/all-devices"
    fi
}

# Parsing qemu/osdep.h for each of a thousand files is a sixth of the build, so
# precompile it in the build directory $1, once for each common set of flags.
# gcc finds those there, and skips any whose flags differ from a file's.  Objects
# then do not list the header or what it includes as dependencies, and so must be
# deleted when its text changes.
precompile_osdep() (
    cd "$1" || exit
    local object words cc commands=() key
    ninja config-poison.h
    for object in libqemuutil.a.p/util_cutils.c.o libsystem.a.p/system_cpus.c.o \
        hw/pmu/libvpmu-system.a.p/core_cpu.c.o; do
        # Unpatched QEMU lacks the last.
        words=$(ninja -t commands -s "$object" 2>/dev/null) || continue
        eval "cc=(${words%% -MD *} -x c-header ${words##* -c })"
        cc[-1]=${cc[-1]%/src/*}/src/include/qemu/osdep.h
        commands+=("${cc[*]@Q}")
    done
    # A second #include of the header reads it from beside the precompiled one.
    mkdir -p qemu
    [ -L qemu/osdep.h ] || ln -s ../../src/include/qemu/osdep.h qemu/osdep.h
    key=$(eval "${commands[0]} -E -P -dD" | digest)
    ! is_stamped qemu/osdep.key "$key" || return 0
    find . -name '*.c.o' -delete
    mkdir -p qemu/osdep.h.gch
    for object in "${!commands[@]}"; do
        eval "${commands[object]} -o qemu/osdep.h.gch/$object"
    done
    echo "$key" >qemu/osdep.key
)

# ninja_in BUILD TARGET...
ninja_in() {
    precompile_osdep "$1"
    ninja -C "$1" -j"$jobs" "${@:2}"
}

# Build ninja's targets $@ in this checkout's QEMU.  Hold the lock.
run_ninja() {
    prepare_tree
    configure_tree
    step "building ${1##*/}${2+ and more}" ninja_in "$qemu_dir/build" "$@"
}

# Generate what the sources in the build directory $1 include, and no more.
generate_headers() {
    local headers
    mapfile -t headers < <(ninja -C "$1" -t targets all | sed -nE \
        's/^([^:]*\.(h|inc)): CUSTOM_COMMAND.*/\1/p' | grep -v ^tests/)
    ninja -C "$1" -j"$jobs" "${headers[@]}"
}

prepare_headers() {
    prepare_tree
    configure_tree
    step "generating QEMU's headers" generate_headers "$qemu_dir/build"
}

# has_emulator NAME KEY DEVICES: is it up to date, with at least those devices?
has_emulator() {
    local binary=$qemu_dir/bin/$1 key devices
    [[ -x $binary && -f $binary.key ]] || return
    read -r key devices <"$binary.key"
    [[ $key = "$2" || ${VPMU_KEEP_QEMU-} ]] && [[ $devices = all || $3 = quick ]]
}

# Guests run from a copy, which the next link cannot pull from under them.
#
# update_emulator NAME KEY DEVICES
update_emulator() {
    local name=$1 binary=$qemu_dir/bin/$1
    prepare_tree
    [ "$3" = quick ] || touch "$qemu_dir/all-devices"
    run_ninja "$name"
    mkdir -p "$qemu_dir/bin"
    cp "$qemu_dir/build/$name" "$binary.new"
    # The key stays valid meanwhile if the new copy only has more devices.
    is_stamped "$binary.key" "$2 quick" || rm -f "$binary.key"
    mv "$binary.new" "$binary"
    echo "$2 $(device_set)" >"$binary.new"
    mv "$binary.new" "$binary.key"
}

check_target() {
    [[ " ${qemu_targets[*]} " = *" $1 "* ]] ||
        die "there is no QEMU target '$1'; there is: ${qemu_targets[*]}"
}

# build_qemu TARGET all|quick: bring it up to date, and print where it is.
build_qemu() {
    local name=qemu-system-$1 devices=$2 key
    check_target "$1"
    ! is_quick || devices=quick
    select_qemu_dir
    key=$(get_build_key "${overlay[@]}" patches scripts/{qemu,architectures}.sh)
    locked_unless has_emulator "qemu-${work##*/}" update_emulator "$name" \
        "$key" "$devices"
    echo "qemu=$qemu_dir/bin/$name"
}
