# shellcheck shell=bash
# QEMU with the overlay under ASan and UBSan.  The rest of it is not rebuilt.
#
# SPDX-License-Identifier: GPL-2.0-or-later

update_sanitized() {
    local name=$1 key=$2 dir=$qemu_dir/sanitized
    ! is_stamped "$dir/$name.key" "$key" || return 0
    locked "qemu-${work##*/}" run_ninja "$name"
    step "sanitizing $name" python3 "$top/scripts/sanitize.py" \
        "$qemu_dir/build" "$dir" "$name" "$jobs" \
        "$cache/locks/qemu-${work##*/}"
    echo "$key" >"$dir/$name.key"
}

sanitized_qemu() {
    local name=qemu-system-$1 key
    check_target "$1"
    select_qemu_dir
    key=$(get_build_key "${overlay[@]}" patches scripts/{qemu.sh,sanitize.py})
    [[ ${VPMU_KEEP_QEMU-} && -x $qemu_dir/sanitized/$name ]] ||
        locked "sanitized-${work##*/}" update_sanitized "$name" "$key"
    echo "qemu=$qemu_dir/sanitized/$name"
}
