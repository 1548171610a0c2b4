/*
 * The cache of boot snapshots
 *
 * A file is renamed into place when it is complete and never changes
 * afterwards, so runs need no locks.  Its mtime is a fixed value, which any
 * write would change, and its atime records its last use.  A crash of the host
 * could corrupt a file without changing its mtime, but the file's name depends
 * on the host's boot ID.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include "artifacts/snapshot-cache.h"
#include "util/lru.h"

#define MAX_SNAPSHOTS 64
#define MAX_BYTES     ((off_t)6 << 30)

#define PAGE_BYTES       4096
#define CHUNK_BYTES      (64 * PAGE_BYTES)
#define UNMODIFIED_MTIME 1000000000

static bool write_nonzero_pages(int output_fd, const char *chunk, ssize_t size,
                                off_t offset)
{
    static const char zeroes[PAGE_BYTES];

    for (ssize_t i = 0; i < size; i += PAGE_BYTES) {
        ssize_t n = MIN(PAGE_BYTES, size - i);

        if (memcmp(chunk + i, zeroes, n) != 0 &&
            pwrite(output_fd, chunk + i, n, offset + i) != n) {
            return false;
        }
    }
    return true;
}

static bool copy_sparse_file(int input_fd, int output_fd)
{
    static char chunk[CHUNK_BYTES];
    off_t offset = 0;

    while ((offset = lseek(input_fd, offset, SEEK_DATA)) >= 0) {
        ssize_t size = pread(input_fd, chunk, sizeof(chunk), offset);

        if (size <= 0 || !write_nonzero_pages(output_fd, chunk, size, offset)) {
            return false;
        }
        offset += size;
    }
    return errno == ENXIO &&
           ftruncate(output_fd, lseek(input_fd, 0, SEEK_END)) == 0;
}

int snapshot_cache_open(const char *path)
{
    const struct timespec times[] = { { 0, UTIME_NOW }, { 0, UTIME_OMIT } };
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat status;

    if (fd < 0) {
        return -1;
    }
    if (fstat(fd, &status) < 0 || status.st_uid != geteuid() ||
        status.st_mtime != UNMODIFIED_MTIME) {
        close(fd);
        return -1;
    }
    futimens(fd, times);
    return fd;
}

/*
 * Delete the least recently used files in @directory that exceed the limits.
 * Temporary files left by a killed run are evicted in the same way.
 */
static void evict_snapshots(const char *directory)
{
    g_autoptr(GArray) entries = lru_new_array();
    g_autoptr(GDir) files = g_dir_open(directory, 0, NULL);
    const char *name;

    while (files && (name = g_dir_read_name(files))) {
        LruEntry entry = { g_build_filename(directory, name, NULL) };
        struct stat status = { 0 };

        lstat(entry.path, &status);
        entry.last_use = status.st_atim;
        entry.byte_count = status.st_blocks * S_BLKSIZE;
        g_array_append_val(entries, entry);
    }
    lru_select_evictions(entries, MAX_SNAPSHOTS, MAX_BYTES);
    for (unsigned i = 0; i < entries->len; i++) {
        unlink(g_array_index(entries, LruEntry, i).path);
    }
}

void snapshot_cache_write(const char *path, int fd)
{
    const struct timespec times[] = {
        { 0, UTIME_NOW }, { UNMODIFIED_MTIME, 0 }
    };
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *temporary_path = g_strconcat(path, ".XXXXXX", NULL);
    int output_fd = g_mkstemp_full(temporary_path, O_WRONLY | O_CLOEXEC, 0600);
    bool is_written;

    if (output_fd < 0) {
        return;
    }
    is_written = copy_sparse_file(fd, output_fd) &&
                 futimens(output_fd, times) == 0;
    if (close(output_fd) < 0 || !is_written ||
        rename(temporary_path, path) < 0) {
        unlink(temporary_path);
    }
    evict_snapshots(directory);
}
