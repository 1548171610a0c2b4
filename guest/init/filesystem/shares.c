/*
 * Mounting the directories that the launcher shares
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../common/files.h"
#include "../common/macros.h"
#include "../common/paths.h"
#include "../kernel/module-loader.h"
#include "../protocol.h"
#include "lock-watcher.h"
#include "root.h"
#include "scratch.h"
#include "shares.h"

#define DEFAULT_CWD VPMU_DIR "/cwd"

#define HOST_TMP_DIR  VPMU_DIR "/host-tmp"
#define BUILD_IDS_DIR VPMU_DIR "/build-ids"

/*
 * An upstream QEMU has no virtio-fs-local, so it uses 9p.  perf maps its data
 * file, which 9p rejects without a cache.  Writes must bypass that cache,
 * because Linux drops cached writes when it refreshes the file size from the
 * host.
 */
#define OPTIONS_9P          "trans=virtio,version=9p2000.L,msize=512000,"
#define READONLY_OPTIONS_9P OPTIONS_9P "cache=loose"
#define WRITABLE_OPTIONS_9P OPTIONS_9P "cache=mmap,directio"

/* The virtio device IDs of the two transports, in the format of sysfs. */
#define ID_VIRTIOFS "0x001a\n"
#define ID_9P       "0x0009\n"

static bool has_virtiofs, has_9p;

/**
 * WritableShare: the launcher's working directory, or a directory of --share
 * @staging_path: its mount point until the job is received
 * @path: its final mount point, or NULL if it stays at @staging_path
 * @fd: an O_PATH descriptor of its root, which stays valid when it is moved
 */
typedef struct WritableShare {
    char staging_path[32];
    const char *path;
    int fd;
} WritableShare;

static WritableShare writable_shares[1 + MAX_SHARES];
static unsigned writable_count;

static void detect_transports(void)
{
    glob_t devices;

    if (glob("/sys/bus/virtio/devices/virtio*" "/device", 0, NULL,
             &devices) != 0) {
        return;
    }
    for (size_t i = 0; i < devices.gl_pathc; i++) {
        int fd = open(devices.gl_pathv[i], O_RDONLY | O_CLOEXEC);
        char id[8] = "";

        if (read(fd, id, sizeof(id) - 1) > 0) {
            has_virtiofs |= strcmp(id, ID_VIRTIOFS) == 0;
            has_9p |= strcmp(id, ID_9P) == 0;
        }
        close(fd);
    }
    globfree(&devices);
}

/*
 * Mount the share @tag at @path with the mount @flags.  Return false if the
 * machine has no such share.
 */
static bool mount_share(const char *tag, const char *path, unsigned long flags)
{
    make_directories(path);
    if (has_virtiofs) {
        if (mount(tag, path, "virtiofs", flags, NULL) == 0) {
            return true;
        }
        if (errno != EINVAL) {
            exit_with_error("cannot mount the %s share (CONFIG_VIRTIO_FS)",
                            tag);
        }
    } else if (has_9p) {
        if (mount(tag, path, "9p", flags,
                  flags & MS_RDONLY ? READONLY_OPTIONS_9P
                                    : WRITABLE_OPTIONS_9P) == 0) {
            return true;
        }
        if (errno != ENOENT) {
            exit_with_error("cannot mount the %s share (CONFIG_9P_FS, "
                            "CONFIG_NET_9P_VIRTIO)", tag);
        }
    }
    return false;
}

/* Call mount_share(), and remove @path if there is no such share. */
static bool mount_optional_share(const char *tag, const char *path,
                                 unsigned long flags)
{
    if (mount_share(tag, path, flags)) {
        return true;
    }
    rmdir(path);
    return false;
}

static bool mount_writable_share(const char *tag)
{
    WritableShare *share = &writable_shares[writable_count];

    snprintf(share->staging_path, sizeof(share->staging_path), VPMU_DIR "/%s",
             tag);
    if (!mount_optional_share(tag, share->staging_path, 0)) {
        return false;
    }
    share->fd = open(share->staging_path, O_PATH | O_CLOEXEC);
    writable_count++;
    return true;
}

static void mount_modules(void)
{
    struct utsname system;
    char path[128];

    uname(&system);
    snprintf(path, sizeof(path), MODULES_DIR "/%s", system.release);
    if (mount_optional_share(SHARE_MODULES, path, MS_RDONLY)) {
        make_directories(VPMU_DIR "/proc");
        mount("/proc", VPMU_DIR "/proc", NULL, MS_BIND, NULL);
        write_file("/proc/sys/kernel/modprobe", VPMU_DIR "/bin/modprobe");
    } else {
        rmdir(MODULES_DIR);
    }
}

