# shellcheck shell=bash
# patches/ as a git history in QEMU's tree: tag "upstream", then one commit a
# patch.  The files are what "git format-patch" makes of it.
#
# SPDX-License-Identifier: GPL-2.0-or-later

# tree_git TREE ARG...: git, deaf to the user's configuration.
tree_git() {
    GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 git -C "$@"
}

series_init() {
    tree_git "$1" init -q -b vpmu
    tree_git "$1" config user.name vpmu
    tree_git "$1" config user.email vpmu@invalid
    tree_git "$1" config gc.auto 0
    tree_git "$1" config core.looseCompression 1
    # Our links are not part of the history.
    mkdir -p "$1/.git/info"
    echo '*' >"$1/.git/info/exclude"
    tree_git "$1" add -f -- . ':!roms'
    tree_git "$1" commit -q -m "QEMU $(<"$1/VERSION")"
    tree_git "$1" tag upstream
}

# Record that tree $1 and patches/ agree.
series_stamp() {
    tree_git "$1" tag -f applied >/dev/null
    digest_files patches >"$1/.git/series-key"
}

series_has_edits() {
    [ -f "$1/.git/series-key" ] && ! tree_git "$1" diff --quiet applied
}

# Print a second work tree of $1 at the commit $2, with only the files that
# standard input names.  To move through the history in the first would touch
# its files, and so rebuild them.
spare_tree() {
    local spare=$1/../spare
    rm -rf "$spare"
    tree_git "$1" worktree prune
    tree_git "$1" worktree add -q --detach --no-checkout "$spare" "$2"
    sed 's|^|/|' | tree_git "$spare" sparse-checkout set --no-cone --stdin
    tree_git "$spare" reset -q --hard
    echo "$spare"
}

# Bring tree $1 in line with patches/, rewriting only the files that change.
series_apply() {
    local tree=$1 spare patch
    ! is_stamped "$tree/.git/series-key" "$(digest_files patches)" || return 0
    ! series_has_edits "$tree" ||
        die "patches/ changed, but $tree has edits of its own:" \
            "save them with 'git diff applied', then 'git reset --hard applied'"
    # We hold the build's lock, so any of git's is left from a killed run.
    rm -f "$tree"/.git/{series-key,*.lock}
    spare=$(sed -n 's|^+++ b/||p' "$top"/patches/*.patch |
        spare_tree "$tree" upstream)
    for patch in "$top"/patches/*.patch; do
        tree_git "$spare" am -q -C1 "$patch" >&2 ||
            die "${patch#"$top"/} does not apply to QEMU $(<"$tree/VERSION")"
    done
    tree_git "$tree" reset -q --hard "$(tree_git "$spare" rev-parse HEAD)"
    series_stamp "$tree"
}

# Apply patches/ to the plain directory $1, and print the result for each patch.
# Stop with an error afterwards if any did not apply.
series_check() {
    local patch failed_count=0 version
    version=$(<"$1/VERSION")
    tree_git "$1" init -q
    for patch in "$top"/patches/*.patch; do
        if tree_git "$1" apply -C1 "$patch" 2>&1 | sed '/^Context/d; s/^/  /'
        then
            echo "applies: ${patch##*/}"
        else
            echo "FAILS:   ${patch##*/}"
            failed_count=$((failed_count + 1))
        fi
    done
    ((failed_count == 0)) ||
        die "patches that do not apply to QEMU $version: $failed_count"
    echo "All patches apply to QEMU $version."
}

# Fold each uncommitted edit in tree $1 into the last patch to touch its file.
series_absorb() {
    local tree=$1 spare files file commit
    # "git diff" locks the index as it ends, so it must not overlap a commit.
    mapfile -t files < <(tree_git "$tree" diff --name-only HEAD)
    for file in "${files[@]}"; do
        commit=$(tree_git "$tree" rev-list -1 upstream.. -- "$file")
        [ -n "$commit" ] ||
            die "no patch touches $file yet: commit it in $tree," \
                "as a new patch or with --fixup"
        tree_git "$tree" commit -q --fixup="$commit" -- "$file"
    done
    spare=$(tree_git "$tree" log --format= --name-only upstream.. |
        spare_tree "$tree" HEAD)
    GIT_SEQUENCE_EDITOR=: tree_git "$spare" rebase -qi --autosquash upstream ||
        die "the edits conflict with later patches: rebase by hand in $tree"
    tree_git "$tree" reset -q --soft "$(tree_git "$spare" rev-parse HEAD)"
}

# Rewrite patches/ from tree $1, without the blob IDs, which change with QEMU.
series_export() {
    series_absorb "$1"
    rm -f "$top"/patches/*.patch
    tree_git "$1" format-patch -qN --zero-commit --no-signature --no-stat \
        --filename-max-length=100 -o "$top/patches" upstream
    sed -i '/^index [0-9a-f]*\.\./d' "$top"/patches/*.patch
    series_stamp "$1"
}
