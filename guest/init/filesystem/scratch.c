/*
 * The guest's /tmp and HOME, and the export of the command's changes to them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../common/files.h"
#include "../common/macros.h"
#include "../common/paths.h"
#include "../protocol.h"
#include "scratch.h"

/* overlayfs keeps every change to /tmp in UPPER_DIR. */
#define UPPER_DIR "/run/.tmp/upper"
#define WORK_DIR  "/run/.tmp/work"

#define CHUNK_SIZE     65536
#define OFFSET_SIZE    8
#define WALK_FD_COUNT 16
#define WALK_FLAGS    (FTW_PHYS | FTW_MOUNT | FTW_ACTIONRETVAL)

/* True if /tmp does not show the host's files, so none may be replaced. */
static bool is_host_tmp_hidden;

void mount_tmp(const char *host_directory)
{
    char options[256];

    make_directories(UPPER_DIR);
    make_directories(WORK_DIR);
    chmod(UPPER_DIR, 01777);
    /* With these features off, UPPER_DIR holds each change as a plain file. */
    snprintf(options, sizeof(options), "lowerdir=/tmp:%s,upperdir=" UPPER_DIR
             ",workdir=" WORK_DIR
             ",index=off,metacopy=off,redirect_dir=off", host_directory);
    if (access(host_directory, F_OK) < 0 ||
        mount("overlay", "/tmp", "overlay", 0, options) < 0) {
        is_host_tmp_hidden = true;
        mount(UPPER_DIR, "/tmp", NULL, MS_BIND, NULL);
    } else if (channel_fd < 0 && !set_immutable(WORK_DIR "/work", true)) {
        /*
         * Without a launcher to export it, a change to a host file must fail.
         * An immutable work directory makes overlayfs's copy-up fail.  If that
         * flag cannot be set, hide the host's files.
         */
        umount("/tmp");
    }
}

/*
 * Return true if @path is a temporary file of perf that describes this guest's
 * processes or kernel, and so must not be exported.
 */
static bool is_perf_file(const char *path)
{
    static const char *const patterns[] = {
        "perf-[0-9]*.map", "perf-vdso*.so-??????", "perf-kcore-??????",
        "perf-kmod-??????",
    };

    for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
        if (fnmatch(patterns[i], path, FNM_PATHNAME) == 0) {
            return true;
        }
    }
    return false;
}

/* Send MSG_TMP_ENTRY for @path in UPPER_DIR.  A @mode of 0 is a deletion. */
static void send_entry(const char *path, uint32_t mode,
                       const struct stat64 *status)
{
    static uint8_t entry[TMP_ENTRY_PATH + 2 * PATH_MAX];
    char *end = (char *)entry + TMP_ENTRY_PATH;
    const char *name = path + sizeof(UPPER_DIR);

    if (strlen(path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        exit_with_error("cannot copy /tmp/%.200s... to the host", name);
    }
    put_be32(entry + TMP_ENTRY_MODE, mode);
    put_be64(entry + TMP_ENTRY_SIZE, status->st_size);
    put_be64(entry + TMP_ENTRY_MTIME_SECONDS, status->st_mtim.tv_sec);
    put_be32(entry + TMP_ENTRY_MTIME_NS, status->st_mtim.tv_nsec);
    end = stpcpy(end, name) + 1;
    if (S_ISLNK(mode)) {
        ssize_t size = readlink(path, end, PATH_MAX);

        if (size < 0) {
            exit_with_error("cannot read the link /tmp/%s", name);
        }
        end += size;
    }
    channel_send(MSG_TMP_ENTRY, entry, end - (char *)entry);
}

/* Send the file at @path as MSG_TMP_DATA, without its holes. */
static void send_data(const char *path)
{
    static uint8_t chunk[OFFSET_SIZE + CHUNK_SIZE];
    int fd = open64(path, O_RDONLY | O_CLOEXEC);
    off64_t offset = 0;
    ssize_t size;

    while ((offset = lseek64(fd, offset, SEEK_DATA)) >= 0 &&
           (size = pread64(fd, chunk + OFFSET_SIZE, CHUNK_SIZE, offset)) > 0) {
        put_be64(chunk, offset);
        channel_send(MSG_TMP_DATA, chunk, OFFSET_SIZE + size);
        offset += size;
    }
    if (offset >= 0 || errno != ENXIO) {
        exit_with_error("cannot read /tmp/%s", path + sizeof(UPPER_DIR));
    }
    close(fd);
    channel_send(MSG_TMP_DATA, NULL, 0);
}

/* Return true if overlayfs marks @path as a replacement for the host's. */
static bool is_opaque(const char *path)
{
    char value;

    return lgetxattr(path, "trusted.overlay.opaque", &value, 1) == 1 &&
           value == 'y';
}

static int export_entry(const char *path, const struct stat64 *status,
                        [[maybe_unused]] int type, struct FTW *position)
{
    mode_t mode = status->st_mode;

    if (position->level == 0 || is_perf_file(path + sizeof(UPPER_DIR))) {
        return FTW_CONTINUE;
    }
    /* A whiteout, which marks a deletion, is the character device 0:0. */
    if ((S_ISCHR(mode) && status->st_rdev == 0) ||
        (S_ISDIR(mode) && is_opaque(path))) {
        send_entry(path, 0, status);
    }
    if (S_ISDIR(mode) || S_ISREG(mode) || S_ISLNK(mode)) {
        send_entry(path, mode, status);
    }
    if (S_ISREG(mode)) {
        send_data(path);
    }
    return FTW_CONTINUE;
}

void export_tmp(void)
{
    if (is_host_tmp_hidden) {
        channel_send(MSG_TMP_HIDDEN, NULL, 0);
    }
    if (nftw64(UPPER_DIR, export_entry, WALK_FD_COUNT, WALK_FLAGS) < 0 &&
        errno != ENOENT) {
        exit_with_error("cannot list /tmp");
    }
}

static int report_entry(const char *path, const struct stat64 *status,
                        [[maybe_unused]] int type,
                        [[maybe_unused]] struct FTW *position)
{
    if (strcmp(path, PERF_CACHE_DIR) == 0) {
        return FTW_SKIP_SUBTREE;
    }
    if (S_ISREG(status->st_mode)) {
        const char *name = path + sizeof(HOME_DIR);

        channel_send(MSG_DISCARDED, name, strlen(name));
    }
    return FTW_CONTINUE;
}

void report_home_files(void)
{
    nftw64(HOME_DIR, report_entry, WALK_FD_COUNT, WALK_FLAGS);
}
