/*
 * Operations on directory trees in which a guest can create symbolic links
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include "util/tree.h"

int compare_times(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec)
                                : (int)(a.tv_nsec - b.tv_nsec);
}

int tree_open_directory(int parent_fd, const char *name)
{
    return openat(parent_fd, name,
                  O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

GStrv tree_list_directory(int fd)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const char *name;

    while (directory && (name = g_dir_read_name(directory))) {
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

/* Return true if the file of @status has changed since @cutoff. */
static bool has_changed_since(const struct stat *status, struct timespec cutoff)
{
    /*
     * Deleting one hard link updates the ctime of the others, so this set holds
     * the inodes that were found unchanged before that.
     */
    static GHashTable *unchanged_inodes;
    void *inode = GSIZE_TO_POINTER(status->st_ino);

    unchanged_inodes = unchanged_inodes ?: g_hash_table_new(NULL, NULL);
    if (compare_times(status->st_ctim, cutoff) > 0) {
        return !g_hash_table_contains(unchanged_inodes, inode);
    }
    if (status->st_nlink > 1) {
        g_hash_table_add(unchanged_inodes, inode);
    }
    return false;
}

/* Implement tree_remove().  Return 0, or the errno of the last failure. */
static int remove_entry(int parent_fd, const char *name, struct timespec cutoff)
{
    struct stat status;
    int error = 0;

    if (fstatat(parent_fd, name, &status, AT_SYMLINK_NOFOLLOW) < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    if (S_ISDIR(status.st_mode)) {
        int fd = tree_open_directory(parent_fd, name);
        g_auto(GStrv) children = tree_list_directory(fd);

        for (char **child = children; *child; child++) {
            error = remove_entry(fd, *child, cutoff) ?: error;
        }
        if (fd >= 0) {
            close(fd);
        }
    } else if (has_changed_since(&status, cutoff)) {
        error = EBUSY;
    }
    if (!error && unlinkat(parent_fd, name,
                           S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0) < 0) {
        return errno;
    }
    return error;
}

bool tree_remove(int parent_fd, const char *name, struct timespec cutoff)
{
    errno = remove_entry(parent_fd, name, cutoff);
    return errno == 0;
}

bool tree_replace(int parent_fd, const char *source, const char *name,
                  struct timespec cutoff)
{
    struct stat status;

    if (fstatat(parent_fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        errno = EBUSY;
        if (S_ISDIR(status.st_mode) ? !tree_remove(parent_fd, name, cutoff)
                                    : has_changed_since(&status, cutoff)) {
            return false;
        }
    }
    return renameat(parent_fd, source, parent_fd, name) == 0;
}