void mount_shares(void)
{
    char tag[16] = SHARE_CWD;
    bool has_packages;

    detect_transports();
    if (has_9p) {
        load_modules("9p");
    }
    /* A small initramfs has no copy of perf: see scripts/debian-guest.sh. */
    if (mount_share(SHARE_TOOLS, TOOLS_DIR, MS_RDONLY)) {
        create_symlink_if_absent(TOOLS_DIR, VPMU_DIR "/debian");
    }
    mount_modules();
    /*
     * In lockstep mode, do not expose the build ID cache, whose contents depend
     * on earlier runs.
     */
    if (mount_optional_share(SHARE_BUILD_IDS, BUILD_IDS_DIR, 0) &&
        !in_lockstep) {
        create_symlink_if_absent(BUILD_IDS_DIR, PERF_CACHE_DIR);
    }
    has_packages =
        mount_optional_share(SHARE_PACKAGES, PACKAGES_DIR, MS_RDONLY);
    if (mount_share(SHARE_HOST, HOST_ROOT_DIR, MS_RDONLY)) {
        make_host_root();
        mount_tmp(HOST_ROOT_DIR "/tmp");
    } else {
        /* The sysroot is not needed with packages, which include libraries. */
        if (!has_packages) {
            mount_share(SHARE_SYSROOT, HOST_ROOT_DIR, MS_RDONLY);
        }
        make_minimal_root();
        mount_optional_share(SHARE_TMP, HOST_TMP_DIR, MS_RDONLY);
        mount_tmp(HOST_TMP_DIR);
        umount2(HOST_TMP_DIR, MNT_DETACH);
        rmdir(HOST_TMP_DIR);
    }
    while (writable_count < ARRAY_SIZE(writable_shares) &&
           mount_writable_share(tag)) {
        snprintf(tag, sizeof(tag), SHARE_MORE, writable_count);
    }
    if (has_virtiofs) {
        start_lock_watcher(has_packages ? PACKAGES_DIR : HOST_ROOT_DIR);
    }
    umount2(HOST_ROOT_DIR, MNT_DETACH);
    set_immutable("/", true);
}

static bool is_scratch_directory(const char *path)
{
    return strcmp(path, "/tmp") == 0 || strcmp(path, "/run") == 0 ||
           strcmp(path, "/dev") == 0 || strcmp(path, "/dev/shm") == 0;
}

static void make_ancestors_immutable(const char *path)
{
    char *ancestor = strdup(path);

    for (char *slash; (slash = strrchr(ancestor, '/')) != ancestor; ) {
        *slash = '\0';
        if (!is_scratch_directory(ancestor)) {
            set_immutable(ancestor, true);
        }
    }
    free(ancestor);
}

/*
 * Create the missing mount points of the writable shares.  Their new ancestors
 * exist only in the guest, where written files would be lost, so they are made
 * immutable once all mount points exist.
 */
static void create_mount_points(void)
{
    bool missing[ARRAY_SIZE(writable_shares)] = { false }, any_missing = false;

    for (unsigned i = 0; i < writable_count; i++) {
        missing[i] = writable_shares[i].path &&
                     access(writable_shares[i].path, F_OK) < 0;
        any_missing |= missing[i];
    }
    if (!any_missing) {
        return;
    }
    set_immutable("/", false);
    for (unsigned i = 0; i < writable_count; i++) {
        if (missing[i]) {
            make_directories(writable_shares[i].path);
        }
    }
    for (unsigned i = 0; i < writable_count; i++) {
        if (missing[i]) {
            make_ancestors_immutable(writable_shares[i].path);
        }
    }
    set_immutable("/", true);
}

static void move_share(const WritableShare *share)
{
    if (mount(share->staging_path, share->path, NULL, MS_MOVE, NULL) < 0) {
        exit_with_error("cannot mount %s", share->path);
    }
}

/* Order two shares by path, so that a parent precedes its descendants. */
static int compare_share_paths(const void *a, const void *b)
{
    return strcmp(((const WritableShare *)a)->path ?: "",
                  ((const WritableShare *)b)->path ?: "");
}

void enter_shared_directories(const char *cwd, const char *const *share_paths,
                              unsigned share_count)
{
    const char *path = cwd;

    revalidate_root_files();
    if (!path || would_hide_guest(path)) {
        path = DEFAULT_CWD;
    } else {
        writable_shares[0].path = path;
    }
    for (unsigned i = 0; i < share_count; i++) {
        writable_shares[1 + i].path = share_paths[i];
    }
    qsort(writable_shares, writable_count, sizeof(*writable_shares),
          compare_share_paths);
    create_mount_points();
    for (unsigned i = 0; i < writable_count; i++) {
        if (writable_shares[i].path) {
            move_share(&writable_shares[i]);
        }
    }
    if (writable_count && chdir(path) < 0) {
        exit_with_error("cannot enter %s", path);
    }
    setenv("PWD", writable_count ? path : "/", true);
}

bool sync_shared_directories(void)
{
    int error = 0;

    for (unsigned i = 0; i < writable_count; i++) {
        int fd = openat(writable_shares[i].fd, ".", O_RDONLY | O_CLOEXEC);

        if (fd >= 0 && syncfs(fd) < 0) {
            error = errno;
        }
    }
    errno = error;
    return !error;
}

void save_build_ids(void)
{
    char script[] =
        "cd " BUILD_IDS_DIR " && new=$(mktemp -d new-XXXXXX) &&"
        " cp -a " PERF_CACHE_DIR "/. $new && cp -aln $new/. .; rm -rf $new";
    char *argv[] = { "sh", "-c", script, NULL };

    if (in_lockstep && access(PERF_CACHE_DIR "/.build-id", F_OK) == 0) {
        run_busybox(argv);
    }
}
