/*
 * Bounding perf's build ID cache
 *
 * perf keeps each program's files in a separate directory, with a symbolic link
 * to it in .build-id.  Guests can write to the cache, so no link is trusted.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include "artifacts/build-ids.h"
#include "util/lru.h"
#include "util/tree.h"

#define MAX_PROGRAMS 1000
#define MAX_BYTES    ((off_t)2 << 30)

/*
 * Append to @entries each directory that has regular files, searching
 * recursively from the directory @fd, whose relative path is @path.
 */
static void list_programs(int fd, const char *path, GArray *entries)
{
    g_auto(GStrv) names = tree_list_directory(fd);
    LruEntry entry = { 0 };

    for (char **name = names; *name; name++) {
        struct stat status = { 0 };

        fstatat(fd, *name, &status, AT_SYMLINK_NOFOLLOW);
        if (S_ISDIR(status.st_mode)) {
            g_autofree char *child = g_build_filename(path, *name, NULL);
            int child_fd = tree_open_directory(fd, *name);

            list_programs(child_fd, child, entries);
            close(child_fd);
        } else if (S_ISREG(status.st_mode)) {
            entry.byte_count += status.st_blocks * S_BLKSIZE;
            entry.last_use.tv_sec = MAX(entry.last_use.tv_sec,
                                        MAX(status.st_atime, status.st_mtime));
            entry.path = entry.path ?: g_strdup(path);
        }
    }
    if (entry.path) {
        g_array_append_val(entries, entry);
    }
}

/*
 * Below the directory @fd at @path, delete the files of the directories in
 * @paths, all dangling links and all empty directories.
 */
static void evict_programs(int fd, const char *path, GHashTable *paths)
{
    g_auto(GStrv) names = tree_list_directory(fd);

    for (char **name = names; *name; name++) {
        int child_fd = tree_open_directory(fd, *name);

        if (child_fd >= 0) {
            g_autofree char *child = g_build_filename(path, *name, NULL);

            evict_programs(child_fd, child, paths);
            close(child_fd);
            unlinkat(fd, *name, AT_REMOVEDIR);
        } else if (g_hash_table_contains(paths, path) ||
                   faccessat(fd, *name, F_OK, 0) < 0) {
            unlinkat(fd, *name, 0);
        }
    }
}

void build_ids_prune(const char *directory)
{
    g_autoptr(GArray) entries = lru_new_array();
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    int fd = tree_open_directory(AT_FDCWD, directory);

    list_programs(fd, ".", entries);
    lru_select_evictions(entries, MAX_PROGRAMS, MAX_BYTES);
    for (unsigned i = 0; i < entries->len; i++) {
        g_hash_table_add(paths, g_array_index(entries, LruEntry, i).path);
    }
    /* The second pass finds the links that the first has left dangling. */
    for (int pass = 0; entries->len && pass < 2; pass++) {
        evict_programs(fd, ".", paths);
    }
    close(fd);
}
