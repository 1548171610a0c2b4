# shellcheck shell=bash
# Programs for the host: the launcher, and what the tests need.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# run_meson NAME OPTION...: build in this checkout's directory NAME.
run_meson() {
    local dir=$work/$1 key
    shift
    require_host_compiler
    need_packages gcc libc6-dev meson ninja-build pkgconf libglib2.0-dev \
        libjson-glib-dev libyajl-dev
    key=$(echo "$@" "$(get_compiler_versions)" | digest)
    if ! is_stamped "$dir/configured" "$key"; then
        rm -rf "$dir"
        step "configuring the ${dir##*/}" env CC="$host_cc" meson setup "$@" \
            "$dir" "$top"
        echo "$key" >"$dir/configured"
    fi
    step "building the ${dir##*/}" ninja -C "$dir" -j"$jobs"
}

update_launcher() {
    ! is_stamped "$work/vpmu.key" "$1" || return 0
    rm -f "$work/vpmu.key"
    run_meson launcher
    cp "$work/launcher/tools/vpmu/vpmu" "$work/vpmu.new"
    mv "$work/vpmu.new" "$work/vpmu"
    echo "$1" >"$work/vpmu.key"
}

build_launcher() {
    local key
    claim_work
    key=$(get_build_key meson.build tools guest/init/protocol.h)
    is_stamped "$work/vpmu.key" "$key" ||
        locked "launcher-${work##*/}" update_launcher "$key"
    echo "launcher=$work/vpmu"
    echo "preload=$work/launcher/tools/vpmu/perf-kallsyms.so"
    echo "build=$work/launcher"
}

build_unit_tests() {
    claim_work
    need_packages check
    locked "unit-${work##*/}" run_meson unit-tests -Dtests=true -Dwerror=true \
        -Db_sanitize=address,undefined \
        -Dc_link_args='-static-libasan -static-libubsan'
    echo "build=$work/unit-tests"
}
